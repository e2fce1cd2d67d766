#include "probe/compile/compile_commands.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/text.h"
#include "probe/build/flag_sorter.h"
#include "probe/compile/origin_macros.h"

namespace equiv::probe {
namespace {

// A build that states no standard gets that of the compilers it is written for.
std::string default_standard(Language language, bool has_build, unsigned repairs) {
  if (language == Language::C) return (repairs & kNewerStandard) != 0 ? "-std=gnu23" : "-std=gnu17";
  if ((repairs & kOlderStandard) != 0) return "-std=gnu++14";
  if ((repairs & kNewerStandard) != 0) return "-std=gnu++23";
  return has_build ? "-std=gnu++17" : "-std=gnu++20";
}

// GCC only warns of these, so real code has them.
Flags lenient_flags() {
  return {"-Wno-error=implicit-function-declaration",
          "-Wno-error=implicit-int",
          "-Wno-error=int-conversion",
          "-Wno-error=incompatible-function-pointer-types",
          "-Wno-error=return-mismatch",
          "-Wno-error=register",
          "-Wno-error=c++11-narrowing"};
}

// None of these adds an overload to a function that the code could already call.
Flags standard_header_flags() {
  Flags flags;
  for (const char* header :
       {"algorithm", "climits", "cstdio", "cstdlib", "cstring", "limits", "memory", "stdexcept", "stdint.h"})
    append(flags, {"-include", header});
  return flags;
}

// The probe and the harness choose their own level of optimisation, which would cancel what -Ofast does to arithmetic.
void spell_out_fast_math(Flags& flags) {
  // In front, since a flag such as -fno-finite-math-only outranks -Ofast wherever it stands.
  if (last_of(flags, "-O*") == "-Ofast") flags.insert(flags.begin() + 2, "-ffast-math");
}

// Each as it follows -D, by its name.
std::map<std::string, std::string> definitions_in(const Flags& flags) {
  std::map<std::string, std::string> definitions;
  for (const std::string& flag : flags) {
    if (flag.starts_with("-D")) definitions[flag.substr(2, flag.find_first_of("=(") - 2)] = flag.substr(2);
  }
  return definitions;
}

void add_injected(const Flags& flags, std::set<std::string_view>& injected) {
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const bool is_forced = i > 0 && (flags[i - 1] == "-include" || flags[i - 1] == "-imacros" || flags[i - 1] == "-D");
    if (is_forced || flags[i].starts_with("-D")) injected.insert(flags[i]);
  }
}

}  // namespace

Flags flags_in_language(const Flags& flags, Language language) {
  Flags kept;
  std::ranges::copy_if(flags, std::back_inserter(kept), [&](const std::string& flag) {
    if (flag.starts_with("-std=")) return (flag.find("++") == std::string::npos) == (language == Language::C);
    return !flag.starts_with("-Werror") && flag != "-pedantic-errors";
  });
  return kept;
}

CompileCommands::CompileCommands(const Tree& tree, CompileSetup setup, std::map<std::string, std::string> former_paths)
    : tree_(tree), setup_(std::move(setup)), former_paths_(std::move(former_paths)), includes_(tree) {
  std::map<std::pair<std::string_view, Language>, std::size_t> times_met;
  for (const Compilation& compilation : setup_.build.compilations) {
    if (times_met[{compilation.source, compilation.language}]++ > setup_.variant) continue;
    (compilation.source.empty() ? for_users_[compilation.language] : compilations_[compilation.source]) = &compilation;
  }
  for (const auto& [language, compilation] : for_users_) users_macros_.merge(definitions_in(compilation->flags));
  for (const Compilation& compilation : setup_.build.compilations) {
    if (compilation.source.empty()) users_macros_.merge(definitions_in(compilation.flags));
  }
  std::set<std::string_view> injected;
  for (const Compilation& compilation : setup_.build.compilations) add_injected(compilation.flags, injected);
  for (const auto& [source, compilation] : compilations_) {
    if (tree.owner_of(source) != Owner::Library) continue;
    for (fs::path folder = source; folder.has_relative_path();) {
      auto& lenders = lenders_[folder = folder.parent_path()];
      if (std::ranges::count(lenders, compilation->language, &Compilation::language) > 0) break;
      lenders.push_back(compilation);
    }
  }
  for (const Flags* flags : {&setup_.stated.common, &setup_.stated.c, &setup_.stated.cxx})
    add_injected(*flags, injected);
  injected_ = fmt::format("{}", fmt::join(injected, " "));
  has_cxx_ = std::ranges::any_of(tree.files(), [&](const std::string& path) {
    return language_of(path) == Language::Cxx && tree.owner_of(path) == Owner::Library;
  });
}

bool CompileCommands::is_in_build(const std::string& source) const {
  return setup_.build.system == BuildSystem::Layout || compilations_.contains(source) ||
         setup_.unlisted.contains(source) || tree_.is_included_by_user(source);
}

bool CompileCommands::is_linked(const std::string& source) const {
  const auto found = compilations_.find(source);
  if (found == compilations_.end()) return false;
  const Role role = found->second->role;
  return role == Role::Library || (role != Role::Auxiliary && !tree_.is_for_trying_out(source));
}

bool CompileCommands::is_own(const std::string& path) const {
  if (!tree_.files().contains(path) || tree_.owner_of(path) != Owner::Library) return false;
  if (tree_.is_single_file() || compilations_.contains(path)) return true;
  if (tree_.is_second_name(path) || setup_.build.generated.contains(path)) return false;
  return kind_of(path) == FileKind::Source ? is_in_build(path) : is_code(path) && !path.ends_with(".inc");
}

bool CompileCommands::may_inject(std::string_view name) const { return mentions(injected_, name); }

bool CompileCommands::agree_on(const std::string& path, const CompileCommands& other) const {
  const auto unkept_by = [&](const CompileCommands& commands) {
    const Compilation* model = commands.model_for(path, commands.language_for(path));
    return model != nullptr ? model->unkept : Flags();
  };
  const Language language = language_for(path);
  return is_in_build(path) == other.is_in_build(path) && tree_.owner_of(path) == other.tree_.owner_of(path) &&
         flags_for(path, language, kNoRepair) == other.flags_for(path, other.language_for(path), kNoRepair) &&
         macros_for_users(path) == other.macros_for_users(path) && unkept_by(*this) == unkept_by(other) &&
         setup_.stated.unkept == other.setup_.stated.unkept;
}

bool CompileCommands::agree_on_all(const CompileCommands& other) const {
  return setup_ == other.setup_ && has_cxx_ == other.has_cxx_ && tree_.patterns() == other.tree_.patterns();
}

const Compilation* CompileCommands::model_for(const std::string& path, Language language) const {
  if (const auto own = compilations_.find(path); own != compilations_.end()) return own->second;
  for (fs::path folder = path; folder.has_relative_path();) {
    const auto lenders = lenders_.find(folder = folder.parent_path());
    if (lenders == lenders_.end()) continue;
    const auto alike = std::ranges::find(lenders->second, language, &Compilation::language);
    return alike != lenders->second.end() ? *alike : lenders->second.front();
  }
  if (for_users_.empty()) return nullptr;
  return for_users_.contains(language) ? for_users_.at(language) : for_users_.begin()->second;
}

Language CompileCommands::language_for(const std::string& path) const {
  if (const auto own = compilations_.find(path); own != compilations_.end()) return own->second->language;
  return language_of(path).value_or(has_cxx_ ? Language::Cxx : Language::C);
}

Flags CompileCommands::flags_for(const std::string& path, Language language, unsigned repairs) const {
  const bool is_c = language == Language::C;
  const Compilation* model = model_for(path, language);
  Flags flags{"-x", is_c ? "c" : "c++"};
  if (is_c && (repairs & kCommonSymbols) != 0) flags.emplace_back("-fcommon");
  if (!is_c && (repairs & kStandardHeaders) != 0) append(flags, standard_header_flags());
  if (model != nullptr) append(flags, flags_in_language(model->flags, language));
  append(flags, is_c ? setup_.stated.c : setup_.stated.cxx);
  append(flags, flags_in_language(setup_.stated.common, language));
  spell_out_fast_math(flags);
  if (last_of(flags, "-std=* -ansi").empty())
    flags.insert(flags.begin() + 2, default_standard(language, model != nullptr && !model->source.empty(), repairs));
  return flags;
}

std::vector<std::string> CompileCommands::macros_for_users(const std::string& header) const {
  if (users_macros_.empty() || !is_public_header(header) || !is_own(header)) return {};
  const Flags flags = flags_for(header, language_for(header), kNoRepair);
  const std::map<std::string, std::string> given = definitions_in(flags);
  const std::set<std::string> files = includes_.find(header, flags).files;
  std::vector<std::string> macros;
  for (const auto& [name, definition] : users_macros_) {
    const auto names_it = [&](const std::string& file) { return mentions(tree_.text(file), name); };
    if (!given.contains(name) && std::ranges::any_of(files, names_it)) macros.push_back(definition);
  }
  return macros;
}

CompileCommand CompileCommands::command_for(const std::string& path, unsigned repairs,
                                            const std::vector<std::string>& macros) const {
  const bool is_c = (language_for(path) == Language::C) != ((repairs & kOtherLanguage) != 0);
  const auto former = former_paths_.find(path);
  Unit unit{.root = tree_.root(),
            .path = path,
            .label = tree_.is_single_file() ? "source" : (former != former_paths_.end() ? former->second : path),
            .language = is_c ? Language::C : Language::Cxx,
            .link_flags = setup_.build.link_flags};
  unit.flags = flags_for(path, unit.language, repairs);
  for (const std::string& macro : macros) unit.flags.push_back("-D" + macro);
  append(unit.flags, lenient_flags());
  append(unit.link_flags, setup_.stated.link);

  Includes includes = includes_.find(path, unit.flags);
  append(unit.flags, origin_macros_for(unit.flags, includes.files, tree_));
  // Where the build has spoken, a header that it does not show is the system's, whatever the tree holds.
  if (!compilations_.contains(path) || (repairs & kInferredIncludes) != 0) append(unit.flags, includes.flags);
  unit.doubt = doubt_about(path, includes.files);
  return {std::move(unit), std::move(includes.files)};
}

std::optional<Obstacle> CompileCommands::doubt_about(const std::string& path,
                                                     const std::set<std::string>& sources) const {
  Flags unkept = setup_.stated.unkept;
  if (const Compilation* model = model_for(path, language_for(path))) append(unkept, model->unkept);
  std::erase_if(unkept, [&](const std::string& flag) { return setup_.stated.waived.contains(flag); });
  if (!unkept.empty()) {
    return Obstacle{Reason::UnsupportedFlag,
                    fmt::format("it is built with {}, which changes what code means and which equiv cannot honour",
                                fmt::join(unkept, " "))};
  }
  const UnreadBuild& unread = setup_.unread;
  const auto macro = std::ranges::find_if(unread.macros, [&](const std::string& name) {
    return std::ranges::any_of(sources, [&](const std::string& source) {
      return mentions(tree_.text(source), name) || (name == "NDEBUG" && mentions(tree_.text(source), "assert"));
    });
  });
  if (unread.telling_flag.empty() && macro == unread.macros.end()) return std::nullopt;
  return Obstacle{Reason::BuildUnreadable,
                  fmt::format("its build may set {}, but {}",
                              macro != unread.macros.end() ? *macro : unread.telling_flag, unread.failure)};
}

}  // namespace equiv::probe
