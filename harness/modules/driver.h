// The generated code, which is compiled after the unit's own so that it can name static functions. It comes in
// fragments, each a function that knows nothing but how to make one call, or how to hand one type to glue.h:
//
//   void equiv_call_1f3a(char *equiv_frame, char *equiv_result) {
//     __auto_type equiv_value = clamp(*(__typeof__(int) *)(equiv_frame + 0), *(__typeof__(int) *)(equiv_frame + 16));
//     __builtin_memcpy(equiv_result, &equiv_value, sizeof equiv_value);
//   }
//
// What goes into the frame, and what is made of the result, is up to the runner and the contract.
#pragma once

#include <string>
#include <vector>

#include "core/model/contract.h"
#include "core/model/subject.h"

namespace equiv::harness {

struct DriverSource {
  std::string name;  // a digest of what it is for; its functions' symbols are made from it
  std::vector<std::string> symbols;
  std::string source;
  std::string purpose = "the code that would call it";  // for the message if it does not compile
  RemedyTarget::Kind culprit = RemedyTarget::Kind::Unstated;
};

// Its one symbol is its name.
DriverSource thunk_for(const Subject& subject);

// For a precondition over the parameters of `frame`. It sets the first byte of its result to whether that holds.
DriverSource check_for(const Subject& subject, const Form& frame, const std::string& requirement);

// For a container, a callback or the like: see job.h for the symbols.
std::vector<DriverSource> glue_for(const Contract& contract, FormId form, Side side, Language language, bool is_stub);

// What any unit needs after its own text: glue.h, and whatever else it takes to be built at -O0.
std::string unit_epilogue(const Unit& unit);

}  // namespace equiv::harness
