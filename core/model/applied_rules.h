// What the user's rules (rules.h) come to for one Form. It travels with the contract, so the fuzzer, the replay and the
// prover all obey the same rules, and a witness file holds them.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "core/model/value.h"

namespace equiv {

// The parts of an outcome that have no Form.
enum class Effect { ExceptionText, StandardOutput, StandardError, ErrorNumber };

// A rule as a verdict names it.
struct CitedRule {
  std::string text;
  bool binds_proofs = false;  // the prover works under it, and not only the harness
};

struct AppliedRules {
  // Of a number, as the bits of its old type. Of a buffer, in elements.
  bool has_range = false;
  std::uint64_t least = 0;
  std::uint64_t most = 0;

  bool is_ignored = false;
  bool is_sign_only = false;
  Tolerance tolerance;
  bool is_pure = false;  // of a stub

  // Of a call's arguments, for the call as a whole.
  std::vector<std::string> requirements;
  std::set<Effect> ignored_effects;
  std::string expression;  // what it stands for, if it is one of the user's ways to make or observe a type

  std::vector<CitedRule> citations;
};

}  // namespace equiv
