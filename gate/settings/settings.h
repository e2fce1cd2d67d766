// The settings of one run, from the command line and equiv.toml.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/flags.h"
#include "core/model/obstacle.h"
#include "core/model/rules.h"
#include "core/model/side.h"
#include "core/system/deadline.h"
#include "core/system/files.h"
#include "gate/settings/findings_options.h"
#include "gate/settings/intent_options.h"
#include "gate/settings/shard.h"

namespace equiv::gate {

// Which part of a change to judge.
struct Selection {
  std::vector<std::string> functions;
  std::string new_function;        // what the one function is called in the new version
  std::vector<std::string> paths;  // relative to the root of the tree
  bool even_if_unaffected = false;

  bool is_everything() const { return functions.empty() && paths.empty(); }
  bool has_path(const fs::path& file) const;
};

// Neither version has what is selected. That is a mistake in one comparison, but not in every commit of a history.
class NothingSelected : public SetupError {
 public:
  using SetupError::SetupError;
};

// What the exit status lets pass.
struct Policy {
  std::set<std::string> allowed;  // of allowable()
  bool requires_all_inputs = false;

  // The words that --allow and gate.allow take.
  static std::vector<std::string> allowable() {
    return {"unknown", "bounded", "changed", "fixed-fault", "removed", "unchecked"};
  }
};

// Which versions of a function that is not proved get a summary.
struct Explaining {
  Both<bool> sides{false, false};
  std::map<std::string, std::string> fixed;  // arguments, by name
};

inline constexpr std::uint64_t kLargestBound = 1024;

struct Settings {
  Selection selection;
  Policy policy;
  Shard shard;
  FindingsOptions findings;
  IntentOptions intent;
  Explaining explaining;
  Rules rules;  // from the new version's equiv.toml
  Flags compile_flags;
  Flags link_flags;
  Seconds budget{10};                          // for one function
  Deadline deadline = Deadline::open_ended();  // for the run
  std::optional<std::uint64_t> executions;     // for fuzzing one function, which is then repeatable
  std::optional<std::uint64_t> bound;          // for a bounded proof
  unsigned jobs = 1;
  std::uint64_t seed = 0;
  fs::path cache;
  fs::path out;
  bool proves = true;
  bool fuzzes = true;
  bool uses_sandbox = true;
  bool recalls = true;  // the verdicts of an earlier run on the same code

  // The bound that the user chose for a function: that of its last rule with one, or else that of the run.
  std::optional<std::uint64_t> bound_for(const Function& function) const;
};

}  // namespace equiv::gate
