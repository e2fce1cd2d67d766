// Mines the values that the fuzzer should try from both versions of the source. Chance never guesses that 77777
// matters; the source says so.
//
// In order: what only one version has, or what stands on an edited line; then the literals and folded constants of
// all that the function reaches; then quoted spans in its comments, and in the tests that call it. Each integer comes
// with its two neighbours, since the fault is usually at a boundary.
//
// Samples are tried whole: the strings in tests that call the function or what makes its objects, and small data files.
#pragma once

#include <string>
#include <vector>

#include "core/model/side.h"
#include "core/model/subject.h"
#include "core/model/value.h"
#include "harness/values/mutation_source.h"

namespace equiv::gate {

// The text of the project's tests, and of the other files beside them.
struct TestFiles {
  std::vector<std::string> sources;
  std::vector<std::string> data;
};

// `witnessed` holds values on which other functions have differed, such as a helper that this one calls.
harness::Dictionary mine_dictionary(const Both<Subject>& subjects, const TestFiles& tests,
                                    const std::vector<ApiFunction>& api_functions = {}, const Literals& witnessed = {});

void add_values_of(const Value& input, Literals& literals);

}  // namespace equiv::gate
