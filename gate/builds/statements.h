// Build files are compared as text, which must not depend on comments or layout. So this takes one apart into
// statements, and those into words. It knows three grammars: CMake's, that of Meson and Bazel, and Make's, which serves
// for any other file of lines.
#pragma once

#include <string>
#include <vector>

#include "core/system/snapshot.h"

namespace equiv::gate {

// One command, assignment, rule or line of a recipe.
struct Statement {
  struct Word {
    std::string text;   // without quotes; a variable of Meson's is spelt ${name}
    std::string key;    // the scope or the keyword argument that it belongs to
    std::string guard;  // the generator expression around it

    bool operator==(const Word&) const = default;
  };

  std::uint32_t line = 0;
  std::vector<std::string> conditions;  // the branches, loops and functions around it, the outermost first
  std::string command;                  // in lower case; for an assignment, its operator
  std::string subject;                  // the target or the rule that it is about
  std::string variable;                 // that it assigns
  std::vector<Word> words;
  std::string spacing;  // the quotes and blanks that decide where its values end

  bool operator==(const Statement&) const = default;

  std::string word(std::size_t index) const { return index < words.size() ? words[index].text : ""; }
};

// The commands of a Make rule's first line, of the lines below it, and of a line that is nothing else.
inline constexpr std::string_view kRule = ":";
inline constexpr std::string_view kRecipe = "\t";
inline constexpr std::string_view kLine = "line";

std::vector<Statement> statements_of(const fs::path& build_file, std::string_view text);

}  // namespace equiv::gate
