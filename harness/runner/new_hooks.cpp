// Takes the place of operator new and delete in the whole process. A module and the C++ library free each other's
// memory, so diverting the module's calls alone would not do.
#include <array>
#include <cstdlib>
#include <new>
#include <utility>

#include "harness/runner/arena.h"
#include "harness/runner/guard.h"
#include "harness/runner/heap.h"

using namespace equiv::harness;

namespace {

// For the runner's own small blocks, on which AddressSanitizer's allocator would spend a tenth of the fuzzing time.
class Pool {
 public:
  // Null if it is too large, or none is left.
  void* take(std::size_t size) {
    for (std::size_t shelf = 0; shelf < kShelves; ++shelf) {
      if (size > kSmallest << shelf) continue;
      if (free_[shelf] != nullptr) return std::exchange(free_[shelf], *static_cast<void**>(free_[shelf]));
      if (used_[shelf] == kShelfSize) return nullptr;
      return &bytes_[shelf * kShelfSize + std::exchange(used_[shelf], used_[shelf] + (kSmallest << shelf))];
    }
    return nullptr;
  }

  // False if it is not from here.
  bool give_back(void* address) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(&bytes_);
    if (offset >= bytes_.size()) return false;
    *static_cast<void**>(address) = std::exchange(free_[offset / kShelfSize], address);
    return true;
  }

 private:
  static constexpr std::size_t kSmallest = 32;
  static constexpr std::size_t kShelves = 7;  // each has blocks twice as large as the last
  static constexpr std::size_t kShelfSize = 4 << 20;

  std::array<void*, kShelves> free_;  // each block holds the address of the next
  std::array<std::size_t, kShelves> used_;
  alignas(std::max_align_t) std::array<std::byte, kShelves * kShelfSize> bytes_;
};

Pool pool;

}  // namespace

void* operator new(std::size_t size) {
  if (guard::running == guard::Code::Modules) return Heap::instance().allocate(size);
  // A replay has no need of speed, and is better checked in full.
  void* address = guard::is_fuzzing ? pool.take(size) : nullptr;
  if (address == nullptr) address = std::malloc(size);
  if (address == nullptr) throw std::bad_alloc();
  return address;
}

void operator delete(void* address) noexcept {
  if (pool.give_back(address)) return;
  if (Heap::has_address(address)) return Heap::instance().release(address);
  if (guard::running == guard::Code::Modules && Arena::instance().find(address) != nullptr)
    guard::escape({equiv::Ending::Invalid, "it frees an argument"});
  std::free(address);
}

void* operator new[](std::size_t size) { return operator new(size); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
void operator delete[](void* address) noexcept { operator delete(address); }
void operator delete(void* address, std::size_t) noexcept { operator delete(address); }
void operator delete[](void* address, std::size_t) noexcept { operator delete(address); }
