#include "harness/runner/sampling.h"

#include <algorithm>

#include "harness/runner/guard.h"
#include "harness/runner/oracle.h"
#include "harness/runner/result_files.h"
#include "harness/values/space.h"

namespace equiv::harness {
namespace {

// A neighbour search is limited by work and not by time, so that it finds the same on any machine.
constexpr std::int64_t kFuelForCall = 64 << 10;
constexpr std::int64_t kFuelForSearch = 1 << 20;
constexpr std::int64_t kFuelForStep = 512;
constexpr std::int64_t kMostScale = 8;
constexpr int kPilotSamples = 32;

std::set<std::uint64_t> operations_in(const Value& input, const Contract& contract) {
  std::set<std::uint64_t> operations;
  for (const Value& step : input.items[kArguments].items) operations.insert(contract.is_sequence() ? step.bits : 0);
  return operations;
}

void encode_outcome(const Outcome& outcome, std::string& out) {
  out += static_cast<char>(outcome.ending);
  if (!outcome.is_clean()) return;
  const auto& [type, text, number] = outcome.exception;
  if (outcome.ending == Ending::Threw) out += type + text.value_or("") + number.value_or("");
  if (outcome.ending == Ending::Exited) out += static_cast<char>(outcome.exit_status);
  out += outcome.standard_output + outcome.standard_error;
  encode(outcome.calls, out);
  if (!outcome.resumes_caller()) return;
  out += std::to_string(outcome.error_number);
  for (const Value* part : {&outcome.result, &outcome.arguments, &outcome.globals}) encode(*part, out);
}

class NeighbourSearch {
 public:
  NeighbourSearch(const NeighbourSearchPlan& plan, Caller& caller)
      : plan_(plan),
        inputs_(caller.inputs()),
        operations_(operations_in(plan.witness, inputs_.contract())),
        oracle_(caller, executions_, plan.seed),
        entropy_(plan.seed) {}

  NeighbourSearchResult run() && {
    if (const std::optional<InputSpace> space = InputSpace::around(plan_.witness, inputs_)) measure(*space);
    if (!inputs_.has_choices()) return std::move(neighbours_);
    for (std::size_t i = 0; i < inputs_.contract().operations.size(); ++i) {
      if (!operations_.contains(i)) inputs_.sequences()->avoid(i);
    }
    // The neighbours of a witness that takes long will take long too.
    scale_ = 1 + oracle_.run(plan_.witness, kMostScale * kFuelForCall) / kFuelForCall;
    note(plan_.witness);
    // An input with other outcomes says more than one that is merely another input.
    search(scale_ * kFuelForSearch / 4, /*wants_new_outcomes=*/true);
    search(scale_ * kFuelForSearch, /*wants_new_outcomes=*/false);
    return std::move(neighbours_);
  }

 private:
  void measure(const InputSpace& space) {
    Value input = space.origin();
    std::int64_t burnt = 0;
    for (int sample = 0; sample < kPilotSamples; ++sample) {
      space.draw(entropy_, input);
      if (!inputs_.accepts(input)) continue;
      burnt += oracle_.run(input, kFuelForCall);
      if (oracle_.sides_exhausted() > 0) return;
    }
    neighbours_.fuel_per_input = burnt / kPilotSamples;
    leave_answer(serialise(neighbours_));
  }

  void search(std::int64_t fuel, bool wants_new_outcomes) {
    fuel_ = fuel;
    while (fuel_ > 0 && neighbours_.candidates.size() < plan_.wanted) {
      Value input = plan_.witness;
      do inputs_.mutate(input, entropy_);
      while (entropy_.one_in(2));
      if (!is_news(input, wants_new_outcomes)) continue;
      inputs_.shrink(input, [&] { return fuel_ > -scale_ * kFuelForSearch && is_news(input, wants_new_outcomes); });
      if (!oracle_.belongs_to_judged(input, scale_ * kFuelForCall)) continue;
      oracle_.run(input, scale_ * kFuelForCall);
      note(input);
      neighbours_.candidates.push_back(std::move(input));
      leave_answer(serialise(neighbours_));
    }
  }

  // With the same operations and a kind no less telling, it can be replayed with the modules that are built already.
  bool is_news(const Value& input, bool wants_new_outcomes) {
    const Contract& contract = inputs_.contract();
    fuel_ -= kFuelForStep * (contract.is_sequence() ? std::ssize(input.items[kArguments].items) : 1);
    if (!inputs_.accepts(input) || operations_in(input, contract) != operations_) return false;
    fuel_ -= oracle_.run(input, scale_ * kFuelForCall);
    const std::optional<Difference>& difference = oracle_.difference();
    return difference && !is_more_telling(plan_.kind, difference->kind) &&
           oracle_.as_far_as_difference(input) == input &&
           !(wants_new_outcomes && outcomes_.contains(last_outcomes())) && !texts_.contains(inputs_.print(input));
  }

  std::string last_outcomes() const {
    std::string encoded;
    for (const Side side : kSides) encode_outcome(oracle_.trace(side).back(), encoded);
    return encoded;
  }

  void note(const Value& input) {
    texts_.insert(inputs_.print(input));
    outcomes_.insert(last_outcomes());
  }

  const NeighbourSearchPlan& plan_;
  InputDomain& inputs_;
  const std::set<std::uint64_t> operations_;
  std::uint64_t executions_ = 0;
  Oracle oracle_;
  MutationSource entropy_;
  std::int64_t scale_ = 1;
  std::int64_t fuel_ = 0;
  std::set<std::string> texts_;
  std::set<std::string> outcomes_;
  NeighbourSearchResult neighbours_;
};

class Sampler {
 public:
  Sampler(const SamplingPlan& plan, Caller& caller) : plan_(plan), caller_(caller) {}

  // Returns false if the input says nothing.
  bool add(const Value& input) {
    const std::size_t index = sampling_.marks.size();
    const bool is_first_pass = plan_.earlier_marks.empty();
    const char earlier = is_first_pass ? 0 : plan_.earlier_marks.at(index);
    char& mark = (sampling_.marks += SamplingResult::kLeftOut).back();
    if (earlier == SamplingResult::kLeftOut || !caller_.inputs().accepts(input)) return true;
    char faults = earlier & (SamplingResult::fault_of(Side::Old) | SamplingResult::fault_of(Side::New));
    encoded_.clear();
    for (const Side side : kSides) {
      // Without the sanitizer that stopped it, a fault could spoil the process.
      if ((faults & SamplingResult::fault_of(side)) != 0) continue;
      caller_.run(side, input, {}, guard::kAmpleFuel, traces_[side]);
      const Outcome& outcome = traces_[side].front();
      if (outcome.ending == Ending::Skipped) return true;
      if (!outcome.has_ended()) return false;
      outcome.is_clean() ? encode_outcome(outcome, encoded_) : void(faults |= SamplingResult::fault_of(side));
    }
    for (const Side side : kSides) {
      if (faults == SamplingResult::fault_of(other(side)) && traces_[side].front().fails_assert())
        faults |= SamplingResult::fault_of(side);
    }
    mark = faults == 0 && differ(traces_.before.front(), traces_.after.front()) ? SamplingResult::kOtherResult : faults;
    sampling_.checksum = sampling_.checksum * 31 + std::hash<std::string>()(encoded_);
    if (SamplingResult::diverges(mark)) {
      if (sampling_.examples.size() == kMostExamples) sampling_.examples.pop_back();
      sampling_.examples.push_back(input);
    }
    return true;
  }

  SamplingResult finish() && { return std::move(sampling_); }

 private:
  static constexpr std::size_t kMostExamples = 8;

  const SamplingPlan& plan_;
  Caller& caller_;
  Both<Trace> traces_;
  std::string encoded_;
  SamplingResult sampling_;
};

}  // namespace

NeighbourSearchResult search_neighbours(const NeighbourSearchPlan& plan, Caller& caller) {
  return NeighbourSearch(plan, caller).run();
}

std::optional<SamplingResult> sample(const SamplingPlan& plan, Caller& caller) {
  Sampler taker(plan, caller);
  if (!std::ranges::all_of(plan.inputs, [&](const Value& input) { return taker.add(input); })) return std::nullopt;
  const InputSpace space = InputSpace::around(plan.witness, caller.inputs()).value();
  MutationSource entropy(plan.seed);
  Value input = space.origin();
  for (std::uint64_t index = 0; index < plan.count; ++index) {
    plan.is_sample ? space.draw(entropy, input) : space.set_to(index, input);
    if (!taker.add(input)) return std::nullopt;
  }
  return std::move(taker).finish();
}

}  // namespace equiv::harness
