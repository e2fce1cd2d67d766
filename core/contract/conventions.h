// The Facts about a call that nobody writes down, since every C programmer knows them: a binary search gets a sorted
// array, a format suits its arguments, a function called "unchecked" trusts its caller.
#pragma once

#include "core/contract/pointers.h"
#include "core/model/subject.h"

namespace equiv::contract {

using Claim = InputFact::Claim;
using Operand = InputFact::Operand;
using Source = InputFact::Source;

// Adds them to the frame's own facts, which must be there already; and those about its comparators to these.
void add_conventions(const Both<Subject>& subjects, FormId frame, Contract& contract);

Operand member_of(const Form& form, std::size_t position);

}  // namespace equiv::contract
