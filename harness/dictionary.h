// Mines the values that a hunt should try from both versions of the source. Chance never guesses that 77777 matters;
// the source says so.
//
// In order: what only one version has, or what stands on an edited line; then the literals and folded constants of
// all that the function reaches; then quoted spans in its comments, and in the tests that call it. Each integer comes
// with its two neighbours, since the fault is usually at a boundary.
#pragma once

#include <string>
#include <vector>

#include "core/model/side.h"
#include "core/model/subject.h"
#include "harness/values/entropy.h"

namespace equiv::harness {

// `tests` holds the text of the project's test files.
Dictionary mine_dictionary(const Both<Subject>& subjects, const std::vector<std::string>& tests);

}  // namespace equiv::harness
