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

constexpr Seconds kLongestCoverageRun(30);  // with its build
constexpr Seconds kShortestOpening(2);

// The positions of the results that this run must judge, in the order in which to judge them.
// The order depends on the sources alone, so every shard finds the same one. The results are dealt out like cards,
// which gives each shard its part of the edited functions, and of the callers of each.
std::vector<std::size_t> schedule(const Report& report, const Shard& shard) {
  std::vector<std::size_t> order(report.results.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t position) {
    const Result& result = report.results[position];
    const bool is_unaffected = result.cause.chain.empty() && result.fingerprints.same();
    return std::pair(is_unaffected, result.cause.chain.size());
  });
  std::vector<std::size_t> turns;
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i % shard.count + 1 == shard.index) turns.push_back(order[i]);
  }
  return turns;
}

void link_public_callers(const Analysis& analysis, const Selection& selection, std::vector<Result>& results) {
  std::map<std::array<std::string_view, 4>, std::size_t> ids;
  for (const Result& result : results)
    ids[{result.function.file, result.function.symbol, result.fingerprints.before, result.fingerprints.after}] =
        result.id;
  std::multimap<const probe::Node*, std::size_t> internal;
  std::multimap<const probe::Node*, std::size_t> entry_points;
  for (const auto& [nodes, cause] : analysis.changes().affected) {
    const Function& function = nodes.after->definition->function;
    const std::size_t id =
        ids.at({function.file, function.symbol, nodes.before->fingerprint, nodes.after->fingerprint});
    for (const Side side : kSides) (results[id].function.is_public ? entry_points : internal).emplace(nodes[side], id);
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
  if (internal.empty()) return;
  for (const auto& [caller, id] : entry_points) {
    for (const probe::Node* node : reach_of(*caller, /*through_indirect_calls=*/true)) {
      for (auto [entry, end] = internal.equal_range(node); entry != end; ++entry) {
        std::vector<std::size_t>& callers = results[entry->second].public_callers;
        if (std::ranges::count(callers, id) == 0) callers.insert(std::ranges::upper_bound(callers, id), id);
      }
    }
  }
}

// It is better to hear of this before the work than after it.
void make_folder_for_tests(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw SetupError(fmt::format("cannot make {} for the tests: {}", folder.string(), error.message()));
}

class Scheduler {
 public:
  Scheduler(const Analyses& analyses, std::span<const Origin> origins, const Settings& settings, const Cache& cache,
            ProgressLine& progress, Report& report)
      : origins_(origins),
        settings_(settings),
        engines_(settings.engines),
        cache_(cache),
        progress_(progress),
        report_(report),
        tests_(read_tests(analyses.front().codebase().both())),
        verdict_cache_(cache, settings, tests_),
        evidence_(settings.evidence.out, report.versions, settings.compile_flags, {settings.selection, engines_}),
        is_runnable_(origins.size(), true),
        notes_(origins.size()) {
    for (const Analysis& analysis : analyses) {
      api_functions_.try_emplace(&analysis, analysis.programs());
      link_public_callers(analysis, settings.selection, report.results);
    }
  }

  // In a large library, merely to open every case can outlast a timeout. So they go in batches, each of which opens
  // what it can in a share of the time that is left. With no timeout there is one.
  std::set<std::size_t> run() && {
    std::vector<std::size_t> order = schedule(report_, settings_.shard);
    turns_ = order.size();
    for (std::size_t i = 0; i < origins_.size(); ++i) elsewhere_.insert(i);
    for (const std::size_t i : order) elsewhere_.erase(i);
    // A report says which callers could be run, wherever they are judged.
    order.insert(order.end(), elsewhere_.begin(), elsewhere_.end());
    std::span<const std::size_t> left = order;
    while (!left.empty() && !engines_.deadline.passed()) left = left.subspan(run_batch(left));
    for (const std::size_t i : left) state({timed_out_verdict()}, {}, report_.results[i]);
    for (Result& result : report_.results) {
      result.has_runnable_caller =
          std::ranges::any_of(result.public_callers, [&](std::size_t id) { return is_runnable_[id] != 0; });
      append(report_.notes, notes_[result.id]);
    }
    if (has_failed_to_run_) require_working_machine(engines_);
    return elsewhere_;
  }

 private:
  // Returns how many of them it took.
  std::size_t run_batch(std::span<const std::size_t> waiting) {
    Judge judge(engines_, cache_, tests_);
    const Deadline opening = engines_.deadline.within(std::max(kShortestOpening, engines_.deadline.remaining() / 20));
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
      is_runnable_[result.id] = cases[k].why_not_runnable ? 0 : 1;
      if (elsewhere_.contains(result.id)) return;
      progress_.show(fmt::format("judging {} of {}: {}", ++started_, turns_, result.function.name));
      const Origin& origin = origins_[result.id];
      Finding finding;
      verdict_cache_.follow_or([&] { decide(judge, cases[k], origin, finding); }, cases[k], origin, finding);
      record(judge, cases[k], finding, result);
    });
    return cases.size();
  }

  void decide(Judge& judge, const Case& opened, const Origin& origin, Finding& finding) {
    auto [verdict, executor, corpus] = judge.decide(opened, finding.stats);
    finding.verdict = std::move(verdict);
    if (finding.verdict.witness() != nullptr)
      finding.verdict = heeding_assertions(std::move(finding.verdict), opened, origin, *executor, engines_, cache_);
    if (const Witness* witness = finding.verdict.witness()) {
      const auto [witnesses, region, impact] =
          explore(opened, *witness, *executor, engines_, settings_.evidence.witnesses);
      finding = {Verdict::diverges(witnesses.front()),
                 finding.stats,
                 {witnesses.begin() + 1, witnesses.end()},
                 region,
                 impact};
    }
    if (const Obstacle* obstacle = finding.verdict.obstacle();
        obstacle != nullptr && obstacle->reason == Reason::NoProof && finding.stats.completions > 0)
      finding.unreached =
          unreached_.of(origin, std::move(corpus), *executor, engines_.deadline.within(kLongestCoverageRun));
  }

  void record(Judge& judge, const Case& judged, const Finding& finding, Result& result) {
    const Origin& origin = origins_[result.id];
    const Verdict& verdict = finding.verdict;
    std::vector<std::string> files{evidence_.write(judged, origin, verdict)};
    for (const Witness& witness : finding.further)
      files.push_back(evidence_.write(judged, origin, witness, files.front(), files.size() + 1));
    state(finding, files, result);
    result.rules = rules_behind(judged, verdict);
    const Certificate* certificate = verdict.certificate();
    for (const Side side : kSides) {
      if (settings_.explaining.sides[side] && certificate == nullptr) {
        result.summaries[side] =
            explain::summary_of(judged.subjects[side], settings_.explaining, engines_.deadline.within(engines_.budget));
      }
    }
    // A proof that is bounded only by a changed type has no reach, and nobody chose its bound.
    if (certificate != nullptr && certificate->record().reach && result.proof.bound)
      result.proof.is_bound_chosen = certificate->record().reach == engines_.bound_for(judged.subjects.after.function);
    // A bounded proof hides the failure of the search beyond its bound.
    if (may_be_machines_fault(verdict) ||
        (result.proof.bound && engines_.fuzzes && !judged.why_not_runnable && finding.stats.executions == 0))
      has_failed_to_run_ = true;
    if (verdict.witness() == nullptr) return;
    result.difference.witnesses.front().other_suspects = other_suspects(judged, *verdict.witness());
    if (!settings_.evidence.emit_tests.empty()) add_tests(judged, finding, *judge.executor_for(judged), result);
  }

  void add_tests(const Case& judged, const Finding& finding, harness::Executor& executor, Result& result) {
    for (std::size_t i = 0; i <= finding.further.size(); ++i) {
      const auto emitted =
          emit_test(judged, origins_[result.id], i == 0 ? *finding.verdict.witness() : finding.further[i - 1], executor,
                    settings_.evidence.emit_tests, engines_.deadline);
      if (const auto* file = std::get_if<fs::path>(&emitted)) {
        result.difference.tests.push_back(*file);
      } else {
        notes_[result.id].push_back(fmt::format("witness {} of {} has no test: {}", i + 1, result.function.name,
                                                std::get<Obstacle>(emitted).detail));
      }
    }
  }

  std::span<const Origin> origins_;
  const Settings& settings_;
  const EngineOptions& engines_;
  const Cache& cache_;
  ProgressLine& progress_;
  Report& report_;
  TestFiles tests_;
  VerdictCache verdict_cache_;
  EvidenceWriter evidence_;
  UnreachedEdits unreached_;
  std::map<const Analysis*, ApiFunctions> api_functions_;
  std::set<std::size_t> elsewhere_;
  // These two go in step with the results.
  std::vector<char> is_runnable_;
  std::vector<std::vector<std::string>> notes_;
  std::size_t turns_ = 0;
  std::atomic<std::size_t> started_ = 0;
  std::atomic<bool> has_failed_to_run_ = false;
};

}  // namespace

std::set<std::size_t> judge_all(const Analyses& analyses, std::span<const Origin> origins, const Settings& settings,
                                const Cache& cache, ProgressLine& progress, Report& report) {
  make_folder_for_tests(settings.evidence.emit_tests);
  if (origins.empty()) return {};
  return Scheduler(analyses, origins, settings, cache, progress, report).run();
}

}  // namespace equiv::gate
