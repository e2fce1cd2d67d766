#include "harness/fuzzing/fuzzer.h"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace equiv::harness {
namespace {

// Past these, the time is better spent on other kinds of difference, or other functions.
constexpr int kMostFalsePositives = 3;
constexpr int kMostDeaths = 8;
constexpr Seconds kGrace(2);
constexpr std::uintmax_t kLargestInCorpus = 1 << 16;

struct Remains {
  FuzzHits findings;
  std::uint64_t executions = 0;
  std::uint64_t completions = 0;
  Both<Coverage> coverage;
  std::optional<Value> last_input;  // if it was in the middle of one
};

Remains collect(const fs::path& folder, const Both<CoverageMap>& maps) {
  Remains remains{.findings = parse_findings(read_file(folder / kFindingsFile).value_or("")).value_or(FuzzHits())};
  if (const auto bytes = read_file(folder / kProgressFile); bytes && bytes->size() == sizeof(Progress)) {
    const auto progress = std::make_unique<Progress>();
    std::memcpy(progress.get(), bytes->data(), sizeof(Progress));
    remains.executions = progress->executions;
    remains.completions = progress->completions;
    remains.coverage = for_both([&](Side side) { return maps[side].coverage_from(progress->totals[side]); });
    const std::string_view encoded(progress->input.data(),
                                   std::min<std::uint64_t>(progress->input_size, progress->input.size()));
    if (Value input; decode(encoded, input)) remains.last_input = std::move(input);
  }
  std::error_code ignored;  // the code under test may have put anything there
  fs::remove(folder / kFindingsFile, ignored);
  fs::remove(folder / kProgressFile, ignored);
  return remains;
}

// The latest inputs are those that took longest to reach.
std::vector<Value> read_corpus(const fs::path& folder) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> files;
  std::error_code unreadable;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, unreadable)) {
    if (file.file_size(unreadable) <= kLargestInCorpus) files.emplace(file.last_write_time(unreadable), file.path());
  }
  std::vector<Value> corpus;
  for (const auto& [time, path] : files) {
    if (Value input; decode(read_file(path).value_or(""), input)) corpus.push_back(std::move(input));
  }
  return corpus;
}

}  // namespace

std::set<Divergence> kinds_above(const std::optional<Witness>& witness) {
  std::set<Divergence> kinds;
  for (const Divergence kind : kDivergences) {
    if (!witness || is_more_telling(kind, witness->kind())) kinds.insert(kind);
  }
  return kinds;
}

FuzzResult Fuzzer::fuzz(FuzzPlan plan, const Deadline& deadline, const std::vector<Value>& corpus) const {
  FuzzResult result;
  const ScratchFolder folder;
  for (std::size_t i = 0; i < corpus.size(); ++i)
    write_file(folder.path() / kCorpusFolder / std::to_string(i), encoding_of(corpus[i]));
  try {
    on_both_sides([&](Side side) { executor_.prepare(side, Build::Fuzzing, deadline); });
    search(std::move(plan), folder.path(), deadline, result);
  } catch (const ObstacleError& blocked) {
    result.obstacle = blocked.obstacle();
  }
  result.corpus = read_corpus(folder.path() / kCorpusFolder);
  return result;
}

FuzzResult Fuzzer::confirm(const std::vector<Candidate>& candidates, const Deadline& deadline) const {
  std::vector<Value> inputs;
  for (const Candidate& candidate : candidates) inputs.push_back(executor_.inputs().from_single_call(candidate.input));
  return confirm_inputs(inputs, deadline);
}

FuzzResult Fuzzer::confirm_inputs(const std::vector<Value>& inputs, const Deadline& deadline) const {
  FuzzPlan plan{.wanted = kinds_above(std::nullopt), .seconds = kGrace.count(), .most_draws = 0};
  std::ranges::copy_if(inputs, std::back_inserter(plan.seeds),
                       [&](const Value& input) { return executor_.inputs().accepts(input); });
  FuzzResult result = fuzz(std::move(plan), deadline);
  // The most telling comes first. The fuzzing build may not show it, as with an uninitialised value.
  for (const Value& input : inputs) {
    if (kinds_above(result.witness).empty() || try_input(input, deadline, result)) break;
  }
  // A proof has to keep more than a run can show, such as a call of fflush. Then the prover's own words say more.
  const auto agrees = [&](const Value& input) { return agrees_in_replay(input, deadline); };
  if (!result.witness && result.obstacle && result.obstacle->reason == Reason::ReplayDisagrees &&
      std::ranges::all_of(inputs, agrees))
    result.obstacle.reset();
  return result;
}

void Fuzzer::search(FuzzPlan plan, const fs::path& folder, const Deadline& deadline, FuzzResult& result) const {
  const Both<CoverageMap> maps{CoverageMap(executor_.module_path(Side::Old, Build::Fuzzing)),
                               CoverageMap(executor_.module_path(Side::New, Build::Fuzzing))};
  plan.counters = for_both([&](Side side) { return maps[side].counters(); });
  plan.are_all_edits_counted &= maps.before.has_all_counters();
  std::map<Divergence, int> false_positives;
  std::optional<Value> hanging;
  std::optional<Value> doubtful;
  for (int deaths = 0; !plan.wanted.empty() && plan.seconds > 0 && !deadline.passed(); ++plan.seed) {
    const Stopwatch stopwatch;
    const Seconds start = Clock::now().time_since_epoch() - result.searching;
    const Deadline limit = plan.is_repeatable ? deadline : deadline.within(Seconds(plan.seconds) + kGrace);
    const ProcessResult completion = executor_.run_both({.fuzz = plan}, Build::Fuzzing, folder, limit);
    result.searching += stopwatch.elapsed();
    const Remains remains = collect(folder, maps);
    plan.seconds -= plan.is_repeatable ? static_cast<double>(remains.executions) / kNominalExecutionsPerSecond
                                       : stopwatch.elapsed().count();
    result.executions += remains.executions;
    result.completions += remains.completions;
    for (const Side side : kSides) merge(remains.coverage[side], result.coverage[side]);
    result.of_others.insert(remains.findings.of_others.begin(), remains.findings.of_others.end());
    if (deadline.passed()) return;
    if (!hanging) hanging = remains.findings.one_side_hangs;
    if (!doubtful) doubtful = remains.findings.doubtful;

    bool is_settled = completion.succeeded();
    for (const auto& [kind, shrunk, original, time] : remains.findings.divergences | std::views::reverse) {
      const bool holds =
          try_input(shrunk, deadline, result) || (shrunk != original && try_input(original, deadline, result));
      if (holds && result.witness->kind() == kind) result.finding = Seconds(time) - start;
      if (holds && !is_more_telling(kind, result.witness->kind())) break;
      is_settled = false;
      if (++false_positives[kind] == kMostFalsePositives) plan.wanted.erase(kind);
    }
    if (!completion.succeeded()) {
      if (remains.last_input) try_input(*remains.last_input, deadline, result);
      if (++deaths == kMostDeaths)
        throw ObstacleError(Reason::WorkerFailed,
                            "the process that ran it " + completion.describe() + ", time after time");
    }
    if (is_settled || plan.most_draws == 0) break;
    std::erase_if(plan.wanted, [&](Divergence kind) { return !kinds_above(result.witness).contains(kind); });
    if (result.witness) plan.seconds = std::min(plan.seconds, plan.linger_seconds);
  }
  // A version that only needed more fuel than the other ends well in the replay, and then nothing has differed.
  const bool had_obstacle = result.obstacle.has_value();
  if (hanging && !result.witness && !try_input(*hanging, deadline, result) && !had_obstacle &&
      result.obstacle->reason == Reason::ReplayDisagrees && agrees_in_replay(*hanging, deadline))
    result.obstacle.reset();
  if (doubtful && !result.witness) try_input(*doubtful, deadline, result);
}

bool Fuzzer::agrees_in_replay(const Value& input, const Deadline& deadline) const {
  return std::holds_alternative<SameOutcomes>(replayer_.retry({input}, deadline));
}

// Returns whether the input is a witness.
bool Fuzzer::try_input(const Value& input, const Deadline& deadline, FuzzResult& result) const {
  auto replayed = replayer_.replay({input}, deadline);
  if (auto* witness = std::get_if<Witness>(&replayed)) {
    if (kinds_above(result.witness).contains(witness->kind())) result.witness = std::move(*witness);
    return true;
  }
  // That a candidate did not replay is the least that can be said, and gives way to anything else.
  if (!result.obstacle || result.obstacle->reason == Reason::ReplayDisagrees)
    result.obstacle = std::get<Obstacle>(replayed);
  return false;
}

}  // namespace equiv::harness
