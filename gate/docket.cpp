#include "gate/docket.h"

#include <algorithm>
#include <atomic>
#include <span>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/companions.h"
#include "gate/evidence.h"
#include "gate/explain/summaries.h"
#include "gate/findings/emit/emit.h"
#include "gate/findings/extent.h"
#include "gate/judge.h"
#include "gate/precedents.h"
#include "gate/unreached.h"

namespace equiv::gate {
namespace {

// A hunt gains nothing from more, and a project may have far more.
constexpr std::size_t kMostTestText = 32 << 20;

constexpr std::size_t kMostDataFiles = 64;
constexpr std::size_t kMostFunctions = 20'000;
constexpr Seconds kLongestTour(30);  // with its build

bool is_data_for_tests(const probe::Tree& tree, const std::string& path) {
  const fs::path name = fs::path(path).filename();
  const bool is_script = is_listed(name.extension().string(), ".md .py .sh .bat .rb .jl .pl .yml .cmake") ||
                         name.string().starts_with('.');
  return probe::kind_of(path) == probe::FileKind::Other && !is_script &&
         (tree.owner_of(path) != probe::Owner::Library ||
          is_listed(fs::path(path).begin()->string(), "resources data testdata samples"));
}

harness::TestFiles read_tests(const Both<const probe::Tree*>& trees) {
  harness::TestFiles tests;
  const probe::Paths changed = probe::changed_paths(trees);
  std::size_t size = 0;
  for (const Side side : {Side::New, Side::Old}) {
    const probe::Tree& tree = *trees[side];
    std::vector<std::string> paths;
    std::size_t data_files = 0;
    std::ranges::copy_if(
        side == Side::New ? tree.files() : changed, std::back_inserter(paths), [&](const std::string& path) {
          if (!tree.has_file(path)) return false;
          return probe::is_code(path) ? tree.owner_of(path) != probe::Owner::Library
                                      : is_data_for_tests(tree, path) && ++data_files <= kMostDataFiles;
        });
    tree.snapshot().prefetch(paths);
    for (const std::string& path : paths) {
      if (size < kMostTestText)
        size += (probe::is_code(path) ? tests.sources : tests.data).emplace_back(tree.text(path)).size();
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

void add_extent(const Case& judged, harness::Rig& rig, const Settings& settings, Result& result) {
  const auto [witnesses, region, impact] = explore(judged, *result.verdict.witness(), rig, settings);
  result.verdict = Verdict::diverges(witnesses.front());
  result.extent = {.region = region, .impact = impact};
  for (const Witness& further : std::span(witnesses).subspan(1)) result.extent.further.push_back({further});
}

// Returns a note for each witness that has none.
std::vector<std::string> add_tests(const Case& judged, const Origin& origin, harness::Rig& rig,
                                   const Settings& settings, Result& result) {
  std::vector<const Witness*> witnesses{result.verdict.witness()};
  for (const Extent::Further& further : result.extent.further) witnesses.push_back(&further.witness);
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < witnesses.size(); ++i) {
    const auto emitted = emit_test(judged, origin, *witnesses[i], rig, settings);
    if (const auto* file = std::get_if<fs::path>(&emitted)) {
      result.extent.tests.push_back(*file);
    } else {
      notes.push_back(fmt::format("witness {} of {} has no test: {}", i + 1, result.function->name,
                                  std::get<Obstacle>(emitted).detail));
    }
  }
  return notes;
}

// It is better to hear of this before the work than after it.
void make_folder_for_tests(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw SetupError(fmt::format("cannot make {} for the tests: {}", folder.string(), error.message()));
}

}  // namespace

void judge_all(const Analyses& analyses, const Settings& settings, const Cache& cache, ProgressLine& progress,
               Report& report) {
  make_folder_for_tests(settings.findings.emit_tests);
  for (const Analysis& analysis : analyses) {
    if (const std::size_t count = analysis.changes().affected.size(); count > kMostFunctions)
      throw SetupError(fmt::format("the change affects {} functions, and the limit is {}; take it in parts with --path",
                                   count, kMostFunctions));
    add_new(analysis.changes().added, report.added);
    add_new(analysis.changes().removed, report.removed);
  }
  report.renamed = analyses.front().changes().renamed;
  if (std::ranges::all_of(analyses, [](const Analysis& analysis) { return analysis.changes().affected.empty(); }))
    return;

  harness::TestFiles tests = read_tests(analyses.front().codebase().both());
  Precedents precedents(cache, settings, tests);
  Judge judge(settings, cache, std::move(tests));
  std::vector<Case> cases;
  std::vector<Origin> origins;
  std::map<std::vector<std::string>, std::size_t> known;
  for (const Analysis& analysis : analyses) {
    std::vector<std::size_t> positions;
    Companions companions(analysis.programs());
    for (const auto& [nodes, cause] : analysis.changes().affected) {
      const Function& function = nodes.after->definition->function;
      const auto [entry, is_new] = known.try_emplace(
          {function.file, function.symbol, nodes.before->fingerprint, nodes.after->fingerprint}, cases.size());
      positions.push_back(entry->second);
      if (!is_new) continue;
      origins.push_back({&analysis, nodes});
      const Case& opened =
          cases.emplace_back(judge.open(probe::subjects_of(analysis.programs(), nodes), companions.of(nodes)));
      report.results.push_back({.function = opened.subjects.after.function,
                                .file = function.file,
                                .configuration = analysis.configuration(),
                                .cause = cause,
                                .fingerprints = {nodes.before->fingerprint, nodes.after->fingerprint},
                                .was_runnable = !opened.why_not_runnable});
    }
    link_public_callers(analysis.changes().affected, positions, report.results);
  }

  UnreachedEdits unreached;
  const auto hear = [&](const Case& opened, const Origin& origin, Result& result) {
    auto [verdict, rig, corpus] = judge.decide(opened, result.stats);
    result.verdict = std::move(verdict);
    if (result.verdict.witness() != nullptr) add_extent(opened, *rig, settings, result);
    if (const Obstacle* obstacle = result.verdict.obstacle();
        obstacle != nullptr && obstacle->reason == Reason::NoProof && result.stats.completions > 0)
      result.unreached = unreached.of(origin, std::move(corpus), *rig, settings.deadline.within(kLongestTour));
  };

  EvidenceWriter evidence(report.versions, settings);
  std::atomic<std::size_t> started = 0;
  std::vector<std::vector<std::string>> notes(cases.size());
  const std::vector<std::size_t> turns = schedule(report, settings.shard);
  parallel_for(turns.size(), settings.jobs, [&](std::size_t turn) {
    const std::size_t i = turns[turn];
    Result& result = report.results[i];
    progress.show(fmt::format("judging {} of {}: {}", ++started, turns.size(), result.function->name));
    precedents.follow_or([&] { hear(cases[i], origins[i], result); }, cases[i], origins[i], result);
    const Verdict& verdict = result.verdict;
    if (const Witness* witness = verdict.witness()) result.other_suspects = other_suspects(cases[i], *witness);
    for (const Side side : kSides) {
      if (settings.explaining.sides[side] && verdict.certificate() == nullptr)
        result.summaries[side] = explain::summary_of(cases[i].subjects[side], settings);
    }
    result.rules = rules_behind(cases[i], result.verdict);
    result.evidence = evidence.write(cases[i], origins[i], result.verdict);
    for (std::size_t number = 2; auto& [witness, file] : result.extent.further)
      file = evidence.write(cases[i], origins[i], witness, result.evidence, number++);
    if (verdict.witness() != nullptr && !settings.findings.emit_tests.empty())
      notes[i] = add_tests(cases[i], origins[i], *judge.rig_for(cases[i]), settings, result);
  });
  for (const std::vector<std::string>& some : notes) append(report.notes, some);
}

}  // namespace equiv::gate
