#include "gate/docket.h"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "gate/evidence.h"
#include "gate/judge.h"

namespace equiv::gate {
namespace {

// A hunt gains nothing from more, and a project may have far more.
constexpr std::size_t kMostTestText = 32 << 20;

std::vector<std::string> text_of_tests(const Both<const probe::Tree*>& trees) {
  std::vector<std::string> tests;
  const probe::Paths changed = probe::changed_paths(trees);
  std::size_t size = 0;
  for (const Side side : {Side::New, Side::Old}) {
    std::vector<std::string> paths;
    std::ranges::copy_if(side == Side::New ? trees.after->files() : changed, std::back_inserter(paths),
                         [&](const std::string& path) {
                           return probe::is_code(path) && trees[side]->has_file(path) &&
                                  trees[side]->owner_of(path) != probe::Owner::Library;
                         });
    trees[side]->snapshot().prefetch(paths);
    for (const std::string& path : paths) {
      if (size < kMostTestText) size += tests.emplace_back(trees[side]->text(path)).size();
    }
  }
  return tests;
}

void add_new(const std::vector<Function>& functions, std::vector<Function>& listed) {
  const std::size_t earlier = listed.size();
  for (const Function& function : functions) {
    const auto is_same = [&](const Function& other) {
      return other.symbol == function.symbol && other.file == function.file;
    };
    if (std::none_of(listed.begin(), listed.begin() + earlier, is_same)) listed.push_back(function);
  }
}

// `positions` has the place of each change among the results.
void link_public_callers(const std::vector<Change>& changes, const std::vector<std::size_t>& positions,
                         std::vector<Result>& results) {
  std::multimap<const probe::Node*, std::size_t> internal;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    for (const Side side : kSides) {
      if (!results[positions[i]].is_public()) internal.emplace(changes[i].nodes[side], positions[i]);
    }
  }
  for (std::size_t i = 0; i < changes.size() && !internal.empty(); ++i) {
    if (!results[positions[i]].is_public()) continue;
    for (const Side side : kSides) {
      for (const probe::Node* node : reach_of(*changes[i].nodes[side], /*through_indirect_calls=*/true)) {
        for (auto [entry, end] = internal.equal_range(node); entry != end; ++entry)
          results[entry->second].public_callers.insert(positions[i]);
      }
    }
  }
}

}  // namespace

void judge_all(const Analyses& analyses, const Settings& settings, const Cache& cache, ProgressLine& progress,
               Report& report) {
  for (const Analysis& analysis : analyses) {
    add_new(analysis.changes().added, report.added);
    add_new(analysis.changes().removed, report.removed);
  }
  report.renamed = analyses.front().changes().renamed;
  if (std::ranges::all_of(analyses, [](const Analysis& analysis) { return analysis.changes().affected.empty(); }))
    return;

  Judge judge(settings, cache, text_of_tests(analyses.front().codebase().both()));
  std::vector<Case> cases;
  std::map<std::vector<std::string>, std::size_t> known;
  for (const Analysis& analysis : analyses) {
    std::vector<std::size_t> positions;
    for (const auto& [nodes, cause] : analysis.changes().affected) {
      const Function& function = nodes.after->definition->function;
      const auto [entry, is_new] = known.try_emplace(
          {function.file, function.symbol, nodes.before->fingerprint, nodes.after->fingerprint}, cases.size());
      positions.push_back(entry->second);
      if (!is_new) continue;
      const Case& opened = cases.emplace_back(judge.open(probe::subjects_of(analysis.programs(), nodes)));
      report.results.push_back({.function = opened.subjects.after.function,
                                .file = function.file,
                                .configuration = analysis.configuration(),
                                .cause = cause,
                                .was_runnable = !opened.why_not_runnable});
    }
    link_public_callers(analysis.changes().affected, positions, report.results);
  }

  std::atomic<std::size_t> started = 0;
  parallel_for(cases.size(), settings.jobs, [&](std::size_t i) {
    Result& result = report.results[i];
    progress.show(fmt::format("judging {} of {}: {}", ++started, cases.size(), result.function->name));
    result.verdict = judge.decide(cases[i], result.stats);
    result.evidence = write_evidence(cases[i], result.verdict, report.versions, settings);
  });
}

}  // namespace equiv::gate
