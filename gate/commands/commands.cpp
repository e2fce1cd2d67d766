#include "gate/commands/commands.h"

#include <array>

#include "gate/commands/cluster.h"
#include "gate/commands/comparison.h"
#include "gate/commands/explain.h"
#include "gate/commands/history.h"
#include "gate/commands/inspection.h"
#include "gate/commands/merge.h"
#include "gate/commands/replay.h"
#include "gate/commands/review.h"
#include "gate/commands/scan.h"

namespace equiv::gate {

std::span<const CommandEntry> all_commands() {
  static constexpr auto kCommands = std::to_array<CommandEntry>({
      {"diff", "Judge every function that a change between two revisions can affect", diff_command},
      {"check", "The same for two files or two folders, without git", check_command},
      {"accept", "Record a divergence of the last diff as intended", accept_command},
      {"replay", "Rebuild both versions and run one witness", replay_command},
      {"log", "Say which commits of a range changed behaviour", log_command},
      {"scan", "Judge each release of a repository against the one before", scan_command},
      {"merge", "Join the JSON reports of a run's shards", merge_command},
      {"explain", "Print what a function computes, as a formula", explain_command},
      {"cluster", "Sort many implementations into classes", cluster_command},
      {"review", "Go through a report's open questions on a local page", review_command},
      {"probe", "Say how much of a codebase can be judged, and what blocks the rest", probe_command},
      {"verify", "Derive a certificate's proof afresh, and ask a second solver", verify_command},
      {"doctor", "Check the compiler, solvers, sandbox and cache, and say what to fix", doctor_command},
  });
  return kCommands;
}

}  // namespace equiv::gate
