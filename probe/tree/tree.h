// One version of a project's files, as the compiler sees them: under a root on disk.
//
// A folder is used where it lies. A snapshot gets a root of its own, which starts empty, and a file is written there
// only when something asks for it. So a large repository costs no more than the part that a change reaches.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/side.h"
#include "core/system/parallel.h"
#include "core/system/snapshot.h"
#include "probe/tree/file_kinds.h"

namespace equiv::probe {

// The user's word on which files are the library's, as glob patterns. One that fits a folder covers all in it.
struct FilePatterns {
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::vector<std::string> public_headers;
  // The files that are the library's whatever their folder is called.
  std::set<std::string> in_library;
  // Those that only test programs are made of, wherever they lie.
  std::set<std::string> in_tests;
  // Those that a build compiles as C or C++ whatever their extension is.
  std::set<std::string> sources;

  bool operator==(const FilePatterns&) const = default;
};

class Tree {
 public:
  // All the files under a folder, or one file on its own.
  explicit Tree(const fs::path& place) : Tree(flatten_links(snapshot_of(place)), place, {}) {}
  // Its links must have been flattened. `place` is where it lies on disk, or empty.
  Tree(Snapshot snapshot, const fs::path& place, FilePatterns patterns);

  const fs::path& root() const { return root_; }
  // The user's folder, if that is the root.
  fs::path place() const { return scratch_ ? fs::path() : root_; }
  const std::set<std::string>& files() const { return files_; }  // relative to the root
  const Snapshot& snapshot() const { return snapshot_; }
  const FilePatterns& patterns() const { return patterns_; }
  bool is_single_file() const { return is_single_file_; }

  // These take any path that the compiler might, so for a tree that is used where it lies, one outside it too.
  bool has_file(const fs::path& path) const;
  bool has_folder(const fs::path& path) const;
  // Makes sure that the path means on disk what it means in the tree.
  void expose(const fs::path& path) const;

  FileKind kind_of(const std::string& path) const;
  bool is_code(const std::string& path) const { return probe::is_code(path) || patterns_.sources.contains(path); }
  // Whether it has a main function, a test or a fuzz target.
  bool reads_as_test(const std::string& path) const;
  bool uses_test_framework(const std::string& path) const;

  // A file that is given on its own is the library.
  Owner owner_of(const fs::path& path) const;
  // Whether it is reached through a link, and is code with the same owner under its own name too.
  bool is_second_name(const std::string& path) const;
  // Whether it is a test or an example, and so neither the library's nor vendored.
  bool is_for_trying_out(const fs::path& path) const;
  bool is_included_by_user(const std::string& path) const;
  bool is_excluded_by_user(const std::string& path) const;
  bool is_public_by_user(const std::string& path) const;
  // The outermost folder that makes a file not the library's; empty if it is not the folder that does.
  std::string folder_aside(const fs::path& path) const;

  // Both are empty for a file that is not there. They throw a SetupError if one of the library's cannot be read.
  const std::string& text(const std::string& path) const;
  const std::string& digest(const std::string& path) const;

 private:
  Owner owner_of_folders(const fs::path& path) const;
  Owner owner_of_one_folder(const fs::path& folder) const;

  std::optional<ScratchFolder> scratch_;
  bool is_single_file_ = false;
  fs::path root_;
  Snapshot snapshot_;
  FilePatterns patterns_;
  std::set<std::string> files_;
  std::map<std::string, Owner> special_folders_;  // submodules, and what a build has left behind
  mutable Once<std::string> texts_;
  mutable Once<std::string> digests_;
  mutable Once<Owner> owners_;
  mutable Once<Owner> folder_owners_;
  mutable Once<bool> uses_test_framework_;
  mutable Once<bool> exposed_;
};

// The paths that only one tree has, or whose entries differ.
std::set<std::string> changed_paths(const Both<const Tree*>& trees);

}  // namespace equiv::probe
