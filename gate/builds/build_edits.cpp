#include "gate/builds/build_edits.h"

#include <algorithm>
#include <map>
#include <ranges>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "core/model/lexer.h"
#include "core/model/text.h"
#include "gate/builds/build_files.h"

namespace equiv::gate {
namespace {

using probe::BuildSystem;

// Words, rather than lines, so that a warning added beside a definition is no edit to the definition.
struct Word {
  std::string_view text;
  BuildLine line;
  Side side = Side::New;
};

std::vector<Word> words_in(const std::string& path, std::string_view text, Side side) {
  std::vector<Word> words;
  for (const BuildLine& line : meaningful_lines(path, text)) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::SplitString(line.text, parts, " \t\\,[]\"'");
    for (const llvm::StringRef part : parts) words.push_back({part.rtrim(')'), line, side});
  }
  return words;
}

// The V of `V = 1`, `V += 1` and `set(V 1)`.
std::string_view variable_set_by(std::string_view line) {
  const std::vector<Token> tokens = tokens_of(line);
  if (tokens.size() < 3) return {};
  if (tokens[1].text == "(") return is_listed(tokens[0].text, "set SET option OPTION") ? tokens[2].text : "";
  return tokens[1].text == "=" || tokens[2].text == "=" ? tokens[0].text : "";
}

class Edit {
 public:
  Edit(const Codebase& codebase, std::string path) : codebase_(codebase), path_(std::move(path)) {
    std::map<std::string_view, int> surplus;
    for (const Side side : kSides) {
      const std::string& text = codebase.both()[side]->text(path_);
      for (const Word& word : words_in(path_, text, side))
        surplus[words_.emplace_back(word).text] += side == Side::New ? 1 : -1;
      Signs signs = signs_in(path_, text);
      signs_.macros.merge(signs.macros);
      signs_.flags.merge(signs.flags);
    }
    std::ranges::copy_if(words_ | std::views::reverse, std::back_inserter(changed_), [&](const Word& word) {
      return word.side == Side::New ? surplus[word.text] > 0 : surplus[word.text] < 0;
    });
  }

  bool may_set_flags() const {
    return std::ranges::any_of(changed_, [&](const Word& word) {
      const bool is_preset =
          path_.ends_with("Presets.json") && llvm::Regex(R"("[A-Z][A-Za-z0-9_]*" *:)").match(word.line.text);
      return is_preset || is_listed(word.text, "-D* -U* -I* -O* -std=* -include") || !settings_of(word).empty();
    });
  }

  // The line of a change that bears on the library's code, and that is in none of `changed_flags`.
  std::optional<std::uint32_t> unheeded_line(const std::set<std::string>& changed_flags) const {
    for (const Word& word : changed_) {
      const auto is_unheeded = [&](const std::string& setting) {
        return matters(setting) && std::ranges::none_of(changed_flags, [&](const std::string& flag) {
                 return mentions(flag, setting) || mentions(flag, "-D" + setting);
               });
      };
      if (changes_what_is_linked(word) || std::ranges::any_of(settings_of(word), is_unheeded)) return word.line.number;
    }
    return std::nullopt;
  }

 private:
  // The macros and flags that the word sets, itself or as the value of a variable.
  std::set<std::string> settings_of(const Word& word) const {
    std::set<std::string> settings;
    const auto add_named_in = [&](std::string_view text) {
      for (const std::string& macro : signs_.macros) {
        if (mentions(text, macro) || mentions(text, "-D" + macro)) settings.insert(macro);
      }
      std::ranges::copy_if(signs_.flags, std::inserter(settings, settings.end()),
                           [&](const std::string& flag) { return mentions(text, flag); });
    };
    add_named_in(word.text);
    const std::string_view variable = variable_set_by(word.line.text);
    for (const Word& user : words_) {
      const std::size_t value = user.text.find('$');
      if (value != std::string_view::npos && mentions(user.text.substr(value), variable))
        add_named_in(user.text.substr(0, value));
    }
    return settings;
  }

  bool matters(const std::string& setting) const {
    return setting.starts_with('-') || setting == "NDEBUG" ||
           std::ranges::any_of(codebase_.concordance().files_with(setting), [&](const std::string& path) {
             return codebase_.both().after->owner_of(path) == probe::Owner::Library;
           });
  }

  // It takes away one of the project's own libraries, or hides what one exports.
  bool changes_what_is_linked(const Word& word) const {
    if (word.side == Side::New)
      return word.text.find("VISIBILITY_PRESET") != std::string_view::npos || word.text.starts_with("-fvisibility=");
    const std::string definition = "add_library(" + std::string(word.text);
    return word.line.text.find("link_libraries") != std::string_view::npos &&
           mentions(codebase_.both().after->text(path_), definition);
  }

  const Codebase& codebase_;
  std::string path_;
  std::vector<Word> words_;    // of both versions
  std::vector<Word> changed_;  // the new version's first
  Signs signs_;
};

void add_changed_flags(const Builds& builds, std::set<std::string>& changed) {
  std::set<std::pair<std::string_view, std::string_view>> one_sided;  // each source with each of its flags
  for (const probe::Setup& setup : builds.setups()) {
    std::set<std::pair<std::string_view, std::string_view>> own;
    for (const probe::Compilation& compilation : setup.build.compilations) {
      for (const std::string& flag : compilation.flags) own.emplace(compilation.source, flag);
    }
    for (const auto& entry : own) {
      if (one_sided.erase(entry) == 0) one_sided.insert(entry);
    }
  }
  for (const auto& [source, flag] : one_sided) changed.emplace(flag);
}

}  // namespace

void report_build_edits(const Codebase& as_written, std::deque<Builds>& builds, Report& report) {
  const Both<const probe::Tree*> trees = as_written.both();
  const bool has_build = builds.front().setups().back().build.system != BuildSystem::Layout;
  for (const std::string& path : probe::changed_paths(trees)) {
    const probe::Tree& tree = *trees[trees.after->has_file(path) ? Side::New : Side::Old];
    const bool is_build_file = probe::kind_of(path) == probe::FileKind::Build;
    if (is_build_file ? tree.owner_of(path) != probe::Owner::Library : has_build || !may_steer_build(tree, {path}))
      continue;
    // A database only echoes the build, and one that a version lacks is shared.
    const bool is_database = system_of(path) == BuildSystem::CompileCommands;
    if (is_database && (builds.front().has_read(path) || !trees.before->has_file(path) || !trees.after->has_file(path)))
      continue;
    if (!differ_in_meaning(path, trees.before->text(path), trees.after->text(path))) continue;
    const Edit edit(as_written, path);

    if (is_build_file && std::ranges::all_of(builds, [&](const Builds& one) { return one.has_read(path); })) {
      std::set<std::string> changed_flags;
      for (const Builds& one : builds) add_changed_flags(one, changed_flags);
      if (const auto line = is_template(path) ? std::nullopt : edit.unheeded_line(changed_flags))
        report.unchecked.push_back({path, *line, "inactive-branch"});
      continue;
    }
    // Where it is the only build that there is, and could not be run, any edit may count.
    const bool is_understood = !is_build_file || (!is_template(path) && (has_build || builds.front().could_run(path)));
    if (is_understood && !edit.may_set_flags()) continue;
    report.results.push_back({.file = path,
                              .verdict = Verdict::unknown(
                                  {Reason::BuildFileChanged,
                                   "it can change how the code is compiled, and the flags were not taken from it"})});
  }
}

}  // namespace equiv::gate
