// A build may give an option another value under a condition that does not hold here, as under if(WIN32). So an edit
// to the uses of such an option is listed, though the code is the same with its default.
#include <llvm/ADT/StringExtras.h>

#include "core/model/text.h"
#include "gate/changes/gaps.h"
#include "probe/api/options.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {
namespace {

// The value that a file gives the macro right after a directive that names it, as #ifndef does.
std::optional<std::string_view> default_of(std::string_view macro, std::string_view text) {
  const std::vector<Token> tokens = tokens_of(text);
  bool is_named = false;
  for (const auto& [piece, directive] : pieces_of(tokens)) {
    if (is_named && directive == "define" && piece.size() > 3 && piece[2].text == macro)
      return std::string_view(piece[3].text.begin(), piece.back().text.end());
    is_named = (is_named && directive.empty()) || std::ranges::count(piece, macro, &Token::text) > 0;
  }
  return std::nullopt;
}

// The macros that the build files could define, as in -DSIZE=4 or SIZE=${size}.
std::set<std::string_view> words_set_by_build(const probe::Tree& tree) {
  std::set<std::string_view> words;
  for (const std::string& path : tree.files()) {
    if (probe::kind_of(path) != probe::FileKind::Build || tree.is_for_trying_out(path)) continue;
    for (const llvm::StringRef before : llvm::split(tree.text(path), '=')) {
      const llvm::StringRef word = before.substr(before.find_last_of(" \t\n\"'(:;") + 1);
      words.insert(word.starts_with("-D") || word.starts_with("/D") ? word.substr(2) : word);
    }
  }
  return words;
}

}  // namespace

void report_build_options(const Codebase& codebase, const std::vector<Both<std::string>>& files, Report& report) {
  if (files.empty()) return;
  const Both<const probe::Tree*> trees = codebase.both();
  Both<probe::Paths> paths;
  for (const Both<std::string>& file : files) {
    for (const Side side : kSides) paths[side].insert(file[side]);
  }
  const probe::api::OptionUses uses(trees, paths);
  for (const std::string_view option : words_set_by_build(*trees.after)) {
    const auto is_user = [&](const Both<std::string>& file) {
      return llvm::any_of(kSides, [&](Side side) { return mentions(trees[side]->text(file[side]), option); });
    };
    const auto user = option.empty() ? files.end() : std::ranges::find_if(files, is_user);
    if (user == files.end()) continue;
    for (const std::string& home : codebase.identifiers().files_with(option)) {
      if (const auto value = default_of(option, trees.before->text(home)); value && uses.are_edited(option, *value))
        add_unchecked({user->after, 0, "inactive-branch"}, report);
    }
  }
}

}  // namespace equiv::gate
