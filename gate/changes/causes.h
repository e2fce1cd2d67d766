// Says why a function is affected: the way from it to the nearest thing that was edited.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "core/model/side.h"
#include "gate/results/result.h"
#include "probe/program/program.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {

// Its literals are part of its code, and so is its choice of callees.
bool has_new_code(const Both<const probe::Node*>& nodes);

class CauseFinder {
 public:
  explicit CauseFinder(const Both<const probe::Program*>& programs);

  Cause cause_of(const Both<const probe::Node*>& nodes);

 private:
  const probe::Node* old_version_of(const probe::Node& node) const;
  std::optional<Cause> cause_within(const Both<const probe::Node*>& nodes, bool is_about_layout);
  std::vector<std::string_view> words_in(const Function& function, Side side);

  Both<const probe::Program*> programs_;
  std::unordered_set<const probe::Node*> changed_;  // the new version's, whose fingerprints the old one lacks
  std::multimap<std::string, const probe::Node*> old_nodes_;
  Both<std::map<std::string, std::vector<Token>>> tokens_;  // by file
};

}  // namespace equiv::gate
