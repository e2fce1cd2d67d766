// The memory of one call, as a Domain sees it when it lays out an input or reads an outcome.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/model/contract.h"

namespace equiv::harness {

// The elements behind one pointer of the input.
struct Block {
  std::string_view name;
  FormId pointer = 0;
  std::uint64_t count = 0;
  std::uint64_t size = 0;  // in bytes
  bool is_guessed = false;
  std::byte* address = nullptr;
};

// What a pointer in an outcome leads to.
struct Region {
  const Block* block = nullptr;  // if it points into the input, or just past its end
  std::uint64_t readable = 0;    // otherwise, how many bytes are known to be there
};

class Memory {
 public:
  virtual ~Memory() = default;

  // Finds room for the block; the block's own address is ignored.
  virtual std::byte* allocate(const Block& block) = 0;
  virtual Region locate(const std::byte* address) const = 0;
  // How many of the first `size` bytes are initialised, as far as this build can tell.
  virtual std::uint64_t initialised(const std::byte* address, std::uint64_t size) const = 0;

  // Notes whether the outcome holds something that was never set.
  void require_initialised(const std::byte* address, std::uint64_t size) {
    holds_uninitialised = holds_uninitialised || initialised(address, size) < size;
  }

  Side side = Side::Old;
  std::uint64_t longest_run = 0;  // in the input; a guessed size grows with it
  std::string_view member_name;   // of the member that is being stored
  bool holds_uninitialised = false;
  std::vector<const std::byte*> path;  // the records that pointers have led through to get here
  std::uint64_t records_followed = 0;
};

}  // namespace equiv::harness
