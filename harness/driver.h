// The generated code, which is compiled after the unit's own so that it can name static functions. For each function
// it is one thunk that knows nothing but how to make the call:
//
//   void equiv_call_1f3a(char *equiv_frame, char *equiv_result) {
//     __auto_type equiv_value = clamp(*(__typeof__(int) *)(equiv_frame + 0), *(__typeof__(int) *)(equiv_frame + 16));
//     __builtin_memcpy(equiv_result, &equiv_value, sizeof equiv_value);
//   }
//
// What goes into the frame, and what is made of the result, is up to the runner and the contract.
#pragma once

#include <string>

#include "core/model/subject.h"

namespace equiv::harness {

std::string thunk_symbol(const Function& function);
std::string thunk_source(const Subject& subject);

// What any unit needs after its own text to be built at -O0.
std::string unit_epilogue(const Unit& unit);

}  // namespace equiv::harness
