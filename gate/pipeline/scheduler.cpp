#include "gate/pipeline/scheduler.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <numeric>
#include <span>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/changes/api_functions.h"
#include "gate/emit/emit.h"
#include "gate/evidence/extent.h"
#include "gate/evidence/writer.h"
#include "gate/judging/judge.h"
#include "gate/judging/test_files.h"
#include "gate/pipeline/asserted_inputs.h"
#include "gate/pipeline/machine.h"
#include "gate/pipeline/unreached.h"
#include "gate/pipeline/verdict_cache.h"
#include "gate/results/summaries.h"

namespace equiv::gate {
namespace {

constexpr std::size_t kMostFunctions = 20'000;
constexpr Seconds kLongestCoverageRun(30);  // with its build
constexpr Seconds kShortestOpening(2);

// The positions of the results that this run must judge, in the order in which to judge them.
// The order depends on the sources alone, so every shard finds the same one. The results are dealt out like cards,
// which gives each shard its part of the edited functions, and of the callers of each.
std::vector<std::size_t> schedule(Report& report, const Shard& shard) {
  std::vector<std::size_t> order(report.results.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t position) {
    const Result& result = report.results[position];
    const bool is_unaffected = result.cause.chain.empty() && result.fingerprints.same();
    return std::pair(is_unaffected, result.cause.chain.size());
  });
  std::vector<std::size_t> turns;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const bool is_ours = i % shard.count + 1 == shard.index;
    report.results[order[i]].is_in_other_shard = !is_ours;
    if (is_ours) turns.push_back(order[i]);
  }
  return turns;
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
void link_public_callers(const Analysis& analysis, const Selection& selection,
                         const std::vector<std::size_t>& positions, std::vector<Result>& results) {
  const std::vector<Change>& changes = analysis.changes().affected;
  std::multimap<const probe::Node*, std::size_t> internal;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    for (const Side side : kSides) {
      if (!results[positions[i]].is_public()) internal.emplace(changes[i].nodes[side], positions[i]);
    }
  }
  // A caller outside the chosen paths is not judged, so those inside cannot answer for what it reaches.
  for (const probe::Node* entry : analysis.programs().after->entries()) {
    const Function& function = entry->definition->function;
    if (internal.empty() || !function.is_public || selection.has_path(function.file)) continue;
    for (const probe::Node* node : reach_of(*entry, /*through_indirect_calls=*/true)) {
      if (const auto found = internal.find(node); found != internal.end())
        std::erase_if(internal, [result = found->second](const auto& one) { return one.second == result; });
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

void add_extent(const Case& judged, harness::Executor& executor, const Settings& settings, Result& result) {
  const auto [witnesses, region, impact] = explore(judged, *result.verdict.witness(), executor, settings);
  result.verdict = Verdict::diverges(witnesses.front());
  result.extent = {.region = region, .impact = impact};
  for (const Witness& further : std::span(witnesses).subspan(1)) result.extent.further.push_back({further});
}

// Returns a note for each witness that has none.
std::vector<std::string> add_tests(const Case& judged, const Origin& origin, harness::Executor& executor,
                                   const Settings& settings, Result& result) {
  std::vector<const Witness*> witnesses{result.verdict.witness()};
  for (const Extent::Further& further : result.extent.further) witnesses.push_back(&further.witness);
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < witnesses.size(); ++i) {
    const auto emitted = emit_test(judged, origin, *witnesses[i], executor, settings);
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

class Scheduler {
 public:
  Scheduler(const Analyses& analyses, const Settings& settings, const Cache& cache, ProgressLine& progress,
            Report& report)
      : settings_(settings),
        cache_(cache),
        progress_(progress),
        report_(report),
        tests_(read_tests(analyses.front().codebase().both())),
        verdict_cache_(cache, settings, tests_),
        evidence_(report.versions, settings) {
    for (const Analysis& analysis : analyses) enter(analysis);
    notes_.resize(origins_.size());
  }

  // In a large library, merely to open every case can outlast a timeout. So they go in batches, each of which opens
  // what it can in a share of the time that is left. With no timeout there is one.
  void run() && {
    std::vector<std::size_t> order = schedule(report_, settings_.shard);
    turns_ = order.size();
    // A report says which callers could be run, wherever they are judged.
    for (std::size_t i = 0; i < origins_.size(); ++i) {
      if (report_.results[i].is_in_other_shard) order.push_back(i);
    }
    for (std::span<const std::size_t> left = order; !left.empty() && !settings_.deadline.passed();)
      left = left.subspan(run_batch(left));
    for (std::size_t i = 0; i < origins_.size(); ++i) {
      if (!was_run_[i]) report_.results[i].verdict = timed_out_verdict();
      append(report_.notes, notes_[i]);
    }
  }

 private:
  void enter(const Analysis& analysis) {
    api_functions_.try_emplace(&analysis, analysis.programs());
    std::vector<std::size_t> positions;
    for (const auto& [nodes, cause] : analysis.changes().affected) {
      const Function& function = nodes.after->definition->function;
      const auto [entry, is_new] = positions_.try_emplace(
          {function.file, function.symbol, nodes.before->fingerprint, nodes.after->fingerprint}, origins_.size());
      positions.push_back(entry->second);
      if (!is_new) continue;
      origins_.push_back({&analysis, nodes});
      was_run_.push_back(false);
      report_.results.push_back({.function = function,
                                 .file = function.file,
                                 .configuration = analysis.configuration(),
                                 .cause = cause,
                                 .fingerprints = {nodes.before->fingerprint, nodes.after->fingerprint},
                                 .was_runnable = true});
      report_.results.back().function->is_public |= analysis.entry_points(Side::New).is_named(function);
    }
    link_public_callers(analysis, settings_.selection, positions, report_.results);
  }

  // Returns how many of them it took.
  std::size_t run_batch(std::span<const std::size_t> waiting) {
    Judge judge(settings_, cache_, tests_);
    const Deadline opening = settings_.deadline.within(std::max(kShortestOpening, settings_.deadline.remaining() / 20));
    std::deque<Case> cases;
    while (cases.size() < waiting.size() && (cases.empty() || !opening.passed())) {
      const std::size_t first = cases.size();
      cases.resize(std::min(first + 4 * settings_.jobs, waiting.size()));
      parallel_for(cases.size() - first, settings_.jobs, [&](std::size_t k) {
        const auto& [analysis, nodes] = origins_[waiting[first + k]];
        cases[first + k] =
            judge.open(probe::subjects_of(analysis->programs(), nodes), api_functions_.at(analysis).of(nodes));
      });
    }
    parallel_for(cases.size(), settings_.jobs, [&](std::size_t k) {
      Result& result = report_.results[waiting[k]];
      result.was_runnable = !cases[k].why_not_runnable;
      if (result.is_in_other_shard) return;
      progress_.show(fmt::format("judging {} of {}: {}", ++started_, turns_, result.function->name));
      const Origin& origin = origins_[waiting[k]];
      verdict_cache_.follow_or([&] { decide(judge, cases[k], origin, result); }, cases[k], origin, result);
      record(judge, cases[k], waiting[k]);
    });
    for (const std::size_t i : waiting.first(cases.size())) was_run_[i] = true;
    return cases.size();
  }

  void decide(Judge& judge, const Case& opened, const Origin& origin, Result& result) {
    auto [verdict, executor, corpus] = judge.decide(opened, result.stats);
    result.verdict = std::move(verdict);
    if (result.verdict.witness() != nullptr)
      result.verdict = heeding_assertions(std::move(result.verdict), opened, origin, *executor, settings_, cache_);
    if (result.verdict.witness() != nullptr) add_extent(opened, *executor, settings_, result);
    if (const Obstacle* obstacle = result.verdict.obstacle();
        obstacle != nullptr && obstacle->reason == Reason::NoProof && result.stats.completions > 0)
      result.unreached =
          unreached_.of(origin, std::move(corpus), *executor, settings_.deadline.within(kLongestCoverageRun));
  }

  void record(Judge& judge, const Case& judged, std::size_t position) {
    Result& result = report_.results[position];
    const Origin& origin = origins_[position];
    const Verdict& verdict = result.verdict;
    if (const Witness* witness = verdict.witness()) result.other_suspects = other_suspects(judged, *witness);
    for (const Side side : kSides) {
      if (settings_.explaining.sides[side] && verdict.certificate() == nullptr)
        result.summaries[side] = explain::summary_of(judged.subjects[side], settings_);
    }
    // A proof that is bounded only by a changed type has no reach, and nobody chose its bound.
    if (const Certificate* proof = verdict.certificate(); proof != nullptr && proof->record().reach)
      result.is_bound_chosen = proof->record().reach == settings_.bound_for(*result.function);
    result.rules = rules_behind(judged, verdict);
    result.evidence = evidence_.write(judged, origin, verdict);
    for (std::size_t number = 2; auto& [witness, file] : result.extent.further)
      file = evidence_.write(judged, origin, witness, result.evidence, number++);
    if (verdict.witness() != nullptr && !settings_.findings.emit_tests.empty())
      notes_[position] = add_tests(judged, origin, *judge.executor_for(judged), settings_, result);
  }

  const Settings& settings_;
  const Cache& cache_;
  ProgressLine& progress_;
  Report& report_;
  harness::TestFiles tests_;
  VerdictCache verdict_cache_;
  EvidenceWriter evidence_;
  UnreachedEdits unreached_;
  std::map<const Analysis*, ApiFunctions> api_functions_;
  std::map<std::vector<std::string>, std::size_t> positions_;  // among the results, by what makes a case its own
  // These three go in step with the results.
  std::vector<Origin> origins_;
  std::vector<bool> was_run_;
  std::vector<std::vector<std::string>> notes_;
  std::size_t turns_ = 0;
  std::atomic<std::size_t> started_ = 0;
};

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

  Scheduler(analyses, settings, cache, progress, report).run();
  const auto has_failed_to_run = [&](const Result& result) {
    // A bounded proof hides the failure of the search beyond its bound.
    const Certificate* certificate = result.verdict.certificate();
    return certificate == nullptr ? may_be_machines_fault(result.verdict)
                                  : settings.fuzzes && result.was_runnable && !certificate->covers_all_inputs() &&
                                        result.stats.executions == 0;
  };
  if (std::ranges::any_of(report.results, has_failed_to_run)) require_working_machine(settings);
}

}  // namespace equiv::gate
