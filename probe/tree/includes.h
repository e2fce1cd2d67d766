// Finds the include paths that a file needs from the layout of its tree: `#include "net/url.h"` and a file
// include/net/url.h make `-iquote include`. It reads the text alone, so it also follows includes that are inactive.
//
// Where two different headers fit equally well, it picks neither. The file then fails to compile, which is better
// than a verdict on a program that nobody builds.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/model/flags.h"
#include "probe/tree/file_scan.h"
#include "probe/tree/tree.h"

namespace equiv::probe {

struct Includes {
  Flags flags;
  std::set<std::string> files;  // of the tree, the includer among them
};

class IncludeFinder {
 public:
  explicit IncludeFinder(const Tree& tree);

  // Folders that `flags` name are searched first.
  Includes find(const std::string& path, const Flags& flags) const;

 private:
  std::optional<std::string> file_in(const fs::path& folder, const std::string& name) const;
  std::optional<std::string> best_folder(const std::string& includer, const std::string& name) const;

  const Tree& tree_;
  std::multimap<std::string, std::string> by_file_name_;
  mutable Once<std::vector<Inclusion>> inclusions_;
};

}  // namespace equiv::probe
