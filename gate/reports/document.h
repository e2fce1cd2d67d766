// A report as plain data, which is all that its JSON holds. Every format and the exit status are made from this, so
// that a run's shards, merged, say just what the whole run would have said.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/obstacle.h"
#include "gate/results/changed_declaration.h"
#include "gate/results/edit.h"
#include "gate/settings/shard.h"

namespace equiv::gate::reports {

using EditId = std::optional<std::size_t>;  // a position among the document's edits

struct Named {
  std::string name;  // empty for a file that could not be analysed
  std::string signature;
  std::string file;
  std::uint32_t line = 1;
  bool is_public = true;

  bool operator==(const Named&) const = default;
};

struct Removal {
  Named function;
  EditId edit;
};

struct Gap {
  std::string file;
  std::uint32_t line = 0;  // 0 for the whole file
  std::string reason;
  EditId edit;

  bool operator==(const Gap&) const = default;
};

struct Example {
  std::string input;
  std::vector<std::string> steps;
  Both<std::string> outcomes;
  std::string file;
  std::vector<std::string> other_suspects;
};

struct Share {
  std::string method;  // exact, interval or lower-bound
  std::string domain;
  std::string diverging;
  std::string out_of;  // the domain's size, or the samples
  double low = 0;
  double high = 0;
};

struct Acceptance {
  std::string reason;
  std::string through;
};

// One result. It has the one part, of these three, that goes with its verdict.
struct Entry {
  enum class Verdict { Diverges, Unknown, Equivalent };

  struct Difference {
    std::string kind;
    std::vector<Example> witnesses;  // at least one
    Share impact;
    std::string region;
    std::vector<std::string> tests;
  };

  struct Proof {
    std::optional<std::string> bound;
    std::string method;
    std::vector<std::string> assumptions;
    std::string certificate;
    bool is_bound_chosen = false;  // by the user
  };

  struct Doubt {
    std::string reason;
    std::string detail;
    std::string next;
    std::string remedy;
    std::map<std::string, std::set<std::uint32_t>> unreached;
    std::optional<DoubtfulInput> input;
  };

  std::size_t id = 0;  // the same in every shard
  Named function;
  std::string configuration;
  Verdict verdict = Verdict::Unknown;
  Difference difference;
  Proof proof;
  Doubt doubt;
  Both<std::vector<std::string>> summaries;  // as lines; none unless they were asked for
  std::vector<std::string> rules;
  std::string cause_kind;
  std::vector<std::string> cause_chain;
  EditId edit;
  Both<std::string> fingerprints;
  std::optional<Acceptance> accepted;
  std::optional<std::string> ignored;
  std::vector<std::size_t> public_callers;  // of an internal function, by id
  bool has_runnable_caller = false;
  bool is_harmless = false;
  std::uint64_t executions = 0;
  double fuzz_seconds = 0;
  double prove_seconds = 0;
  std::optional<double> witness_seconds;
  bool is_recalled = false;

  bool is_file() const { return function.name.empty(); }
  bool is_waived() const { return accepted || ignored; }
  bool is_proved_for_all_inputs() const { return verdict == Verdict::Equivalent && !proof.bound; }
};

std::string_view name_of(Entry::Verdict verdict);

struct Document {
  // What makes it one shard of a run.
  struct Part {
    Shard shard;
    std::string run;          // a digest that only the shards of one run share
    std::size_t results = 0;  // in all of them
  };

  Both<std::string> versions;
  std::vector<Entry> entries;  // by id
  std::vector<Edit> edits;
  std::vector<Named> added;
  std::vector<Removal> removed;
  std::vector<Both<Named>> renamed;
  std::vector<ChangedDeclaration> changed;
  std::vector<Gap> unchecked;
  Both<std::string> build_systems;
  std::set<std::string> dropped_flags;
  std::vector<std::string> skipped;
  std::vector<std::string> notes;
  std::vector<std::string> callouts;
  std::string advisory;
  std::set<std::string> allowed;
  bool requires_all_inputs = false;
  std::optional<Part> part;
  double seconds = 0;

  // Null if it is in another shard.
  const Entry* find(std::size_t id) const;
  const Edit* edit(EditId id) const { return id ? &edits[*id] : nullptr; }

  // DIVERGES first, then UNKNOWN, then EQUIVALENT; public before internal; then by place.
  std::vector<const Entry*> in_reading_order() const;

  // Marks each internal function whose public callers are all here, and proved for all inputs.
  void mark_harmless();

  // Takes out of `changed` what a public function's divergence already shows, so that to accept the one settles both.
  void drop_shown_declarations();
};

std::size_t count(const std::vector<const Entry*>& entries, Entry::Verdict verdict);

}  // namespace equiv::gate::reports
