// The text that goes to a solver, and the text that comes back. Scripts keep to standard QF_BV, since they end up in
// certificates and anyone's solver should be able to check them.
#pragma once

#include <string>
#include <string_view>

#include "core/prover/smt/model.h"
#include "core/verdict/ledger.h"

namespace equiv::prover {

// A whole script that asks whether `goal` can be true.
std::string script_for(Term goal);

struct Response {
  Answer answer = Answer::Unknown;
  Model model;
};

// Output that holds an error, or anything unexpected, is Answer::Unknown.
Response parse_response(std::string_view output);

}  // namespace equiv::prover
