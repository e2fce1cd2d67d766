// Which libraries a function needs besides those of C and C++. Each symbol is looked for in those that the user names,
// then in those that its build names, and last among all the development libraries that are installed:
//
//   crc32, from <zlib.h>  ->  /usr/lib/x86_64-linux-gnu/libz.so.1.2.13
//
// So a library that the function does not use is never linked, and need not even exist.
#pragma once

#include <vector>

#include "core/model/flags.h"
#include "core/model/subject.h"
#include "core/system/files.h"

namespace equiv::harness {

struct Library {
  fs::path file;    // with every link followed
  fs::path folder;  // in which it was found, and in which the loader will find it by its own name
  bool is_shared = false;
};

// In the order in which to link them. Throws ObstacleError if it cannot tell which of several is meant. A symbol that
// none defines is left for the loader to miss, since it may be weak.
std::vector<Library> libraries_for(const Subject& subject, const Flags& user_flags);

// Whether one that the user or the build names defines it.
bool is_in_named_library(const std::string& symbol, const Subject& subject, const Flags& user_flags);

}  // namespace equiv::harness
