#include "probe/build/assemble.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include "core/model/text.h"
#include "probe/build/flag_sorter.h"
#include "probe/build/names.h"
#include "probe/build/targets.h"
#include "probe/tree/file_kinds.h"

namespace equiv::probe {
namespace {

std::vector<fs::path> system_library_folders() {
  const std::string machine = llvm::Triple(llvm::sys::getProcessTriple()).getArchName().str() + "-linux-gnu";
  return {"/usr/lib/" + machine, "/lib/" + machine, "/usr/lib64", "/usr/lib", "/usr/local/lib", "/usr/local/lib64"};
}

class Assembler {
 public:
  Assembler(BuildAccount account, const Snapshot& files) : account_(std::move(account)), files_(files) {}

  Build finish() && {
    std::map<std::string, Variants> variants;
    for (const CompilerCall& call : account_.calls) {
      std::map<Language, const SortedFlags*> flags;
      for (const auto& [path, language] : call.sources) {
        const std::optional<std::string> source = path.empty() ? "" : account_.places.in_tree(path);
        if (!source || !(path.empty() || exists(*source))) continue;
        if (!flags.contains(language)) flags[language] = &flags_of(call, language);
        variants[*source].emplace(call.role, std::pair(language, flags[language]));
      }
    }
    Build build{.system = account_.system, .link_flags = link_flags(), .targets = targets_of(account_)};
    for (const fs::path& place : account_.installed) {
      const std::optional<std::string> path = account_.places.in_tree(place);
      // Any other file that is installed is the build's own product, or data.
      if (path && (kind_of(*path) == FileKind::Header || holds_files(*path))) build.installed.insert(*path);
    }
    for (const std::string& step : account_.steps) build.steps.insert(account_.places.scrub(step));
    for (const CompilerCall& call : account_.calls) add_if_for_another_language(call, build);
    for (const CompilerCall& call : account_.calls) add_unjudged_choices(call, build);
    for (const auto& [source, ways] : variants) add_compilations(source, ways, build);
    build.generated = std::move(account_.generated);
    return build;
  }

 private:
  using Variants = std::multimap<Role, std::pair<Language, const SortedFlags*>, LikeliestShipped>;

  static bool may_be_library(Role role) { return role == Role::Library || role == Role::Unknown; }

  static void add_compilations(const std::string& source, const Variants& ways, Build& build) {
    std::set<std::tuple<Language, Flags, Flags>> seen;
    for (const auto& [role, way] : ways) {
      const auto& [language, flags] = way;
      if (!may_be_library(role) && may_be_library(ways.begin()->first)) break;
      if (role != Role::Auxiliary) build.unjudged.insert(flags->unjudged.begin(), flags->unjudged.end());
      if (!seen.emplace(language, flags->kept, flags->unkept).second) continue;
      build.compilations.push_back({source, language, flags->kept, flags->unkept, role});
      build.dropped.insert(flags->dropped.begin(), flags->dropped.end());
    }
  }

  // Clang stands in for every compiler, so the choice of one leaves no mark on the IR. Nor does -fPIC.
  static void add_unjudged_choices(const CompilerCall& call, Build& build) {
    if (call.sources.empty() || call.role == Role::Auxiliary) return;
    std::string compiler = fs::path(call.compiler).filename();
    if (!compiler.empty() && !is_listed(compiler, "cc c++ gcc g++")) {
      std::erase(compiler, '+');
      build.unjudged.insert("CC=" + compiler);
    }
    if (call.role != Role::Program && is_position_independent(call.flags)) build.unjudged.emplace(kPositionIndependent);
  }

  // Assembly, for one, is not compiled here, so a change to its flags has to show as a change of step.
  void add_if_for_another_language(const CompilerCall& call, Build& build) {
    if (call.links || !call.sources.empty() || call.role == Role::Auxiliary) return;
    const SortedFlags& flags = flags_of(call, Language::C);
    for (const std::string& input : call.libraries) {
      if (const std::optional<std::string> path = account_.places.in_tree(input); path && !is_compiler_input(*path))
        build.steps.insert(
            fmt::format("compile {} {} {}", *path, fmt::join(flags.kept, " "), fmt::join(flags.unkept, " ")));
    }
  }

  bool exists(const std::string& path) const {
    return files_.entries.contains(path) || account_.generated.contains(path);
  }

  bool holds_files(const std::string& folder) const {
    const auto first = files_.entries.lower_bound(folder + '/');
    return folder == "." || (folder.starts_with(kGeneratedFolder) && !holds_nothing_generated(folder)) ||
           (first != files_.entries.end() && first->first.starts_with(folder + '/'));
  }

  const SortedFlags& flags_of(const CompilerCall& call, Language language) {
    const auto [entry, is_new] =
        sorted_.try_emplace({call.directory, call.compiler, call.flags, call.unkept, language});
    SortedFlags& sorted = entry->second;
    if (!is_new) return sorted;
    sorted = sort_flags(call.flags, language);
    sorted.kept = relocate(sorted.kept, call.directory);
    append(sorted.unkept, call.unkept);
    if (is_foreign_compiler(call.compiler)) sorted.unkept.push_back(fs::path(call.compiler).filename());
    for (std::string& flag : sorted.unkept) flag = account_.places.scrub(flag);
    std::set<std::string> dropped;
    for (const std::string& flag : sorted.dropped) dropped.insert(account_.places.scrub(flag));
    sorted.dropped = std::move(dropped);
    return sorted;
  }

  Flags relocate(const Flags& kept, const fs::path& directory) const {
    Flags flags;
    std::set<Flags> folders;
    for (Flags option : group_options(kept)) {
      std::string& value = option.back();
      if (takes_folder(option.front())) {
        const fs::path folder = resolve(directory, value);
        value = account_.places.in_tree(folder).value_or(folder);
        // Tools add folders that are named after a target and its version, and hold nothing to include.
        if (holds_nothing_generated(value) || !folders.insert(option).second) continue;
      } else if (takes_header(option.front())) {
        value = locate_header(value, directory);
      } else {
        value = account_.places.scrub(value);
      }
      if (value.starts_with('@')) value.insert(0, "./");
      append(flags, option);
    }
    return flags;
  }

  bool holds_nothing_generated(const std::string& folder) const {
    if (!folder.starts_with(kGeneratedFolder)) return false;
    const auto first = account_.generated.lower_bound(folder + '/');
    return first == account_.generated.end() || !first->first.starts_with(folder + '/');
  }

  // A forced header that is not in the compiler's directory is left to be found on the include path.
  std::string locate_header(const std::string& name, const fs::path& directory) const {
    const fs::path file = resolve(directory, name);
    const std::optional<std::string> path = account_.places.in_tree(file);
    return path && (exists(*path) || name.starts_with('/')) ? *path : name;
  }

  Flags link_flags() const {
    std::set<std::string> own;
    for (const std::string& product : account_.products) own.insert(library_name(product));
    std::set<std::string> seen;
    std::vector<fs::path> stated;
    const std::vector<fs::path> standard = system_library_folders();
    Flags flags;
    for (const CompilerCall& call : account_.calls) {
      for (const std::string& word : call.libraries) {
        if (word.starts_with("-L") && !account_.places.in_tree(word.substr(2)) && seen.insert(word).second)
          stated.emplace_back(word.substr(2));
      }
      for (const std::string& word : call.libraries) {
        if (!seen.insert(word).second || word.starts_with("-L")) continue;
        const bool is_path = !word.starts_with("-l");
        const std::string name = is_path ? library_name(word) : word.substr(2);
        if (name.empty() || own.contains(name)) continue;
        const auto holds_it = [&](const fs::path& folder) {
          return is_file(folder / ("lib" + name + ".so")) || is_file(folder / ("lib" + name + ".a"));
        };
        if (is_path) {
          if (!account_.places.in_tree(word) && is_file(word)) flags.push_back(word);
        } else if (const auto folder = std::ranges::find_if(stated, holds_it); folder != stated.end()) {
          append(flags, {"-L" + folder->string(), word});
        } else if (std::ranges::any_of(standard, holds_it)) {
          flags.push_back(word);
        }
      }
    }
    return flags;
  }

  BuildAccount account_;
  const Snapshot& files_;
  std::map<std::tuple<std::string, std::string, Flags, Flags, Language>, SortedFlags> sorted_;
};

}  // namespace

Build assemble(BuildAccount account, const Snapshot& files) { return Assembler(std::move(account), files).finish(); }

}  // namespace equiv::probe
