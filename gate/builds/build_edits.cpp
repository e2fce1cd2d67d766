#include "gate/builds/build_edits.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "gate/builds/build_files.h"
#include "gate/builds/placement.h"
#include "gate/builds/script_edits.h"
#include "gate/builds/target_edits.h"
#include "probe/build/presets.h"
#include "probe/build/targets.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {
namespace {

using probe::BuildSystem;
using probe::FileKind;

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
        has_build_(builds.front().build(Side::New).system != BuildSystem::Layout),
        report_(report) {}

  void report() {
    std::vector<std::string> inputs;
    for (const std::string& path : changed_) {
      if (probe::is_code(path) || probe::kind_of(path) == FileKind::Foreign ||
          (probe::is_documentation(path) && trees_.after->has_file(path)))
        continue;
      if (changes_a_dependency(trees_, path) || is_data_of_code(path)) add_unchecked(path);
      if (!is_named_as_build_file(path)) {
        inputs.push_back(path);
      } else if (!is_derived(path)) {
        edited_.push_back(path);
      }
    }
    for (const std::string& path : trees_.before->files()) {
      if (!changed_.contains(path) && !probe::is_code(path) && !probe::is_documentation(path) && changes_mode(path))
        inputs.push_back(path);
    }
    report_presets();
    for (const Builds& one : builds_) {
      report_targets(one);
      for (const probe::Target& target : one.build(Side::New).targets) report_if_unity_build(target);
    }
    const std::vector<MovedFile> moves = moves_in(trees_, builds_);
    const bool deletes = llvm::any_of(changed_, [&](const std::string& path) { return !trees_.after->has_file(path); });
    if (edited_.empty() && inputs.empty() && moves.empty() && !deletes) return;

    const BuildScript before(*trees_.before);
    const BuildScript after(*trees_.after);
    const ScriptEdits edits(trees_, {&before, &after}, builds_);
    for (const std::string& path : edited_) report_build_file(path, edits);
    for (const MovedFile& move : moves) {
      if (const auto fault = misplacement_of(move, {&before, &after}, builds_)) {
        report_.notes.push_back(printable(fault->account));
        add_unchecked(fault->file);
        break;
      }
    }
    std::vector<std::string> programs = inputs.empty() ? inputs : build_files_of(*trees_.before);
    std::erase_if(programs,
                  [&](const std::string& path) { return is_named_as_build_file(path) || !before.names(path); });
    for (const std::string& path : inputs) report_input(path, before, programs);
    if (const auto path = edits.file_left_behind()) add_unchecked(*path);
    // An edit for the tests alone can stop the whole build.
    if (!edited_.empty() && report_.unchecked.empty() && builds_.front().is_broken_by_change())
      add_unchecked(edited_.front());
  }

 private:
  const probe::Tree& tree_with(const std::string& path) const {
    return *trees_[trees_.after->has_file(path) ? Side::New : Side::Old];
  }

  bool changes_mode(const std::string& path) const {
    return is_executable(*trees_.before, path) != is_executable(*trees_.after, path);
  }

  // A file that a string in the library names, for an assembler to embed or a function to open.
  bool is_data_of_code(const std::string& path) const {
    const probe::Tree& tree = *trees_.after;
    const std::string name = fs::path(path).filename();
    if (probe::kind_of(path) != FileKind::Other || !trees_.before->has_file(path) || !fs::path(name).has_extension() ||
        tree_with(path).owner_of(path) != probe::Owner::Library ||
        !as_written_.identifiers().includers_of(path).empty())
      return false;
    const auto names_it = [&](const Token& token) {
      return token.kind == Token::Kind::String && mentions(token.text, name);
    };
    return std::ranges::any_of(tree.files(), [&](const std::string& source) {
      return probe::is_code(source) && tree.owner_of(source) == probe::Owner::Library &&
             mentions(tree.text(source), name) && std::ranges::any_of(tokens_of(tree.text(source)), names_it);
    });
  }

  void add_unchecked(const std::string& path, std::uint32_t line = 0, const char* reason = "unmodelled-build") {
    const auto known = std::ranges::find(report_.unchecked, path, &Unchecked::file);
    if (known == report_.unchecked.end()) {
      report_.unchecked.push_back({path, line, reason});
    } else if (known->line == 0) {
      known->line = line;
    }
  }

  void add_unknown(const std::string& path, const std::string& detail) {
    report_.add_result_for_file(path, {Reason::BuildFileChanged, detail});
  }

  void report_targets(const Builds& one) {
    const Both<const probe::Build*> builds{&one.build(Side::Old), &one.build(Side::New)};
    if (builds.before->system != builds.after->system) return;
    const std::vector<std::string> edits = target_edits(builds, trees_);
    if (edits.empty() || changed_.empty()) return;
    const std::size_t more = edits.size() - 1;
    report_.notes.push_back(printable(edits.front()) +
                            (more > 0 ? ", with " + std::to_string(more) + " more such changes" : ""));
    // With no build file edited, it comes of a file that a wildcard finds, or of the user's options.
    const auto read = std::ranges::find_if(edited_, [&](const std::string& path) { return one.has_read(path); });
    add_unchecked(read != edited_.end() ? *read : !edited_.empty() ? edited_.front() : *changed_.begin());
  }

  // Each source was judged by itself, but there it also sees the macros and the names of those before it.
  void report_if_unity_build(const probe::Target& target) {
    if (target.role == probe::Role::Auxiliary || target.sources.size() < 2 ||
        !llvm::is_contained(target.options, probe::kUnityBuild))
      return;
    const auto is_its_source = [&](const std::string& path) { return llvm::is_contained(target.sources, path); };
    for (const std::string& path : changed_) {
      if (llvm::none_of(as_written_.identifiers().readers_of({path}), is_its_source) ||
          have_same_code(trees_.before->text(path), trees_.after->text(path)))
        continue;
      add_unchecked(path);
      report_.notes.push_back(printable(target.name) + " is a unity build, and its sources were judged one by one");
    }
  }

  // Presets are compared as such. A database, or what Autotools writes, only repeats what other files say.
  bool is_derived(const fs::path& path) const {
    if (system_of(path) == BuildSystem::CompileCommands)
      return builds_.front().has_read(path) || !trees_.before->has_file(path) || !trees_.after->has_file(path);
    return path.filename() == probe::kPresetsFile || changed_.contains(path.string() + ".ac") ||
           (path.extension() == ".in" && changed_.contains(fs::path(path).replace_extension(".am")));
  }

  void report_build_file(const std::string& path, const ScriptEdits& edits) {
    const auto is_of_its_system = [&](const std::string& old) {
      return system_of(path) ? system_of(old) == system_of(path)
                             : fs::path(old).filename() == fs::path(path).filename();
    };
    // No user depends on a way to build that the change brings in.
    if (llvm::none_of(trees_.before->files(), is_of_its_system)) return;
    const bool was_read = llvm::all_of(builds_, [&](const Builds& one) { return one.has_read(path); });
    if (was_read && system_of(path) == BuildSystem::CompileFlags) return;
    const std::optional<Statement> edit = edits.first_in(path, was_read);
    const bool is_unread_code = is_template(path) && !was_read && !tree_with(path).is_for_trying_out(path) &&
                                differ_in_meaning(path, trees_.before->text(path), trees_.after->text(path));
    if (!edit && !is_unread_code) return;
    if (!edit || (!was_read && probe::kind_of(path) == FileKind::Build)) {
      add_unknown(path, "it can change how the code is compiled, and the flags were not taken from it");
    } else {
      const bool is_conditional =
          !edit->conditions.empty() || llvm::any_of(edit->words, [](const auto& word) { return !word.guard.empty(); });
      add_unchecked(path, edit->line, was_read && is_conditional ? "inactive-branch" : "unmodelled-build");
    }
  }

  // A generator, its data, a version script, a file that is installed, a script that compiles the library.
  void report_input(const std::string& path, const BuildScript& script, const std::vector<std::string>& programs) {
    const probe::Tree& tree = tree_with(path);
    if (!as_written_.identifiers().includers_of(path).empty()) return;
    const bool is_program = is_script(tree, path);
    if (is_program && !changes_mode(path) &&
        !differ_in_meaning(path, trees_.before->text(path), trees_.after->text(path)))
      return;
    const auto is_compiled_by_it = [&](const std::string& source) {
      return probe::kind_of(source) == FileKind::Source &&
             mentions(trees_.before->text(path), fs::path(source).filename().native()) &&
             tree.owner_of(source) == probe::Owner::Library;
    };
    const auto runs_it = [&](const std::string& program) { return may_name(tree.text(program), path); };
    const bool is_named = script.names(path) || llvm::any_of(programs, runs_it) ||
                          (is_program && !has_build_ && tree.owner_of(path) == probe::Owner::Library &&
                           !probe::sounds_auxiliary(path) && llvm::any_of(tree.files(), is_compiled_by_it));
    for (const Builds& one : builds_) {
      const probe::Build& build = one.build(Side::New);
      if ((is_named || is_input_of(build, path)) &&
          std::ranges::count(build.compilations, path, &probe::Compilation::source) == 0)
        add_unchecked(path);
    }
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
  std::vector<std::string> edited_;  // those of them that are build files
  const std::deque<Builds>& builds_;
  bool has_build_;
  Report& report_;
};

}  // namespace

void report_build_edits(const Codebase& as_written, const std::deque<Builds>& builds, Report& report) {
  Reporter(as_written, builds, report).report();
}

}  // namespace equiv::gate
