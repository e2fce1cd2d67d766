// A seccomp supervisor for sandboxed build tools. Two things that they need cannot be left to Landlock. It does not
// guard chmod, which a linker needs. And its first version forbids every rename or link from one folder to another,
// which is how CMake puts its reply in place. So seccomp hands those calls to equiv, which makes them on the tool's
// behalf, inside the writable folder only.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/system/files.h"

namespace equiv {

class SyscallSupervisor {
 public:
  static constexpr std::string_view kModeCalls = "chmod fchmod fchmodat";
  static constexpr std::string_view kMoveCalls = "link linkat rename renameat renameat2";

  explicit SyscallSupervisor(const fs::path& writable);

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

}  // namespace equiv
