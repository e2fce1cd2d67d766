// What equiv asks of a repository, in git's own terms. libgit2 answers in this process; the `git` command answers what
// libgit2 cannot. Repository::ask() chooses between them, and all that is made of the answers is above this interface.
//
// No operation refreshes the index, runs a hook, a filter or a file monitor, or goes to the network unless it says so.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/obstacle.h"
#include "core/system/files.h"

namespace equiv::gate::git {

// libgit2 has failed, or might answer otherwise than git.
struct NeedsGitCommand : SetupError {
  using SetupError::SetupError;
};

struct RepositoryPaths {
  fs::path git_folder;  // if empty, it is found from the current folder and git's variables
  fs::path checkout;    // empty if it is bare
  bool is_submodule = false;
  fs::path objects;        // a folder to use in place of its own object store
  fs::path common_folder;  // which linked worktrees share
  bool is_shallow = false;
};

using Configuration = std::map<std::string, std::string>;

struct Object {
  enum class Type { Commit, Tree, Blob, Ambiguous };

  std::string id;
  Type type;
};

struct BlobContent {
  std::string bytes;
  std::string failure;
};

struct Commit {
  std::string id;
  std::string short_id;
  std::vector<std::string> parents;
  std::string subject;
  std::vector<std::string> trailers;  // each as "Key: value"
};

// Which parents a walk through the history follows.
enum class Parents { All, First, None };

struct TreeEntry {
  unsigned mode;
  std::string id;
  std::string path;
  bool is_conflicted = false;
};

struct WorktreeStatus {
  std::vector<TreeEntry> index;
  std::vector<std::string> doubtful;  // untracked, modified or in conflict; or marked so that git does not look
  std::vector<std::string> skipped;   // marked skip-worktree, as outside a sparse checkout
};

// Safe to use from several threads. A failure is a SetupError.
class Backend {
 public:
  using Names = std::vector<std::string>;

  virtual ~Backend() = default;

  virtual RepositoryPaths locate() = 0;
  // The `git` command gives this outside a repository too.
  virtual Configuration configuration() = 0;

  // What a revision names, with tags peeled.
  virtual std::optional<Object> look_up(const std::string& revision) = 0;
  // A branch that is damaged is not unborn.
  virtual bool is_head_unborn() = 0;
  // The peeled id of each, by its short name.
  virtual std::map<std::string, std::string> tags() = 0;
  // Those that `tips` reach and `excluded` do not, parents before children. A tree reaches none.
  virtual std::vector<Commit> commits(const Names& tips, const Names& excluded, Parents parents) = 0;
  virtual Names merge_bases(const std::string& a, const std::string& b) = 0;

  // One for each id, of a blob or a commit.
  virtual std::vector<BlobContent> read(std::span<const std::string> ids, Object::Type type) = 0;
  // Gets from `remotes` the blobs that a partial clone lacks. Returns those that it still lacks, each with the cause.
  virtual std::map<std::string, std::string> fetch(const Names& ids, const Names& remotes) = 0;

  // These three may fetch trees. Their entries are files, links and submodules, at any depth.
  virtual std::vector<TreeEntry> tree(const std::string& id) = 0;
  virtual std::vector<TreeEntry> staged() = 0;  // without those that are only intended to be added
  virtual WorktreeStatus status() = 0;

  // A folder stands for all that is in it.
  virtual Names ignored() = 0;
  // Stores files of the checkout as blobs, converted as for a commit. Returns their ids, up to one that it cannot read.
  virtual Names store(std::span<const std::string> paths) = 0;
};

// Throws NeedsGitCommand, as do its operations.
std::unique_ptr<Backend> libgit2_backend(const RepositoryPaths& location);
// `need` is why libgit2 will not do, for the error if git is not installed.
std::unique_ptr<Backend> command_backend(const RepositoryPaths& location, const std::string& need);

std::string empty_tree(const Configuration& configuration);
bool is_branch_name(const std::string& name);

}  // namespace equiv::gate::git
