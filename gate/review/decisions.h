// What people have decided, as it is stored beside a report. A decision never counts as a verdict.
#pragma once

#include <vector>

#include "core/model/side.h"
#include "core/system/files.h"

namespace equiv::gate::review {

struct Decision {
  std::string id;  // of its question
  std::string group;
  Both<std::string> names;
  std::string answer;  // same, different, skip or accept
  std::string reason;
  std::string reviewer;
  std::string time;
  // Of an accept: the entries that it added to equiv-accepted.toml, and those that it replaced or pruned, in that
  // format.
  std::string added;
  std::string displaced;
};

// The earliest first; none if there is no such file. Throws a SetupError if it is damaged.
std::vector<Decision> load_decisions(const fs::path& file);
void save_decisions(std::vector<Decision> decisions, const fs::path& file);

}  // namespace equiv::gate::review
