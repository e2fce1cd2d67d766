// A build looks inside few of its sources and headers while it is configured, and the kernel says which. What it
// answers then holds whatever the others say: one run serves both versions, and every later edit to those.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "core/system/files.h"

namespace equiv::probe {

class OpenWatcher {
 public:
  OpenWatcher();

  // From now on, notes the files in the folder and below it that anything opens or moves away. Call it once.
  void start(const fs::path& root);

  // Their paths from the root; nothing if they cannot be told.
  std::optional<std::set<std::string>> stop();

 private:
  void read_events();

  Descriptor events_;
  std::map<int, fs::path> folders_;  // by the number of each watch
  std::optional<std::set<std::string>> opened_;
  std::jthread reader_;  // the kernel's queue holds fewer events than a configure script makes
};

}  // namespace equiv::probe
