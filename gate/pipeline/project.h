// A repository, and the user's settings as they apply to it. Any two of its revisions can then be compared.
#pragma once

#include "gate/git/revisions.h"
#include "gate/intent/last_diff.h"
#include "gate/pipeline/settings.h"
#include "gate/results/report.h"

namespace equiv::gate::intent {

class Project {
 public:
  // Takes the selected paths from the current folder, and reads the equiv.toml that --settings-from names.
  Project(git::Repository repository, Settings settings);

  const git::Repository& repository() const { return repository_; }
  const Settings& settings() const { return settings_; }

  // As gate::compare does.
  Report compare(const Both<git::Revision>& revisions, const Flags& flags,
                 std::vector<OpenDivergence>* findings = nullptr) const;

 private:
  git::Repository repository_;
  Settings settings_;
};

}  // namespace equiv::gate::intent
