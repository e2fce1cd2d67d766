// A build speaks of the folders in which it was configured. Places turns such paths into ones relative to the root of
// the tree, so that each version reads its own files, and equal builds are equal wherever they were made.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/system/files.h"

namespace equiv::probe {

// `path` as seen from `directory`, without dots or a last slash.
fs::path resolve(const fs::path& directory, const fs::path& path);

// One that cannot be looked at is none.
bool is_file(const fs::path& path);

// The text of a header at `from` that only includes `to`. Both are relative to the root.
std::string forwarding_header(const fs::path& from, const fs::path& to);

class PathMapper {
 public:
  // The absolute `folder` is `name` in the tree; "." for the root.
  void add(const fs::path& folder, std::string_view name);

  // Nothing if the absolute, normal `path` is outside the project.
  std::optional<std::string> in_tree(const fs::path& path) const;

  // With each mention of a folder replaced by its name.
  std::string scrub(std::string text) const;

  // The same for a generated file at `path`, whose #include lines must still find their headers.
  std::string scrub_file(const fs::path& path, const std::string& text) const;

 private:
  std::map<std::string, std::string, std::greater<>> folders_;  // so an inner one comes before its parent
};

}  // namespace equiv::probe
