#include "core/system/cache.h"

#include <cstdlib>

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

}  // namespace

fs::path Cache::default_root() {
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
  return checksum == checksum_of(*entry) ? entry : std::nullopt;
}

void Cache::put(std::string_view key, std::string_view bytes) const {
  replace_file(path_of(key), checksum_of(bytes).append(bytes));
}

fs::path Cache::path_of(std::string_view key) const {
  const std::string name = Digest().add(toolchain::identity()).add(key).hex();
  return root_ / "store" / name.substr(0, 2) / name.substr(2);
}

}  // namespace equiv
