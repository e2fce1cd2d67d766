// The cage for code under test. It needs no privileges and no namespaces, so it works in containers and on CI runners.
//
//   Landlock   the system's libraries can be read, one folder can be written, and the rest cannot be opened
//   seccomp    a list of allowed system calls; any other raises SIGSYS: no sockets, processes, threads or signals
//   rlimits    file size, descriptors, stack and processor time
//
// A project's build tools get a roomier one: they may start programs and threads and read the system's folders, and a
// call that is not allowed fails instead.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/system/files.h"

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

// Landlock does not guard chmod, and a linker cannot do without it. So seccomp hands each such call of a build tool to
// equiv, which makes it on the tool's behalf if the file is in the writable folder.
class ModeBroker {
 public:
  explicit ModeBroker(const fs::path& writable);

  // In the child; async-signal-safe.
  bool hand_over(int listener) const noexcept;
  // In the parent, once the child has started.
  void take_over();

  // Becomes readable when there is a call to answer.
  int descriptor() const { return listener_ ? listener_->number() : -1; }
  void answer() const;

 private:
  std::string writable_;
  std::optional<Descriptor> parent_end_;
  std::optional<Descriptor> child_end_;
  std::optional<Descriptor> listener_;
};

// Prepared before a fork, entered after it.
class Sandbox {
 public:
  Sandbox(const Confinement& confinement, const fs::path& program);

  // Async-signal-safe. On failure sets errno and returns false.
  bool enter() const noexcept;

  // Null unless this confines a build tool.
  ModeBroker* broker() { return broker_ ? &*broker_ : nullptr; }

 private:
  Descriptor ruleset_;
  const std::string& filter_;
  std::optional<ModeBroker> broker_;
};

}  // namespace equiv
