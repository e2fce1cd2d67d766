#include "harness/runner/heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "harness/runner/arena.h"
#include "harness/runner/guard.h"
#include "harness/runner/sanitizers.h"

namespace equiv::harness {
namespace {

constexpr std::size_t kRedZone = 112;
constexpr std::size_t kLookAhead = 1 << 20;

std::size_t rounded_up(std::size_t size) { return (size + 15) / 16 * 16; }

}  // namespace

Heap& Heap::instance() {
  static Heap heap;
  return heap;
}

Heap::Heap() : start_(reserve_address_space(kCapacity + 2 * kLookAhead, PROT_READ | PROT_WRITE)), used_(kRedZone) {}

std::byte* Heap::allocate(std::size_t size) {
  if (size > kCapacity || used_ + size > kCapacity) guard::escape(Ending::Exhausted, "runs out of memory");
  guard::burn(static_cast<std::int64_t>(size / 32));
  std::byte* address = start_ + used_;
  used_ += rounded_up(size) + kRedZone;
  if (used_ + kLookAhead / 2 > forbidden_until_) {
    forbid(start_ + forbidden_until_, used_ + kLookAhead - forbidden_until_);
    forbidden_until_ = used_ + kLookAhead;
  }
  allocations_.push_back({address, size});
  permit(address, size);
  std::memset(address, fill, size);
  if (checks_initialisation()) __msan_poison(address, size);
  return address;
}

void Heap::release(void* address) {
  const std::size_t index = index_of(address);
  if (index == allocations_.size() || allocations_[index].address != address)
    guard::escape(Ending::Faulted, "free of a pointer that malloc did not return");
  if (!std::exchange(allocations_[index].is_live, false)) guard::escape(Ending::Faulted, "double free");
  forbid(address, rounded_up(allocations_[index].size));
}

bool Heap::owns(const void* address) const {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start_) < used_;
}

std::size_t Heap::index_of(const void* address) const {
  const auto after = std::ranges::upper_bound(allocations_, static_cast<const std::byte*>(address), std::less<>(),
                                              &Allocation::address);
  return !owns(address) || after == allocations_.begin() ? allocations_.size() : after - allocations_.begin() - 1;
}

bool Heap::is_freed(const void* address) const {
  const std::size_t index = index_of(address);
  return index < allocations_.size() && !allocations_[index].is_live;
}

std::size_t Heap::readable(const void* address) const {
  const std::size_t index = index_of(address);
  if (index == allocations_.size() || !allocations_[index].is_live) return 0;
  return std::max<std::ptrdiff_t>(
      allocations_[index].address + allocations_[index].size - static_cast<const std::byte*>(address), 0);
}

void Heap::keep() {
  kept_allocations_ = allocations_;
  kept_bytes_.resize(used_);
  copy_unchecked(kept_bytes_.data(), start_, used_);
}

void Heap::restore() {
  if (allocations_.empty()) return;
  forbid(start_, used_);
  used_ = kept_bytes_.size();
  allocations_ = kept_allocations_;
  if (!allocations_.empty()) copy_unchecked(start_, kept_bytes_.data(), used_);
  for (const Allocation& allocation : allocations_)
    permit(allocation.address, allocation.is_live ? allocation.size : 0);
}

}  // namespace equiv::harness
