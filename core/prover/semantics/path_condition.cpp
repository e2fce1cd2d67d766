#include "core/prover/semantics/path_condition.h"

#include <algorithm>

namespace equiv::prover {

void PathCondition::assume(Term fact) {
  fact = decided(fact);
  if (!fact.is_true()) steps_.push_back({fact, condition() & fact});
}

Term PathCondition::decided(Term term) const {
  if (term.is_constant()) return term;
  if (term.width() == 1) {
    const Term opposite = ~term;
    for (const Step& step : steps_) {
      if (step.fact == term || step.fact == opposite) return term->pool->truth(step.fact == term);
    }
    return term;
  }
  while (term.is(Op::Ite)) {
    const Term choice = decided(term[0]);
    if (!choice.is_constant()) break;
    term = term[choice.is_true() ? 1 : 2];
  }
  return term;
}

Term PathCondition::facts_from(std::size_t first) const {
  Term all = steps_.front().fact;
  for (std::size_t next = first; next < steps_.size(); ++next) all &= steps_[next].fact;
  return all;
}

Term PathCondition::absorb(const PathCondition& other) {
  // Leaving out the history that the two share makes equal computations equal terms, wherever they stand.
  const std::size_t shared = std::ranges::mismatch(steps_, other.steps_).in1 - steps_.begin();
  const Term is_other = other.facts_from(shared);
  const Term is_either = is_other | facts_from(shared);
  steps_.resize(shared);
  assume(is_either);
  return is_other;
}

}  // namespace equiv::prover
