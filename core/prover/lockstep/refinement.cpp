#include "core/prover/lockstep/refinement.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/StringExtras.h>

#include "core/prover/lockstep/memory.h"
#include "core/prover/smt/solver.h"

namespace equiv::prover::lockstep {
namespace {

enum class Precision { Opaque, Bytes, Exact };

// Below this, to spell out memory costs less than to start a solver twice.
constexpr std::size_t kSmallGoal = 200;
constexpr unsigned kDepthOfOutline = 2;

Term without_hard_arithmetic(Term term) {
  if (term.is(Op::Call) && term->symbol->compute) {
    return call({.name = "any " + term->symbol->name, .commutes = term->symbol->commutes}, term.width(),
                {term->parts().data(), term->parts().size()});
  }
  if ((!term.is(Op::Mul) && !is_division(term)) || term[1].is_constant()) return term;
  return call({.name = "operation " + std::to_string(static_cast<int>(term->op)), .commutes = term.is(Op::Mul)},
              term.width(), {term[0], term[1]});
}

std::vector<Term> abstracted(Precision precision, llvm::ArrayRef<Term> terms) {
  ByteView bytes;
  return rebuild(terms, [&](Term, Term term) {
    term = precision == Precision::Opaque ? left_opaque(term) : bytes.spelled_out(term);
    return precision == Precision::Exact ? term : without_hard_arithmetic(term);
  });
}

bool is_logic(Term term) {
  return term.width() == 1 && llvm::is_contained({Op::Not, Op::And, Op::Or, Op::Ite}, term->op);
}

// The goal with an unknown in place of each common term that is far from all that differs.
Term outline_of(const RefinementQuery& question) {
  llvm::DenseMap<std::uint32_t, unsigned> depths{{question.goal->id, 0}};
  const std::vector<Term> terms = subterms(question.goal);
  for (const Term term : llvm::reverse(terms)) {
    unsigned depth = question.common.contains(term->id) ? depths.at(term->id) : 0;
    if (question.common.contains(term->id) && !is_logic(term)) ++depth;
    for (const Term part : term->parts()) {
      const auto [entry, is_new] = depths.try_emplace(part->id, depth);
      entry->second = std::min(entry->second, depth);
    }
  }
  const auto cut_off = [&](Term was, Term is) {
    if (!question.common.contains(was->id) || depths.at(was->id) < kDepthOfOutline || was->parts().empty()) return is;
    return uninterpreted("part " + llvm::utohexstr(was->digest), was.width(), was->pool->truth(true));
  };
  return rebuild(question.goal, cut_off).front();
}

}  // namespace

llvm::DenseSet<std::uint32_t> common_to(const Both<std::vector<Term>>& roots) {
  Both<llvm::DenseSet<std::uint32_t>> computed;
  for (const Side side : kSides) {
    for (const Term term : subterms(roots[side])) computed[side].insert(term->id);
  }
  return llvm::set_intersection(computed.before, computed.after);
}

RefinementAnswer ask(const RefinementQuery& question, Seconds patience, const Deadline& deadline) {
  std::vector<Term> terms = question.watched;
  terms.push_back(question.goal);
  const bool is_small = !question.wants_any_model && subterms(question.goal).size() < kSmallGoal;
  if (!is_small && !question.common.empty()) {
    const Term goal = abstracted(Precision::Opaque, outline_of(question)).front();
    const SolverQuery outline = solve(question.name, question.text, goal, deadline, patience / 2);
    if (outline.answer() == Answer::Unsat) return {outline.query()};
  }
  RefinementAnswer reply{.query = {.name = question.name, .question = question.text}};
  Term last_goal;
  for (const Precision precision : {Precision::Opaque, Precision::Bytes, Precision::Exact}) try {
      if (precision == Precision::Opaque && is_small) continue;
      std::vector<Term> seen = abstracted(precision, terms);
      if (std::exchange(last_goal, seen.back()) == seen.back()) continue;
      const SolverQuery solver_query = solve(question.name, question.text, seen.back(), deadline, patience);
      if (solver_query.answer() == Answer::Unknown) break;
      reply = {solver_query.query()};
      if (solver_query.answer() == Answer::Unsat) break;
      seen.pop_back();
      for (const Term term : seen) reply.values.push_back(solver_query.model()[term]);
      if (question.wants_any_model) break;
    } catch (const TooManyBytes&) {
      break;
    }
  return reply;
}

}  // namespace equiv::prover::lockstep
