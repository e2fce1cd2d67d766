// What `equiv diff` and `equiv check` do, from their arguments to a report. Each throws a SetupError for what it cannot
// work with.
#pragma once

#include <string>
#include <vector>

#include "gate/git/revisions.h"
#include "gate/intent/last_diff.h"
#include "gate/pipeline/settings.h"
#include "gate/results/report.h"

namespace equiv::gate {

// A repository, and the user's settings as they apply to it. Any two of its revisions can then be compared.
class Project {
 public:
  // Takes the selected paths from the current folder, and reads the equiv.toml that --settings-from names.
  Project(git::Repository repository, Settings settings);

  const git::Repository& repository() const { return repository_; }
  const Settings& settings() const { return settings_; }

  // As gate::compare does.
  Report compare(const Both<git::Revision>& revisions, const Flags& flags,
                 std::vector<intent::DiffEntry>* findings = nullptr) const;

 private:
  git::Repository repository_;
  Settings settings_;
};

// Works on the repository that holds the current folder. `flags` are the user's, for the compiler.
Report diff(const std::vector<std::string>& revisions, bool staged, const Flags& flags, Settings settings);

// Passes a folder, or a C or C++ file that can be read.
void require_code(const fs::path& place);

// Two files, of which either may be LLVM IR, or two folders.
Report check(const Both<std::string>& places, const Flags& flags, Settings settings);

// Two texts of a C file. It has a cache of its own, so that nothing is taken from an earlier run.
Report check_afresh(const Both<const char*>& sources, const EngineOptions& engines, unsigned jobs);

}  // namespace equiv::gate
