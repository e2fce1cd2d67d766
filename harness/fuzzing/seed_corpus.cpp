#include "harness/fuzzing/seed_corpus.h"

#include <algorithm>

#include "core/system/digest.h"
#include "harness/fuzzing/translation.h"

namespace equiv::harness {
namespace {

constexpr std::size_t kMostWitnesses = 8;
constexpr std::size_t kMostInCorpus = 256;
constexpr std::size_t kLargestInCorpus = 1024;

// It outlasts any edit to the function's body.
std::string key_of(const Both<Subject>& subjects) {
  return Digest().add("leads").add(subjects.before.function.file).add(subjects.after.function.symbol).hex();
}

}  // namespace

SeedCorpus recall_seed_corpus(const Cache& cache, const Both<Subject>& subjects, const InputDomain& inputs) {
  const std::optional<StoredSeedCorpus> stored = parse_seed_corpus(cache.get(key_of(subjects)).value_or(""));
  if (!stored) return {};
  const auto translated = [&](const std::vector<Value>& kept) {
    std::vector<Value> valid;
    for (const Value& input : kept) {
      std::optional<InputTranslator> translation = translate(input, stored->contract, inputs);
      if (translation && inputs.accepts(translation->input) && std::ranges::count(valid, translation->input) == 0)
        valid.push_back(std::move(translation->input));
    }
    return valid;
  };
  return {translated(stored->seed_corpus.witnesses), translated(stored->seed_corpus.corpus)};
}

void keep_seed_corpus(const Cache& cache, const Both<Subject>& subjects, const InputDomain& inputs,
                      SeedCorpus seed_corpus) try {
  seed_corpus.witnesses.resize(std::min(seed_corpus.witnesses.size(), kMostWitnesses));
  std::erase_if(seed_corpus.corpus, [](const Value& input) { return encoding_of(input).size() > kLargestInCorpus; });
  seed_corpus.corpus.resize(std::min(seed_corpus.corpus.size(), kMostInCorpus));
  cache.put(key_of(subjects), serialise(StoredSeedCorpus{inputs.contract(), std::move(seed_corpus)}));
} catch (const SetupError&) {  // NOLINT(bugprone-empty-catch): a full disk must not cost a verdict
}

}  // namespace equiv::harness
