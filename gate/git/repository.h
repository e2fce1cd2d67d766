// A git repository, reached through the `git` command, which alone reads every kind that git can make.
//
// No call refreshes the index, runs a hook or a file monitor, or goes to the network unless it says so.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/system/parallel.h"
#include "core/system/process.h"

namespace equiv::gate::git {

struct Call {
  std::vector<std::string> arguments;
  std::string input;
  bool may_fetch = false;  // what a partial clone lacks, from its remote
};

class Repository {
 public:
  // The one that holds the current folder, or that git's variables name, as they do in a hook. Else a SetupError.
  static Repository here();

  // The submodule that is checked out at `path`.
  std::optional<Repository> submodule_at(const std::string& path) const;
  // The objects that git keeps of a submodule that is now moved, removed or not checked out.
  std::optional<Repository> stored_submodule(const std::string& name) const;
  // The same repository, but one that reads files on disk without the programs that `filter` attributes name.
  Repository without_filters() const;
  // The same repository, but with its objects in `folder`, where they may be written.
  Repository with_objects_in(const fs::path& folder) const;

  const fs::path& checkout() const { return checkout_; }  // empty if it is bare
  bool is_shallow() const { return is_shallow_; }

  Completion run(const Call& call) const;
  // What the call prints. If it fails, a SetupError that opens with `failure`.
  std::string output(const Call& call, const std::string& failure) const;

  // The names of a kind that the configuration has a section for, such as each "remote" or "filter".
  std::vector<std::string> sections(const std::string& kind) const;
  // The remotes from which a partial clone gets what it left out.
  std::vector<std::string> promisors() const;

  std::string empty_tree() const;

  // A `git fetch` for the user to paste into a shell.
  std::string fetch_command(const std::vector<std::string>& arguments) const;

 private:
  using Variables = std::map<std::string, std::string>;

  Repository() = default;
  bool locate(std::string& complaint);
  std::optional<Repository> submodule(const fs::path& git_folder, const fs::path& checkout) const;
  const Variables& configuration() const;

  fs::path program_;
  std::vector<std::string> options_;
  Variables environment_;
  fs::path git_folder_;
  fs::path common_folder_;  // which linked worktrees share
  fs::path checkout_;
  bool is_shallow_ = false;
  bool is_submodule_ = false;
  std::shared_ptr<Once<Variables>> configuration_ = std::make_shared<Once<Variables>>();
};

// What git said of a failure, on one line.
std::string complaint_of(const Completion& completion);

// Whether a path is relative and normal, and so cannot lead out of the folder that it is joined to.
bool stays_inside(std::string_view path);

}  // namespace equiv::gate::git
