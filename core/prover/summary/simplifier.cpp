#include "core/prover/summary/simplifier.h"

#include <set>

#include "core/prover/smt/solver.h"

namespace equiv::prover::summary {
namespace {

constexpr Seconds kPatience{0.5};
constexpr double kShareOfOneQuery = 0.05;  // of the time that is left, if that is more
constexpr std::size_t kMostSteps = 50'000;
constexpr std::size_t kMostOpened = 64;
// A larger term is simplified once for all the cases that use it, or they could no longer share it.
constexpr std::size_t kLargestForOneCase = 48;

bool contradicts_itself(Term condition) {
  std::set<std::uint32_t> facts;
  for (std::vector<Term> open{condition}; !open.empty();) {
    const Term fact = open.back();
    open.pop_back();
    if (facts.contains((~fact)->id)) return true;
    if (facts.insert(fact->id).second && fact.is(Op::And)) open.insert(open.end(), {fact[0], fact[1]});
    if (fact.is(Op::Not) && fact[0].is(Op::Or)) open.insert(open.end(), {~fact[0][0], ~fact[0][1]});
  }
  return false;
}

// `a != b && a >= b` is `a > b`.
Term tightened(Term both) {
  for (std::size_t side = 0; side < 2 && both.is(Op::And); ++side) {
    const Term equality = ~both[side];
    const Term less = ~both[1 - side];
    if ((less.is(Op::ULess) || less.is(Op::SLess)) && equality == equal(less[0], less[1]))
      return apply(less->op, less[1], less[0]);
  }
  return both;
}

Term collected(Term term) {
  const LinearSum sum = as_sum(term);
  Term total = term->pool->constant(sum.constant);
  for (const auto& [part, times] : sum.parts) total = total + part * term->pool->constant(times);
  return total;
}

}  // namespace

LinearSum as_sum(Term term, llvm::function_ref<bool(Term)> is_whole) {
  LinearSum sum{.constant = llvm::APInt(term.width(), 0)};
  std::vector<LinearSum::Part> open{{term, llvm::APInt(term.width(), 1)}};
  for (std::size_t opened = 0; !open.empty(); ++opened) {
    const auto [next, times] = LinearSum::Part(open.back());
    open.pop_back();
    const bool may_open = opened < kMostOpened && !is_whole(next);
    if (next.is_constant()) {
      sum.constant += times * next->value;
    } else if (may_open && (next.is(Op::Add) || next.is(Op::Sub))) {
      open.insert(open.end(), {{next[1], next.is(Op::Add) ? times : -times}, {next[0], times}});
    } else if (may_open && next.is(Op::Mul) && next[1].is_constant() &&
               (next[1]->value.isAllOnes() || next.width() == 64 || !next[0].is(Op::Add))) {
      open.push_back({next[0], times * next[1]->value});
    } else if (const auto like = std::ranges::find(sum.parts, next, &LinearSum::Part::term); like != sum.parts.end()) {
      like->times += times;
    } else {
      sum.parts.push_back({next, times});
    }
  }
  std::erase_if(sum.parts, [](const LinearSum::Part& part) { return part.times.isZero(); });
  return sum;
}

std::size_t size_of(Term term, std::size_t most, llvm::function_ref<bool(Term)> is_whole) {
  std::size_t size = 0;
  for (std::vector<Term> open{term}; !open.empty() && size < most;) {
    const Term next = open.back();
    open.pop_back();
    // To widen a number seldom shows.
    const bool widens = next.is(Op::SignExtend) || (next.is(Op::Concat) && next[0].is_zero());
    if (!widens) ++size;
    if (!is_whole(next)) llvm::append_range(open, next->parts().subspan(widens && next.is(Op::Concat) ? 1 : 0));
  }
  return size;
}

bool Simplifier::is_impossible(Term condition) {
  if (condition.is_constant()) return condition.is_false();
  const auto [entry, is_new] = impossible_.try_emplace(condition->id, false);
  if (!is_new || llvm::any_of(models_, [&](const Model& model) { return model.satisfies(condition); }))
    return entry->second;
  if (contradicts_itself(condition)) return entry->second = true;
  if (deadline_.passed()) return false;
  SolverQuery solver_query("case", "can it happen?", condition);
  if (solver_query.settle(deadline_, std::max(kPatience, deadline_.remaining() * kShareOfOneQuery)) == Answer::Sat)
    models_.push_back(solver_query.model());
  return entry->second = solver_query.answer() == Answer::Unsat;
}

Term Simplifier::simplified(Term term, Term given) {
  background_ = given;
  return within(term, given);
}

Term Simplifier::within(Term term, Term given) {
  if (term.is_constant() || known_.size() > kMostSteps) return term;
  const std::pair key(term->id, given->id);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  if (term.width() == 1 && is_impossible(given & term)) return known_[key] = term.like(0);
  if (term.width() == 1 && is_impossible(given & ~term)) return known_[key] = term.like(-1);
  const Term simpler = rebuilt(term, given);
  return known_[key] = simpler;
}

Term Simplifier::rebuilt(Term term, Term given) {
  if (term.is(Op::Ite)) {
    const Term test = within(term[0], given);
    if (test.is_constant()) return within(term[test.is_true() ? 1 : 2], given);
    const Term then = within(term[1], given & test);
    return ite(test, then, within(term[2], given & ~test));
  }
  if (term.width() == 1 && term.is(Op::Not)) return ~within(term[0], given);
  if (term.width() == 1 && (term.is(Op::And) || term.is(Op::Or))) {
    // Each side matters only where the other leaves the answer open.
    const auto open_after = [&](Term side) { return given & (term.is(Op::And) ? side : ~side); };
    const Term first = within(term[0], open_after(term[1]));
    return tightened(apply(term->op, first, within(term[1], open_after(first))));
  }
  std::array<Term, 3> operands = term->operands;
  for (Term& operand : std::span(operands).first(term->parts().size()))
    operand = within(operand, size_of(operand, kLargestForOneCase) < kLargestForOneCase ? given : background_);
  const Term whole = with_operands(term, operands);
  return whole.is(Op::Add) || whole.is(Op::Sub) ? collected(whole) : whole;
}

}  // namespace equiv::prover::summary
