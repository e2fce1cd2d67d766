// Judges one release against the one before, and keeps the report in the scan's folder, where a later run finds it.
#pragma once

#include <optional>

#include "gate/pipeline/settings.h"
#include "gate/reports/policy.h"
#include "gate/results/report.h"
#include "gate/scan/releases.h"

namespace equiv::gate::scan {

struct ReleaseComparison {
  Both<Release> releases;
  std::optional<Report> report;
  std::string problem;       // why there is none
  bool is_finished = false;  // under the present settings

  // Of its reports, in the scan's folder. It is made of digits and dots, whatever the tags are called.
  std::string folder() const;
  ExitStatus status() const;
};

class Scanner {
 public:
  Scanner(git::Repository repository, Settings settings, Flags flags, std::optional<Seconds> time_for_each,
          fs::path folder);

  // As far as an earlier run took it.
  ReleaseComparison resume(Both<Release> releases) const;

  void judge(ReleaseComparison& step) const;

 private:
  git::Repository repository_;
  Settings settings_;
  Flags flags_;
  std::optional<Seconds> time_for_each_;
  fs::path folder_;
  std::string scope_;  // of the selection, the flags and equiv itself
  std::string stamp_;  // of all that a report depends on, but for its two commits
};

}  // namespace equiv::gate::scan
