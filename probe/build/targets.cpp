#include "probe/build/targets.h"

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/build/flag_sorter.h"
#include "probe/build/names.h"

namespace equiv::probe {
namespace {

// The fast-math flags link in code that makes the processor flush denormals to zero.
constexpr std::string_view kDriversLinkOptions =
    "-T* -e -u -z --entry* -nostdlib -nostartfiles -nodefaultlibs -rdynamic -specs* --specs* -Ofast -ffast-math";

constexpr std::string_view kHarmlessBeforeValue =
    "-h -soname --soname -R -rpath --rpath -rpath-link --rpath-link -Map --out-implib --dependency-file -install_name "
    "-current_version -compatibility_version";
constexpr std::string_view kHarmless =
    "-( -) -Bdynamic -Bstatic -L* -M -Map=* -O* -S -g -pie -r -rpath* -s -shared -soname* -x --allow-shlib-undefined "
    "--as-needed --build-id* --compress-debug-sections* --cref --dependency-file=* --disable-new-dtags --discard-* "
    "--eh-frame-hdr --enable-new-dtags --end-group --fatal-warnings --gc-sections --gdb-index --hash-style* "
    "--no-allow-shlib-undefined --no-undefined* --no-warn* --pop-state --print-* --push-state --rpath* --soname* "
    "--sort-common --start-group --strip-* --thinlto* --threads* --warn-*";
constexpr std::string_view kTellingKeywords = "global initfirst interpose muldefs";  // after -z

// Without those that are known to leave every symbol as it is, such as -soname and --gc-sections.
Flags telling_link_options(const Flags& linker_words) {
  Flags options;
  for (std::size_t at = 0; at < linker_words.size(); ++at) {
    const std::string& word = linker_words[at];
    if (word.starts_with("-z")) {
      const std::string keyword = word == "-z" && ++at < linker_words.size() ? linker_words[at] : word.substr(2);
      if (is_listed(keyword, kTellingKeywords)) append(options, {"-z", keyword});
    } else if (is_listed(word, kHarmlessBeforeValue)) {
      ++at;
    } else if (!is_listed(word, kHarmless)) {
      options.push_back(word);
    }
  }
  return options;
}

class TargetFinder {
 public:
  explicit TargetFinder(const BuildAccount& account) : account_(account) {
    for (const CompilerCall& call : account.calls) {
      if (call.links) continue;
      Flags inputs = call.libraries;  // an assembly file is among these
      for (const CompilerCall::Source& source : call.sources) inputs.push_back(source.path);
      for (const fs::path input : inputs) {
        if (input.is_absolute()) sources_.emplace(call.object_of(input), input);
      }
    }
    for (const LinkStep& step : account.links) {
      for (const fs::path& output : step.outputs) makers_.emplace(key_of(output), &step);
    }
  }

  Target target_of(const LinkStep& step) const {
    const std::string file = step.outputs.front().filename();
    const std::string library = library_name(file);
    const auto is_installed = [&](const fs::path& output) { return account_.installed.contains(output); };
    Target target{.name = library.empty() || file.ends_with("a") ? file : "lib" + library + ".so",
                  .kind = step.kind,
                  .role = step.role,
                  .is_installed = step.is_installed || llvm::any_of(step.outputs, is_installed),
                  .is_run_as_test = step.is_run_as_test};
    if (target.is_installed && target.role == Role::Auxiliary)
      target.role = target.kind == Target::Kind::Program ? Role::Program : Role::Library;
    for (const fs::path& folder : step.include_folders) {
      if (const auto path = account_.places.in_tree(folder)) target.include_folders.insert(*path);
    }
    for (const std::string& option : telling_link_options(step.options))
      target.options.push_back(account_.places.scrub(option));
    std::set<std::string> seen;
    add_inputs(step, seen, target);
    return target;
  }

 private:
  // A library is known by its name, however the command spells it.
  static std::string key_of(const std::string& input) {
    const std::string library = library_name(input);
    return library.empty() ? input : "-l" + library;
  }

  void add_inputs(const LinkStep& step, std::set<std::string>& seen, Target& target) const {
    for (const std::string& input : step.inputs) {
      const auto source = sources_.find(input);
      const std::string key = key_of(source != sources_.end() ? source->second : input);
      if (key.starts_with("-L") || !seen.insert(key).second) continue;
      const auto maker = makers_.find(key);
      if (key.starts_with("-l")) target.libraries.push_back(key.substr(2));
      if (maker != makers_.end()) {
        add_inputs(*maker->second, seen, target);
      } else if (!key.starts_with("-l")) {
        target.sources.push_back(account_.places.in_tree(key).value_or(key));
      }
    }
  }

  const BuildAccount& account_;
  std::map<std::string, std::string> sources_;  // by object file
  std::map<std::string, const LinkStep*> makers_;
};

}  // namespace

Flags linker_words_in(const Flags& driver_flags) {
  Flags words;
  for (const Flags& option : group_options(driver_flags)) {
    const std::string_view word = option.front();
    if (word.starts_with("-Wl,")) {
      for (const std::string_view part : split(word.substr(4), ',')) words.emplace_back(part);
    } else if (word == "-Xlinker") {
      words.push_back(option.back());
    } else if (is_listed(word, kDriversLinkOptions)) {
      append(words, option);
    }
  }
  return words;
}

LinkStep link_step_of(const CompilerCall& call, Role role) {
  const std::string program = fs::path(call.compiler).filename();
  const bool is_linker = is_listed(program, "ld ld.*") || program.ends_with("-ld");
  // A shared object that is not named as a library is can only be loaded by its path.
  const bool is_shared = llvm::is_contained(call.flags, "-shared") || call.output.extension() == ".la";
  const Target::Kind kind = !library_name(call.output).empty() || call.output.extension() == ".o"
                                ? Target::Kind::Library
                            : is_shared ? Target::Kind::Module
                                        : Target::Kind::Program;
  LinkStep step{.outputs = {call.output.empty() ? call.directory / "a.out" : call.output},
                .kind = kind,
                .role = role,
                .options = is_linker ? call.flags : linker_words_in(call.flags)};
  for (const CompilerCall::Source& source : call.sources) step.inputs.push_back(source.path);
  append(step.inputs, call.libraries);
  return step;
}

std::vector<Target> targets_of(const BuildAccount& account) {
  const TargetFinder finder(account);
  std::vector<Target> targets;
  for (const LinkStep& step : account.links) {
    if (!step.outputs.empty()) targets.push_back(finder.target_of(step));
  }
  return targets;
}

bool is_part_of_a_program(const Target& library, const Build& build) {
  if (library.kind != Target::Kind::Library || library.name.ends_with(".so")) return false;
  const auto installed = llvm::make_filter_range(build.targets, [](const Target& one) { return one.is_installed; });
  const auto is_program = [](const Target& one) { return one.kind == Target::Kind::Program; };
  const auto holds_it = [&](const Target& program) {
    return llvm::all_of(library.sources,
                        [&](const std::string& one) { return llvm::is_contained(program.sources, one); });
  };
  return build.installed.empty() && llvm::all_of(installed, is_program) && llvm::any_of(installed, holds_it);
}

}  // namespace equiv::probe
