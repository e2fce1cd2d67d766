// Running independent pieces of work side by side, and sharing what several of them need.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>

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
  const T& get(const std::string& key, const std::function<T()>& compute) {
    std::unique_lock lock(mutex_);
    const auto [entry, is_new] = results_.try_emplace(key);
    if (is_new) entry->second = std::async(std::launch::deferred, compute).share();
    const std::shared_future<T> result = entry->second;
    lock.unlock();
    return result.get();
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_future<T>> results_;
};

}  // namespace equiv
