// `equiv replay`: builds a witness's two versions from the sources that it holds, and runs its input again. Another
// version may stand in for the new one, to try a fix or to find the commit that made the difference.
//
// The contract is derived afresh from the two versions that are run, and the input is translated into it.
#pragma once

#include <optional>
#include <string>

#include "core/verdict/witness.h"
#include "gate/pipeline/settings.h"
#include "gate/replay/debugger.h"

namespace equiv::gate {

struct Replay {
  enum class Answer { Diverges, Agrees, CannotTell };

  Answer answer = Answer::CannotTell;
  std::string detail;  // why it cannot tell; or why nothing had to be run
  std::string function;
  std::string signature;
  Both<std::string> versions;
  std::optional<Divergence> kind;
  Witness::Account account;  // its outcomes are empty unless both versions were run
};

struct ReplayOptions {
  std::optional<std::string> against;  // as find_version() takes it
  Flags flags;                         // the user's, besides those that the witness records
  std::optional<DebugSession> debugging;
};

// Throws a SetupError if the file is no witness, or the revision is not there. Of the settings it uses the cache,
// the jobs, the deadline and the sandbox.
Replay replay(const fs::path& witness_file, const ReplayOptions& options, const Settings& settings);

}  // namespace equiv::gate
