// Reads the preconditions in comments: ranges, comparisons, orders, input that is trusted. One that is
// about a parameter, and that it cannot read, becomes an Unread fact.
//
// A sentence that also says what happens otherwise ("n must be positive, or -1 is returned") is no precondition:
// callers may rely on what happens.
#pragma once

#include <span>
#include <vector>

#include "core/contract/pointers.h"
#include "core/model/contract.h"

namespace equiv::contract {

// About the members of `frame`, which is the function's.
std::vector<InputFact> stated_preconditions(const Function& function, const Form& frame, const Contract& contract);

// From the comment at one field of `record`, or at the typedef of one member's type. `slots` are all its members.
std::vector<InputFact> stated_of_member(Comment comment, const std::vector<ParameterOrField>& slots, const Form& record,
                                        const Contract& contract);

// The range of what a callback or a stub returns.
std::vector<InputFact> stated_results(std::span<const Comment> comments);

}  // namespace equiv::contract
