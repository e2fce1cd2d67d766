#include "harness/runner/playground.h"

#include <fcntl.h>
#include <unistd.h>

namespace equiv::harness {
namespace {

namespace fs = std::filesystem;

constexpr int kMostOwnDescriptors = 256;
constexpr int kWidestGap = 4;  // between the descriptors that a run leaves open

bool is_open(int descriptor) { return fcntl(descriptor, F_GETFD) != -1; }

}  // namespace

Playground::Playground() : home_(fs::current_path()), folder_(home_ / "playground") {
  for (int descriptor = 0; descriptor < kMostOwnDescriptors; ++descriptor) {
    if (is_open(descriptor)) first_free_ = descriptor + 1;
  }
  // An earlier runner of the same hunt may have died in it.
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
  fs::create_directory(folder_, ignored);
}

void Playground::enter() const { fs::current_path(folder_); }

void Playground::leave() const {
  fs::current_path(home_);
  for (int descriptor = first_free_, gap = 0; gap < kWidestGap; ++descriptor)
    gap = close(descriptor) == 0 ? 0 : gap + 1;
  std::error_code ignored;
  if (fs::is_empty(folder_, ignored)) return;
  fs::remove_all(folder_, ignored);
  fs::create_directory(folder_, ignored);
}

}  // namespace equiv::harness
