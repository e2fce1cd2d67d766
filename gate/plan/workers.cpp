#include "gate/plan/workers.h"

#include <condition_variable>
#include <list>

#include <llvm/ADT/ScopeExit.h>

#include "core/system/parallel.h"

namespace equiv::gate {
namespace {

// The planner's answers also change with the time.
constexpr std::chrono::milliseconds kLongestWait(50);

class Workers {
 public:
  Workers(Planner& planner, const WorkerCallbacks& work, const Deadline& deadline)
      : planner_(planner), work_(work), deadline_(deadline) {}

  void work(WorkerLane lane) {
    std::unique_lock lock(mutex_);
    // If a turn throws, the others must not wait for it.
    const auto ending = llvm::make_scope_exit([&] {
      if (!lock.owns_lock()) lock.lock();
      is_over_ = true;
      changed_.notify_all();
    });
    while (!is_over_) {
      if (const std::optional<EngineTurn> turn = deadline_.passed() ? std::nullopt : planner_.start_next(lane, now())) {
        take(*turn, lock);
        continue;
      }
      const std::uint64_t seen = idle_at_[lane] = events_;
      if (running_.empty() && idle_at_[WorkerLane::Main] == seen && idle_at_[WorkerLane::Proofs] == seen) return;
      changed_.wait_for(lock, kLongestWait, [&] { return is_over_ || events_ != seen; });
    }
  }

  void supervise() {
    std::unique_lock lock(mutex_);
    for (bool is_last = false; !is_last;) {
      is_last = is_over_;
      for (auto& [turn, stop] : running_) {
        if (is_over_ || !planner_.is_wanted(turn, now())) stop.request_stop();
      }
      if (!is_over_) changed_.wait_for(lock, kLongestWait);
    }
  }

 private:
  Seconds now() const { return stopwatch_.elapsed(); }

  void note_event() {
    ++events_;
    changed_.notify_all();
  }

  void take(const EngineTurn& turn, std::unique_lock<std::mutex>& lock) {
    const auto entry = running_.emplace(running_.end(), turn, std::stop_source());
    note_event();
    lock.unlock();
    work_.take(turn, entry->second.get_token());
    lock.lock();
    running_.erase(entry);
    planner_.finish(turn, work_.status_of(turn.function), now());
    note_event();
  }

  Planner& planner_;
  const WorkerCallbacks& work_;
  const Deadline& deadline_;
  const Stopwatch stopwatch_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<std::pair<EngineTurn, std::stop_source>> running_;
  std::uint64_t events_ = 1;                     // turns that have begun or ended
  std::map<WorkerLane, std::uint64_t> idle_at_;  // after which of them a lane last found nothing to do
  bool is_over_ = false;
};

}  // namespace

void work_through(Planner& planner, const WorkerCallbacks& work, unsigned jobs, const Deadline& deadline) {
  Workers workers(planner, work, deadline);
  parallel_for(2 * jobs + 1, 2 * jobs + 1, [&](std::size_t thread) {
    thread == 0 ? workers.supervise() : workers.work(thread % 2 == 1 ? WorkerLane::Main : WorkerLane::Proofs);
  });
}

}  // namespace equiv::gate
