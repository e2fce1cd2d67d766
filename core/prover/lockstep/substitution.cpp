#include "core/prover/lockstep/substitution.h"

#include "core/prover/lockstep/memory.h"
#include "core/prover/lockstep/sums.h"

namespace equiv::prover::lockstep {

Term Substitution::operator()(Term term) {
  // A term that has a definition is not looked into.
  const auto is_done = [&](Term part) {
    const Term definition = results_.contains(part->id) ? Term() : definitions_.lookup(part->id);
    if (definition.exists()) assign(part, (*this)(definition));
    return results_.contains(part->id);
  };
  visit_bottom_up(term, is_done, [&](Term next) {
    std::array<Term, 3> parts;
    std::ranges::transform(next->parts(), parts.begin(), [&](Term part) { return results_.at(part->id); });
    assign(next, refolded(with_sums_in_order(with_operands(next, parts))));
  });
  return results_.at(term->id);
}

}  // namespace equiv::prover::lockstep
