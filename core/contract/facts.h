// Gathers the Facts (core/model/fact.h) about a pair's inputs from all their sources: the old version's comments and
// assertions, names, the standard's structs, and the conventions of callbacks. Only the old version is asked, since a
// change cannot excuse itself by a new comment.
#pragma once

#include <span>

#include "core/contract/pointers.h"
#include "core/model/contract.h"
#include "core/model/rules.h"
#include "core/model/subject.h"

namespace equiv::contract {

// Those about the arguments of one operation.
void add_facts_of_call(const Both<Subject>& subjects, const std::vector<ParameterOrField>& parameters,
                       const Rules& rules, FormId frame, Contract& contract);

// None, unless it is a struct of the C library that has ranges.
std::vector<InputFact> facts_of_struct(const Type& type, const Form& record);

// Or of a stub.
std::vector<InputFact> facts_of_callback(const std::string& name, const std::vector<Type>& signature,
                                         std::span<const Comment> comments);

// Whether the user has said that callers keep to the facts about the function, or that they do not.
std::optional<bool> keeps_preconditions(const Function& function, const Rules& rules);

// Once all the operations are known: finds those that facts name, and applies the judged function's rules.
void settle_facts(const Function& judged, const Rules& rules, Contract& contract);

}  // namespace equiv::contract
