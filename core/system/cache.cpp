#include "core/system/cache.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <vector>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/xxhash.h>

#include "core/model/obstacle.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"

namespace equiv {
namespace {

constexpr std::size_t kChecksumLength = 16;

std::string checksum_of(std::string_view bytes) {
  return fmt::format("{:016x}", llvm::xxh3_64bits(llvm::StringRef(bytes)));
}

fs::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::uint64_t size_limit() {
  const std::string text = from_environment("EQUIV_CACHE_LIMIT");
  std::uint32_t mebibytes = 2048;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), mebibytes);
  if (!text.empty() && (error != std::errc() || end != text.data() + text.size()))
    throw SetupError("EQUIV_CACHE_LIMIT must be a whole number of MiB, not " + text);
  return std::uint64_t{mebibytes} << 20;
}

// Another run may be doing the same, so any file may be gone when its turn comes.
void trim(const fs::path& store, std::uint64_t limit) {
  struct Entry {
    fs::file_time_type last_use;
    std::uint64_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::error_code gone;
  for (const fs::directory_entry& shelf : fs::directory_iterator(store, gone)) {
    for (const fs::directory_entry& file : fs::directory_iterator(shelf, gone)) {
      if (const auto size = file.file_size(gone); !gone) entries.push_back({file.last_write_time(gone), size, file});
    }
  }
  std::ranges::sort(entries, std::greater(), &Entry::last_use);
  std::uint64_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.size;
    if (total > limit) fs::remove(entry.path, gone);
  }
}

}  // namespace

fs::path Cache::default_root() {
  size_limit();  // a mistake in it is refused before any work is done
  if (fs::path own = from_environment("EQUIV_CACHE_DIR"); !own.empty()) return own;
  if (const fs::path xdg = from_environment("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "equiv";
  if (const fs::path home = from_environment("HOME"); !home.empty()) return home / ".cache/equiv";
  throw SetupError("there is no home folder for the cache; set EQUIV_CACHE_DIR");
}

std::optional<std::string> Cache::get(std::string_view key) const {
  std::optional<std::string> entry = read_file(path_of(key));
  if (!entry || entry->size() < kChecksumLength) return std::nullopt;
  const std::string checksum = entry->substr(0, kChecksumLength);
  entry->erase(0, kChecksumLength);
  if (checksum != checksum_of(*entry)) return std::nullopt;
  std::error_code read_only;
  fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), read_only);
  return entry;
}

void Cache::put(std::string_view key, std::string_view bytes) const {
  replace_file(path_of(key), checksum_of(bytes).append(bytes));
  // At a run's first entry, and then each time that it has added a sixteenth of the limit.
  static std::atomic<std::int64_t> until_trim = 0;
  const std::int64_t left = until_trim -= std::ssize(bytes) + kChecksumLength;
  if (left >= 0) return;
  const std::uint64_t limit = size_limit();
  until_trim = static_cast<std::int64_t>(limit / 16);
  trim(root_ / "store", limit - limit / 16);
}

fs::path Cache::path_of(std::string_view key) const {
  const std::string name = Digest().add(toolchain::identity()).add(key).hex();
  return root_ / "store" / name.substr(0, 2) / name.substr(2);
}

}  // namespace equiv
