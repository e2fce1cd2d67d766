#include "gate/build_files.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/lexer.h"
#include "core/model/text.h"

namespace equiv::gate {
namespace {

using probe::BuildSystem;
using probe::FileKind;

constexpr std::string_view kTellingFlags =
    "-funsigned-char -fsigned-char -fwrapv -fno-strict-overflow -fshort-enums -fshort-wchar -ffast-math -Ofast "
    "-fpack-struct";

std::vector<std::string> build_files_of(const probe::Tree& tree) {
  std::vector<std::string> files;
  std::ranges::copy_if(tree.files(), std::back_inserter(files), [&](const std::string& path) {
    return probe::kind_of(path) == FileKind::Build && tree.owner_of(path) == probe::Owner::Library;
  });
  return files;
}

bool has_name_of(const fs::path& file, std::string_view text) {
  return text.find(file.filename().string()) != std::string_view::npos;
}

// After -D, or in the arguments of a CMake command such as target_compile_definitions.
void add_macros(std::string_view text, std::set<std::string>& macros) {
  bool is_in_list = false;
  std::string_view previous;
  for (const Token& token : tokens_of(text)) {
    const std::string_view word = token.kind == Token::Kind::Word ? token.text : "";
    const bool is_macro_like = std::ranges::any_of(word, isupper) && previous != "=" && previous != "{" &&
                               word != "PRIVATE" && word != "PUBLIC" && word != "INTERFACE";
    if (previous == "-" && word.size() > 1 && word.front() == 'D') {
      macros.emplace(word.substr(1));
    } else if (is_in_list && is_macro_like) {
      macros.emplace(word);
    }
    is_in_list = (is_in_list && token.text != ")") || word.ends_with("_definitions") || word.ends_with("_DEFINITIONS");
    previous = token.text;
  }
}

}  // namespace

std::optional<BuildSystem> system_of(const fs::path& build_file) {
  const std::string name = build_file.filename();
  if (name == "compile_commands.json") return BuildSystem::CompileCommands;
  if (is_template(build_file)) return std::nullopt;
  if (name == "CMakeLists.txt" || name.ends_with(".cmake")) return BuildSystem::CMake;
  if (name.starts_with("meson")) return BuildSystem::Meson;
  if (name.ends_with("akefile") || name.ends_with(".mk")) return BuildSystem::Make;
  return std::nullopt;
}

bool is_template(const fs::path& build_file) { return probe::is_code(build_file.stem()); }

bool is_named_by(const probe::Tree& tree, BuildSystem system, const fs::path& file) {
  return std::ranges::any_of(build_files_of(tree), [&](const std::string& path) {
    return system_of(path) == system && has_name_of(file, tree.text(path));
  });
}

bool may_steer_build(const probe::Tree& tree, const std::set<std::string>& files) {
  const auto is_candidate = [&](const std::string& path) {
    return probe::kind_of(path) == FileKind::Other && !probe::is_documentation(path) &&
           tree.owner_of(path) == probe::Owner::Library;
  };
  if (std::ranges::none_of(files, is_candidate)) return false;
  std::vector<std::string> scripts;
  std::ranges::copy_if(tree.files(), std::back_inserter(scripts), [&](const std::string& path) {
    const bool can_run = tree.snapshot().entries.at(path).kind == Snapshot::Entry::Kind::Executable ||
                         path.ends_with(".sh") || path.ends_with(".py") || path.ends_with(".pl") ||
                         path.ends_with(".mak") || path.find("akefile") != std::string::npos;
    return can_run && is_candidate(path);
  });
  for (std::vector<std::string> pending = build_files_of(tree); !pending.empty();) {
    const std::string& text = tree.text(pending.back());
    pending.pop_back();
    const auto is_named = [&](const std::string& path) { return is_candidate(path) && has_name_of(path, text); };
    if (std::ranges::any_of(files, is_named)) return true;
    const auto named = std::ranges::partition(scripts, std::not_fn(is_named));
    pending.insert(pending.end(), named.begin(), named.end());
    scripts.erase(named.begin(), named.end());
  }
  return false;
}

std::optional<std::string> file_of_other_system(const probe::Tree& tree) {
  for (const std::string& path : build_files_of(tree)) {
    if (!system_of(path) && !is_template(path)) return path;
  }
  return std::nullopt;
}

void add_signs_of_flags(const probe::Tree& tree, BuildSystem system, probe::UnreadBuild& unread) {
  for (const std::string& path : build_files_of(tree)) {
    if (system_of(path) != system) continue;
    std::string text = fmt::format("{}", fmt::join(meaningful_lines(path, tree.text(path)), "\n"));
    // To C's lexer these would hide what follows them.
    std::ranges::replace_if(text, [](char c) { return c == '"' || c == '\'' || c == '/'; }, ' ');
    add_macros(text, unread.macros);
    for (const std::string_view flag : split(kTellingFlags, ' ')) {
      if (mentions(text, flag)) unread.telling_flag = flag;
    }
  }
}

std::vector<std::string_view> meaningful_lines(const fs::path& build_file, std::string_view text) {
  // In a template for a header, a line that starts with # is no comment.
  const bool has_comments = !is_template(build_file);
  std::vector<std::string_view> lines;
  for (std::string_view line : split(text, '\n')) {
    line = trimmed(line);
    if (!line.empty() && !(has_comments && line.starts_with('#'))) lines.push_back(line);
  }
  return lines;
}

}  // namespace equiv::gate
