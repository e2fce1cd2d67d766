// The heap behind a module's malloc and new. It never reuses memory within a call, so a use after free always shows,
// and it is emptied at a stroke between calls, however the last one ended.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace equiv::harness {

class Heap {
 public:
  static constexpr std::size_t kCapacity = 256 << 20;

  static Heap& instance();

  // Both end the call if they cannot do what is asked.
  std::byte* allocate(std::size_t size);
  std::byte* allocate_zeroed(std::size_t size);
  void release(void* address);

  // As owns(), but safe to ask before there is a heap.
  static bool has_address(const void* address) { return existing != nullptr && existing->owns(address); }
  bool owns(const void* address) const;
  bool is_freed(const void* address) const;
  // How many bytes there are from the address to the end of the live allocation that it is in.
  std::size_t readable(const void* address) const;

  // The live allocation that the address is in; empty if there is none.
  std::span<const std::byte> allocation_around(const void* address) const;

  // Each call of a sequence is a step.
  void begin_step();
  bool has_freed_in_step() const { return has_freed_in_step_; }
  enum class Sought { Address, FreedInStep, OlderThanStep };
  // Whether following all that looks like a pointer, from those bytes on, comes to such an allocation.
  bool leads_to(std::span<const std::byte> start, Sought sought, const void* address = nullptr);

  // What static initialisers have allocated so far becomes the state to which restore() goes back.
  void keep();
  void restore();

  std::uint8_t fill = 0xaa;
  // An index can jump from one allocation into the next, unseen. Where the fuzzer's does, a replay's must not.
  bool is_sparse = false;

 private:
  struct Allocation {
    std::byte* address = nullptr;
    std::size_t size = 0;
    bool is_live = true;
    std::uint64_t freed_in = 0;    // the step
    std::uint64_t visited_in = 0;  // the search
  };

  Heap();
  std::byte* allocate_filled(std::size_t size, std::uint8_t byte);
  void look_ahead();
  // The index of the last allocation that starts at or before the address; the count if there is none.
  std::size_t index_of(const void* address) const;

  static inline Heap* existing = nullptr;

  std::byte* start_;
  std::size_t used_;
  std::size_t forbidden_until_ = 0;
  std::vector<Allocation> allocations_;
  mutable std::size_t last_found_ = 0;  // most calls of a sequence work on the object that the one before did
  std::vector<Allocation> kept_allocations_;
  std::vector<std::byte> kept_bytes_;
  std::uint64_t step_ = 0;
  std::size_t first_in_step_ = 0;  // among the allocations
  bool has_freed_in_step_ = false;
  std::uint64_t search_ = 0;
  std::vector<std::span<const std::byte>> unsearched_;
};

}  // namespace equiv::harness
