// Sorts a group's files into equivalence classes, with far fewer comparisons than there are pairs.
//
// Each file in turn is compared with the first member of each class so far. A proof puts it in that class. A witness
// goes into a pool, which is replayed on every file, and so rules out most classes for most files with no comparison.
#pragma once

#include "gate/cluster/group.h"
#include "gate/cluster/submission.h"
#include "gate/io/progress.h"

namespace equiv::gate::cluster {

// The files lie in one folder.
Group sort_group(const std::vector<fs::path>& files, const ClusterOptions& request, const Cache& cache,
                 ProgressLine& progress);

// Only a proof for all inputs makes two equal.
PairRelation relation_from(const Verdict& verdict, const Stats& stats, const ClusterOptions& request);

}  // namespace equiv::gate::cluster
