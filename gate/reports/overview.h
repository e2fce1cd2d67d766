// What the formats for people say of a run as a whole. As in wording.h, users' text is not yet escaped.
#pragma once

#include <string>
#include <vector>

#include "gate/results/report.h"

namespace equiv::gate::reports {

// What a report says that is no verdict.
struct ReportNote {
  std::string word;  // in capitals if it can fail the run
  std::string subject;
  std::string aside;
  std::string kind;  // the word that --allow has for it: "removed", "changed" or "unchecked"; or empty
  std::string file;  // if it has a kind, with the line to point at
  std::uint32_t line = 0;
};

std::vector<ReportNote> remarks_of(const Report& report);

// What heads a report: that the run was cut short, and edits to the gate's own files.
std::vector<std::string> callouts_of(const Report& report);

// Such as "4 edits: 1 diverges, 1 equivalent, 2 unknown (1 exercised), 1 removed".
std::string summary_of(const Report& report);

// Such as "Behaviour changed".
std::string conclusion_of(const Report& report);

// A version's name, with a commit's id cut short.
std::string short_name(const std::string& version);

}  // namespace equiv::gate::reports
