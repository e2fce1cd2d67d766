#include "gate/pipeline/scheduler.h"

#include <deque>

#include <fmt/format.h>

#include "core/system/timing.h"
#include "gate/edits/edits.h"
#include "gate/judging/test_files.h"
#include "gate/pipeline/callers.h"
#include "gate/pipeline/exercise.h"
#include "gate/pipeline/machine.h"
#include "gate/pipeline/task.h"
#include "gate/plan/workers.h"
#include "gate/reports/policy.h"

namespace equiv::gate {
namespace {

using Vertex = ChangeGraph::Vertex;

// It is better to hear of this before the work than after it.
void make_folder_for_tests(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw SetupError(fmt::format("cannot make {} for the tests: {}", folder.string(), error.message()));
}

// Whoever names functions, or asks for so many calls of each, gets a verdict on each.
bool judges_each(const Settings& settings) {
  return !settings.selection.functions.empty() || settings.selection.even_if_unaffected || settings.engines.executions;
}

std::vector<PlannedFunction> plan_of(const ChangeGraph& graph, const std::set<std::size_t>& elsewhere,
                                     const Settings& settings, const Report& report) {
  std::vector<PlannedFunction> functions;
  for (std::size_t id = 0; id < graph.size(); ++id) {
    const Result& result = report.results[id];
    PlannedFunction& function = functions.emplace_back(PlannedFunction{.edit = report.edits.size() + id,
                                                                       .is_public = result.function.is_public,
                                                                       .is_waived = result.is_waived(),
                                                                       .is_ours = !elsewhere.contains(id)});
    if (judges_each(settings)) continue;
    function.callers = graph[id].callers;
    if (result.edit) function.edit = result.edit;
    if (!graph[id].is_edited && !graph[id].has_doubtful_flags) function.edit.reset();
  }
  return functions;
}

std::string_view activity_of(const EngineTurn& turn) {
  if (turn.kind == EngineTurn::Kind::Prove) return "proving";
  if (turn.kind == EngineTurn::Kind::Open) return "preparing";
  return turn.kind == EngineTurn::Kind::Replay ? "replaying" : "fuzzing";
}

class Scheduler {
 public:
  Scheduler(const Analyses& analyses, std::span<const AnalysedPair> origins, const ChangeGraph& graph,
            const std::set<std::size_t>& elsewhere, const Settings& settings, const Cache& cache,
            ProgressLine& progress, Report& report)
      : origins_(origins),
        graph_(graph),
        settings_(settings),
        progress_(progress),
        report_(report),
        edited_(find_edited_lines(origins, graph)),
        context_(analyses, settings, cache, report.versions, read_tests(analyses.front().codebase().both()),
                 edited_.symbols),
        plan_(plan_of(graph, elsewhere, settings, report)),
        planner_(plan_, plan_options_of(settings.engines, settings.jobs, settings.fails_fast)) {
    context_.judge.suggest(edited_.table_positions);
    if (edited_.is_all_in_symbols) context_.judge.note_all_edits_counted();
    for (std::size_t id = 0; id < origins.size(); ++id)
      tasks_.emplace_back(context_, origins[id], [this, id] { return edited_text_below(id); });
  }

  void run() && {
    const auto take = [&](const EngineTurn& turn, std::stop_token stop) {
      const std::string activity =
          fmt::format("{} {}", activity_of(turn), report_.results[turn.function].function.name);
      const TimedStep step(activity);
      progress_.show(activity);
      tasks_[turn.function].take(turn, std::move(stop));
    };
    work_through(planner_, {take, std::bind_front(&Scheduler::status_of, this)},
                 std::min<std::size_t>(settings_.jobs, tasks_.size()), settings_.engines.deadline);
    if (settings_.engines.deadline.passed()) report_.stopped = why_time_is_up();
    if (planner_.has_failed_fast()) report_.stopped = "--fail-fast ended the run at its first divergence";
    std::vector<bool> is_open(tasks_.size());
    for (std::size_t id = 0; id < tasks_.size(); ++id) {
      const std::vector<std::size_t> way = planner_.way_to_edit(id);
      is_open[id] = !way.empty();
      inherit_cause(way, report_);
    }
    state_judged(is_open);
    std::vector<std::optional<Finding>> known;
    for (const Task& task : tasks_) known.push_back(task.has_had_turn() ? std::optional(task.known()) : std::nullopt);
    for (std::size_t id = 0; id < tasks_.size(); ++id) {
      if (!is_judged(id, is_open[id])) state_unjudged(id, is_open[id]);
    }
    link_public_callers(
        origins_, graph_, settings_.selection, [&](std::size_t id) { return planner_.status(id).can_run; }, report_);
    find_exercised(
        origins_, graph_, edited_, known, [&](std::size_t id) { return planner_.has_used_budget(id); }, report_);
    if (std::ranges::any_of(tasks_, &Task::may_have_failed_to_run)) require_working_machine(settings_.engines);
  }

 private:
  std::string edited_text_below(std::size_t id) const {
    std::string all;
    for (const std::size_t callee : graph_.closure({id}, &Vertex::callees)) {
      for (const EditedLine& line : edited_.of_function[callee]) all += fmt::format("{} {}\n", line.line, line.text);
    }
    return all;
  }

  // A difference that one function's search finds in another is replayed as that one's.
  void pass_on_differences(std::size_t id) {
    for (auto& [symbol, offer] : tasks_[id].take_offers()) {
      const auto is_culprit = [&](const Result& result) {
        return result.function.symbol == symbol && result.id != id && !settings_.engines.executions;
      };
      const auto culprit = std::ranges::find_if(report_.results, is_culprit);
      if (culprit == report_.results.end()) continue;
      tasks_[culprit->id].receive(std::move(offer));
      planner_.note_counterexample(culprit->id);
    }
  }

  FunctionStatus status_of(std::size_t id) {
    pass_on_differences(id);
    const Finding finding = tasks_[id].known();
    FunctionStatus status = finding.status;
    const Witness* witness = finding.verdict.witness();
    if (witness == nullptr) return status;
    Result result = report_.results[id];
    state({finding.verdict}, {""}, result);
    status.fails_gate = reports::weight_of(result, report_) == reports::GateEffect::Diverges;
    if (status.fails_gate && !planner_.status(id).fails_gate)
      progress_.announce(fmt::format("{} diverges, with {}", result.function.name, witness->account().input));
    return status;
  }

  // A caller that only had a short proof fail says no more than its callee does. One above a proved callee needs no
  // verdict of its own, unless it has a witness, which is a fact.
  bool is_judged(std::size_t id, bool is_open) const {
    if (!tasks_[id].has_had_turn()) return false;
    const Finding finding = tasks_[id].known();
    const FunctionStatus& status = finding.status;
    if (plan_[id].edit || status.is_proved() || finding.verdict.witness() != nullptr) return true;
    const Obstacle* obstacle = finding.verdict.obstacle();
    const bool has_own_obstacle = obstacle != nullptr && obstacle->reason != Reason::NoProof;
    return is_open && (obstacle == nullptr || finding.stats.executions > 0 || finding.has_seen_difference ||
                       (has_own_obstacle && (plan_[id].is_public || status.is_opened)) ||
                       (!settings_.engines.fuzzes && status.is_opened));
  }

  // One divergence of each edit is explored: that of the nearest entry point, if any has one.
  std::set<std::size_t> to_be_explored() const {
    std::map<std::size_t, std::vector<std::size_t>> diverging;  // by edit
    std::set<std::size_t> explored;
    for (std::size_t id = 0; id < tasks_.size(); ++id) {
      const EditId edit = report_.results[id].edit;
      if (planner_.status(id).difference == FunctionStatus::Difference::None || !edit || judges_each(settings_)) {
        explored.insert(id);
      } else {
        diverging[*edit].push_back(id);
      }
    }
    for (const auto& [edit, ids] : diverging) {
      explored.insert(std::ranges::min(ids, {}, [&](std::size_t id) {
        return std::pair(!planner_.status(id).fails_gate, report_.results[id].cause.chain.size());
      }));
    }
    return planner_.has_failed_fast() ? std::set<std::size_t>() : explored;
  }

  void state_judged(const std::vector<bool>& is_open) {
    const std::set<std::size_t> explored = to_be_explored();
    std::vector<std::vector<std::string>> notes(tasks_.size());
    const TimedStep step("write the evidence");
    progress_.show("writing the evidence");
    parallel_for(tasks_.size(), settings_.jobs, [&](std::size_t id) {
      tasks_[id].finish(explored.contains(id) && is_open[id]);
      if (is_judged(id, is_open[id])) notes[id] = tasks_[id].state_in(report_.results[id]);
    });
    for (const std::vector<std::string>& some : notes) append(report_.notes, some);
  }

  void state_unjudged(std::size_t id, bool is_open) {
    Result& result = report_.results[id];
    if (!is_open) return inherit_proof(id, graph_, report_);
    if (!plan_[id].edit && !(plan_[id].is_public && settings_.engines.deadline.passed())) {
      result.doubt = {.reason = std::string(kThroughCallee),
                      .detail = "its own code is unchanged, and it was not judged itself",
                      .next = "read the verdict of its edit, or judge it with --function"};
    } else if (const std::optional<Obstacle>& doubt = origins_[id].nodes.after->index->unit.doubt) {
      result.doubt = doubt_from(*doubt);
    } else if (!report_.stopped.empty()) {
      result.doubt = doubt_from({Reason::Timeout, report_.stopped + " before its turn came"});
    } else {
      result.doubt = doubt_from({Reason::NoProof, "its edit's turns went to other functions"});
    }
  }

  std::span<const AnalysedPair> origins_;
  const ChangeGraph& graph_;
  const Settings& settings_;
  ProgressLine& progress_;
  Report& report_;
  const EditedLines edited_;
  TaskContext context_;
  const std::vector<PlannedFunction> plan_;
  Planner planner_;
  std::deque<Task> tasks_;
};

}  // namespace

void judge_all(const Analyses& analyses, std::span<const AnalysedPair> origins, const ChangeGraph& graph,
               const std::set<std::size_t>& elsewhere, const Settings& settings, const Cache& cache,
               ProgressLine& progress, Report& report) {
  make_folder_for_tests(settings.evidence.emit_tests);
  if (!origins.empty()) Scheduler(analyses, origins, graph, elsewhere, settings, cache, progress, report).run();
}

}  // namespace equiv::gate
