#include "gate/changes/gaps.h"

#include <algorithm>

#include "gate/builds/build_files.h"
#include "gate/changes/inactive.h"
#include "gate/changes/unbuilt.h"
#include "probe/build/presets.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {
namespace {

using probe::FileKind;
using probe::Owner;

class GapFinder {
 public:
  GapFinder(const Analyses& analyses, const Selection& selection, Report& report)
      : analyses_(analyses), trees_(analyses.front().codebase().both()), selection_(selection), report_(report) {}

  void report() {
    const InactiveCode inactive(analyses_);
    std::vector<Both<std::string>> compiled;
    for (const Both<std::string>& file : changed_files()) {
      const std::string& path = file.after;
      if (is_compiled(Side::New, path) || is_compiled(Side::Old, file.before)) compiled.push_back(file);
      if (probe::kind_of(path) != FileKind::Build && selection_.functions.empty() && selection_.has_path(path))
        report_file(file, inactive);
    }
    EditedNames names(analyses_, compiled, report_);
    for (const Both<std::string>& file : compiled) {
      if (selection_.functions.empty() && selection_.has_path(file.after))
        inactive.report_disturbed_branches(file, names, report_);
    }
    if (selection_.is_everything()) {
      inactive.report_uses(names, report_);
      report_build_options(analyses_.front().codebase(), compiled, report_);
    }
    for (const Analysis& analysis : analyses_) report_unjudged_units(analysis, selection_, report_);
    if (!selection_.functions.empty()) return;
    for (const Analysis& analysis : analyses_) {
      for (const std::string& path : changed_unbuilt_sources(analysis, names, report_)) {
        const auto builds_it = [&](const Analysis& one) { return one.commands(Side::New).is_own(path); };
        if (selection_.has_path(path) && std::ranges::none_of(analyses_, builds_it))
          add_unchecked({path, 0, "outside-build"}, report_);
      }
    }
  }

  // A build can put a file of its own making in the place of one that the change edits.
  void report_replaced_files(const Both<const probe::Tree*>& as_written) {
    const auto generated =
        for_both([&](Side side) { return &analyses_.front().commands(side).setup().build.generated; });
    if (*generated.before != *generated.after || !selection_.is_everything()) return;
    for (const auto& [path, bytes] : *generated.after) {
      if (differ_in_code(as_written, {path, path})) report_.unchecked.push_back({path, 0, "outside-build"});
    }
  }

 private:
  bool is_compiled(Side side, const std::string& path) const {
    return std::ranges::any_of(analyses_, [&](const Analysis& one) { return one.programs()[side]->compiles(path); });
  }

  Owner owner_of(const std::string& path) const {
    return trees_[trees_.after->files().contains(path) ? Side::New : Side::Old]->owner_of(path);
  }

  std::vector<Both<std::string>> changed_files() const {
    if (trees_.after->is_single_file()) return {{*trees_.before->files().begin(), *trees_.after->files().begin()}};
    const Renames& renames = analyses_.front().renames();
    std::set<std::string> paths = probe::changed_paths(trees_);
    for (const auto& [now, was] : renames) paths.erase(was);
    std::vector<Both<std::string>> changed;
    for (const std::string& path : paths) {
      const bool is_included = !analyses_.front().codebase().identifiers().includers_of(path).empty();
      if (trees_.after->kind_of(path) != FileKind::Other || is_included || is_compiled(Side::Old, path) ||
          is_compiled(Side::New, path))
        changed.push_back({renames.contains(path) ? renames.at(path) : path, path});
    }
    return changed;
  }

  void report_file(const Both<std::string>& file, const InactiveCode& inactive) {
    const std::string& path = file.after;
    const Owner owner = owner_of(path);
    const auto is_unit = [&](const Analysis& analysis) {
      return std::ranges::any_of(analysis.programs().after->units(),
                                 [&](const auto& index) { return index->unit.path == path; });
    };
    if (probe::kind_of(path) == FileKind::Foreign && owner != Owner::Test) {
      report_.unchecked.push_back({path, 0, "other-language"});
    } else if (owner != Owner::Library && !is_compiled(Side::New, path) && vendored_sources_with(path).empty()) {
      report_.skipped.push_back(path);
    } else if (is_compiled(Side::New, path) ||
               (!trees_.after->files().contains(path) && is_compiled(Side::Old, path))) {
      inactive.report_edits(file, report_);
      if (owner != Owner::Library && changes_what_only_callers_reach(path))
        report_.unchecked.push_back({path, 0, "outside-build"});
    } else if (std::ranges::none_of(analyses_, is_unit) && is_written_by_hand(path) && differ_in_code(trees_, file)) {
      report_.unchecked.push_back({path, 0, "outside-build"});
    }
  }

  // Callers can link with all of a vendored source, whether or not the library's own code calls it.
  probe::Paths vendored_sources_with(const std::string& path) const {
    probe::Paths sources;
    if (trees_.after->is_excluded_by_user(path)) return sources;
    const probe::Paths readers = analyses_.front().codebase().identifiers().readers_of({path});
    for (const probe::Compilation& one : analyses_.front().commands(Side::New).setup().build.compilations) {
      if (one.role == probe::Role::Library && readers.contains(one.source) && owner_of(one.source) != Owner::Library)
        sources.insert(one.source);
    }
    return sources;
  }

  // No verdict speaks for a vendored function that none of the library's own reaches.
  bool changes_what_only_callers_reach(const std::string& path) const {
    const probe::Paths sources = vendored_sources_with(path);
    return !sources.empty() && std::ranges::any_of(analyses_, [&](const Analysis& analysis) {
      const auto is_loaded = [&](const std::string& source) { return analysis.programs().after->compiles(source); };
      if (!std::ranges::all_of(sources, is_loaded)) return differ_in_code(trees_, {path, path});
      std::set<const probe::Node*> reached;
      for (const Change& change : analysis.changes().affected)
        std::ranges::copy(reach_of(*change.nodes.before, false), std::inserter(reached, reached.end()));
      return std::ranges::any_of(analysis.programs().before->graph().nodes(), [&](const probe::Node& node) {
        return node.symbol->serves_other_units() && sources.contains(node.index->unit.path) &&
               !reached.contains(&node) &&
               std::ranges::count(analysis.programs().after->graph().exported(node.symbol->name), node.fingerprint,
                                  &probe::Node::fingerprint) == 0;
      });
    });
  }

  bool is_written_by_hand(const std::string& path) const {
    const auto is_built_by_link = [&](const auto& entry) {
      return entry.second.original == path && is_compiled(Side::New, entry.first);
    };
    return trees_.after->files().contains(path) && !trees_.after->is_second_name(path) &&
           std::ranges::none_of(trees_.after->snapshot().entries, is_built_by_link) &&
           !analyses_.front().commands(Side::New).setup().build.generated.contains(path);
  }

  const Analyses& analyses_;
  Both<const probe::Tree*> trees_;
  const Selection& selection_;
  Report& report_;
};

}  // namespace

bool differ_in_code(const Both<const probe::Tree*>& trees, const Both<std::string>& file) {
  return !have_same_code(trees.before->text(file.before), trees.after->text(file.after));
}

void add_unchecked(Unchecked gap, Report& report) {
  if (std::ranges::count(report.unchecked, gap.file, &Unchecked::file) == 0) report.unchecked.push_back(std::move(gap));
}

bool edits_what_is_built(const Codebase& as_written) {
  const Both<const probe::Tree*> trees = as_written.both();
  const auto is_shipped = [&](const std::string& path) { return !trees.after->is_for_trying_out(path); };
  return std::ranges::any_of(probe::changed_paths(trees), [&](const std::string& path) {
    if (probe::is_code(path) || !as_written.identifiers().includers_of(path).empty())
      return std::ranges::any_of(as_written.identifiers().readers_of({path}), is_shipped) &&
             differ_in_code(trees, {path, path});
    return (probe::kind_of(path) == FileKind::Build || may_steer_build(*trees.after, {path})) && is_shipped(path) &&
           !path.ends_with(probe::kPresetsFile) &&
           differ_in_meaning(path, trees.before->text(path), trees.after->text(path));
  });
}

void report_unread_change(const Both<const probe::Tree*>& as_written, const Selection& selection,
                          const probe::ReadingStopped& stop, Report& report) {
  const probe::Tree& tree = *as_written.after;
  probe::Paths paths = tree.is_single_file() ? tree.files() : probe::changed_paths(as_written);
  std::erase_if(paths, [&](const std::string& path) {
    return tree.kind_of(path) == FileKind::Other || tree.is_for_trying_out(path) || !selection.has_path(path);
  });
  if (paths.empty()) paths.insert(".");
  for (const std::string& path : paths) report.add_result_for_file(path, {Reason::Timeout, stop.what()}, {});
}

void report_gaps(const Analyses& analyses, const Both<const probe::Tree*>& as_written, const Selection& selection,
                 Report& report) {
  GapFinder finder(analyses, selection, report);
  finder.report();
  finder.report_replaced_files(as_written);
}

}  // namespace equiv::gate
