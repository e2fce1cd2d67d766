// Reads the preconditions in a function's comments: ranges, comparisons, orders, calls that come first. One that is
// about a parameter, and that it cannot read, becomes an Unread fact.
//
// A sentence that also says what happens otherwise ("n must be positive, or -1 is returned") is no precondition:
// callers may rely on what happens.
#pragma once

#include <vector>

#include "core/model/contract.h"

namespace equiv::contract {

// About the members of `frame`, which is the function's.
std::vector<Fact> stated_preconditions(const Function& function, const Form& frame, const Contract& contract);

// The range of what it returns.
std::vector<Fact> stated_results(const Function& function);

}  // namespace equiv::contract
