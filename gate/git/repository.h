// Reads versions out of a git repository. It only ever reads: each version is copied to a folder of equiv's own, and
// everything else works there.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/model/side.h"
#include "core/system/files.h"

struct git_repository;

namespace equiv::gate {

struct Revision {
  enum class Kind { Commit, Index, WorkingTree };

  Kind kind = Kind::Commit;
  std::string id;  // the object's, or a word for the other kinds
};

// The commit that each submodule is at, by path.
using Submodules = std::map<std::string, std::string>;

// Every failure is a SetupError.
class Repository {
 public:
  // The one that holds the current folder, or that git's environment variables name, as they do in a hook.
  Repository();

  // Empty if it is bare.
  fs::path checkout() const;

  // As `git diff` reads its arguments.
  Both<Revision> resolve(const std::vector<std::string>& arguments, bool staged) const;

  Submodules copy(const Revision& revision, const fs::path& folder) const;

 private:
  Revision commit(const std::string& name) const;
  Revision merge_base(const std::string& a, const std::string& b) const;

  std::shared_ptr<git_repository> repository_;
};

}  // namespace equiv::gate
