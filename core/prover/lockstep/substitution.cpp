#include "core/prover/lockstep/substitution.h"

#include "core/prover/lockstep/memory.h"
#include "core/prover/lockstep/sums.h"

namespace equiv::prover::lockstep {

Term Substitution::operator()(Term term) {
  const auto is_done = [&](Term part) { return results_.contains(part->id); };
  // Terms can be too deep for recursion.
  for (std::vector<Term> pending{term}; !is_done(term);) {
    const Term next = pending.back();
    const Term definition = definitions_.lookup(next->id);
    const std::span<const Term> needed = definition.exists() ? std::span(&definition, 1) : next->parts();
    if (const auto missing = std::ranges::find_if_not(needed, is_done); missing != needed.end()) {
      pending.push_back(*missing);
      continue;
    }
    std::array<Term, 3> parts;
    std::ranges::transform(needed, parts.begin(), [&](Term part) { return results_.at(part->id); });
    results_[next->id] = definition.exists() ? parts[0] : refolded(with_sums_in_order(with_operands(next, parts)));
    pending.pop_back();
  }
  return results_.at(term->id);
}

}  // namespace equiv::prover::lockstep
