// The commits of a range, and what each says about itself.
#pragma once

#include <string>
#include <vector>

#include "core/model/side.h"
#include "gate/git/repository.h"

namespace equiv::gate::git {

struct Commit {
  std::string id;
  std::string short_id;
  std::vector<std::string> parents;
  std::string subject;
  std::vector<std::string> trailers;  // each as "Key: value"
};

// Those that the new end has and the old one lacks, parents before children. `options` are for git rev-list. An end
// that is empty, or a tree, has none. If a shallow clone hides some, that is a SetupError with the fetch that gets
// them.
std::vector<Commit> commits_between(const Repository& repository, const Both<std::string>& ends,
                                    const std::vector<std::string>& options = {});

Commit describe_commit(const Repository& repository, const std::string& id);

// Of the commits that `bad` has and none of `good` has, the ids, starting with the one that best halves them.
std::vector<std::string> midpoints_of(const Repository& repository, const std::string& bad,
                                      const std::vector<std::string>& good, const std::vector<std::string>& options);

// Empty before the first commit.
std::string head_of(const Repository& repository);

}  // namespace equiv::gate::git
