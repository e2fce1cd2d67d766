// The commits of a range, and what each says about itself.
#pragma once

#include <string>
#include <vector>

#include "core/model/side.h"
#include "gate/git/repository.h"

namespace equiv::gate::git {

// Those that the new end has and the old one lacks, parents before children. An end that is empty, or a tree, has none.
// If a shallow clone hides some, that is a SetupError with the fetch that gets them.
std::vector<Commit> commits_between(const Repository& repository, const Both<std::string>& ends,
                                    Parents parents = Parents::All);

Commit describe_commit(const Repository& repository, const std::string& id);

// Of the commits that `bad` has and none of `good` has, the ids, starting with the one that best halves them.
std::vector<std::string> midpoints_of(const Repository& repository, const std::string& bad,
                                      const std::vector<std::string>& good, Parents parents);

// Empty before the first commit.
std::string head_of(const Repository& repository);

}  // namespace equiv::gate::git
