// The IR shows a source as Clang reads it without optimisation. GCC, or an optimised build, may read other code:
//
//   #ifdef __clang__
//   #define STEP 2
//   #else
//   #define STEP 1
//   #endif
//   int next(int x) { return x + STEP; }    is not `x + 2` where it ships
//
// This preprocesses the project's files again, once as they are and once with the macros of each other build that they
// ask about, and finds the lines whose tokens differ. Attributes that only tune or warn do not count.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "probe/ast/context.h"

namespace equiv::probe {

// Whether it only warns, hardens or tunes. `name` is without its underscores.
bool is_harmless_attribute(std::string_view name);

class OtherReadings {
 public:
  // Of a unit that `preprocessor` has read to its end.
  explicit OtherReadings(clang::Preprocessor& preprocessor);

  // A digest of all the ways in which the function is read, with the constants and types that it rests on. Empty if
  // there is only one.
  std::string digest_for(const clang::FunctionDecl& function) const;

  using Line = std::pair<const clang::FileEntry*, unsigned>;
  using Reading = std::map<Line, std::string>;

 private:
  std::pair<Line, Line> lines_of(clang::SourceRange range) const;

  const clang::SourceManager& sources_;
  std::vector<Reading> readings_;
  std::set<Line> disputed_;
};

}  // namespace equiv::probe
