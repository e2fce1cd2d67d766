#include "gate/builds/build_edits.h"

#include <algorithm>

#include "core/model/lexer.h"
#include "core/model/text.h"
#include "gate/builds/cmake_script.h"
#include "gate/builds/dependencies.h"
#include "gate/builds/edited_words.h"
#include "gate/builds/packaging.h"
#include "gate/builds/target_edits.h"
#include "probe/build/presets.h"

namespace equiv::gate {
namespace {

using probe::BuildSystem;
using probe::FileKind;

void add_flags(const Builds& builds, SeenFlags& seen) {
  std::set<std::pair<std::string_view, std::string_view>> one_sided;  // each source with each of its flags
  for (const probe::Setup& setup : builds.setups()) {
    std::set<std::pair<std::string_view, std::string_view>> own;
    for (const probe::Compilation& compilation : setup.build.compilations) {
      for (const std::string& flag : compilation.flags) own.emplace(compilation.source, flag);
      seen.all.insert(compilation.unkept.begin(), compilation.unkept.end());
    }
    for (const auto& entry : own) {
      seen.all.emplace(entry.second);
      if (one_sided.erase(entry) == 0) one_sided.insert(entry);
    }
    seen.all.insert(setup.build.unjudged.begin(), setup.build.unjudged.end());
    for (const probe::Target& target : setup.build.targets)
      seen.all.insert(target.options.begin(), target.options.end());
  }
  for (const auto& [source, flag] : one_sided) seen.changed.emplace(flag);
  const auto sources_of = [](const probe::Setup& setup) {
    std::set<std::string> names;
    for (const probe::Compilation& compilation : setup.build.compilations)
      names.insert(fs::path(compilation.source).filename());
    return names;
  };
  std::ranges::set_symmetric_difference(sources_of(builds.setups().front()), sources_of(builds.setups().back()),
                                        std::inserter(seen.sources, seen.sources.end()));
}

// Whether some way to configure the project is not what it was. One that is only added or renamed changes none.
bool changes_a_preset(const Both<const probe::Tree*>& trees) {
  const auto presets = for_both([&](Side side) { return probe::presets_of(trees[side]->snapshot()); });
  if (!presets.before || !presets.after) return true;
  return std::ranges::any_of(*presets.before, [&](const probe::Preset& was) {
    const auto is = std::ranges::find(*presets.after, was.name, &probe::Preset::name);
    return is != presets.after->end()
               ? is->variables != was.variables
               : std::ranges::count(*presets.after, was.variables, &probe::Preset::variables) == 0;
  });
}

class Reporter {
 public:
  Reporter(const Codebase& as_written, const std::deque<Builds>& builds, Report& report)
      : as_written_(as_written),
        trees_(as_written.both()),
        changed_(probe::changed_paths(trees_)),
        builds_(builds),
        has_build_(builds.front().setups().back().build.system != BuildSystem::Layout),
        report_(report) {}

  void report() {
    for (const std::string& path : changed_) {
      if (probe::is_code(path) || probe::is_documentation(path) || probe::kind_of(path) == FileKind::Foreign) continue;
      if (changes_a_dependency(trees_, path) || is_data_of_code(path)) add_unchecked(path, 0, "unmodelled-build");
      if (probe::kind_of(path) == FileKind::Build ? tree_with(path).owner_of(path) == probe::Owner::Library
                                                  : may_steer_build(tree_with(path), {path})) {
        if (differ_in_meaning(path, trees_.before->text(path), trees_.after->text(path))) edited_.push_back(path);
      }
    }
    for (const Builds& one : builds_) report_targets(one);
    for (const PackagingEdit& edit : packaging_edits(trees_, changed_))
      add_unchecked(edit.file, edit.line, "unmodelled-build");
    report_presets();
    if (edited_.empty()) return;
    const auto commands = for_both([&](Side side) { return opaque_commands_of(*trees_[side]); });
    report_commands(commands);
    for (const std::string& path : edited_) {
      if (probe::kind_of(path) != FileKind::Build) report_input(path, commands.after);
      if (!path.ends_with("Presets.json")) report_words(path);
    }
  }

 private:
  const probe::Tree& tree_with(const std::string& path) const {
    return *trees_[trees_.after->has_file(path) ? Side::New : Side::Old];
  }

  // A file that a string in the library names, for an assembler to embed or a function to open.
  bool is_data_of_code(const std::string& path) const {
    const probe::Tree& tree = *trees_.after;
    const std::string name = fs::path(path).filename();
    if (probe::kind_of(path) != FileKind::Other || !trees_.before->has_file(path) || !fs::path(name).has_extension() ||
        tree_with(path).owner_of(path) != probe::Owner::Library ||
        !as_written_.concordance().includers_of(path).empty())
      return false;
    const auto names_it = [&](const Token& token) {
      return token.kind == Token::Kind::String && mentions(token.text, name);
    };
    return std::ranges::any_of(tree.files(), [&](const std::string& source) {
      return probe::is_code(source) && tree.owner_of(source) == probe::Owner::Library &&
             mentions(tree.text(source), name) && std::ranges::any_of(tokens_of(tree.text(source)), names_it);
    });
  }

  void add_unchecked(const std::string& path, std::uint32_t line, const std::string& reason) {
    if (std::ranges::count(report_.unchecked, path, &Unchecked::file) == 0)
      report_.unchecked.push_back({path, line, reason});
  }

  void add_unknown(const std::string& path, const std::string& detail) {
    report_.results.push_back({.file = path, .verdict = Verdict::unknown({Reason::BuildFileChanged, detail})});
  }

  void report_targets(const Builds& one) {
    const Both<const probe::Build*> builds{&one.setups().front().build, &one.setups().back().build};
    if (builds.before->system != builds.after->system) return;
    const std::vector<TargetEdit> edits = target_edits(builds, trees_);
    if (edits.empty() || changed_.empty()) return;
    const std::size_t more = edits.size() - 1;
    report_.notes.push_back(printable(edits.front().account) +
                            (more > 0 ? ", with " + std::to_string(more) + " more such changes" : ""));
    for (const std::string& path : edited_) {
      if (const auto line = EditedWords(as_written_, path).line_with(edits.front().word))
        return add_unchecked(path, *line, "unmodelled-build");
    }
    // With no build file edited, it comes of a file that a wildcard finds, or of the user's options.
    const auto read = std::ranges::find_if(edited_, [&](const std::string& path) { return one.has_read(path); });
    add_unchecked(read != edited_.end() ? *read
                  : !edited_.empty()    ? edited_.front()
                                        : *changed_.begin(),
                  0, "unmodelled-build");
  }

  void report_commands(const Both<std::vector<OpaqueCommand>>& commands) {
    const auto was_there = [&](const std::string& path) {
      return system_of(path) == BuildSystem::CMake && trees_.before->has_file(path);
    };
    // A build that the change brings in or takes away has nothing to differ from.
    if (!trees_.before->has_file("CMakeLists.txt") && std::ranges::none_of(edited_, was_there)) return;
    for (const Side side : {Side::New, Side::Old}) {
      for (const OpaqueCommand& command : commands[side]) {
        if (std::ranges::count(commands[other(side)], command.texts, &OpaqueCommand::texts) == 0)
          add_unchecked(command.file, command.line, "unmodelled-build");
      }
    }
  }

  // A generator, its data, a version script. If the code that is generated differs, the verdicts on that speak for it.
  void report_input(const std::string& path, const std::vector<OpaqueCommand>& commands) {
    const auto names_it = [&](const OpaqueCommand& command) {
      return std::ranges::any_of(command.texts, [&](const std::string& text) { return may_name(text, path); });
    };
    const bool is_run = std::ranges::any_of(commands, names_it) || (!has_build_ && is_script(tree_with(path), path));
    for (const Builds& one : builds_) {
      const probe::Build& build = one.setups().back().build;
      if ((is_run || is_unread_input(build, path)) && one.setups().front().build.generated == build.generated)
        add_unchecked(path, 0, "unmodelled-build");
    }
  }

  void report_words(const std::string& path) {
    const bool is_build_file = probe::kind_of(path) == FileKind::Build;
    // A database only echoes the build, and one that a version lacks is shared.
    if (system_of(path) == BuildSystem::CompileCommands &&
        (builds_.front().has_read(path) || !trees_.before->has_file(path) || !trees_.after->has_file(path)))
      return;
    const EditedWords words(as_written_, path);
    if (const auto line = words.fetching_line()) add_unchecked(path, *line, "unmodelled-build");
    if (!is_build_file && has_build_) return;

    if (is_build_file && std::ranges::all_of(builds_, [&](const Builds& one) { return one.has_read(path); })) {
      SeenFlags seen;
      for (const Builds& one : builds_) add_flags(one, seen);
      if (const auto line = is_template(path) ? std::nullopt : words.unheeded_line(seen))
        add_unchecked(path, *line, "inactive-branch");
      if (!trees_.before->has_file(path) || !trees_.after->has_file(path)) return;
      for (const auto line : {words.reconditioned_line(seen), words.latent_line(seen)}) {
        if (line) add_unchecked(path, *line, "inactive-branch");
      }
      return;
    }
    // Where it is the only build that there is, and could not be run, any edit may count.
    const bool is_understood =
        !is_build_file || (!is_template(path) && (has_build_ || builds_.front().could_run(path)));
    if (!is_understood || words.may_set_flags())
      add_unknown(path, "it can change how the code is compiled, and the flags were not taken from it");
  }

  void report_presets() {
    const auto is_json = [](const std::string& path) { return path.ends_with(".json"); };
    if (std::ranges::none_of(changed_, is_json) || !changes_a_preset(trees_)) return;
    const auto named =
        std::ranges::find_if(changed_, [](const auto& path) { return path.ends_with(probe::kPresetsFile); });
    add_unknown(named != changed_.end() ? *named : *std::ranges::find_if(changed_, is_json),
                "a preset no longer configures the project as it did");
  }

  const Codebase& as_written_;
  Both<const probe::Tree*> trees_;
  probe::Paths changed_;
  std::vector<std::string> edited_;  // those of them that are build files, or that one may read
  const std::deque<Builds>& builds_;
  bool has_build_;
  Report& report_;
};

}  // namespace

void report_build_edits(const Codebase& as_written, const std::deque<Builds>& builds, Report& report) {
  Reporter(as_written, builds, report).report();
}

}  // namespace equiv::gate
