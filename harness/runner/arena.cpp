#include "harness/runner/arena.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "harness/runner/guard.h"
#include "harness/runner/sanitizers.h"

namespace equiv::harness {
namespace {

constexpr std::size_t kSlots = 256;
constexpr std::size_t kStride = 0x9357'0000;  // far from any power of two, which is what wild indexes tend to be
constexpr std::size_t kMargin = 16 * kStride;
constexpr std::size_t kSpan = kSlots * kStride + 2 * kMargin;
constexpr std::size_t kSlotSize = 1 << 20;  // a larger block gets a multiple of it
constexpr std::size_t kLargestBlock = 6 * kMostBytesInRun;
constexpr std::size_t kLead = 4096;

bool is_within(const void* address, const std::byte* start, std::size_t size) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) <= size;
}

std::size_t room_for(const Block& block) { return (block.size + 2 * kLead + kSlotSize - 1) / kSlotSize * kSlotSize; }

}  // namespace

std::byte* reserve_address_space(std::size_t size, int protection) {
  // A sanitizer's mmap would clear the shadow of all of it.
  const long address = syscall(SYS_mmap, nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (address == -1) throw std::system_error(errno, std::generic_category(), "cannot reserve address space");
  return reinterpret_cast<std::byte*>(address);
}

Arena& Arena::instance() {
  static Arena arena;
  return arena;
}

Arena::Arena() : start_(reserve_address_space(kSpan, PROT_NONE)), opened_(kSlots) { blocks_.reserve(kSlots); }

std::byte* Arena::allocate(Block block) {
  if (blocks_.size() == kSlots || block.size > kLargestBlock)
    guard::escape({Ending::Invalid, "the input is too large"});
  std::byte* slot = start_ + kMargin + blocks_.size() * kStride;
  if (std::size_t& opened = opened_[blocks_.size()]; opened < room_for(block)) {
    if (mprotect(slot, room_for(block), PROT_READ | PROT_WRITE) != 0)
      guard::escape({Ending::Invalid, "the input is too large"});
    opened = room_for(block);
    forbid(slot, opened);
  }
  block.address = slot + kLead;
  permit(block.address, block.size);
  return blocks_.emplace_back(block).address;
}

void Arena::clear() {
  for (const Block& block : blocks_) forbid(block.address, (block.size + 7) / 8 * 8);
  blocks_.clear();
}

const Block* Arena::find(const void* address) const {
  const auto found =
      std::ranges::find_if(blocks_, [&](const Block& block) { return is_within(address, block.address, block.size); });
  return found != blocks_.end() ? &*found : nullptr;
}

bool Arena::may_blame_guess(const void* address, bool is_unmapped) const {
  const auto is_stated_and_near = [&](const Block& block) {
    return !block.is_guessed && is_within(address, block.address - kLead, room_for(block));
  };
  return std::ranges::any_of(blocks_, &Block::is_guessed) && std::ranges::none_of(blocks_, is_stated_and_near) &&
         (is_unmapped || is_within(address, start_, kSpan));
}

}  // namespace equiv::harness
