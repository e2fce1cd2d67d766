// How the prover and the fuzzer work on a pair of functions.
#pragma once

#include <cstdint>
#include <optional>

#include "core/model/flags.h"
#include "core/model/rules.h"
#include "core/system/deadline.h"

namespace equiv::gate {

struct EngineOptions {
  Rules rules;  // from the new version's equiv.toml
  Flags link_flags;
  Seconds budget{10};                          // for one edit
  Deadline deadline = Deadline::open_ended();  // for the run
  std::optional<std::uint64_t> executions;     // for fuzzing one function, which is then repeatable
  std::optional<std::uint64_t> bound;          // for a bounded proof
  std::uint64_t seed = 0;
  bool proves = true;
  bool fuzzes = true;
  bool uses_sandbox = true;
  bool recalls = true;  // the verdicts and lemmas of earlier runs

  // A repeatable run depends on no other.
  bool uses_earlier_runs() const { return recalls && !executions; }
  // The bound that the user chose for a function: that of its last rule with one, or else that of the run.
  std::optional<std::uint64_t> bound_for(const Function& function) const {
    std::optional<std::uint64_t> chosen = bound;
    for (const FunctionRule* rule : rules.about(function)) {
      if (rule->bound) chosen = rule->bound;
    }
    return chosen;
  }
};

}  // namespace equiv::gate
