// All that a run found, ready to be written in any format.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/function.h"
#include "core/prover/summary/summary.h"
#include "core/system/deadline.h"
#include "core/system/files.h"
#include "core/verdict/impact.h"
#include "core/verdict/verdict.h"
#include "gate/results/changed_declaration.h"
#include "gate/results/edit.h"
#include "gate/settings/shard.h"

namespace equiv::gate {

struct Stats {
  std::uint64_t executions = 0;
  std::uint64_t completions = 0;  // those in which both versions came to a defined end
  Seconds fuzzing{};
  Seconds proving{};
  std::optional<Seconds> finding;  // how long the engine that met the witness first had searched
  bool is_recalled = false;        // the executions are an earlier run's
};

struct Cause {
  std::string kind;  // function, variable, macro, type, constant or flags; empty if its own text was edited
  std::vector<std::string> chain;  // the callees on the way, then the thing itself
};

// How far a divergence reaches, beyond its first witness.
struct Extent {
  struct Further {
    Witness witness;
    fs::path file;
  };

  std::vector<Further> further;
  std::string region;  // proved: the versions differ exactly when this holds; or empty
  std::optional<Impact> impact;
  std::vector<fs::path> tests;  // written for --emit-tests
};

// Why a result does not fail the run.
struct Waiver {
  std::string kind;     // accepted or ignored
  std::string reason;   // the user's words, or the pattern that ignores it
  std::string through;  // the accepted cause, if it is accepted only as a caller of that
};

struct Summary {
  std::vector<prover::SummaryLine> lines;
  std::string obstacle;  // why there is none
};

struct Result {
  std::optional<Function> function;  // none for a file that could not be analysed
  std::string file;
  std::string configuration;  // empty unless there are several
  Verdict verdict;
  Stats stats;
  Cause cause;
  fs::path evidence;                        // the witness file, or the certificate's folder
  std::vector<std::string> other_suspects;  // affected functions that the witness also calls
  std::vector<std::string> rules;           // of equiv.toml, that the verdict rests on
  Both<std::string> fingerprints;
  Extent extent;
  std::map<std::string, std::set<std::uint32_t>> unreached;  // edited lines that the fuzzer never ran, by file
  Both<std::optional<Summary>> summaries;
  std::optional<Waiver> waiver;
  std::optional<std::size_t> edit;  // behind it, as a position among the report's
  bool is_in_other_shard = false;   // it was not judged, and no format shows it
  bool was_runnable = false;
  bool is_bound_chosen = false;          // it is proved up to a bound that the user gave
  std::set<std::size_t> public_callers;  // of an internal function, as positions among the results

  bool is_public() const { return !function || function->is_public; }
};

// Changed library code that was not compiled.
struct Unchecked {
  std::string file;
  std::uint32_t line = 0;  // 0 for the whole file
  std::string reason;      // inactive-branch, outside-build, other-language or submodule
  std::optional<std::size_t> edit;
};

struct Report {
  Both<std::string> versions;
  Both<std::string> build_systems;  // empty if the change did not call for flags
  std::set<std::string> dropped_flags;
  std::vector<Result> results;
  std::vector<Function> added;
  std::vector<Function> removed;
  std::vector<Both<Function>> renamed;
  std::vector<reports::ChangedDeclaration> changed;
  std::vector<Unchecked> unchecked;
  std::vector<std::string> skipped;  // changed tests, examples and vendored code
  std::vector<std::string> notes;
  std::vector<std::string> callouts;  // edits to the gate's own files, which head the report
  std::string advisory;               // why this run cannot fail; or empty
  std::set<std::string> allowed;      // by equiv.toml, besides what --allow names
  std::vector<reports::Edit> edits;
  std::map<std::string, std::size_t> edits_of_removed;  // by signature, as positions among the edits
  std::string config_digest;                            // of the equiv.toml in force
  Shard shard;
  Seconds elapsed{};
};

}  // namespace equiv::gate
