// The sandbox for code under test. It needs no privileges or namespaces, so it works in containers and on CI runners.
//
//   Landlock   the system's libraries can be read, one folder can be written, and the rest cannot be opened
//   seccomp    a list of allowed system calls; any other raises SIGSYS: no sockets, processes, threads or signals
//   rlimits    file size, descriptors, stack and processor time
//
// A project's build tools get a looser one: they may start programs and threads and read the system's folders, and a
// call that is not allowed fails instead.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/system/files.h"
#include "core/system/syscall_supervisor.h"

namespace equiv {

struct Confinement {
  enum class Profile { CodeUnderTest, BuildTool };

  fs::path writable;
  std::vector<fs::path> readable;  // besides the system's libraries; a build tool may also run what is there
  Profile profile = Profile::CodeUnderTest;
  std::vector<fs::path> hidden;  // closed to a build tool even if they lie in a system folder, as /usr/src/app does
};

// What this kernel lacks for a sandbox; nothing if all is there.
std::optional<std::string> missing_sandbox_feature();

// The kernel's, or $EQUIV_LANDLOCK_ABI if that is lower, so that an older kernel can be tested on this one.
long landlock_version();

// Prepared before a fork, entered after it.
class Sandbox {
 public:
  Sandbox(const Confinement& confinement, const fs::path& program);

  // Async-signal-safe. On failure sets errno and returns false.
  bool enter() const noexcept;

  // Null unless this confines a build tool.
  SyscallSupervisor* broker() { return broker_ ? &*broker_ : nullptr; }

 private:
  Descriptor ruleset_;
  const std::string& filter_;
  const std::string& filter_without_broker_;
  std::optional<SyscallSupervisor> broker_;
};

}  // namespace equiv
