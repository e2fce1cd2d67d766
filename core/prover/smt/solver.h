// No one solver is enough: Z3 inverts a hash at once and never finishes `x / 10` against a multiplication, and cvc5,
// reasoning over integers, does the opposite. So a SolverQuery goes from one to the other in rounds of growing length.
//
// The caller drives the rounds, and can interleave several queries so that a hard one does not starve the rest.
#pragma once

#include <string>
#include <vector>

#include "core/prover/smt/backends.h"

namespace equiv::prover {

class SolverQuery {
 public:
  // Asks whether `goal` can be true.
  SolverQuery(std::string name, std::string question, Term goal, std::vector<Solver> solvers = standard_solvers());

  // The same question, of another goal.
  SolverQuery with_goal(Term goal) const { return {query_.name, query_.question, goal}; }

  // Gives each solver one slice of work, until one answers. Each round's slices are longer than the last's.
  void run_round(const Deadline& deadline);
  // Runs rounds for as long as it is open and there is time, and until slices of that much work have run out.
  Answer settle(const Deadline& deadline, Seconds patience = Seconds::max());
  // Tries a few inputs without a solver.
  void try_guesses(const Deadline& deadline);

  // Whether another round could bring an answer.
  bool is_open() const { return answer() == Answer::Unknown && !solvers_.empty() && wasted_ < patience_; }
  // The slices that ran out, together.
  Seconds wasted() const { return wasted_; }
  Term goal() const { return goal_; }
  Answer answer() const { return query_.answer; }
  const Query& query() const { return query_; }
  // After Answer::Sat, values that have been checked to satisfy the goal.
  const Model& model() const { return model_; }

 private:
  // Returns whether the solver only lacked time, or the meanings of calls.
  bool give_turn(const Solver& solver, const Deadline& deadline);

  Term goal_;
  Query query_;
  Model model_;
  std::vector<Solver> solvers_;
  double growth_ = 1;
  Seconds patience_ = Seconds::max();
  Seconds wasted_{};
  bool has_shown_meanings_ = false;
};

// A query that has had its guesses, and has then been settled.
SolverQuery solve(std::string name, std::string question, Term goal, const Deadline& deadline,
                  Seconds patience = Seconds::max());

}  // namespace equiv::prover
