// A child process that answers one request after another, for work that costs less than starting a program does. It
// runs under the limits of process.h, and is killed when it breaks one or this goes.
//
// Its stdin and stdout are one socket. Each request and each reply ends with a zero byte.
#pragma once

#include <sys/types.h>

#include "core/system/process.h"

namespace equiv {

class Worker {
 public:
  // Throws a SetupError if the program cannot be started.
  Worker(const fs::path& program, std::uint64_t memory_limit);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // A success holds the reply as its output. After anything else the worker is of no more use.
  ProcessResult ask(std::string request, const Deadline& deadline);

 private:
  std::uint64_t memory_limit_;
  std::optional<Descriptor> socket_;
  pid_t child_ = 0;
};

}  // namespace equiv
