// Numbers of up to eight bytes, in memory. The fuzzer moves several per argument per call, so these are inline.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace equiv::harness {

static_assert(std::endian::native == std::endian::little);

// Copies of a fixed size compile to one move, where others would call the sanitizer's memcpy.
inline std::uint64_t load_bits(const void* place, std::size_t size) {
  std::uint64_t bits = 0;
  switch (size) {
    case 1: std::memcpy(&bits, place, 1); break;
    case 2: std::memcpy(&bits, place, 2); break;
    case 4: std::memcpy(&bits, place, 4); break;
    case 8: std::memcpy(&bits, place, 8); break;
    default: std::memcpy(&bits, place, size);
  }
  return bits;
}

inline std::byte* load_pointer(const void* place) {
  return reinterpret_cast<std::byte*>(load_bits(place, sizeof(void*)));
}

inline void store_bits(std::uint64_t bits, void* place, std::size_t size) {
  switch (size) {
    case 1: std::memcpy(place, &bits, 1); break;
    case 2: std::memcpy(place, &bits, 2); break;
    case 4: std::memcpy(place, &bits, 4); break;
    case 8: std::memcpy(place, &bits, 8); break;
    default: std::memcpy(place, &bits, size);
  }
}

inline void store_pointer(const void* pointer, void* place) {
  std::memcpy(place, static_cast<const void*>(&pointer), sizeof pointer);
}

}  // namespace equiv::harness
