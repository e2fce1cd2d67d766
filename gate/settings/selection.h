// Which part of a change to judge.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/model/obstacle.h"
#include "core/system/files.h"

namespace equiv::gate {

struct Selection {
  std::vector<std::string> functions;
  std::string new_function;        // what the one function is called in the new version
  std::vector<std::string> paths;  // relative to the root of the tree
  bool even_if_unaffected = false;

  bool is_everything() const { return functions.empty() && paths.empty(); }
  bool has_path(const fs::path& file) const {
    return paths.empty() || std::ranges::any_of(paths, [&](const std::string& path) {
             const fs::path rest = file.lexically_relative(path);
             return !rest.empty() && *rest.begin() != "..";
           });
  }
};

// Neither version has what is selected. That is a mistake in one comparison, but not in every commit of a history.
class NothingSelected : public SetupError {
 public:
  using SetupError::SetupError;
};

}  // namespace equiv::gate
