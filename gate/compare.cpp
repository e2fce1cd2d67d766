#include "gate/compare.h"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "gate/changes.h"
#include "gate/evidence.h"
#include "gate/gaps.h"
#include "gate/judge.h"
#include "gate/progress.h"
#include "gate/user_flags.h"

namespace equiv::gate {
namespace {

std::vector<std::string> text_of_tests(const Both<const probe::Tree*>& trees) {
  std::vector<std::string> tests;
  for (const Side side : {Side::New, Side::Old}) {
    for (const std::string& path : trees[side]->files()) {
      if (!probe::is_code(path) || trees[side]->owner_of(path) == probe::Owner::Library) continue;
      if (side == Side::New || trees.before->digest(path) != trees.after->digest(path))
        tests.push_back(trees[side]->text(path));
    }
  }
  return tests;
}

// The results are in the order of the changes.
void link_public_callers(const std::vector<Change>& changes, std::vector<Result>& results) {
  std::multimap<const probe::Node*, std::size_t> internal;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    for (const Side side : kSides) {
      if (!results[i].is_public()) internal.emplace(changes[i].nodes[side], i);
    }
  }
  for (std::size_t caller = 0; caller < changes.size() && !internal.empty(); ++caller) {
    if (!results[caller].is_public()) continue;
    std::set<std::size_t> reached;
    for (const Side side : kSides) {
      for (const probe::Node* node : reach_of(*changes[caller].nodes[side], /*through_indirect_calls=*/true)) {
        for (auto [entry, end] = internal.equal_range(node); entry != end; ++entry) reached.insert(entry->second);
      }
    }
    for (const std::size_t helper : reached) results[helper].public_callers.push_back(caller);
  }
}

void add_notes(const probe::Tree& tree, const Settings& settings, Report& report) {
  const auto is_build_file = [](const std::string& path) { return probe::kind_of(path) == probe::FileKind::Build; };
  if (settings.compile_flags.empty() && std::ranges::any_of(tree.files(), is_build_file)) {
    report.notes.emplace_back(
        "build files are not read; pass any -D or -f flag that changes the code's meaning after --");
  }
}

// A mistyped path must not pass for a change that affects nothing.
void require_paths(const Selection& selection, const Both<const probe::Tree*>& trees) {
  for (const std::string& path : selection.paths) {
    const Selection alone{.paths = {path}};
    const auto has_it = [&](Side side) {
      return std::ranges::any_of(trees[side]->files(), [&](const std::string& file) { return alone.has_path(file); });
    };
    if (std::ranges::none_of(kSides, has_it)) throw SetupError("neither version has the path " + path);
  }
}

Report compare_trees(const Both<const probe::Tree*>& trees, const Both<std::string>& versions,
                     const Settings& settings) {
  ProgressLine progress;
  const Cache cache(settings.cache);
  probe::Indexer indexer(settings.compile_flags, cache, settings.jobs);
  progress.show("reading the old version");
  const probe::Program before(*trees.before, indexer);
  progress.show("reading the new version");
  const probe::Program after(*trees.after, indexer);
  const Both<const probe::Program*> programs{&before, &after};
  const ChangeSet changes = find_changes(programs, settings.selection);

  Report report{.versions = versions, .added = changes.added, .removed = changes.removed};
  Judge judge(settings, cache, text_of_tests(trees));
  std::vector<Case> cases;
  for (const Change& change : changes.affected) {
    const Case& opened = cases.emplace_back(judge.open(probe::subjects_of(programs, change.nodes)));
    const Function& function = opened.subjects.after.function;
    report.results.push_back(
        {.function = function, .file = function.file, .cause = change.cause, .was_runnable = !opened.why_not_runnable});
  }

  std::atomic<std::size_t> started = 0;
  parallel_for(cases.size(), settings.jobs, [&](std::size_t i) {
    Result& result = report.results[i];
    progress.show(fmt::format("judging {} of {}: {}", ++started, cases.size(), result.function->name));
    result.verdict = judge.decide(cases[i], result.stats);
    result.evidence = write_evidence(cases[i], result.verdict, versions, settings);
  });

  link_public_callers(changes.affected, report.results);
  report_gaps(programs, changes, settings.selection, report);
  if (!cases.empty()) add_notes(*trees.after, settings, report);
  return report;
}

}  // namespace

Report compare(const Both<Version>& versions, const fs::path& checkout, const Flags& flags, Settings settings) {
  const ScratchFolder scratch;
  const auto places = for_both([&](Side side) {
    if (!versions[side].single_file.empty()) return versions[side].single_file;
    write_out(flatten_links(versions[side].files), scratch.path() / name_of(side));
    return scratch.path() / name_of(side);
  });
  const probe::Tree before(places.before);
  const probe::Tree after(places.after);
  require_paths(settings.selection, {&before, &after});
  take_user_flags(flags, checkout, {before.root(), after.root()}, settings);
  return compare_trees({&before, &after}, {versions.before.name, versions.after.name}, settings);
}

}  // namespace equiv::gate
