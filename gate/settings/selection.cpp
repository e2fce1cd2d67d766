#include "gate/settings/selection.h"

#include <algorithm>

namespace equiv::gate {

bool Selection::has_path(const fs::path& file) const {
  return paths.empty() || std::ranges::any_of(paths, [&](const std::string& path) {
           const fs::path rest = file.lexically_relative(path);
           return !rest.empty() && *rest.begin() != "..";
         });
}

}  // namespace equiv::gate
