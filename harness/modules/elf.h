// What the harness needs to know of object files and libraries.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_set>

#include "core/system/files.h"

namespace equiv::harness::elf {

struct Exports {
  bool is_shared = false;  // else it is an archive
  std::unordered_set<std::string> symbols;
};

// What a new link can take from the file; nothing if it is neither a shared object nor an archive.
std::optional<Exports> exports_of(const fs::path& library);

// The symbols that a shared object cannot load without, and that carry no version, as all of the C and C++
// libraries' own do.
std::set<std::string> unversioned_imports_of(const fs::path& module);

// The bytes of an object file, changed so that the linker passes over the code that it would run before and after
// main; nothing if it has none. The sanitizers' own start-up code stays.
std::optional<std::string> without_initialisers(std::string object);

}  // namespace equiv::harness::elf
