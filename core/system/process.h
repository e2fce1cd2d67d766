// Child processes with hard limits. Each gets a process group of its own, which is killed when run() returns, and
// sees none of equiv's environment or descriptors.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/system/deadline.h"
#include "core/system/files.h"
#include "core/system/sandbox.h"

namespace equiv {

struct Command {
  std::vector<std::string> arguments;  // the first is the path of the program
  fs::path directory;                  // equiv's own if empty
  std::vector<std::string> environment;
  std::string input;
  Deadline deadline;
  // Enforced by watching the resident size, since AddressSanitizer cannot start under RLIMIT_AS.
  std::uint64_t memory_limit = 4ULL << 30;
  std::optional<Confinement> confinement;
  std::uint64_t disk_limit = 8ULL << 30;   // on what a confined child keeps in its folder, or in files without a name
  bool forks = false;                      // the memory limit is then on its whole process group
  std::optional<Seconds> processor_limit;  // past which it has timed out, however busy the machine is
};

struct ProcessResult {
  enum class How { Exited, Signalled, TimedOut, OutOfMemory, OutOfDisk };

  How how = How::Signalled;
  int code = 0;  // the exit status or the signal
  std::string output;
  std::string errors;

  bool succeeded() const { return how == How::Exited && code == 0; }
  // Such as "exited with status 3".
  std::string describe() const;
};

// Throws a SetupError if the program cannot be started.
ProcessResult run(const Command& command);

// How many so far could not be started, or were killed by a signal that no limit of ours sent.
std::uint64_t children_lost();

}  // namespace equiv
