#include "core/system/timing.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace equiv {
namespace {

const Stopwatch kSinceStart;

Seconds cpu_of_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

TimedStep::TimedStep(std::string name)
    : name_(std::move(name)), start_(kSinceStart.elapsed()), cpu_at_start_(cpu_of_thread()) {}

TimedStep::~TimedStep() {
  if (std::getenv("EQUIV_TIMINGS") == nullptr) return;
  std::fprintf(stderr, "%6.2f + %5.2f s, %.2f cpu  %s\n", start_.count(), (kSinceStart.elapsed() - start_).count(),
               (cpu_of_thread() - cpu_at_start_).count(), name_.c_str());
}

}  // namespace equiv
