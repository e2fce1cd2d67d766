// What `equiv diff` leaves in the cache for `equiv accept`, which thus signs off the very code that the user was shown,
// and not whatever lies on disk by then. Each checkout has its own, and only the equiv that wrote it can find it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/system/cache.h"
#include "gate/intent/accepted.h"

namespace equiv::gate::intent {

// One affected function.
struct DiffEntry {
  Acceptance entry;     // that would accept it, but for the reason
  std::string verdict;  // empty if another shard judged it
  std::string cause;    // the name of what was edited, unless that is the function itself
  Both<std::string> fingerprints;

  // Only those are stamped that could be accepted, or that had an entry when the diff ran.
  bool is_stamped() const { return !entry.stamps.after.code.empty(); }
  bool diverges() const { return verdict == "DIVERGES"; }
};

struct LastDiff {
  std::vector<DiffEntry> findings;
  std::vector<Acceptance> removed;  // each has just a function, its signature and its file
  bool is_whole = false;            // it was not narrowed to some functions or paths
  bool is_current = false;          // its new version is HEAD, the index or the working tree
};

void remember(const LastDiff& diff, const fs::path& checkout, const Cache& cache);
std::optional<LastDiff> recall_last_diff(const fs::path& checkout, const Cache& cache);

}  // namespace equiv::gate::intent
