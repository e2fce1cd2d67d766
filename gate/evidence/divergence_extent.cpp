#include "gate/evidence/divergence_extent.h"

#include <algorithm>

#include "core/prover/region.h"
#include "gate/changes/language_ports.h"
#include "gate/evidence/domain_words.h"
#include "harness/fuzzing/sampling.h"
#include "harness/replay/replayer.h"
#include "harness/values/space.h"

namespace equiv::gate {
namespace {

using harness::InputSpace;
using harness::SamplingResult;
using prover::Region;

constexpr Seconds kUsualAllowance(1.5);

// The size of a sample follows from the work of an input, and not from the clock, so that two runs count alike.
constexpr std::uint64_t kFuelForOverhead = 200;
constexpr double kFuelPerSecond = 16e6;
constexpr std::uint64_t kFuelForSamples = 3'000'000;
constexpr std::uint64_t kMostSamples = 10'000;
constexpr std::uint64_t kFewestSamples = 30;

Seconds allowance_in(const EngineOptions& options) {
  return std::max(options.budget / 10, std::min(options.budget / 2, kUsualAllowance));
}

Count count_of(const Region::Point& low, const Region::Point& high) {
  Count count = 1;
  for (std::size_t i = 0; i < low.size(); ++i) count *= Count(high[i] - low[i]) + 1;
  return count;
}

ExactShare share_of(const Region& region) {
  Count diverging;
  Count total;
  for (const Region::Cell& cell : region.cells) {
    total += count_of(cell.low, cell.high);
    if (cell.diverges) diverging += count_of(cell.low, cell.high);
  }
  return {diverging, total};
}

class Explorer {
 public:
  Explorer(const FunctionPair& judged, const Witness& witness, harness::Executor& executor,
           const EngineOptions& options, std::size_t most_witnesses)
      : case_(judged),
        first_(witness),
        executor_(executor),
        options_(options),
        most_witnesses_(most_witnesses),
        domains_(executor.inputs().parts()),
        deadline_(options.deadline.within(std::min(allowance_in(options), options.deadline.remaining() / 10))),
        space_(InputSpace::around(witness.input(), executor.inputs())) {}

  void add_to(Finding& finding) && {
    const std::size_t wanted = executor_.inputs().has_choices() ? most_witnesses_ - 1 : 0;
    harness::NeighbourSearchResult neighbours{.fuel_per_input = 0};
    if (wanted > 0 || (space_ && !space_->axes().empty()))
      neighbours = harness::search_neighbours(executor_, {first_.input(), first_.kind(), wanted, options_.seed},
                                              share_of_rest(0.5))
                       .value_or(harness::NeighbourSearchResult());
    const bool can_count = space_ && neighbours.fuel_per_input && shows_all_faults();
    if (can_count) find_region();
    try_for_witnesses(neighbours.candidates);
    if (can_count && !impact_) count(*neighbours.fuel_per_input + kFuelForOverhead);
    finding.verdict = Verdict::diverges(witnesses_.front());
    finding.further.assign(witnesses_.begin() + 1, witnesses_.end());
    finding.region = std::move(region_);
    finding.impact = std::move(impact_);
  }

 private:
  Deadline share_of_rest(double share) const { return deadline_.within(deadline_.remaining() * share); }

  bool shows_all_faults() const {
    return can_be_shown(Divergence::NewFault, case_.subjects) && can_be_shown(Divergence::FixedFault, case_.subjects);
  }

  bool is_integer_in_frame(const InputAxis& axis) const {
    const Form& form = domains_.contract()[axis.form];
    return axis.bit_offset && !domains_.contract().type_in(form, Side::Old).is<domain::Float>() &&
           !or_default(form.get_if<domain::Retyped>()).is_restricted;
  }

  void find_region() {
    const std::optional<Contract> plain = case_.plain_contract();
    if (!options_.proves || !plain || !case_.contract->stubs.empty() ||
        rules_in(*case_.contract).size() != rules_in(*plain, /*only_of_proofs=*/true).size())
      return;
    std::vector<InputAxis> axes;
    std::ranges::copy_if(space_->axes(), std::back_inserter(axes),
                         [&](const InputAxis& one) { return is_integer_in_frame(one); });
    if (axes.empty()) return;
    Region::Point witness;
    for (const InputAxis& axis : axes) witness.push_back(InputSpace::position_in(axis, first_.input()));
    const std::optional<Region> region =
        prover::prove_region(case_.subjects, *plain, axes, witness, share_of_rest(0.5));
    if (!region || !holds_at_corners(*region, axes, region->split(witness))) return;
    region_ = region_in_words(*region, axes, domains_);
    impact_.emplace(
        domain_in_words(axes, domains_) + (axes.size() < space_->axes().size() ? ", whatever the other inputs" : ""),
        share_of(*region));
  }

  // A proof is about a model of the code, so the code itself is asked too, on both sides of every boundary.
  bool holds_at_corners(const Region& region, const std::vector<InputAxis>& axes, const Region::Point& witness) {
    harness::SamplingPlan plan{.witness = first_.input()};
    std::vector<bool> diverges;
    std::vector<Value> telling;
    const auto add = [&](const Region::Point& parts, const Region::Cell& cell) {
      Value& input = plan.inputs.emplace_back(first_.input());
      const Region::Point positions = region.joined(parts);
      for (std::size_t i = 0; i < axes.size(); ++i) InputSpace::set_number(axes[i], positions[i], input);
      diverges.push_back(cell.diverges);
    };
    for (const Region::Cell& cell : region.cells) {
      Region::Point nearest = witness;
      Region::Point far_end = witness;
      for (std::size_t i = 0; i < witness.size(); ++i) {
        nearest[i] = std::clamp(witness[i], cell.low[i], cell.high[i]);
        const std::uint64_t end = nearest[i] == cell.high[i] ? cell.low[i] : cell.high[i];
        far_end[i] = region.dimensions[i].cuts.size() > 1 ? end : nearest[i];
      }
      for (const Region::Point& point : {cell.low, cell.high, far_end, nearest}) add(point, cell);
      if (!cell.diverges) continue;
      telling.insert(telling.begin(), plan.inputs.back());
      telling.push_back(plan.inputs.end()[-2]);
    }
    const std::optional<SamplingResult> sampling = harness::sample(executor_, std::move(plan), share_of_rest(0.6));
    if (!sampling || sampling->marks.find(SamplingResult::kLeftOut) != std::string::npos ||
        !std::ranges::equal(sampling->marks, diverges, {}, SamplingResult::diverges))
      return false;
    try_for_witnesses(telling);
    return true;
  }

  void count(std::uint64_t fuel_per_input) {
    const std::optional<std::uint64_t> size = space_->size();
    if (size && static_cast<double>(*size * fuel_per_input) <= kFuelPerSecond * allowance_in(options_).count())
      sample({.count = *size});
    const std::uint64_t samples = std::min(kMostSamples, kFuelForSamples / fuel_per_input);
    if (!impact_ && (!size || *size > samples)) sample({.count = samples, .is_sample = true});
  }

  void sample(harness::SamplingPlan plan) {
    plan.witness = first_.input();
    // The neighbour search's pilot sample drew from the same seed, and the size of the sample depends on what that met.
    plan.seed = ~options_.seed;
    const std::optional<SamplingResult> sampling = harness::sample(executor_, plan, share_of_rest(0.7));
    if (!sampling) return;
    const std::uint64_t diverging = std::ranges::count_if(sampling->marks, SamplingResult::diverges);
    const std::uint64_t valid = plan.count - std::ranges::count(sampling->marks, SamplingResult::kLeftOut);
    const std::string domain =
        domain_in_words(space_->axes(), domains_) + (valid < plan.count ? ", where the input is valid" : "");
    if (plan.is_sample && valid >= kFewestSamples) impact_.emplace(domain, SampledShare(diverging, valid));
    if (!plan.is_sample && diverging > 0) impact_.emplace(domain, ExactShare(diverging, valid));
    try_for_witnesses(sampling->examples);
  }

  void try_for_witnesses(const std::vector<Value>& inputs) {
    for (const Value& input : inputs) {
      if (witnesses_.size() == most_witnesses_ || deadline_.passed()) return;
      if (!executor_.inputs().accepts(input) || !tried_.insert(executor_.inputs().print(input)).second) continue;
      auto replayed = harness::Replayer(executor_).replay({input}, deadline_);
      Witness* witness = std::get_if<Witness>(&replayed);
      // One that was cut short may be a witness that is there already.
      if (witness == nullptr || witness->input() != input || !can_be_shown(witness->kind(), case_.subjects)) continue;
      witnesses_.insert(std::ranges::upper_bound(witnesses_, witness->kind(), is_more_telling, &Witness::kind),
                        std::move(*witness));
    }
  }

  const FunctionPair& case_;
  const Witness& first_;
  harness::Executor& executor_;
  const EngineOptions& options_;
  std::size_t most_witnesses_;
  const harness::Domains& domains_;
  const Deadline deadline_;
  const std::optional<InputSpace> space_;
  std::vector<Witness> witnesses_{first_};
  std::set<std::string> tried_{first_.account().input};
  std::string region_;
  std::optional<Impact> impact_;
};

}  // namespace

void explore(Finding& finding, const FunctionPair& judged, harness::Executor& executor, const EngineOptions& options,
             std::size_t most_witnesses) try {
  Explorer(judged, *finding.verdict.witness(), executor, options, most_witnesses).add_to(finding);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the verdict stands on its one witness
}

}  // namespace equiv::gate
