#include "core/system/parallel.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

namespace equiv {

unsigned available_cores() { return llvm::hardware_concurrency().compute_thread_count(); }

void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work) {
  // Clang and our own visitors recurse as deeply as the user's expressions nest.
  constexpr std::optional<unsigned> kStackBytes = 256U << 20;
  std::atomic<std::size_t> next = 0;
  std::once_flag failed;
  std::exception_ptr failure;
  const auto drain = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      std::call_once(failed, [&] { failure = std::current_exception(); });
      next = count;
    }
  };
  std::vector<llvm::thread> threads;
  while (threads.size() < std::min<std::size_t>(count, std::max(jobs, 1U))) threads.emplace_back(kStackBytes, drain);
  for (llvm::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace equiv
