#include "core/system/resource_usage.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include <fmt/format.h>

namespace equiv {
namespace {

constexpr std::uint64_t kLeastForProcess = 8 << 20;
constexpr std::uint64_t kLeastForFile = 4096;
constexpr int kDeepestFolder = 200;

std::uint64_t room_of(const struct stat& file) { return std::max<std::uint64_t>(file.st_blocks * 512, kLeastForFile); }

}  // namespace

std::uint64_t resident_bytes(pid_t process) {
  std::uint64_t total = 0;
  std::uint64_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> total >> resident;
  return resident * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::uint64_t resident_bytes_of_group(pid_t group) {
  std::uint64_t total = 0;
  std::error_code unreadable;
  for (auto entry = fs::directory_iterator("/proc", unreadable); entry != fs::end(entry); entry.increment(unreadable)) {
    const std::string name = entry->path().filename();
    pid_t process = 0;
    std::from_chars(name.data(), name.data() + name.size(), process);
    if (process > 0 && getpgid(process) == group) total += std::max(resident_bytes(process), kLeastForProcess);
  }
  return total;
}

bool stores_more_than(std::uint64_t limit, pid_t process, const fs::path& folder) {
  std::uint64_t total = 0;
  std::error_code unreadable;
  struct stat file = {};
  for (auto entry = fs::directory_iterator(fmt::format("/proc/{}/fd", process), unreadable); entry != fs::end(entry);
       entry.increment(unreadable)) {
    if (stat(entry->path().c_str(), &file) == 0 && file.st_nlink == 0) total += room_of(file);
  }
  for (auto entry = fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied, unreadable);
       entry != fs::end(entry) && total <= limit; entry.increment(unreadable)) {
    if (entry.depth() > kDeepestFolder) return true;
    if (lstat(entry->path().c_str(), &file) == 0) {
      total += room_of(file);
      // What lies in a folder that cannot be read would go uncounted.
      if (S_ISDIR(file.st_mode) && (file.st_mode & S_IRWXU) != S_IRWXU)
        chmod(entry->path().c_str(), file.st_mode | S_IRWXU);
    } else if (errno == ENAMETOOLONG) {
      return true;
    }
  }
  return total > limit;
}

}  // namespace equiv
