#include "probe/build/fallbacks.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "core/model/text.h"

namespace equiv::probe {
namespace {

bool tells_of_a_lack(llvm::StringRef error) {
  static const llvm::Regex kLack(
      "not? .*(find|found)|(unable to|can't) find|not met|missing|does not (contain|exist)|"
      "not an existing|is required",
      llvm::Regex::IgnoreCase | llvm::Regex::Newline);
  return kLack.match(error);
}

// The line, and those that open each `if` around it, innermost first. CMake and Meson use the same words.
std::vector<std::string> conditions_at(llvm::StringRef text, std::size_t number) {
  const std::vector<llvm::StringRef> lines(llvm::split(text, '\n').begin(), llvm::split(text, '\n').end());
  if (number == 0 || number > lines.size()) return {};
  std::vector<std::string> conditions{lines[number - 1].str()};
  std::size_t closed = 0;
  for (const llvm::StringRef line : llvm::reverse(llvm::ArrayRef(lines).take_front(number - 1))) {
    const std::string word = line.ltrim().take_while(llvm::isAlpha).lower();
    if (word == "endif") ++closed;
    if (closed == 0 && is_listed(word, "if elif elseif")) conditions.push_back(line.str());
    if (closed > 0 && word == "if") --closed;
  }
  return conditions;
}

// Those of each place, such as CMakeLists.txt:12, that the error names.
std::vector<std::string> conditions_behind(llvm::StringRef error, const Workspace& workspace, const fs::path& folder) {
  std::vector<std::string> conditions;
  for (const auto& [file, line] : matches_in(error, "([^[:space:]:]+):([0-9]{1,9})"))
    append(conditions, conditions_at(workspace.read(folder / file).value_or(""), std::stoul(line)));
  return conditions;
}

// As USE_LIBPSL is for "psl", and --without-ssl for "libssl".
bool is_named_for(const std::string& option, std::string_view error) {
  const std::vector<std::string> words = words_of(option);
  if (words.empty()) return false;
  const std::string package = words.back().substr(words.back().starts_with("lib") ? 3 : 0);
  return package.size() > 2 && !is_listed(package, "error errors config include package required version") &&
         has_word(error, package + " lib" + package);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> matches_in(std::string_view text, std::string_view pattern) {
  const llvm::Regex regex(pattern);
  std::vector<std::pair<std::string, std::string>> matches;
  for (llvm::SmallVector<llvm::StringRef> groups; regex.match(text, &groups);) {
    matches.emplace_back(groups[1], groups[2]);
    text = text.substr(groups[0].end() - text.data());
  }
  return matches;
}

bool is_negative_option(std::string_view name) { return has_word(name, "no skip disable without"); }

std::optional<std::string> fallback_for(std::string_view error, const Switches& switches, const Flags& arguments,
                                        const Workspace& workspace, const fs::path& folder) {
  if (!tells_of_a_lack(error)) return std::nullopt;
  Switches open = switches;
  std::erase_if(open, [&](const auto& option) {
    return llvm::any_of(arguments, [&](llvm::StringRef argument) {
      return argument.starts_with("-") && argument.take_front(argument.find_first_of(":=")).ends_with(option.first);
    });
  });
  for (const std::string& condition : conditions_behind(error, workspace, folder)) {
    for (const auto& [name, argument] : open) {
      if (mentions(condition, name)) return argument;
    }
  }
  for (const auto& [name, argument] : open) {
    if (mentions(error, argument) || is_named_for(name, error)) return argument;
  }
  return std::nullopt;
}

}  // namespace equiv::probe
