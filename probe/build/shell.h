// Build tools give their commands as shell text. This reads as much of that language as Make's recipes use:
//
//   cd lib && for f in a b; do cc -c $f.c `pkg-config --cflags z`; done
//
// Conditions are not weighed: every command is taken to run. A variable that the text does not set stays as written.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/system/files.h"

namespace equiv::probe {

struct ShellCommand {
  fs::path directory;
  std::vector<std::string> words;

  std::string program() const { return fs::path(words.front()).filename(); }
};

// Gives what a script prints when it is run in a directory.
using Substitute = std::function<std::string(const std::string& script, const fs::path& directory)>;

// Takes quotes and backslashes into account, and nothing else.
std::vector<std::string> shell_words(std::string_view text);

// The simple commands of a line, expanded, without their redirections.
std::vector<ShellCommand> shell_commands(std::string_view line, const fs::path& directory,
                                         const Substitute& substitute);

}  // namespace equiv::probe
