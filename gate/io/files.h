// Guards for files that others may have named, or may be writing.
#pragma once

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

#include "core/model/text.h"
#include "core/system/files.h"

namespace equiv::gate {

// Whether a path is relative and normal, and so cannot lead out of the folder that it is joined to.
inline bool stays_inside(const fs::path& path) {
  const auto is_name = [](std::string_view part) { return !part.empty() && part != "." && part != ".."; };
  return path.has_filename() && path.native().find('\0') == std::string::npos &&
         std::ranges::all_of(split(path.native(), '/'), is_name);
}

// Keeps any other equiv waiting that locks the same file or folder.
class FileLock {
 public:
  explicit FileLock(const fs::path& path) : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(file_.number(), LOCK_EX);
  }

 private:
  Descriptor file_;
};

}  // namespace equiv::gate
