// What the exit status lets pass.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace equiv::gate {

struct Policy {
  std::set<std::string> allowed;  // of allowable()
  bool requires_all_inputs = false;

  bool operator==(const Policy&) const = default;

  // The words that --allow and gate.allow take.
  static std::vector<std::string> allowable() {
    return {"unknown", "bounded", "changed", "exercised", "fixed-fault", "removed", "unchecked"};
  }
};

}  // namespace equiv::gate
