// When a piece of work must stop: at a point in time, or sooner if its answer is no longer wanted.
#pragma once

#include <algorithm>
#include <chrono>
#include <stop_token>

#include "core/system/interruption.h"

namespace equiv {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

class Deadline {
 public:
  // Never, not even at an interruption. It is for brief work that is better finished.
  Deadline() = default;

  // Only at an interruption.
  static Deadline open_ended() { return Deadline().within(std::chrono::years(10)); }

  // This deadline, or `span` from now if that is sooner.
  Deadline within(Seconds span) const {
    Deadline sooner = *this;
    if (span < remaining()) sooner.end_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(span);
    return sooner;
  }

  Deadline stopped_by(std::stop_token stop) const {
    Deadline stoppable = *this;
    stoppable.stop_ = std::move(stop);
    return stoppable;
  }

  Seconds remaining() const { return std::max<Seconds>(end_ - Clock::now(), Seconds::zero()); }
  bool passed() const {
    return stop_.stop_requested() || Clock::now() >= end_ || (end_ != Clock::time_point::max() && was_interrupted());
  }

 private:
  Clock::time_point end_ = Clock::time_point::max();
  std::stop_token stop_;
};

class Stopwatch {
 public:
  Seconds elapsed() const { return Clock::now() - start_; }

 private:
  Clock::time_point start_ = Clock::now();
};

}  // namespace equiv
