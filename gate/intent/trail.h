// Whether a caller differs from its old version only by way of accepted changes.
//
//   total() → clamp(), edited and accepted       total is accepted through clamp
//   bill()  → clamp(), and tax(), edited         bill is not, even if tax is proved equivalent
//
// This is decided from the code alone, so it does not depend on which other functions a run judges, or with what luck.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "gate/changes/own_code.h"
#include "gate/intent/accepted.h"

namespace equiv::gate::intent {

class Trails {
 public:
  // All that is passed must outlive it.
  Trails(const Both<const probe::Program*>& programs, const std::vector<Acceptance>& entries);

  // The entry for the change between these two, or null.
  const Acceptance* entry_for(const NodePair& nodes);

  // The entry for the nearest accepted callee, if there is one and every edit on the way lies within some such.
  const Acceptance* accepted_cause_of(const NodePair& caller);

  Both<Stamp> stamps_of(const NodePair& nodes) { return stamper_.stamps_of(nodes); }

 private:
  std::multimap<std::string_view, const Acceptance*> entries_;  // by function
  OwnCode own_code_;
  Stamper stamper_;
};

}  // namespace equiv::gate::intent
