// Tables of two-commit projects, each row with the exit status and a finding that it must get.
#pragma once

#include "gate/tests/history.h"

namespace equiv::testing {

struct Shipped {
  std::string name;
  int status = 0;
  std::string finding;  // such as "f DIVERGES" or "Makefile unmodelled-build"; empty if nothing may be reported
  Files before;
  Files after;    // written over those
  Files ignored;  // in the checkout
};

class WhatShips : public History, public ::testing::WithParamInterface<Shipped> {};

inline std::string cmake(const std::string& rest) {
  return "cmake_minimum_required(VERSION 3.16)\nproject(p C)\n" + rest + '\n';
}
inline std::string archive(const std::string& flags) { return "libp.a: a.o\n\tar r $@ $^\nCFLAGS += " + flags + '\n'; }

inline const std::string kLists = "CMakeLists.txt";
inline const std::string kOne = "int f(void) { return 1; }\n";
inline std::string shared(const std::string& words) { return "libp.so: a.o b.o\n\tcc -shared -o $@ " + words + '\n'; }
// The same function only where N is a power of two.
inline const std::string kModulo = "#ifndef N\n#define N 8\n#endif\nunsigned f(unsigned x) { return x % N; }\n";
inline const std::string kMask = "#ifndef N\n#define N 8\n#endif\nunsigned f(unsigned x) { return x & (N - 1); }\n";
inline const std::string kWeakG = "__attribute__((weak)) int g(void) { return 1; }\n";

inline const auto kByName = [](const auto& info) { return info.param.name; };

}  // namespace equiv::testing
