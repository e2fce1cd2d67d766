// The protocol between equiv and a runner, the sandboxed process that runs the code under test. A runner gets a Job on
// its standard input, and leaves its answers as files in its working folder, so that they survive however it ends.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/contract.h"
#include "core/model/outcome.h"
#include "harness/values/mutation_source.h"

namespace equiv::harness {

// The names that a module exports.
struct Exports {
  std::vector<std::string> operations;  // each one's thunk; the judged function's alone, if an input is a single call
  std::map<std::size_t, std::vector<std::string>> requirements;  // by operation; each says whether a frame meets one
  std::map<FormId, std::string> forms;  // the name from which the symbols of each one's glue are made
};

inline constexpr std::size_t kTrampolines = 8;  // for each type of callback
inline std::string builder_symbol(const std::string& name) { return name + "_build"; }
inline std::string lister_symbol(const std::string& name) { return name + "_list"; }
inline std::string trampoline_symbol(const std::string& name, std::size_t copy) {
  return name + '_' + std::to_string(copy);
}
inline std::string global_symbol(std::size_t index) { return "equiv_global_" + std::to_string(index); }

// The files that the fuzzer leaves. They hold only candidates, which count for nothing until they are replayed.
inline constexpr const char* kFindingsFile = "equiv-findings";
inline constexpr const char* kProgressFile = "equiv-progress";
inline constexpr const char* kCorpusFolder = "corpus";  // of encoded inputs, which the fuzzer also starts from

// The exit status of a runner that could not load a module; it says why on stderr.
inline constexpr int kCannotLoad = 70;

// The coverage counters of one edited function. The first counts its calls.
struct EditedFunctionCounters {
  std::uint64_t address = 0;  // in its module
  std::uint64_t count = 0;
};

struct FuzzPlan {
  Dictionary dictionary;
  std::vector<Value> seeds;     // tried before anything else
  std::set<Divergence> wanted;  // other kinds are passed over
  std::uint64_t seed = 0;
  double seconds = 0;
  double linger_seconds = 0;  // after one kind is found, how long to look for a more telling one
  Both<std::vector<EditedFunctionCounters>> counters;
  std::set<std::size_t> answered;  // other operations whose differences are known
  std::uint64_t most_draws = ~0ULL;
  bool are_all_edits_counted = false;  // then the versions part only in a function that has counters
  bool uses_comparisons = true;
  bool is_repeatable = false;  // its clock then counts executions, so many to the second
};

inline constexpr double kNominalExecutionsPerSecond = 100'000;

struct ReplayPlan {
  Side side = Side::Old;
  Value input;
  std::uint8_t fill = 0;  // of fresh stack and heap memory
};

struct NeighbourSearchPlan {
  Value witness;
  Divergence kind = Divergence::Result;
  std::size_t wanted = 0;  // further candidates
  std::uint64_t seed = 0;
};

struct NeighbourSearchResult {
  std::vector<Value> candidates;
  // On average over the space around the witness. Nothing if there is none, or if some of its inputs take long.
  std::optional<std::uint64_t> fuel_per_input;
};

// The given inputs, and then `count` from the space around the witness: its first so many, or an even sample.
struct SamplingPlan {
  Value witness;
  std::vector<Value> inputs;
  std::uint64_t count = 0;
  bool is_sample = false;
  std::uint64_t seed = 0;
  std::string earlier_marks;  // from another build; what faulted there is not run again
};

struct SamplingResult {
  static constexpr char kOtherResult = 4;
  static constexpr char kLeftOut = 8;  // it is not valid, or breaks a precondition
  static constexpr char fault_of(Side side) { return side == Side::Old ? 1 : 2; }
  static constexpr bool diverges(char mark) {
    return mark == kOtherResult || mark == fault_of(Side::Old) || mark == fault_of(Side::New);
  }

  std::string marks;            // for each input, made of those above
  std::uint64_t checksum = 0;   // of the outcomes that are no faults
  std::vector<Value> examples;  // the first few that diverge, and the last
};

// It has at most one of the three plans. With none, it is a replay.
struct Job {
  Contract contract;
  Both<std::string> modules;  // a replay has only its own side's
  Both<Exports> exports;
  bool has_mutable_globals = true;
  bool is_main = false;  // to return from the judged function is then to exit
  bool may_print = true;
  bool may_open_files = true;
  bool compares_bytes = true;  // through a library, as strcmp does
  bool names_files = false;    // it plainly does, so the fuzzer has to clear up after it
  std::optional<FuzzPlan> fuzz;
  std::optional<NeighbourSearchPlan> search_neighbours;
  std::optional<SamplingPlan> sampling;
  ReplayPlan replay;
  std::string answer_file;  // a name that the code under test cannot guess, so that it cannot write the answer

  bool runs_many_inputs() const { return fuzz || search_neighbours || sampling; }
};

struct FuzzHits {
  struct FuzzHit {
    Divergence kind = Divergence::Result;
    Value shrunk;
    Value original;
    double time = 0;  // in seconds, by the steady clock
  };

  std::vector<FuzzHit> divergences;        // each more telling than the one before
  std::map<std::size_t, Value> of_others;  // differences that another operation is to blame for, by that one
  std::optional<Value> one_side_hangs;
  std::optional<Value> doubtful;  // the first difference on an input that breaks an InputFact
};

struct SeedCorpus {
  std::vector<Value> witnesses;
  std::vector<Value> corpus;
};

struct StoredSeedCorpus {
  Contract contract;
  SeedCorpus seed_corpus;
};

// Mapped into the fuzzing runner's memory, so that it is true even if the runner is killed.
struct Progress {
  static constexpr std::size_t kMostCounters = 1 << 13;

  std::uint64_t executions = 0;
  std::uint64_t completions = 0;  // those in which both versions came to a defined end
  std::uint64_t input_size = 0;   // 0 between calls
  std::array<char, 1 << 16> input;
  Both<std::array<std::uint64_t, kMostCounters>> totals;  // of the plan's counters
};

// Each parser returns nothing for a message that is not whole.
std::string serialise(const Job& job);
std::string serialise(const FuzzHits& findings);
std::string serialise(const Trace& trace);
std::string serialise(const NeighbourSearchResult& neighbours);
std::string serialise(const SamplingResult& sampling);
std::string serialise(const StoredSeedCorpus& seed_corpus);
std::optional<Job> parse_job(const std::string& bytes);
std::optional<FuzzHits> parse_findings(const std::string& bytes);
std::optional<Trace> parse_trace(const std::string& bytes);
std::optional<NeighbourSearchResult> parse_neighbours(const std::string& bytes);
std::optional<SamplingResult> parse_sampling(const std::string& bytes);
std::optional<StoredSeedCorpus> parse_seed_corpus(const std::string& bytes);

}  // namespace equiv::harness
