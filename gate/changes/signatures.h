// The engines call both versions of a function with values of its old parameter types. That leaves out what happens at
// the call itself, in the caller's code:
//
//   f(-1)          passed 4294967295 while f took an unsigned, and passes 2^64 - 1 once it takes an unsigned long
//   f(n, notify)   gave f its own copy of n. Once f takes a reference, it sees what notify() does to n.
#pragma once

#include <vector>

#include "gate/changes/analysis.h"
#include "gate/results/report.h"

namespace equiv::gate {

std::vector<ChangedDeclaration> edits_to_calls(const Analysis& analysis);

}  // namespace equiv::gate
