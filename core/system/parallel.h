// Running independent pieces of work side by side, and sharing what several of them need.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

namespace equiv {

// The cores that this process may use.
unsigned available_cores();

// Calls work(0) to work(count - 1), starting them in that order, on at most `jobs` threads with deep stacks.
// If any throws, no more are started and the first exception is thrown again here.
void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work);

// Computes each key's value once; other threads that ask meanwhile wait for it. An exception is shared likewise.
template <class T>
class Once {
 public:
  template <class Compute>
  const T& get(const std::string& key, const Compute& compute) {
    std::unique_lock lock(mutex_);
    Slot& slot = slots_[key];
    lock.unlock();
    const std::scoped_lock turn(slot.mutex);
    try {
      if (!slot.value && !slot.failure) slot.value.emplace(compute());
    } catch (...) {
      slot.failure = std::current_exception();
    }
    if (slot.failure) std::rethrow_exception(slot.failure);
    return *slot.value;
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<T> value;
    std::exception_ptr failure;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Slot> slots_;
};

}  // namespace equiv
