// The format of compile_commands.json, which users have and which Meson writes; and the actions that Bazel lists.
#pragma once

#include <stdexcept>
#include <string_view>
#include <vector>

#include "probe/build/compiler_call.h"

namespace equiv::probe {

struct DatabaseEntry {
  ShellCommand command;
  fs::path file;  // absolute
};

class MalformedDatabase : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// `folder` is where the database lies, which a relative "directory" starts from.
std::vector<DatabaseEntry> parse_database(std::string_view text, const fs::path& folder);

}  // namespace equiv::probe
