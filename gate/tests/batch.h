// C++ takes seconds to compile, so these tables put many small changes in one source, and judge them in one run.
// Both versions are written as one text, in the notation of `git diff --word-diff`:
//
//   {"f", "int f(int x) { return x [->-]{+>=+} 9; }", "x = 9", "returns 0", "returns 1"}
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/model/flags.h"

namespace equiv::testing {

// The fuzzer must find that the function differs.
struct Regression {
  std::string function;
  std::string code;
  std::string input;  // each of these three is part of what the report says
  std::string before;
  std::string after;
  std::string kind = "result";
};

// The fuzzer must run each of the functions, and find no witness.
struct Refactor {
  std::vector<std::string> functions;
  std::string code;
  bool is_left_out = false;  // no call of it is plainly allowed, so the fuzzer must make none
};

template <class Change>
struct Batch {
  std::string name;
  std::string file = "lib.c";
  Flags flags;
  std::string includes;  // the names of standard headers, between spaces
  std::string header;    // all that callers see of a C library
  std::vector<Change> changes;

  friend std::ostream& operator<<(std::ostream& out, const Batch& batch) { return out << batch.name; }
};

class Regressions : public ::testing::TestWithParam<Batch<Regression>> {};
class Refactors : public ::testing::TestWithParam<Batch<Refactor>> {};

inline constexpr auto kBatchName = [](const auto& test) { return test.param.name; };

}  // namespace equiv::testing
