#include "harness/runner/working_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <tuple>

namespace equiv::harness {
namespace {

namespace fs = std::filesystem;

constexpr int kMostOwnDescriptors = 64;
constexpr int kSpares = 180;   // where a copy of each is kept, within the 256 that the sandbox allows
constexpr int kWidestGap = 4;  // between the descriptors that a run leaves open

bool is_open(int descriptor) { return fcntl(descriptor, F_GETFD) != -1; }

}  // namespace

WorkingFolder::WorkingFolder() : home_(fs::current_path()), folder_(home_ / "scratch") {
  // What one version wrote to the standard input, the other could read.
  if (const int nothing = open("/dev/null", O_RDONLY); nothing > STDIN_FILENO) {
    dup2(nothing, STDIN_FILENO);
    close(nothing);
  }
  for (int descriptor = 0; descriptor < kMostOwnDescriptors; ++descriptor) {
    if (!is_open(descriptor)) continue;
    dup2(descriptor, kSpares + descriptor);
    first_free_ = descriptor + 1;
  }
  // An earlier runner for the same function may have died in it.
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
  fs::create_directory(folder_, ignored);
}

void WorkingFolder::enter() const {
  fs::current_path(folder_);
  // These are files in memory, from which what an earlier run printed could be read back.
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) std::ignore = ftruncate(output, 0);
}

void WorkingFolder::leave() const {
  fs::current_path(home_);
  // A function that takes a descriptor may have been given one of the runner's, and closed it.
  for (int descriptor = 0; descriptor < first_free_; ++descriptor) dup2(kSpares + descriptor, descriptor);
  for (int descriptor = first_free_, gap = 0; gap < kWidestGap && descriptor < kSpares; ++descriptor)
    gap = close(descriptor) == 0 ? 0 : gap + 1;
  std::error_code ignored;
  if (fs::is_empty(folder_, ignored)) return;
  fs::remove_all(folder_, ignored);
  fs::create_directory(folder_, ignored);
}

}  // namespace equiv::harness
