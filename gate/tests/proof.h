// The tables of the prover's tests: two versions of `f`, and what the prover must say of them.
#pragma once

#include <gtest/gtest.h>

#include "gate/tests/pair.h"

namespace equiv::testing {

// `expected` is a part of what summary() says. For a candidate it can go on to give the integer arguments.
struct Case {
  std::string name;
  std::string expected;
  std::string shared;  // source that comes first in both versions
  std::string before;
  std::string after;
  std::string file = "lib.c";
  Flags flags;
  Files unchanged;
  std::optional<std::uint64_t> bound;
};

inline void PrintTo(const Case& test, std::ostream* out) { *out << test.name; }

inline const std::string kSameCode = "proved: both versions are the same code";
inline const std::string kUnrolled = "proved: both versions were unrolled";
inline const std::string kResult = "candidate: there is an input on which the outcomes differ";
inline const std::string kNewFault = "candidate: there is an input on which only the new version faults";
inline const std::string kFixedFault = "candidate: there is an input on which only the old version faults";
inline const std::string kUnderFault = "differs-under-fault";
inline const std::string kUnproved = "no-proof";
inline const std::string kAllInputs = "for all inputs";
inline const std::string kServesCallers = "at any call site";
inline const std::string kOnlyForItself = "as an entry point";

class Proof : public ::testing::TestWithParam<Case> {};
// Only the two rungs that unroll are tried.
class Unrolling : public ::testing::TestWithParam<Case> {};

}  // namespace equiv::testing
