#include "gate/builds/build_files.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

#include "core/model/text.h"
#include "gate/builds/statements.h"

namespace equiv::gate {
namespace {

using probe::BuildSystem;
using probe::FileKind;

constexpr std::string_view kTellingFlags =
    "-funsigned-char -fsigned-char -fwrapv -fno-strict-overflow -fshort-enums -fshort-wchar -ffast-math -Ofast "
    "-fpack-struct";

constexpr std::string_view kManifests =
    "DEPS MODULE.bazel* WORKSPACE* clib.json conan.lock conandata.yml conanfile.* dependencies.lock idf_component.yml "
    "library.json platformio.ini portfile.cmake vcpkg-configuration.json vcpkg.json west.yml";
constexpr std::string_view kOwnDescription =
    "author* description documentation homepage keywords license maintainers name port-version summary topics url "
    "version*";

bool may_be_input(const probe::Tree& tree, const std::string& path) {
  return probe::kind_of(path) == FileKind::Other && tree.owner_of(path) != probe::Owner::Test;
}

// Whether it only lists files to install or to put into a release.
bool is_packing_list(const Statement& statement) {
  return is_listed(statement.command, "install install_data install_man") ||
         is_listed(statement.variable, "CPACK_* EXTRA_DIST dist_doc_DATA dist_man* doc_DATA man_MANS") ||
         ((statement.command == kRule || statement.command == kRecipe) &&
          is_listed(statement.subject, "dist install* uninstall*"));
}

// Most builds name a README, but few read it or test for it.
bool may_consult(const fs::path& build_file, std::string_view text, const fs::path& document) {
  const auto names_it = [&](std::string_view part) { return may_name(part, document); };
  return std::ranges::any_of(statements_of(build_file, text), [&](const Statement& statement) {
    return !is_packing_list(statement) &&
           (names_it(statement.subject) || std::ranges::any_of(statement.conditions, names_it) ||
            std::ranges::any_of(statement.words, names_it, &Statement::Word::text));
  });
}

llvm::StringRef leading_name(llvm::StringRef text) {
  return text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
}

// A and B in target_compile_definitions(p PRIVATE A B=1), or after a variable or a property that is named so.
void add_listed_macros(const Statement& statement, std::set<std::string>& macros) {
  const auto starts_list = [](llvm::StringRef word) { return word.ends_with_insensitive("_definitions"); };
  bool is_in_list = starts_list(statement.command) || starts_list(statement.variable);
  for (const Statement::Word& word : statement.words) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (is_in_list) llvm::SplitString(word.text, parts, "$<>:,}\"");
    for (const llvm::StringRef name : llvm::map_range(parts, leading_name)) {
      if (llvm::any_of(name, llvm::isUpper) && !is_listed(name, "CONFIG BUILD_INTERFACE")) macros.emplace(name);
    }
    is_in_list |= starts_list(word.text);
  }
}

std::string without_own_description(const std::string& path, const std::string& text) {
  if (nlohmann::json manifest = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
      manifest.is_object()) {
    std::erase_if(manifest.get_ref<nlohmann::json::object_t&>(),
                  [](const auto& member) { return is_listed(member.first, kOwnDescription); });
    return manifest.empty() ? "" : manifest.dump();
  }
  std::string rest;
  for (const BuildLine& line : meaningful_lines(path, text)) {
    const std::string_view key = trimmed(line.text.substr(0, line.text.find('=')));
    if (!path.ends_with("conanfile.py") || !is_listed(key, kOwnDescription)) rest.append(line.text) += '\n';
  }
  return rest;
}

}  // namespace

std::optional<BuildSystem> system_of(const fs::path& build_file) {
  const std::string name = build_file.filename();
  if (name == "compile_commands.json") return BuildSystem::CompileCommands;
  if (name == "compile_flags.txt") return BuildSystem::CompileFlags;
  if (is_template(build_file)) return std::nullopt;
  if (name == "Makefile.in" || is_listed(build_file.extension().native(), ".ac .am .m4")) return BuildSystem::Autotools;
  if (name == "CMakeLists.txt" || name.ends_with(".cmake")) return BuildSystem::CMake;
  if (name.starts_with("meson")) return BuildSystem::Meson;
  if (name.ends_with("akefile") || name.ends_with(".mk")) return BuildSystem::Make;
  return std::nullopt;
}

bool is_template(const fs::path& build_file) { return probe::is_code(build_file.stem()); }

bool is_executable(const probe::Tree& tree, const std::string& path) {
  const auto entry = tree.snapshot().entries.find(path);
  return entry != tree.snapshot().entries.end() && entry->second.kind == Snapshot::Entry::Kind::Executable;
}

bool is_script(const probe::Tree& tree, const std::string& path) {
  return is_executable(tree, path) || path.find("akefile") != std::string::npos ||
         is_listed(fs::path(path).extension().native(), ".sh .bash .py .pl .awk .mak .make");
}

std::vector<std::string> build_files_of(const probe::Tree& tree) {
  std::vector<std::string> files;
  std::vector<std::string> scripts;
  for (const std::string& path : tree.files()) {
    if (probe::kind_of(path) == FileKind::Build && tree.owner_of(path) == probe::Owner::Library) files.push_back(path);
    if (is_script(tree, path) && may_be_input(tree, path) && !probe::is_documentation(path)) scripts.push_back(path);
  }
  tree.snapshot().prefetch(files);
  for (std::size_t next = 0; next < files.size(); ++next) {
    const std::string& text = tree.text(files[next]);
    const auto named = std::ranges::partition(scripts, [&](const std::string& path) { return !may_name(text, path); });
    files.insert(files.end(), named.begin(), named.end());
    scripts.erase(named.begin(), named.end());
  }
  return files;
}

bool may_name(std::string_view text, const fs::path& file) {
  const auto has = [&](const std::string& part) { return text.find(part) != std::string_view::npos; };
  const std::string extension = file.extension();
  return has(file.filename()) || (extension == ".py" && mentions(text, file.stem().string())) ||
         (!extension.empty() &&
          (has('*' + extension) || has('%' + extension) || has(')' + extension) || has('}' + extension))) ||
         (file.has_parent_path() && has(file.parent_path().filename() / "*"));
}

bool may_steer_build(const probe::Tree& tree, const std::set<std::string>& files) {
  std::vector<std::string> inputs;
  std::ranges::copy_if(files, std::back_inserter(inputs),
                       [&](const std::string& path) { return may_be_input(tree, path); });
  return !inputs.empty() && std::ranges::any_of(build_files_of(tree), [&](const std::string& build_file) {
    const std::string& text = tree.text(build_file);
    return std::ranges::any_of(inputs, [&](const std::string& input) {
      return may_name(text, input) && (!probe::is_documentation(input) || may_consult(build_file, text, input));
    });
  });
}

BuildFileHints signs_in(const fs::path& build_file, std::string_view text) {
  BuildFileHints signs;
  for (const Statement& statement : statements_of(build_file, text)) add_listed_macros(statement, signs.macros);
  // A script may have a flag anywhere, even in a condition.
  for (const BuildLine& line : meaningful_lines(build_file, text)) {
    for (const llvm::StringRef rest : llvm::split(llvm::StringRef(line.text).split("-D").second, "-D"))
      signs.macros.emplace(leading_name(rest));
    for (const std::string_view flag : split(kTellingFlags, ' ')) {
      if (mentions(line.text, flag)) signs.flags.emplace(flag);
    }
  }
  signs.macros.erase("");
  return signs;
}

std::vector<BuildLine> meaningful_lines(const fs::path& build_file, std::string_view text) {
  // In a template for a header, a line that starts with # is no comment.
  const bool has_comments = !is_template(build_file);
  std::vector<BuildLine> lines;
  std::uint32_t number = 0;
  for (std::string_view line : split(text, '\n')) {
    ++number;
    line = trimmed(line);
    if (!line.empty() && !(has_comments && line.starts_with('#'))) lines.push_back({number, line});
  }
  return lines;
}

bool differ_in_meaning(const fs::path& build_file, std::string_view a, std::string_view b) {
  return !std::ranges::equal(meaningful_lines(build_file, a), meaningful_lines(build_file, b), {}, &BuildLine::text,
                             &BuildLine::text);
}

bool changes_a_dependency(const Both<const probe::Tree*>& trees, const std::string& path) {
  const bool is_mesons = path.ends_with(".wrap") || path.find("subprojects/packagefiles/") != std::string::npos;
  if ((!is_mesons && !is_listed(fs::path(path).filename().native(), kManifests)) || probe::sounds_auxiliary(path))
    return false;
  // A manifest that comes or goes describes one more way to get what the build already looks for.
  if (!is_mesons && !(trees.before->has_file(path) && trees.after->has_file(path))) return false;
  return !for_both([&](Side side) { return without_own_description(path, trees[side]->text(path)); }).same();
}

}  // namespace equiv::gate
