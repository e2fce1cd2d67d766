// A table of edits to a function f, each with the verdict that the inputs which show it should get.
#pragma once

#include <cstdint>
#include <string>

#include <gtest/gtest.h>

#include "gate/tests/effort.h"

namespace equiv::testing {

struct InputCase {
  std::string name;
  std::string expected;  // the verdict, or the reason for UNKNOWN; a bounded proof counts as none
  std::string code;      // a word diff
  std::string words;     // a part of the witness, of the doubtful input and its doubt, or of why there is no proof
  std::string rules;     // for f, and any tables after those
  std::string file = "lib.c";
  std::string function = "f";
};

inline void PrintTo(const InputCase& row, std::ostream* out) { *out << row.name; }

inline const std::string kDiverges = "DIVERGES";
inline const std::string kProved = "EQUIVALENT";
inline const std::string kDoubtful = "doubtful-input";
inline const std::string kUnproved = "no-proof";

// That no difference was found means nothing unless the search made all its calls, and both versions ran the edit.
void expect_full_search(const nlohmann::json& result, std::uint64_t calls);

// `calls` is the length of the search.
void expect_verdict(const InputCase& row, std::uint64_t calls = kFewCalls);

}  // namespace equiv::testing
