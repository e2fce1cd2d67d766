#include "core/prover/lockstep/question.h"

#include "core/prover/lockstep/memory.h"
#include "core/prover/smt/solver.h"

namespace equiv::prover::lockstep {
namespace {

enum class Look { Opaque, Bytes, Exact };

// Below this, to spell out memory costs less than to start a solver twice.
constexpr std::size_t kSmallGoal = 600;

Term without_hard_arithmetic(Term term) {
  if (term.is(Op::Call) && term->symbol->compute) {
    return call({.name = "any " + term->symbol->name, .commutes = term->symbol->commutes}, term.width(),
                {term->parts().data(), term->parts().size()});
  }
  const bool is_hard = llvm::is_contained({Op::Mul, Op::UDiv, Op::URem, Op::SDiv, Op::SRem}, term->op);
  if (!is_hard || term[1].is_constant()) return term;
  return call({.name = "operation " + std::to_string(static_cast<int>(term->op)), .commutes = term.is(Op::Mul)},
              term.width(), {term[0], term[1]});
}

std::vector<Term> as_seen(Look look, llvm::ArrayRef<Term> terms) {
  ByteView bytes;
  return rebuild(terms, [&](Term, Term term) {
    term = look == Look::Opaque ? left_opaque(term) : bytes.spelled_out(term);
    return look == Look::Exact ? term : without_hard_arithmetic(term);
  });
}

}  // namespace

Reply ask(const Question& question, Seconds patience, const Deadline& deadline) {
  std::vector<Term> terms = question.watched;
  terms.push_back(question.goal);
  const bool is_small = !question.wants_any_model && subterms(question.goal).size() < kSmallGoal;
  Reply reply{.query = {.name = question.name, .question = question.text}};
  Term last_goal;
  for (const Look look : {Look::Opaque, Look::Bytes, Look::Exact}) try {
      if (look == Look::Opaque && is_small) continue;
      std::vector<Term> seen = as_seen(look, terms);
      if (std::exchange(last_goal, seen.back()) == seen.back()) continue;
      Inquiry inquiry(question.name, question.text, seen.back());
      inquiry.try_guesses(deadline);
      if (inquiry.settle(deadline.within(patience)) == Answer::Unknown) break;
      reply = {inquiry.query()};
      if (inquiry.answer() == Answer::Unsat) break;
      seen.pop_back();
      for (const Term term : seen) reply.values.push_back(inquiry.model()[term]);
      if (question.wants_any_model) break;
    } catch (const TooManyBytes&) {
      break;
    }
  return reply;
}

}  // namespace equiv::prover::lockstep
