// A store of build products, each under a key that digests all that went into it. Entries are written whole and
// carry their own checksum, so runs can share a cache, and a damaged entry is merely a miss. Past a size
// limit, the entries that were used longest ago go.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/system/files.h"

namespace equiv {

class Cache {
 public:
  explicit Cache(const fs::path& root) : root_(fs::absolute(root)) {}

  // $EQUIV_CACHE_DIR, else equiv's folder in the XDG cache.
  static fs::path default_root();

  const fs::path& root() const { return root_; }
  std::optional<std::string> get(std::string_view key) const;
  void put(std::string_view key, std::string_view bytes) const;

 private:
  fs::path path_of(std::string_view key) const;

  fs::path root_;
};

}  // namespace equiv
