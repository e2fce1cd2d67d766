#include "harness/runner/oracle.h"

#include <algorithm>

#include "harness/protocol/misuse.h"
#include "harness/runner/comparisons.h"

namespace equiv::harness {
namespace {

constexpr int kMostBlame = 16;
constexpr int kOtherMakersTried = 24;

bool is_judged(const Value& step) { return step.bits == 0; }

}  // namespace

Oracle::Oracle(Caller& caller, std::uint64_t& executions, std::uint64_t seed)
    : caller_(caller),
      sequences_(caller.inputs().sequences()),
      executions_(executions),
      entropy_(seed, no_words_),
      blame_(caller.inputs().parts().contract().operations.size()) {}

std::int64_t Oracle::run(const Value& input, std::int64_t fuel, bool looks_around, const EditCounters* edits) {
  ++executions_;
  has_looked_around_ = looks_around && sequences_ != nullptr;
  if (has_looked_around_) sequences_->draw_observers(input.items[kArguments], entropy_, observers_);
  const std::span<const Value> further = has_looked_around_ ? observers_ : std::span<const Value>();
  if (has_looked_around_) {
    // The last comparisons of a sequence would always be those of its last step.
    const std::vector<Value>& steps = input.items[kArguments].items;
    const auto judged = std::ranges::find_if(steps.rbegin(), steps.rend(), is_judged);
    caller_.watch_step(
        label_of(judged != steps.rend() && entropy_.one_in(2) ? *judged : steps[entropy_.below(steps.size())]));
  }
  forget_comparisons();
  std::int64_t burnt = 0;
  const auto run_on = [&](Side side) {
    burnt += caller_.run(side, input, further, fuel, traces_[side]);
    if (sequences_ != nullptr) excuse_misuse(caller_.inputs().parts().contract(), input, further, side, traces_[side]);
  };
  run_on(Side::Old);
  has_run_both_ = edits == nullptr || edits->has_run_edit();
  if (has_run_both_) run_on(Side::New);
  difference_ = has_run_both_ ? first_difference(traces_) : std::nullopt;
  return burnt;
}

std::size_t Oracle::steps_in(const Value& input) const {
  return sequences_ != nullptr ? input.items[kArguments].items.size() : 1;
}

std::size_t Oracle::steps_compared() const {
  return difference_ ? difference_->step + 1 : std::min(trace(Side::Old).size(), trace(Side::New).size());
}

int Oracle::sides_exhausted() const {
  return std::ranges::count_if(kSides, [&](Side side) { return trace(side).back().ending == Ending::Exhausted; });
}

bool Oracle::has_one_side_hung() const {
  return std::ranges::any_of(kSides, [&](Side side) {
    const std::size_t last = trace(side).size() - 1;
    return trace(side)[last].ending == Ending::Exhausted && last < trace(other(side)).size() &&
           trace(other(side))[last].is_clean();
  });
}

bool Oracle::has_ended_alike() const {
  return !difference_ && std::ranges::all_of(kSides, [&](Side side) {
    return trace(side).back().is_clean() || trace(side).back().ending == Ending::Skipped;
  });
}

bool Oracle::is_useful(const Value& input) const {
  return std::ranges::all_of(kSides, [&](Side side) {
    const Ending ending = trace(side).back().ending;
    return trace(side).size() > steps_in(input) || (ending != Ending::Invalid && ending != Ending::Exhausted);
  });
}

bool Oracle::has_completed(const Value& input) const {
  for (std::size_t i = 0; i < std::min({steps_in(input), trace(Side::Old).size(), trace(Side::New).size()}); ++i) {
    const bool is_its_call = sequences_ == nullptr || is_judged(input.items[kArguments].items[i]);
    if (is_its_call && trace(Side::Old)[i].is_clean() && trace(Side::New)[i].is_clean()) return true;
  }
  return false;
}

bool Oracle::is_about_judged(const Value& input) const {
  if (sequences_ == nullptr) return true;
  const std::vector<Value>& steps = input.items[kArguments].items;
  for (std::size_t i = 0; i < steps_compared(); ++i) {
    const Value& step = i < steps.size() ? steps[i] : observers_[i - steps.size()];
    if (is_judged(step) && trace(Side::Old)[i].ending != Ending::Skipped) return true;
  }
  return false;
}

Value Oracle::as_far_as_difference(const Value& input) const {
  Value kept = input;
  if (sequences_ == nullptr) return kept;
  std::vector<Value>& steps = kept.items[kArguments].items;
  if (has_looked_around_) steps.insert(steps.end(), observers_.begin(), observers_.end());
  steps.resize(steps_compared());
  for (std::size_t i = steps.size(); i-- > 0;) {
    if (trace(Side::Old)[i].ending == Ending::Skipped) steps.erase(steps.begin() + i);
  }
  return kept;
}

void Oracle::learn_from(const Value& input) {
  for (std::size_t i = 0; sequences_ != nullptr && i < std::min(steps_in(input), trace(Side::New).size()); ++i) {
    const Value& step = input.items[kArguments].items[i];
    if (trace(Side::New)[i].is_clean() && (!sequences_->is_maker(step) || caller_.has_made_object(label_of(step))))
      sequences_->remember(step, entropy_);
  }
}

bool Oracle::belongs_to_judged(const Value& input, std::int64_t fuel) {
  if (sequences_ == nullptr) return true;
  Value rest = input;
  std::vector<Value>& steps = rest.items[kArguments].items;
  if (steps.empty()) return false;
  const std::size_t last = steps.back().bits;
  const bool ends_in_suspect = last != 0 && caller_.inputs().parts().contract().operations[last].is_affected;
  bool is_its_own = std::erase_if(steps, is_judged) > 0;
  if (is_its_own && !steps.empty()) {
    run(rest, fuel);
    is_its_own = !difference_ && !(ends_in_suspect && differs_with_other_makers(rest, fuel));
  }
  if (!is_its_own && ends_in_suspect && ++blame_[last] == kMostBlame) sequences_->avoid(last);
  return is_its_own;
}

// The judged function may have done no more than make an object for the last call.
bool Oracle::differs_with_other_makers(const Value& rest, std::int64_t fuel) {
  for (int trial = 0; trial < kOtherMakersTried; ++trial) {
    Value mended = rest;
    sequences_->mend(mended.items[kArguments], entropy_);
    const std::vector<Value>& steps = mended.items[kArguments].items;
    if (mended == rest) return false;
    if (std::ranges::any_of(steps, is_judged) || !caller_.inputs().accepts(mended)) continue;
    run(mended, fuel);
    if (difference_ && difference_->step + 1 == steps.size()) return true;
  }
  return false;
}

}  // namespace equiv::harness
