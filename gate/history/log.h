// `equiv log`: each commit of a range, judged against its first parent.
#pragma once

#include <span>
#include <string>

#include "gate/git/commits.h"
#include "gate/pipeline/comparisons.h"
#include "gate/reports/policy.h"

namespace equiv::gate::intent {

struct LogEntry {
  git::Commit commit;
  ExitStatus status = kPassed;  // as `equiv diff` would end on this commit
  // DIVERGES, UNKNOWN or EQUIVALENT, by the weightiest of its results; else unaffected, or ERROR.
  std::string verdict;
  std::string detail;  // what diverged, or else what is undecided, or what went wrong
  std::string report;  // in JSON; empty if the commit was not compared
};

// A commit that cannot be compared gets an entry that says why, so that it does not hide those after it.
LogEntry judge_commit(const Project& project, const git::Commit& commit, const Flags& flags);

std::string line_of(const LogEntry& entry, bool in_colour);
std::string summary_of(std::span<const LogEntry> entries);
std::string log_as_json(std::span<const LogEntry> entries);

}  // namespace equiv::gate::intent
