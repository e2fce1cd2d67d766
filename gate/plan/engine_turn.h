// One piece of work on one pair of functions, and what is known of the pair after it.
#pragma once

#include <cstddef>

#include "core/system/deadline.h"

namespace equiv::gate {

// Long proofs run beside the searches, so that neither waits for the other.
enum class WorkerLane { Main, Proofs };

struct EngineTurn {
  enum class Kind {
    Prove,
    Open,    // finds out whether it can be run; all that is opened together is compiled together
    Replay,  // of counterexamples, from the prover or from another function's search
    Fuzz,
  };

  Kind kind = Kind::Prove;
  std::size_t function = 0;
  Seconds length{};  // of a proof or a search
  bool is_long = false;

  bool operator==(const EngineTurn&) const = default;
};

struct FunctionStatus {
  enum class Proof {
    Untried,
    OutOfTime,  // of a short turn
    Failed,
    Bounded,    // up to a bound that the user chose
    ForItself,  // all inputs, on assumptions that a caller has yet to meet
    ForCallers,
  };
  enum class Difference {
    None,
    Weak,  // a witness, but a more telling one may be near
    Final,
  };

  Proof proof = Proof::Untried;
  Difference difference = Difference::None;
  bool fails_gate = false;
  bool has_counterexample = false;  // that is yet to be replayed
  bool has_had_long_proof = false;
  bool is_opened = false;
  bool can_run = true;
  bool has_run_edit = false;  // its searches have entered an edited function
  Seconds proving{};
  Seconds fuzzing{};  // as it was granted, unless the turn was cut short

  bool is_proved() const { return proof == Proof::ForItself || proof == Proof::ForCallers; }
};

}  // namespace equiv::gate
