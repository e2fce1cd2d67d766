#include "core/prover/smt/solver.h"

namespace equiv::prover {
namespace {

constexpr double kGrowthPerRound = 4;

}  // namespace

SolverQuery::SolverQuery(std::string name, std::string question, Term goal, std::vector<Solver> solvers)
    : goal_(goal),
      query_{.name = std::move(name), .question = std::move(question), .script = script_for(goal)},
      solvers_(std::move(solvers)) {
  if (goal.is_constant()) {
    query_.answer = goal.is_true() ? Answer::Sat : Answer::Unsat;
    query_.solver = "constant folding";
  }
}

void SolverQuery::try_guesses(const Deadline& deadline) {
  if (answer() != Answer::Unknown) return;
  for (Model& model : sample_models(goal_)) {
    if (deadline.passed()) return;
    if (!model.satisfies(goal_)) continue;
    model_ = std::move(model);
    query_.answer = Answer::Sat;
    query_.solver = "evaluation";
    return;
  }
}

void SolverQuery::run_round(const Deadline& deadline) {
  for (auto solver = solvers_.begin(); solver != solvers_.end() && is_open() && !deadline.passed();)
    solver = give_turn(*solver, deadline) ? solver + 1 : solvers_.erase(solver);
  growth_ *= kGrowthPerRound;
}

Answer SolverQuery::settle(const Deadline& deadline, Seconds patience) {
  patience_ = patience;
  while (is_open() && !deadline.passed()) run_round(deadline);
  return answer();
}

bool SolverQuery::give_turn(const Solver& solver, const Deadline& deadline) {
  const Seconds until = std::min(wasted_ + solver.first_slice * growth_, patience_);
  SolverResponse response = consult(solver, query_.script, until - wasted_, deadline);
  if (response.lacked_time) wasted_ = until;
  if (response.answer == Answer::Unknown) return response.lacked_time;
  if (response.answer == Answer::Sat && !response.model.satisfies(goal_)) {
    if (std::exchange(has_shown_meanings_, true) || !has_meanings(goal_)) return false;
    query_.script = script_for(goal_, CallDefinitions::Shown);
    return true;
  }
  query_.solver = std::move(response.solver);
  query_.answer = response.answer;
  model_ = std::move(response.model);
  return false;
}

SolverQuery solve(std::string name, std::string question, Term goal, const Deadline& deadline, Seconds patience) {
  SolverQuery query(std::move(name), std::move(question), goal);
  query.try_guesses(deadline);
  query.settle(deadline, patience);
  return query;
}

}  // namespace equiv::prover
