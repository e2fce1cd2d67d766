#include "harness/protocol/job.h"

#include "core/model/json.h"
#include "core/model/optional_json.h"

namespace equiv {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Exception, type, text, number)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, ending, fault, is_in_result, exception, exit_status, detail, result,
                                   arguments, globals, calls, error_number, standard_output, standard_error)

namespace harness {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dictionary::List<std::uint64_t>, entries, touched)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dictionary::List<std::string>, entries, touched)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dictionary, integers, reals, strings, samples)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EditedFunctionCounters, address, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Both<std::vector<EditedFunctionCounters>>, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FuzzPlan, dictionary, seeds, wanted, seed, seconds, linger_seconds, counters,
                                   answered, most_draws, are_all_edits_counted, uses_comparisons, is_repeatable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReplayPlan, side, input, fill)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NeighbourSearchPlan, witness, kind, wanted, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NeighbourSearchResult, candidates, fuel_per_input)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SamplingPlan, witness, inputs, count, is_sample, seed, earlier_marks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SamplingResult, marks, checksum, examples)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SeedCorpus, witnesses, corpus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredSeedCorpus, contract, seed_corpus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Exports, operations, requirements, forms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Both<Exports>, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, contract, modules, exports, has_mutable_globals, is_main, may_print,
                                   may_open_files, compares_bytes, names_files, fuzz, search_neighbours, sampling,
                                   replay, answer_file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FuzzHits::FuzzHit, kind, shrunk, original, time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FuzzHits, divergences, of_others, one_side_hangs, doubtful)

namespace {

// CBOR, because what code under test prints need not be UTF-8.
std::string as_bytes(const nlohmann::json& message) {
  std::string bytes;
  nlohmann::json::to_cbor(message, bytes);
  return bytes;
}

template <class Message>
std::optional<Message> parse(const std::string& bytes) {
  try {
    return nlohmann::json::from_cbor(bytes).get<Message>();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string serialise(const Job& job) { return as_bytes(job); }
std::string serialise(const FuzzHits& findings) { return as_bytes(findings); }
std::string serialise(const Trace& trace) { return as_bytes(trace); }
std::string serialise(const NeighbourSearchResult& neighbours) { return as_bytes(neighbours); }
std::string serialise(const SamplingResult& sampling) { return as_bytes(sampling); }
std::string serialise(const StoredSeedCorpus& seed_corpus) { return as_bytes(seed_corpus); }
std::optional<Job> parse_job(const std::string& bytes) { return parse<Job>(bytes); }
std::optional<FuzzHits> parse_findings(const std::string& bytes) { return parse<FuzzHits>(bytes); }
std::optional<Trace> parse_trace(const std::string& bytes) { return parse<Trace>(bytes); }
std::optional<NeighbourSearchResult> parse_neighbours(const std::string& bytes) {
  return parse<NeighbourSearchResult>(bytes);
}
std::optional<SamplingResult> parse_sampling(const std::string& bytes) { return parse<SamplingResult>(bytes); }
std::optional<StoredSeedCorpus> parse_seed_corpus(const std::string& bytes) { return parse<StoredSeedCorpus>(bytes); }

}  // namespace harness
}  // namespace equiv
