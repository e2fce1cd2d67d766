#include "harness/runner/long_inputs.h"

#include <algorithm>

namespace equiv::harness {
namespace {

constexpr std::uint64_t kShortest = 65;
constexpr std::array<std::uint64_t, 3> kPastNarrowIntegers{(1 << 8) + 1, (1 << 15) + 1, (1 << 16) + 1};
constexpr std::int64_t kHeadStart = 200'000;  // of ordinary work, which finds most differences at once
constexpr std::int64_t kOrdinaryWorkPerOwn = 4;
constexpr std::int64_t kCostOfATry = 256;
constexpr int kMostTries = 16;

bool can_be_long(const Form& form) {
  const std::optional<domain::ElementSequence> run = form.run();
  return run ? run->varies_in_length() : form.is<domain::Stream>();
}

}  // namespace

LongInputs::LongInputs(const InputDomain& inputs, const Dictionary& dictionary)
    : inputs_(inputs), credit_(-kHeadStart) {
  if (std::ranges::none_of(inputs.contract().forms, can_be_long)) return;
  const auto& [numbers, touched] = dictionary.integers;
  std::vector<std::uint64_t> others(numbers.begin() + touched, numbers.end());
  others.insert(others.end(), kPastNarrowIntegers.begin(), kPastNarrowIntegers.end());
  for (std::vector<std::uint64_t> tier : {std::vector(numbers.begin(), numbers.begin() + touched), others}) {
    std::ranges::sort(tier);
    std::ranges::copy_if(tier, std::back_inserter(lengths_),
                         [](std::uint64_t length) { return length >= kShortest && length <= kMostBytesInRun; });
  }
}

void LongInputs::note_own_work(std::int64_t work) { credit_ -= kOrdinaryWorkPerOwn * work; }

std::optional<Value> LongInputs::stretched(const Value& input, MutationSource& entropy) {
  // Once each has had its turn, the shorter of two gets the next.
  const auto any = [&] { return lengths_[entropy.below(lengths_.size())]; };
  const std::uint64_t length = draws_ < lengths_.size() ? lengths_[draws_++] : std::min(any(), any());
  entropy.goal.reset();
  for (int tries = 0; tries < kMostTries; ++tries) {
    note_own_work(kCostOfATry);
    Value mutant = input;
    entropy.length = length;
    inputs_.mutate(mutant, entropy);
    if (std::exchange(entropy.length, 0) == 0 && inputs_.accepts(mutant)) return mutant;
  }
  return std::nullopt;
}

}  // namespace equiv::harness
