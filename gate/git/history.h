// Finds commits in a history that may be cut short. A shallow clone shows its oldest commits without parents, and so
// may show a wrong merge base or a false root; a CI clone often has one branch and no tags. What is not there is
// told apart from what does not exist, and comes with the fetch that gets it.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "gate/git/repository.h"

namespace equiv::gate::git {

// Why a name leads nowhere, and what would cure that.
struct MissingRevision {
  std::string explanation;
  std::string remote;  // empty if no fetch would help
  std::vector<std::string> refspecs;
  std::size_t deepen = 0;  // by how many commits
  bool unshallow = false;
  std::string root;  // the first commit, if what was named is its parent
};

// The id of the commit or tree that a revision names. `with_history` says that its ancestors will be needed too.
std::variant<std::string, MissingRevision> find_revision(const Repository& repository, const std::string& name,
                                                         bool with_history = false);

// The best common ancestors of two commits, if enough of the history is there to be sure of them.
std::variant<std::vector<std::string>, MissingRevision> find_merge_bases(const Repository& repository,
                                                                         const std::string& a, const std::string& b);

// As the commit itself records them, even where a shallow clone hides them.
std::size_t count_parents(const Repository& repository, const std::string& commit);

// The explanations, and one command that cures them.
std::string advice_on(const Repository& repository, const std::vector<MissingRevision>& absences);

// Where a fetch should go: origin, or else any remote. Empty if there is none.
std::string default_remote(const Repository& repository);

}  // namespace equiv::gate::git
