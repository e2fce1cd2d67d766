#include "core/prover/smt/sweep.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>

#include "core/prover/smt/solver.h"

namespace equiv::prover {
namespace {

constexpr std::size_t kMostSwept = 20'000;
constexpr Seconds kWorkForALemma{0.4};
constexpr Seconds kWorkForAll{2};

bool is_hard(Term term) {
  return (term.is(Op::Mul) || is_division(term)) && !(term[1].is_constant() && term[1]->value.isPowerOf2());
}

class Sweeper {
 public:
  Sweeper(std::vector<Model> samples, const Deadline& deadline) : deadline_(deadline), samples_(std::move(samples)) {}

  // An earlier term that is proved equal to this one, or else this one.
  Term representative_of(Term term) {
    if (term.is_constant() || std::ranges::count(seen_, term) > 0) return term;
    for (const Term earlier : seen_) {
      if (!deadline_.passed() && wasted_ < kWorkForAll && look_alike(earlier, term) && are_proved_equal(earlier, term))
        return earlier;
    }
    seen_.push_back(term);
    return term;
  }

  std::vector<Query> lemmas;

 private:
  bool look_alike(Term a, Term b) const {
    return a.width() == b.width() && std::ranges::all_of(samples_, [&](const Model& m) { return m[a] == m[b]; });
  }

  bool are_proved_equal(Term a, Term b) {
    SolverQuery solver_query(fmt::format("lemma-{}-{}", a->id, b->id),
                             "is there an input on which two operands differ?", ~equal(a, b));
    const Answer answer = solver_query.settle(deadline_, kWorkForALemma);
    wasted_ += solver_query.wasted();
    if (answer == Answer::Unsat) lemmas.push_back(solver_query.query());
    if (answer == Answer::Sat) samples_.push_back(solver_query.model());
    return answer == Answer::Unsat;
  }

  const Deadline& deadline_;
  std::vector<Model> samples_;
  std::vector<Term> seen_;
  Seconds wasted_{};
};

}  // namespace

SweepResult sweep(const std::vector<Term>& goals, const Deadline& deadline) {
  const std::vector<Term> terms = subterms(goals);
  if (terms.size() > kMostSwept) return {goals};
  llvm::DenseSet<std::uint32_t> operands;
  for (const Term term : terms) {
    if (!is_hard(term)) continue;
    for (const Term part : term->parts()) operands.insert(part->id);
  }

  Sweeper sweeper(sample_models(goals), deadline);
  SweepResult swept{.goals = rebuild(goals, [&](Term was, Term is) {
                      return operands.contains(was->id) ? sweeper.representative_of(is) : is;
                    })};
  swept.lemmas = std::move(sweeper.lemmas);
  return swept;
}

}  // namespace equiv::prover
