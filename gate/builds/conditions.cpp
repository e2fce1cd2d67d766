#include "gate/builds/conditions.h"

#include <llvm/ADT/StringExtras.h>

#include "core/model/lexer.h"
#include "core/model/text.h"
#include "probe/build/names.h"

namespace equiv::gate {
namespace {

// Whatever the spaces, the quotes and the case of its keyword.
std::string condition_in(std::span<const Token> tokens) {
  std::string text = llvm::StringRef(tokens.front().text).lower();
  for (const Token& token : tokens.subspan(1)) text += ' ' + llvm::StringRef(token.text).trim("\"'").str();
  return text + ';';
}

// In a makefile, whether a setting holds depends on how it is assigned.
std::string_view assignment_in(std::string_view line) {
  if (line.starts_with("override")) return "override";
  return line.find("?=") != std::string_view::npos ? "?=" : "";
}

}  // namespace

std::vector<ConditionalLine> conditional_lines(const fs::path& build_file, std::string_view text) {
  std::vector<ConditionalLine> lines;
  std::vector<std::string> open;
  for (const BuildLine& line : meaningful_lines(build_file, text)) {
    const std::vector<Token> tokens = tokens_of(line.text);
    const std::string keyword = tokens.empty() ? "" : llvm::StringRef(tokens.front().text).lower();
    if (is_listed(keyword, "if ifeq ifneq ifdef ifndef")) {
      open.push_back(condition_in(tokens));
    } else if (!open.empty() && is_listed(keyword, "else elif elseif")) {
      // CMake lets else() repeat its condition.
      open.back() +=
          keyword == "else" && line.text.find("if") == std::string_view::npos ? "else;" : condition_in(tokens);
    } else if (!open.empty() && keyword == "endif") {
      open.pop_back();
    } else if (llvm::none_of(open, probe::sounds_auxiliary)) {
      lines.push_back({line, llvm::join(open, "").append(assignment_in(line.text))});
    }
  }
  return lines;
}

std::set<std::string> optional_macros_in(std::string_view text) {
  std::set<std::string> macros;
  const std::vector<Token> tokens = tokens_of(text);
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (tokens[i].text == "#" && is_listed(tokens[i + 1].text, "cmakedefine* mesondefine undef"))
      macros.emplace(tokens[i + 2].text);
  }
  return macros;
}

}  // namespace equiv::gate
