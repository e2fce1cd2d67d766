// Whether a function differs in itself, whatever has become of its callees. If it does not, the successors of its two
// versions pair up in order, and it can differ only through those.
#pragma once

#include <set>
#include <string>

#include "probe/program/program.h"

namespace equiv::gate {

using NodePair = Both<const probe::Node*>;

class OwnCode {
 public:
  explicit OwnCode(const Both<const probe::Program*>& programs);

  bool differs(const NodePair& nodes) const;
  // If so, code with the same fingerprint may mean another field.
  bool have_members_moved() const { return !moved_members_.empty(); }

 private:
  std::set<std::string> moved_members_;
};

}  // namespace equiv::gate
