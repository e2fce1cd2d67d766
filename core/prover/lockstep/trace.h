// All that one version of a function can do, as formulas without loops.
//
// A Checkpoint is a moment that the other version must match: a call, the entry to a loop, another trip round it, the
// return. Between checkpoints a version may do as it likes. A clock counts the calls, and what a call gives back and
// leaves in memory is an unknown function of the clock alone: up to the first difference between the versions, both get
// the same answers.
//
// A loop is followed for one trip, from a state that is all fresh variables and so stands for any trip.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/side.h"
#include "core/prover/lockstep/memory.h"

namespace equiv::prover::lockstep {

struct Checkpoint {
  enum class Kind { Call, Loop, Return, Exception, Overrun };  // the last matches nothing

  Kind kind = Kind::Call;
  std::string label;       // only those with the same label can match
  std::string difference;  // completes "the versions may differ in ..."
  Term is_reached;         // without a crash
  Term clock;
  std::vector<Term> values;
  std::optional<Memory> memory;
  Side side = Side::Old;
  Term has_passed_null;
  std::size_t loop = 0;  // the one that it enters or repeats, or else the last to have begun
};

// The runs that come to `a`, and do not come to `b` at the same time and in the same state. The labels are equal.
Term fails_to_match(const Checkpoint& a, const Checkpoint& b);

// One part of a loop's state.
struct Variable {
  enum class Kind { Number, Mask, ByteArray, Clock };

  Kind kind = Kind::Number;
  std::string name;
  Term now;  // a fresh variable
  Term first;
  Term next;
};

struct Loop {
  std::vector<Variable> variables;
  Term is_entered;
  Term is_repeated;
  Term goes_on;  // the same, as the branches decide it, crash or no crash
  bool is_innermost = false;
  Term stops_at_once;             // its first test ends it
  Term hands_over;                // of the first half of a split loop: a fresh variable, which says when it ends
  std::uint64_t bytes_moved = 0;  // by the loads and stores of a trip
};

// A variable or a constant that the function names.
struct Object {
  Term address;
  Term size;
  bool is_alone = false;  // no other such object can overlap it
};

struct Trace {
  std::vector<Checkpoint> checkpoints;
  std::vector<Loop> loops;  // in the order in which they begin
  std::vector<Object> objects;
  std::vector<Term> addresses;  // the variables that are pointers, arguments first
  bool uses_floats = false;
};

}  // namespace equiv::prover::lockstep
