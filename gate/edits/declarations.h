// Where a file defines its macros, types, constants and variables, going by its tokens alone. The compiler has
// already said which of them changed; this only finds lines to point at, and no verdict rests on it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>

namespace equiv::gate {

struct LineRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  bool contains(std::uint32_t line) const { return first <= line && line <= last; }
};

struct Declaration {
  LineRange lines;
  std::set<std::string_view> words;  // through which it may depend on others
};

using Declarations = std::multimap<std::string_view, Declaration>;  // by unqualified name

// The source must outlive them.
Declarations declarations_in(std::string_view source);

}  // namespace equiv::gate
