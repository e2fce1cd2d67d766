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
constexpr std::size_t kWideRedZone = 0x5350;  // far from any round number, which is what wild indexes tend to be
constexpr std::size_t kLookAhead = 1 << 20;
constexpr std::size_t kMargin = 32ULL << 30;        // as far as an int can index
constexpr std::size_t kLargestSearched = 32 << 10;  // what is larger is a buffer

std::size_t rounded_up(std::size_t size) { return (size + 15) / 16 * 16; }

}  // namespace

Heap& Heap::instance() {
  // It is never destroyed, since operator delete asks it until the process ends.
  static Heap& heap = *(existing = new Heap());
  return heap;
}

Heap::Heap() : start_(reserve_address_space(2 * kMargin, PROT_NONE) + kMargin), used_(kRedZone) { look_ahead(); }

// What lies beyond the allocations is forbidden, and further on it is not even there.
void Heap::look_ahead() {
  if (used_ + kLookAhead / 2 <= forbidden_until_) return;
  const std::size_t end = (used_ / kLookAhead + 2) * kLookAhead;
  if (mprotect(start_, end, PROT_READ | PROT_WRITE) != 0) guard::escape({Ending::Exhausted, "runs out of memory"});
  forbid(start_ + forbidden_until_, end - forbidden_until_);
  forbidden_until_ = end;
}

std::byte* Heap::allocate(std::size_t size) {
  std::byte* address = allocate_filled(size, fill);
  if (checks_initialisation()) __msan_poison(address, size);
  return address;
}

std::byte* Heap::allocate_zeroed(std::size_t size) { return allocate_filled(size, 0); }

std::byte* Heap::allocate_filled(std::size_t size, std::uint8_t byte) {
  if (size > kCapacity || used_ + size > kCapacity) guard::escape({Ending::Exhausted, "runs out of memory"});
  guard::burn(static_cast<std::int64_t>(size / 32));
  std::byte* address = start_ + used_;
  used_ += rounded_up(size) + (is_sparse && used_ < kCapacity / 8 ? kWideRedZone : kRedZone);
  look_ahead();
  if (allocations_.size() == allocations_.capacity()) {
    const guard::Scope outside(guard::Code::Runners);
    allocations_.reserve(2 * allocations_.size() + 1024);
  }
  allocations_.push_back({address, size});
  permit(address, size);
  std::memset(address, byte, size);
  return address;
}

void Heap::release(void* address) {
  const std::size_t index = index_of(address);
  if (index == allocations_.size() || allocations_[index].address != address)
    guard::escape(guard::faulted(Fault::InvalidFree));
  if (!std::exchange(allocations_[index].is_live, false)) guard::escape(guard::faulted(Fault::DoubleFree));
  forbid(address, rounded_up(allocations_[index].size));
  allocations_[index].freed_in = step_;
  has_freed_in_step_ |= index < first_in_step_;
}

bool Heap::owns(const void* address) const {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start_) < used_;
}

std::size_t Heap::index_of(const void* address) const {
  if (!owns(address)) return allocations_.size();
  if (last_found_ < allocations_.size() && allocations_[last_found_].address == address) return last_found_;
  const auto after = std::ranges::upper_bound(allocations_, static_cast<const std::byte*>(address), std::less<>(),
                                              &Allocation::address);
  return last_found_ = after == allocations_.begin() ? allocations_.size() : after - allocations_.begin() - 1;
}

bool Heap::is_freed(const void* address) const {
  const std::size_t index = index_of(address);
  return index < allocations_.size() && !allocations_[index].is_live;
}

std::size_t Heap::readable(const void* address) const {
  const std::span allocation = allocation_around(address);
  if (allocation.empty()) return 0;
  return std::max<std::ptrdiff_t>(allocation.data() + allocation.size() - static_cast<const std::byte*>(address), 0);
}

std::span<const std::byte> Heap::allocation_around(const void* address) const {
  const std::size_t index = index_of(address);
  if (index == allocations_.size() || !allocations_[index].is_live) return {};
  return {allocations_[index].address, allocations_[index].size};
}

void Heap::begin_step() {
  ++step_;
  first_in_step_ = allocations_.size();
  has_freed_in_step_ = false;
}

bool Heap::leads_to(std::span<const std::byte> start, Sought sought, const void* address) {
  const std::size_t goal = index_of(address);
  ++search_;
  for (unsearched_.assign(1, start); !unsearched_.empty();) {
    const std::span<const std::byte> bytes = unsearched_.back();
    unsearched_.pop_back();
    for (const void* word :
         std::span(reinterpret_cast<const void* const*>(bytes.data()), bytes.size() / sizeof(void*))) {
      const std::size_t index = index_of(word);
      if (index == allocations_.size() || std::exchange(allocations_[index].visited_in, search_) == search_) continue;
      const Allocation& found = allocations_[index];
      const bool is_older = index < first_in_step_;
      if (sought == Sought::Address
              ? index == goal
              : is_older && (sought == Sought::OlderThanStep || (!found.is_live && found.freed_in == step_)))
        return true;
      if (found.is_live && found.size <= kLargestSearched) unsearched_.emplace_back(found.address, found.size);
    }
  }
  return false;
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
