// A call in which two arguments are one object is a likely input only if the old version does in place what it does on
// separate copies. Code that was never meant to be called so may get one input right by chance, so others are tried.
#pragma once

#include <functional>

#include "core/model/outcome.h"
#include "harness/values/input.h"

namespace equiv::harness {

// Likely, with no run, for an input in which every argument has an object of its own.
Likelihood likelihood_in_place(const InputDomain& inputs, const Value& input,
                               const std::function<Outcome(const Value& input)>& run_old);

}  // namespace equiv::harness
