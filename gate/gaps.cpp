#include "gate/gaps.h"

#include <algorithm>

#include <fmt/format.h>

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

void report_file(const Programs& programs, const Both<std::string>& file, Report& report) {
  const std::string& path = file.after;
  const FileKind kind = probe::kind_of(path);
  if (programs.after->tree().owner_of(path) != Owner::Library) {
    if (kind != FileKind::Build) report.skipped.push_back(path);
  } else if (kind == FileKind::Assembly) {
    report.unchecked.push_back({path, 0, "assembly"});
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
  // Vendored code is not judged itself, so it matters only if it has changed under the library.
  if (programs[side]->tree().owner_of(unit.path) != Owner::Library) {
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
  for (const Both<std::string>& file : changed_files(programs)) {
    const FileKind kind = probe::kind_of(file.after);
    if (kind == FileKind::Header) changed_names.insert(fs::path(file.after).filename());
    if (kind == FileKind::Build || (selection.functions.empty() && selection.has_path(file.after)))
      report_file(programs, file, report);
  }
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
