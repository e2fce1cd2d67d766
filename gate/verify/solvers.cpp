#include "gate/verify/solvers.h"

#include <algorithm>

#include <llvm/ADT/StringRef.h>

#include "core/model/text.h"
#include "core/prover/smt/backends.h"

namespace equiv::gate {
namespace {

using prover::Solver;

constexpr Seconds kFirstSlice(0.5);
constexpr double kGrowthPerRound = 4;

constexpr std::string_view kHarmlessCommands =
    "set-logic declare-const declare-fun declare-sort define-fun define-sort assert";

// No solver is best at everything, so they take turns of growing length. One that fails outright gets no more.
SolverCrossCheck ask_in_turn(std::vector<Solver> solvers, const std::string& script, const Deadline& deadline) {
  for (Seconds slice = kFirstSlice; !solvers.empty() && !deadline.passed(); slice *= kGrowthPerRound) {
    std::vector<Solver> lacked_time;
    for (const Solver& solver : solvers) {
      if (deadline.passed()) break;
      const prover::SolverResponse response =
          prover::consult(solver, script, solvers.size() > 1 ? slice : deadline.remaining(), deadline);
      if (response.answer != Answer::Unknown) return {response.answer, response.solver};
      if (response.lacked_time) lacked_time.push_back(solver);
    }
    solvers = std::move(lacked_time);
  }
  return {};
}

}  // namespace

bool only_asks(std::string_view script) {
  // Solvers differ on where a string, a quoted name or a comment ends.
  const auto is_plain = [](char c) { return c == '\n' || (c >= ' ' && c <= '~' && c != '"' && c != '|' && c != ';'); };
  llvm::StringRef rest = llvm::StringRef(script).rtrim();
  if (!std::ranges::all_of(script, is_plain) || !rest.consume_back("(check-sat)")) return false;
  std::size_t depth = 0;
  for (; !rest.empty(); rest = rest.drop_front()) {
    if (depth == 0 && rest.front() != ' ' && rest.front() != '\n' &&
        (rest.front() != '(' || !is_listed(rest.slice(1, rest.find_first_of(" \n")), kHarmlessCommands)))
      return false;
    if (rest.front() == '(') ++depth;
    if (rest.front() == ')') --depth;
  }
  return depth == 0;
}

SolverCrossCheck second_opinion(const std::string& script, std::string_view first_solver, Seconds budget) {
  const Deadline deadline = Deadline().within(budget);
  std::vector<Solver> others;
  std::vector<Solver> same;
  for (const Solver& solver : prover::standard_solvers())
    (first_solver.starts_with(solver.name) ? same : others).push_back(solver);
  const SolverCrossCheck opinion = ask_in_turn(others, script, same.empty() ? deadline : deadline.within(budget / 2));
  return opinion.answer != Answer::Unknown ? opinion : ask_in_turn(same, script, deadline);
}

}  // namespace equiv::gate
