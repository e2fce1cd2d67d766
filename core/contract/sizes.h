// A number may be the size of a buffer although nothing is sure enough to make it that buffer's Length. It then varies
// freely, and these facts keep a witness from claiming a size that no caller has. For `f(const char *p, int len, int
// n)`:
//
//   0 <= len   len <= the length of p   0 <= n
#pragma once

#include <vector>

#include "core/contract/pointers.h"
#include "core/model/contract.h"

namespace equiv::contract {

// `slots` are the function's parameters, and `frame` is their Form.
std::vector<InputFact> facts_of_sizes(const Function& function, const std::vector<ParameterOrField>& slots,
                                      const Form& frame, const Contract& contract);

}  // namespace equiv::contract
