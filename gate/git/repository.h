// A git repository, and the choice of who reads it: libgit2, or where that cannot, the `git` command.
#pragma once

#include <functional>

#include "core/system/parallel.h"
#include "gate/git/backend.h"

namespace equiv::gate::git {

class Repository {
 public:
  // The one that holds the current folder, or that git's variables name, as they do in a hook. Else a SetupError.
  static Repository here();
  // The setting user.name, in a repository or outside one. Empty if there is none.
  static std::string user_name();

  // The submodule that is checked out at `path`.
  std::optional<Repository> submodule_at(const std::string& path) const;
  // The objects that git keeps of a submodule that is now moved, removed or not checked out.
  std::optional<Repository> stored_submodule(const std::string& name) const;
  // The same repository, but with its objects in `folder`, where they may be written.
  Repository with_objects_in(const fs::path& folder) const;

  const fs::path& checkout() const { return location_.checkout; }  // empty if it is bare
  bool is_shallow() const { return location_.is_shallow; }

  // Calls an operation of Backend. Any failure of libgit2 goes to git, which either copes or says best what is wrong.
  template <class Operation, class... Arguments>
  auto ask(Operation operation, const Arguments&... arguments) const {
    std::string need = refusal_;
    try {
      if (libgit2_) return std::invoke(operation, *libgit2_, arguments...);
    } catch (const NeedsGitCommand& refusal) {
      need = refusal.what();
    }
    return std::invoke(operation, *command_backend(location_, need), arguments...);
  }

  // What a revision names, if the repository has it.
  std::optional<Object> look_up(const std::string& revision) const;

  std::vector<std::string> remotes() const;
  // The remotes from which a partial clone gets what it left out.
  std::vector<std::string> promisors() const;

  std::string empty_tree() const { return git::empty_tree(configuration()); }

  // A `git fetch` for the user to paste into a shell.
  std::string fetch_command(const std::vector<std::string>& arguments) const;

 private:
  explicit Repository(RepositoryPaths location);
  static Repository located(const RepositoryPaths& location);
  static std::optional<Repository> submodule(const fs::path& git_folder, const fs::path& checkout);
  const Configuration& configuration() const;

  RepositoryPaths location_;
  std::shared_ptr<Backend> libgit2_;
  std::string refusal_;  // why there is no libgit2_
  std::shared_ptr<Once<Configuration>> configuration_ = std::make_shared<Once<Configuration>>();
};

}  // namespace equiv::gate::git
