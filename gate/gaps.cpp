#include "gate/gaps.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/lexer.h"
#include "core/model/text.h"

namespace equiv::gate {
namespace {

using probe::FileKind;
using probe::Owner;
using Programs = Both<const probe::Program*>;

std::vector<Both<std::string>> changed_files(const Programs& programs) {
  const probe::Tree& before = programs.before->tree();
  const probe::Tree& after = programs.after->tree();
  if (after.is_single_file()) return {{*before.files().begin(), *after.files().begin()}};
  std::set<std::string> paths = before.files();
  paths.insert(after.files().begin(), after.files().end());
  std::vector<Both<std::string>> changed;
  for (const std::string& path : paths) {
    const bool matters =
        probe::kind_of(path) != FileKind::Other || programs.before->compiles(path) || programs.after->compiles(path);
    if (matters && before.digest(path) != after.digest(path)) changed.push_back({path, path});
  }
  return changed;
}

// In a template for a header, a line that starts with # is no comment.
std::vector<std::string> meaningful_lines(const std::string& path, const std::string& text) {
  const bool has_hash_comments = !probe::is_code(fs::path(path).stem());
  std::vector<std::string> lines;
  for (std::string_view line : split(text, '\n')) {
    line = trimmed(line);
    if (!line.empty() && !(has_hash_comments && line.starts_with('#'))) lines.emplace_back(line);
  }
  return lines;
}

void add_unknown_file(const std::string& file, Obstacle obstacle, Report& report) {
  const auto is_same = [&](const Result& result) { return !result.function && result.file == file; };
  if (std::ranges::none_of(report.results, is_same))
    report.results.push_back({.file = file, .verdict = Verdict::unknown(std::move(obstacle))});
}

void report_inactive_code(const Programs& programs, const Both<std::string>& file, Report& report) {
  const auto code = for_both([&](Side side) { return programs[side]->inactive_code(file[side]); });
  const auto [was, is] =
      std::ranges::mismatch(code.before, code.after, [](const auto& a, const auto& b) { return a.first == b.first; });
  if (was == code.before.end() && is == code.after.end()) return;
  report.unchecked.push_back({file.after, (is != code.after.end() ? is : was)->second, "inactive-branch"});
}

// Each macro's definitions, as text without spaces or comments.
std::map<std::string, std::string> macros_in(const std::string& text) {
  std::map<std::string, std::string> macros;
  const std::vector<Token> tokens = tokens_of(text);
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (tokens[i].text != "#" || tokens[i + 1].text != "define") continue;
    std::string& body = macros[std::string(tokens[i + 2].text)];
    for (std::size_t j = i + 3;
         j < tokens.size() && (tokens[j].line == tokens[j - 1].line || tokens[j - 1].text == "\\"); ++j) {
      if (tokens[j].kind != Token::Kind::Comment && tokens[j].text != "\\") body += tokens[j].text;
    }
  }
  return macros;
}

void add_redefined_macros(const Programs& programs, const Both<std::string>& file, std::set<std::string>& names) {
  const auto macros = for_both([&](Side side) { return macros_in(programs[side]->tree().text(file[side])); });
  for (const auto& [name, body] : macros.after) {
    if (macros.before.contains(name) && macros.before.at(name) != body) names.insert(name);
  }
}

// A branch that is not compiled can change without being edited.
void report_inactive_uses(const probe::Program& program, const std::set<std::string>& macros, Report& report) {
  for (const std::string& path : program.tree().files()) {
    if (macros.empty() || std::ranges::count(report.unchecked, path, &Unchecked::file) > 0) continue;
    const auto code = program.inactive_code(path);
    const auto use = std::ranges::adjacent_find(code, [&](const auto& before, const auto& token) {
      const bool only_names_it = before.first == "define" || before.first == "ifdef" || before.first == "ifndef";
      return macros.contains(token.first) && !only_names_it;
    });
    if (use != code.end()) report.unchecked.push_back({path, std::next(use)->second, "inactive-branch"});
  }
}

void report_file(const Programs& programs, const Both<std::string>& file, Report& report) {
  const std::string& path = file.after;
  const FileKind kind = probe::kind_of(path);
  const Owner owner =
      programs[programs.after->tree().files().contains(path) ? Side::New : Side::Old]->tree().owner_of(path);
  if (kind == FileKind::Foreign && owner != Owner::Test) {
    report.unchecked.push_back({path, 0, "other-language"});
  } else if (owner != Owner::Library && !programs.after->compiles(path)) {
    if (kind != FileKind::Build) report.skipped.push_back(path);
  } else if (kind == FileKind::Build) {
    if (for_both([&](Side side) { return meaningful_lines(path, programs[side]->tree().text(path)); }).same()) return;
    add_unknown_file(
        path, {Reason::BuildFileChanged, "it can change how the code is compiled, and equiv does not read build files"},
        report);
  } else if (!programs.after->tree().files().contains(path) || programs.after->compiles(path)) {
    report_inactive_code(programs, file, report);
  }
}

// What a unit that does not compile would have done is unknown, so any sign that the change reaches it counts.
bool may_be_affected(const Programs& programs, Side side, const Unit& unit,
                     const std::set<std::string>& changed_names) {
  if (programs[side]->tree().is_single_file() || unit.sources.empty()) return true;
  // Vendored code is not judged itself, and a .inc file that nothing includes may not be C at all.
  if (programs[side]->tree().owner_of(unit.path) != Owner::Library || unit.path.ends_with(".inc")) {
    return programs.before->tree().digest(unit.path) != programs.after->tree().digest(unit.path);
  }
  return std::ranges::any_of(unit.sources, [&](const auto& source) {
    if (programs[other(side)]->tree().digest(source.first) != source.second) return true;
    const std::string text = programs[side]->tree().text(source.first);
    return std::ranges::any_of(changed_names, [&](const std::string& name) { return mentions(text, name); });
  });
}

}  // namespace

void report_gaps(const Programs& programs, const ChangeSet& changes, const Selection& selection, Report& report) {
  std::set<std::string> changed_names;
  std::set<std::string> redefined_macros;
  for (const Both<std::string>& file : changed_files(programs)) {
    const FileKind kind = probe::kind_of(file.after);
    if (kind == FileKind::Header) changed_names.insert(fs::path(file.after).filename());
    if (programs.after->compiles(file.after)) add_redefined_macros(programs, file, redefined_macros);
    if (kind == FileKind::Build || (selection.functions.empty() && selection.has_path(file.after)))
      report_file(programs, file, report);
  }
  if (selection.functions.empty() && selection.paths.empty())
    report_inactive_uses(*programs.after, redefined_macros, report);
  for (const Change& change : changes.affected) {
    const Function& function = change.nodes.after->definition->function;
    if (function.is_public) changed_names.insert(identifier_of(function.name));
  }

  for (const Side side : {Side::New, Side::Old}) {
    for (const auto& index : programs[side]->units()) {
      const std::string& path = index->unit.path;
      if (index->error.empty() || programs[side]->compiles(path) ||
          !may_be_affected(programs, side, index->unit, changed_names))
        continue;
      add_unknown_file(
          path, {Reason::ParseFailed, fmt::format("its {} version does not compile: {}", name_of(side), index->error)},
          report);
    }
  }
}

}  // namespace equiv::gate
