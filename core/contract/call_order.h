// An API may want its calls in some order: init first, nothing after close. Comments and names say so of one call,
// such as "must be called first"; a sequence is checked call by call, so this restates it for each of the others.
#pragma once

#include <string_view>
#include <vector>

#include "core/contract/sentences.h"
#include "core/model/contract.h"

namespace equiv::contract {

// What a sentence in the comment of that function says.
std::vector<InputFact> call_order_in(const Sentence& sentence, std::string_view function);

// Whether the names are as frame_begin is to frame_update or frame_end.
bool begins(const std::string& opener, const std::string& user);

// Null if the contract has none such.
const Operation* operation_named(const InputFact::Operand& call, const Contract& contract);

// Adds Follows and Precedes facts, for each Leads and Ends and for the library's own init and shutdown.
void order_calls(Contract& contract);

}  // namespace equiv::contract
