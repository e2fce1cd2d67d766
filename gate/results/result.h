// What a run found about one function, or about a file that could not be analysed. It is plain data: the witness or
// the certificate is in a file of its own, which the result names.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/function.h"
#include "core/model/obstacle.h"
#include "core/prover/summary/summary.h"
#include "core/system/deadline.h"
#include "gate/results/edit.h"

namespace equiv::gate {

struct FunctionRef {
  std::string name;  // empty for a file that could not be analysed
  std::string signature;
  std::string file;
  std::uint32_t line = 1;
  bool is_public = true;
  std::string symbol;  // not stored

  bool operator==(const FunctionRef&) const = default;
};

FunctionRef reference_to(const Function& function);

struct Cause {
  std::string kind;  // function, variable, macro, type, constant or flags; empty if its own text was edited
  std::vector<std::string> chain;  // the callees on the way, then the thing itself
};

struct Stats {
  std::uint64_t executions = 0;
  std::uint64_t completions = 0;  // those in which both versions came to a defined end
  Seconds fuzzing{};
  Seconds proving{};
  std::optional<Seconds> finding;  // how long the engine that met the witness first had searched
  bool is_recalled = false;        // the executions are an earlier run's
};

struct WitnessText {
  std::string input;
  std::vector<std::string> steps;
  Both<std::string> outcomes;
  std::string file;
  std::vector<std::string> other_suspects;  // affected functions that it also calls
};

struct ImpactFigures {
  std::string method;  // exact, interval or lower-bound
  std::string domain;
  std::string diverging;
  std::string out_of;  // the domain's size, or the samples
  double low = 0;
  double high = 0;
};

// What one version of a function computes.
struct Summary {
  std::vector<prover::SummaryLine> lines;
  std::string obstacle;  // why there is none
};

enum class VerdictKind { Diverges, Unknown, Equivalent };

std::string_view name_of(VerdictKind verdict);

// The reason of a caller that was not judged itself.
inline constexpr std::string_view kThroughCallee = "through-callee";

// Of its difference, proof and doubt, it has the one that goes with its verdict.
struct Result {
  struct Difference {
    std::string kind;
    std::vector<WitnessText> witnesses;  // at least one
    ImpactFigures impact;
    std::string region;              // proved: the versions differ exactly when this holds; or empty
    std::vector<std::string> tests;  // written for --emit-tests
  };

  struct Proof {
    std::optional<std::string> bound;
    std::string method;
    std::vector<std::string> assumptions;
    std::string certificate;
    bool is_bound_chosen = false;  // by the user
    bool serves_callers = false;   // it assumes nothing about the arguments
    std::string through;           // the callee whose proof this is, if the function's own code is unchanged
  };

  struct Doubt {
    std::string reason;
    std::string detail;
    std::string next;
    std::string remedy;
    std::optional<DoubtfulInput> input;
    std::string not_proved;  // why; the detail says so too
    Lines unreached;         // edited lines that no search ran
  };

  struct Accepted {
    std::string reason;
    std::string through;  // the accepted cause, if it is accepted only as a caller of that
  };

  std::size_t id = 0;  // the same in every shard
  FunctionRef function;
  std::string configuration;  // empty unless there are several
  VerdictKind verdict = VerdictKind::Unknown;
  Difference difference;
  Proof proof;
  Doubt doubt;
  Both<std::optional<Summary>> summaries;
  std::vector<std::string> rules;  // of equiv.toml, that the verdict rests on
  Cause cause;
  EditId edit;
  Both<std::string> fingerprints;
  std::optional<Accepted> accepted;
  std::optional<std::string> ignored;       // the pattern that lets it pass
  std::vector<std::size_t> public_callers;  // of an internal function, by id
  bool has_runnable_caller = false;
  bool is_harmless = false;
  bool is_exercised = false;  // every unproved edit that it reaches ran in full, with no difference
  Stats stats;

  bool is_file() const { return function.name.empty(); }
  bool is_waived() const { return accepted || ignored; }
  bool is_judged() const { return doubt.reason != kThroughCallee && proof.through.empty(); }
  bool is_proved_for_all_inputs() const { return verdict == VerdictKind::Equivalent && !proof.bound; }
};

Result::Doubt doubt_from(const Obstacle& obstacle);

// Such as "2.1 million calls".
std::string calls_in_words(std::uint64_t calls);

std::size_t count(const std::vector<const Result*>& results, VerdictKind verdict);

}  // namespace equiv::gate
