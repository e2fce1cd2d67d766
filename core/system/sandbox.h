// The cage for code under test. It needs no privileges and no namespaces, so it works in containers and on CI runners.
//
//   Landlock   the system's libraries can be read, one folder can be written, and the rest cannot be opened
//   seccomp    a list of allowed system calls; any other raises SIGSYS: no sockets, processes, threads or signals
//   rlimits    file size, descriptors, stack and processor time
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/system/files.h"

namespace equiv {

struct Confinement {
  fs::path writable;
  std::vector<fs::path> readable;  // besides the system's libraries
};

// What this kernel lacks for a sandbox; nothing if all is there.
std::optional<std::string> missing_sandbox_feature();

// Prepared before a fork, entered after it.
class Sandbox {
 public:
  Sandbox(const Confinement& confinement, const fs::path& program);

  // Async-signal-safe. On failure sets errno and returns false.
  bool enter() const noexcept;

 private:
  Descriptor ruleset_;
  const std::string& filter_;
};

}  // namespace equiv
