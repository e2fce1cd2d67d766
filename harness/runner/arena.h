// Memory for the blocks behind an input's pointers. Each block lies gigabytes from the next, between bytes that
// AddressSanitizer forbids and pages that are not mapped, so that no index leads from one into another, and the
// address of a bad access tells which was overrun.
#pragma once

#include <cstddef>
#include <vector>

#include "harness/values/memory.h"

namespace equiv::harness {

// Address space that is backed only where it is touched.
std::byte* reserve_address_space(std::size_t size, int protection);

class Arena {
 public:
  static Arena& instance();

  // Ends the call if there are too many blocks, or this one is too large.
  std::byte* allocate(Block block);
  void clear();

  const std::vector<Block>& blocks() const { return blocks_; }
  // The block that the address is in, or just past.
  const Block* find(const void* address) const;
  // Whether a bad access there may have come from a pointer whose size was guessed.
  bool may_blame_guess(const void* address, bool is_unmapped) const;

 private:
  Arena();

  std::byte* start_;
  std::vector<Block> blocks_;
  std::vector<std::size_t> opened_;  // how much of each slot is mapped
};

}  // namespace equiv::harness
