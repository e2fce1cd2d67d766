// The heap behind a module's malloc. It never reuses memory within a call, so a use after free always shows, and it
// is emptied at a stroke between calls, however the last one ended.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace equiv::harness {

class Heap {
 public:
  static constexpr std::size_t kCapacity = 256 << 20;

  static Heap& instance();

  // Both end the call if they cannot do what is asked.
  std::byte* allocate(std::size_t size);
  void release(void* address);

  bool owns(const void* address) const;
  bool is_freed(const void* address) const;
  // How many bytes there are from the address to the end of the live allocation that it is in.
  std::size_t readable(const void* address) const;

  // What static initialisers have allocated so far becomes the state to which restore() goes back.
  void keep();
  void restore();

  std::uint8_t fill = 0xaa;

 private:
  struct Allocation {
    std::byte* address = nullptr;
    std::size_t size = 0;
    bool is_live = true;
  };

  Heap();
  // The index of the last allocation that starts at or before the address; the count if there is none.
  std::size_t index_of(const void* address) const;

  std::byte* start_;
  std::size_t used_;
  std::size_t forbidden_until_ = 0;
  std::vector<Allocation> allocations_;
  std::vector<Allocation> kept_allocations_;
  std::vector<std::byte> kept_bytes_;
};

}  // namespace equiv::harness
