// The settings of one comparison, from the command line and equiv.toml. Each library below takes only its own part.
#pragma once

#include "gate/evidence/options.h"
#include "gate/judging/engine_options.h"
#include "gate/results/summaries.h"
#include "gate/settings/intent_options.h"
#include "gate/settings/policy.h"
#include "gate/settings/selection.h"
#include "gate/settings/shard.h"

namespace equiv::gate {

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
  bool recalls = true;  // the verdicts of an earlier run on the same code
};

}  // namespace equiv::gate
