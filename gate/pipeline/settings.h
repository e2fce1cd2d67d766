// The settings of one comparison, from the command line and equiv.toml. Each library below takes only its own part.
#pragma once

#include "gate/judging/engine_options.h"
#include "gate/results/summaries.h"
#include "gate/settings/policy.h"
#include "gate/settings/selection.h"
#include "gate/settings/shard.h"

namespace equiv::gate {

// How much evidence a run leaves, and where.
struct EvidenceOptions {
  fs::path out;            // for witnesses and certificates
  fs::path emit_tests;     // for witnesses as tests; or empty
  unsigned witnesses = 3;  // the most for one function
};

// What the user asked of the gate itself: whose settings it obeys, and which changes it may stop.
struct IntentOptions {
  std::string settings_from;                // a revision; or empty, for each version's own equiv.toml
  std::optional<std::string> imposed_text;  // of that revision's equiv.toml, once it has been read
  bool fails_only_on_refactors = false;
};

struct Settings {
  Selection selection;
  Policy policy;
  Shard shard;
  IntentOptions intent;
  explain::Options explaining;
  EngineOptions engines;
  EvidenceOptions evidence;
  Flags compile_flags;
  unsigned jobs = 1;
  fs::path cache;
  bool fails_fast = false;
};

}  // namespace equiv::gate
