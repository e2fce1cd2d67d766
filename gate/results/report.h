// All that a run found, which is just what its JSON holds. Every format and the exit status are made from this, so that
// a run's shards, merged, say what the whole run would have said.
#pragma once

#include "gate/results/result.h"
#include "gate/settings/policy.h"
#include "gate/settings/shard.h"

namespace equiv::gate {

struct RemovedFunction {
  FunctionRef function;
  EditId edit;
};

// A declaration in a public header that now means something else to the callers who compile it.
struct ChangedDeclaration {
  std::string name;  // as callers write it
  std::string kind;  // such as macro or field: see docs/reference/headers.md
  std::string file;
  std::uint32_t line = 1;              // in the new version, unless only the old one has it
  Both<std::string> meanings;          // in words
  std::optional<std::string> ignored;  // the pattern that lets it pass
};

// Changed library code that was not compiled.
struct Unchecked {
  std::string file;
  std::uint32_t line = 0;  // 0 for the whole file
  std::string reason;      // see docs/reference/changes.md
  EditId edit;

  bool operator==(const Unchecked&) const = default;
};

struct Report {
  // What makes it one shard of a run.
  struct Part {
    Shard shard;
    std::string run;          // a digest that only the shards of one run share
    std::size_t results = 0;  // in all of them
  };

  Both<std::string> versions;
  std::vector<Result> results;  // by id
  std::vector<Edit> edits;
  std::vector<FunctionRef> added;
  std::vector<RemovedFunction> removed;
  std::vector<Both<FunctionRef>> renamed;
  std::vector<ChangedDeclaration> changed;
  std::vector<Unchecked> unchecked;
  Both<std::string> build_systems;  // empty if the change did not call for flags
  std::set<std::string> dropped_flags;
  std::vector<std::string> skipped;  // changed tests, examples and vendored code
  std::vector<std::string> notes;
  std::vector<std::string> callouts;  // edits to the gate's own files, which head the report
  std::string advisory;               // why this run cannot fail; or empty
  std::string stopped;                // why it ended before its work did; or empty
  Policy policy;
  std::optional<Part> part;
  Seconds elapsed{};

  // Null if it is in another shard.
  const Result* find(std::size_t id) const;
  const Edit* edit(EditId id) const { return id ? &edits[*id] : nullptr; }

  // DIVERGES first, then UNKNOWN, then EQUIVALENT; public before internal; then by place.
  std::vector<const Result*> in_reading_order() const;

  bool has_result_for_file(const std::string& file) const;
  void add_result_for_file(const std::string& file, const Obstacle& obstacle, const std::string& configuration = "");

  // What a public function's divergence shows leaves `changed`, so that to accept the one settles both.
  void drop_shown_declarations();
};

}  // namespace equiv::gate
