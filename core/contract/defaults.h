// Default arguments. Where they differ, a caller who writes the same call gives the two versions different values:
//
//   int f(int x)             ->  int f(int x, int k = 2)   k is Added, and is always 2
//   int f(int x, int k = 1)  ->  int f(int x, int k = 2)   k is an input, and a call may also leave it out
//
// Only a default that is a number or a null pointer can be supplied.
#pragma once

#include <vector>

#include "core/contract/pointers.h"
#include "core/model/subject.h"

namespace equiv::contract {

// Completes `forms[frame]`, which has a member for each of the old version's parameters. Throws ObstacleError if a call
// of the old version would not compile against the new, or takes a default that cannot be supplied.
void add_defaults(const Both<Subject>& subjects, FormId frame, std::vector<Form>& forms);

}  // namespace equiv::contract
