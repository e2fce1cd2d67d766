// The words by which source text can be searched for a linker's symbol.
#pragma once

#include <string>

namespace equiv::probe {

struct SymbolSpelling {
  std::string word;   // its own name; its class's, for a constructor, a destructor or a table of virtual functions
  std::string scope;  // the class or namespace just around it, if it has one
  bool is_cxx = false;
};

SymbolSpelling spelling_of(const std::string& symbol);

// "parse" for net::parse.
inline std::string unqualified(const std::string& name) { return name.substr(name.rfind(':') + 1); }

}  // namespace equiv::probe
