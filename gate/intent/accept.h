// `equiv accept`: signs off divergences of the last diff, and prunes the entries that can be of no more use.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/system/cache.h"
#include "gate/git/repository.h"
#include "gate/intent/accepted.h"

namespace equiv::gate::intent {

struct AcceptRequest {
  std::vector<std::string> functions;
  std::string reason;
  bool prunes_unused = false;  // also drop every entry that the last diff had no use for
};

struct AcceptOutcome {
  std::string account;  // in words
  std::vector<Acceptance> added;
  std::vector<Acceptance> displaced;  // replaced or pruned
};

// Rewrites the checkout's file. If it throws a SetupError, the file is as it was.
AcceptOutcome accept(const AcceptRequest& request, const git::Repository& repository, const Cache& cache);

// Writes the checkout's file if `edit` returns true. No other equiv writes it meanwhile.
void edit_accepted(const fs::path& checkout, const std::function<bool(AcceptedFile&)>& edit);

}  // namespace equiv::gate::intent
