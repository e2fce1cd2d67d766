// Shows where a run's time goes. With EQUIV_TIMINGS set, each step prints a line to stderr as it ends: when it began,
// how long it took, and how much of that its own thread computed.
//
//    2.31 +  0.84 s, 0.80 cpu  parse src/format.cc
#pragma once

#include <string>

#include "core/system/deadline.h"

namespace equiv {

class TimedStep {
 public:
  explicit TimedStep(std::string name);
  TimedStep(const TimedStep&) = delete;
  TimedStep& operator=(const TimedStep&) = delete;
  ~TimedStep();

 private:
  std::string name_;
  Seconds start_;
  Seconds cpu_at_start_;
};

}  // namespace equiv
