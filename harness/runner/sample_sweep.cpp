#include "harness/runner/sample_sweep.h"

#include <algorithm>
#include <utility>

namespace equiv::harness {
namespace {

constexpr std::uint64_t kHeadStart = 300;  // mutants, in which the fuzzer learns to make the objects
constexpr std::uint64_t kMutantsPerSample = 3;
constexpr std::size_t kSweeps = 4;
constexpr int kMostMutations = 8;

bool takes_text(const Contract& contract) {
  return std::ranges::any_of(contract.forms, [&](const Form& form) {
    const std::optional<domain::ElementSequence> run = form.run();
    return run ? run->varies_in_length() && contract[run->element].size.after == 1 : form.is<domain::Stream>();
  });
}

}  // namespace

SampleSweep::SampleSweep(const InputDomain& inputs, const Dictionary& dictionary)
    : inputs_(inputs),
      samples_(dictionary.samples.entries),
      tries_left_(takes_text(inputs.contract()) ? kSweeps * samples_.size() : 0) {}

bool SampleSweep::is_due() {
  ++mutants_;
  return tries_left_ > 0 && mutants_ > kHeadStart && mutants_ % kMutantsPerSample == 0;
}

bool SampleSweep::apply(Value& input, MutationSource& entropy) {
  --tries_left_;
  entropy.goal.reset();
  for (int mutations = 0; mutations < kMostMutations; ++mutations) {
    Value mutant = input;
    entropy.sample = &samples_[next_ % samples_.size()];
    inputs_.mutate(mutant, entropy);
    if (std::exchange(entropy.sample, nullptr) != nullptr || !inputs_.accepts(mutant)) continue;
    input = std::move(mutant);
    ++next_;
    return true;
  }
  return false;
}

}  // namespace equiv::harness
