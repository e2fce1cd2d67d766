// What no build shows of an edit is compared as text, which must not depend on how a build file is laid out. So this
// takes one of CMake, Make or Meson apart into statements, and those into words.
#pragma once

#include <string>
#include <vector>

#include "core/model/text.h"
#include "gate/builds/build_files.h"

namespace equiv::gate {

// One command, assignment or rule, however many lines it takes.
struct Statement {
  std::uint32_t line = 0;
  std::string conditions;
  std::string text;
  std::vector<std::string> words;
  std::string command;   // in lower case
  std::string variable;  // that it assigns
  std::string goal;      // to which Make confines the assignment
  std::string rule;      // the targets of the Make rule in whose recipe it stands
  bool overwrites = false;

  // What tells it from the others, whatever its values.
  std::string head() const {
    return conditions + goal + ' ' + (!variable.empty() ? variable : command + ' ' + word(command.empty() ? 0 : 1));
  }
  std::string word(std::size_t index) const { return index < words.size() ? words[index] : ""; }
  bool reads(const std::string& name) const {
    return !name.empty() && (mentions(text, name) || mentions(conditions, name));
  }
};

// Without those for tests, examples or documents.
std::vector<Statement> statements_of(const fs::path& build_file, std::string_view text);

}  // namespace equiv::gate
