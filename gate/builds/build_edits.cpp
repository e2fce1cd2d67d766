#include "gate/builds/build_edits.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "core/model/lexer.h"
#include "core/model/text.h"
#include "gate/builds/build_files.h"
#include "gate/builds/dependencies.h"
#include "gate/builds/script_edits.h"
#include "gate/builds/target_edits.h"
#include "probe/build/names.h"
#include "probe/build/presets.h"

namespace equiv::gate {
namespace {

using probe::BuildSystem;
using probe::FileKind;

// For pkg-config or CMake's find_package, or for a build system or a platform of which nothing else is known.
bool is_named_as_build_file(const fs::path& file) {
  static const llvm::Regex name(
      "\\.pc(\\.in|\\.cmakein|\\.cmake\\.in)?$|\\.cmake\\.in$|^(Makefile|Kconfig|Jamfile|Package\\.swift|build\\.zig|"
      "\\.bazelrc)|"
      "\\.(gni?|mak|podspec|pr[io]|props|vcxproj)$");
  return probe::kind_of(file) == FileKind::Build || name.match(file.filename().native());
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
    std::vector<std::string> inputs;
    std::set<std::string> build_files;
    bool moves_sources = false;
    for (const std::string& path : changed_) {
      moves_sources |=
          probe::kind_of(path) == FileKind::Source && trees_.before->has_file(path) != trees_.after->has_file(path);
      if (probe::is_code(path) || probe::is_documentation(path) || probe::kind_of(path) == FileKind::Foreign) continue;
      if (changes_a_dependency(trees_, path) || is_data_of_code(path)) add_unchecked(path, 0, "unmodelled-build");
      if (!is_named_as_build_file(path)) {
        inputs.push_back(path);
      } else if (!is_echo(path)) {
        edited_.push_back(path);
        if (tree_with(path).owner_of(path) == probe::Owner::Library) build_files.insert(path);
      }
    }
    for (const Builds& one : builds_) report_targets(one);
    report_presets();
    if (edited_.empty() && inputs.empty() && !moves_sources) return;

    const Script before(*trees_.before, build_files, builds_.front().setups().front().build.targets);
    const Script after(*trees_.after, build_files, builds_.front().setups().back().build.targets);
    const ScriptEdits edits(trees_, {&before, &after}, builds_);
    for (const std::string& path : edited_) report_build_file(path, edits);
    std::vector<std::string> programs = build_files_of(*trees_.before);
    std::erase_if(programs,
                  [&](const std::string& path) { return is_named_as_build_file(path) || !before.names(path); });
    for (const std::string& path : inputs) report_input(path, before, programs);
    if (const auto path = edits.file_left_behind()) add_unchecked(*path, 0, "unmodelled-build");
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

  void add_unchecked(const std::string& path, std::uint32_t line, const std::string& reason) {
    const auto known = std::ranges::find(report_.unchecked, path, &Unchecked::file);
    if (known == report_.unchecked.end()) {
      report_.unchecked.push_back({path, line, reason});
    } else if (known->line == 0) {
      known->line = line;
    }
  }

  void add_unknown(const std::string& path, const std::string& detail) {
    report_.results.push_back({.file = path, .verdict = Verdict::unknown({Reason::BuildFileChanged, detail})});
  }

  void report_targets(const Builds& one) {
    const Both<const probe::Build*> builds{&one.setups().front().build, &one.setups().back().build};
    if (builds.before->system != builds.after->system) return;
    const std::vector<std::string> edits = target_edits(builds, trees_);
    if (edits.empty() || changed_.empty()) return;
    const std::size_t more = edits.size() - 1;
    report_.notes.push_back(printable(edits.front()) +
                            (more > 0 ? ", with " + std::to_string(more) + " more such changes" : ""));
    // With no build file edited, it comes of a file that a wildcard finds, or of the user's options.
    const auto read = std::ranges::find_if(edited_, [&](const std::string& path) { return one.has_read(path); });
    add_unchecked(read != edited_.end() ? *read
                  : !edited_.empty()    ? edited_.front()
                                        : *changed_.begin(),
                  0, "unmodelled-build");
  }

  // Presets are compared as such. A database, or what Autotools writes, only repeats what other files say.
  bool is_echo(const fs::path& path) const {
    if (system_of(path) == BuildSystem::CompileCommands)
      return builds_.front().has_read(path) || !trees_.before->has_file(path) || !trees_.after->has_file(path);
    return path.filename() == probe::kPresetsFile || changed_.contains(path.string() + ".ac") ||
           (path.extension() == ".in" && changed_.contains(fs::path(path).replace_extension(".am")));
  }

  void report_build_file(const std::string& path, const ScriptEdits& edits) {
    const auto is_its_like = [&](const std::string& old) {
      return system_of(path) ? system_of(old) == system_of(path)
                             : fs::path(old).filename() == fs::path(path).filename();
    };
    // No user depends on a way to build that the change brings in.
    if (llvm::none_of(trees_.before->files(), is_its_like)) return;
    const bool was_read = llvm::all_of(builds_, [&](const Builds& one) { return one.has_read(path); });
    if (was_read && system_of(path) == BuildSystem::CompileFlags) return;
    const Clause* edit = edits.first_in(path, was_read);
    const bool is_unread_code = is_template(path) && !was_read && !tree_with(path).is_for_trying_out(path) &&
                                differ_in_meaning(path, trees_.before->text(path), trees_.after->text(path));
    if (edit == nullptr && !is_unread_code) return;
    if (!was_read && probe::kind_of(path) == FileKind::Build) {
      add_unknown(path, "it can change how the code is compiled, and the flags were not taken from it");
    } else {
      add_unchecked(path, edit->statement->line,
                    was_read && edit->is_conditional ? "inactive-branch" : "unmodelled-build");
    }
  }

  // A generator, its data, a version script, a file that is installed, a script that compiles the library.
  void report_input(const std::string& path, const Script& script, const std::vector<std::string>& programs) {
    const probe::Tree& tree = *trees_.before;
    if (!tree.has_file(path) || !as_written_.identifiers().includers_of(path).empty()) return;
    if (llvm::StringRef(fs::path(path).stem().native()).equals_insensitive("version") && tree.text(path).size() < 32)
      return;
    const bool is_program = is_script(tree, path);
    if (is_program && !differ_in_meaning(path, tree.text(path), trees_.after->text(path))) return;
    const auto is_compiled_by_it = [&](const std::string& source) {
      return probe::kind_of(source) == FileKind::Source &&
             mentions(tree.text(path), fs::path(source).filename().native()) &&
             tree.owner_of(source) == probe::Owner::Library;
    };
    const auto runs_it = [&](const std::string& program) { return may_name(tree.text(program), path); };
    const bool is_named = script.names(path) || llvm::any_of(programs, runs_it) ||
                          (is_program && !has_build_ && tree.owner_of(path) == probe::Owner::Library &&
                           !probe::sounds_auxiliary(path) && llvm::any_of(tree.files(), is_compiled_by_it));
    for (const Builds& one : builds_) {
      const Both<const probe::Build*> builds{&one.setups().front().build, &one.setups().back().build};
      // If the code that is generated differs, the verdicts on that speak for it.
      if ((is_named || is_unread_input(*builds.after, path)) && builds.before->generated == builds.after->generated &&
          std::ranges::count(builds.after->compilations, path, &probe::Compilation::source) == 0)
        add_unchecked(path, 0, "unmodelled-build");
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
