// Both versions, executed on the same symbolic inputs: all that the queries of a proof by unrolling are made of.
#pragma once

#include "core/prover/program/problem.h"
#include "core/prover/symbolic/coverage.h"
#include "core/prover/symbolic/globals.h"
#include "core/prover/symbolic/inputs.h"

namespace equiv::prover {

// How one version's run ends, as conditions on the inputs.
struct Summary {
  Events events;
  Term returns;
  Term faults;
  Term is_doubted;
  Term trace;
  Term error_number;
  Term lost_blocks;
};

class Encoding {
 public:
  Encoding(const ProofProblem& problem, const UnwindLimits* unwind_limits, const std::vector<Alias>& aliases,
           std::string method);

  auto cuts() const {
    return llvm::concat<const UnwindCutoff>(summaries.before.events.cuts, summaries.after.events.cuts);
  }

  TermPool pool;
  Both<SymbolicState> machines;
  Inputs inputs;
  Globals globals;
  ProofLedger ledger;
  Both<Coverage> coverage;  // only with unwind limits
  Both<Summary> summaries;
  Term values_agree;    // in the result, the arguments and the public globals
  Term endings_differ;  // between returning, aborting and exiting, or in the exit status
  Term is_cut;          // in either version
  std::vector<Doubt> overlaps;
  bool has_only_integers = false;  // of the same types in both versions, as its arguments and its result

 private:
  BlockId execute(const ProofProblem& problem, Side side);

  int guesses_ = 0;
};

// Without unwind limits every run is followed to its end, and the ledger gets the proofs that loops do end.
// Throws ObstacleError if the function or its inputs have no model.
std::unique_ptr<Encoding> encode(const ProofProblem& problem, const UnwindLimits* unwind_limits,
                                 const std::string& method);

// Throws ObstacleError unless both versions are functions of the inputs that the contract describes.
void require_two_functions(const ProofProblem& problem);

}  // namespace equiv::prover
