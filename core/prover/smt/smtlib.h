// The text that goes to a solver, and the text that comes back. Scripts keep to standard SMT-LIB, since they end up in
// certificates and anyone's solver should be able to check them.
#pragma once

#include <string>
#include <string_view>

#include "core/prover/smt/model.h"
#include "core/verdict/ledger.h"

namespace equiv::prover {

// Whether a solver is told what calls mean. What is unsatisfiable without that is unsatisfiable with it.
enum class CallDefinitions { Hidden, Shown };

// A whole script that asks whether `goal` can be true.
std::string script_for(Term goal, CallDefinitions meanings = CallDefinitions::Hidden);
bool has_meanings(Term goal);
std::string_view logic_of(std::string_view script);

struct SolverResponse {
  Answer answer = Answer::Unknown;
  Model model;
  bool lacked_time = false;
  std::string solver;  // with its version
};

// Output that holds an error, or anything unexpected, is Answer::Unknown.
SolverResponse parse_response(std::string_view output);

}  // namespace equiv::prover
