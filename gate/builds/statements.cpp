#include "gate/builds/statements.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "gate/builds/conditions.h"
#include "probe/build/names.h"

namespace equiv::gate {
namespace {

void take_apart(Statement& statement) {
  static const llvm::Regex call("^([[:alnum:]_]+) *\\((.*)\\)");
  static const llvm::Regex assignment(
      "^(([[:alnum:]_ -]+): *)?(override +|export +)?([[:alnum:]_]+)[[:space:]]*([:+?]*)=(.*)");
  llvm::SmallVector<llvm::StringRef> groups;
  std::string plain = statement.text;
  if (call.match(statement.text, &groups)) {
    statement.command = groups[1].lower();
    plain = statement.command + ' ' + groups[2].str();
  } else if (assignment.match(statement.text, &groups)) {
    statement.goal = groups[2].trim();
    statement.variable = groups[4];
    statement.overwrites = groups[5].ltrim(':').empty() && !mentions(groups[6], statement.variable);
    plain = groups[6];
  }
  std::erase_if(plain, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(plain, words, " \t,[]");
  statement.words = {words.begin(), words.end()};
  if (is_listed(statement.command, "set unset option")) {
    statement.variable = statement.word(1);
    statement.overwrites = statement.command != "option" && !mentions(plain, "${" + statement.variable + '}');
  } else if (is_listed(statement.command, "list string")) {
    statement.variable = statement.word(2);
  }
}

}  // namespace

std::vector<Statement> statements_of(const fs::path& build_file, std::string_view text) {
  std::vector<Statement> statements;
  const bool has_backslashes =
      !is_listed(build_file.filename().native(), "CMakeLists.txt meson*") && build_file.extension() != ".cmake";
  std::ptrdiff_t depth = 0;
  std::string rule;
  for (const auto& [line, conditions] : conditional_lines(build_file, text)) {
    const bool goes_on = !statements.empty() && (has_backslashes ? statements.back().text.ends_with('\\') : depth > 0);
    if (!goes_on) {
      statements.push_back({.line = line.number, .conditions = conditions});
      depth = 0;
      const std::size_t start = text.rfind('\n', line.text.data() - text.data()) + 1;
      if (text[start] == '\t') {
        statements.back().rule = rule;
      } else if (has_backslashes) {
        rule = line.text.substr(0, line.text.find_first_of(":=") + 1);
        if (!rule.ends_with(':') || line.text.substr(rule.size()).starts_with('=')) rule.clear();
      }
    }
    const std::string_view code = trimmed(line.text.substr(0, line.text.find(" #")));
    statements.back().text.append(goes_on ? " " : "").append(code);
    for (const char c : code) depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
  }
  for (Statement& statement : statements) take_apart(statement);
  std::erase_if(statements, [](const Statement& statement) { return probe::sounds_auxiliary(statement.head()); });
  return statements;
}

}  // namespace equiv::gate
