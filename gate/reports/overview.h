// What the formats for people say of a run as a whole. As in wording.h, users' text is not yet escaped.
#pragma once

#include <string>
#include <vector>

#include "gate/results/report.h"

namespace equiv::gate::reports {

// What a report says that is no verdict.
struct Remark {
  std::string word;  // in capitals if it can fail the run
  std::string subject;
  std::string aside;
  std::string lapse;  // "removed", "changed", "unchecked" or empty
  std::string file;   // of a lapse, with the line to point at
  std::uint32_t line = 0;
};

std::vector<Remark> remarks_of(const Report& report);

// Such as "1 diverges, 2 equivalent, 0 unknown, 1 removed".
std::string summary_of(const Report& report);

// Such as "Behaviour changed".
std::string conclusion_of(const Report& report);

// A version's name, with a commit's id cut short.
std::string short_name(const std::string& version);

}  // namespace equiv::gate::reports
