// `equiv accept`: signs off divergences of the last diff, and prunes the entries that can be of no more use.
#pragma once

#include <string>
#include <vector>

#include "core/system/cache.h"
#include "gate/git/repository.h"

namespace equiv::gate::intent {

struct AcceptRequest {
  std::vector<std::string> functions;
  std::string reason;
  bool prunes_unused = false;  // also drop every entry that the last diff had no use for
};

// Rewrites the checkout's file, and says what it did. If it throws a SetupError, the file is as it was.
std::string accept(const AcceptRequest& request, const git::Repository& repository, const Cache& cache);

}  // namespace equiv::gate::intent
