// Which two versions the arguments of `equiv diff` mean: those that `git diff` would compare.
#pragma once

#include <string>
#include <vector>

#include "core/model/side.h"
#include "gate/git/repository.h"

namespace equiv::gate::git {

struct Revision {
  enum class Kind { Commit, Index, WorkingTree };

  Kind kind = Kind::Commit;
  std::string id;  // of a commit or a tree, or a word for the other kinds

  bool operator==(const Revision&) const = default;
};

// Adds to `notes` any choice that it had to make. A revision that is not there is a SetupError, which ends with the
// command that fetches it.
Both<Revision> resolve(const Repository& repository, const std::vector<std::string>& arguments, bool staged,
                       std::vector<std::string>& notes);

}  // namespace equiv::gate::git
