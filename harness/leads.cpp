#include "harness/leads.h"

#include <algorithm>

#include "core/system/digest.h"
#include "harness/translation.h"

namespace equiv::harness {
namespace {

constexpr std::size_t kMostWitnesses = 8;
constexpr std::size_t kMostInCorpus = 256;
constexpr std::size_t kLargestInCorpus = 1024;

bool is_too_large(const Value& input) {
  std::string encoded;
  encode(input, encoded);
  return encoded.size() > kLargestInCorpus;
}

// It outlasts any edit to the function's body.
std::string key_of(const Both<Subject>& subjects) {
  return Digest().add("leads").add(subjects.before.function.file).add(subjects.after.function.symbol).hex();
}

}  // namespace

Leads recall_leads(const Cache& cache, const Both<Subject>& subjects, const InputDomain& inputs) {
  const std::optional<StoredLeads> stored = parse_leads(cache.get(key_of(subjects)).value_or(""));
  if (!stored) return {};
  const auto translated = [&](const std::vector<Value>& kept) {
    std::vector<Value> valid;
    for (const Value& input : kept) {
      std::optional<Translation> translation = translate(input, stored->contract, inputs);
      if (translation && inputs.accepts(translation->input) && std::ranges::count(valid, translation->input) == 0)
        valid.push_back(std::move(translation->input));
    }
    return valid;
  };
  return {translated(stored->leads.witnesses), translated(stored->leads.corpus)};
}

void keep_leads(const Cache& cache, const Both<Subject>& subjects, const InputDomain& inputs, Leads leads) try {
  leads.witnesses.resize(std::min(leads.witnesses.size(), kMostWitnesses));
  std::erase_if(leads.corpus, is_too_large);
  leads.corpus.resize(std::min(leads.corpus.size(), kMostInCorpus));
  cache.put(key_of(subjects), serialise(StoredLeads{inputs.parts().contract(), std::move(leads)}));
} catch (const SetupError&) {  // NOLINT(bugprone-empty-catch): a full disk must not cost a verdict
}

}  // namespace equiv::harness
