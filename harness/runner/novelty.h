// A cheap test for new coverage. libFuzzer scans all of its tables after each input, which costs more than a short call
// does, and nearly always finds nothing. This derives the same features (edges, their counts and the nearness of
// comparisons) from just the events that a run had. So the fuzzing loop can try inputs by itself, and show libFuzzer
// only those that did something new.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace equiv::harness::novelty {

inline constexpr std::size_t kEdges = 1 << 20;
inline constexpr std::size_t kPlaces = 1 << 12;  // of comparisons; a page's worth, which no load address changes

// Whether libFuzzer is to be spared this run's comparisons.
inline constinit bool is_screening = false;

inline constinit std::array<std::uint8_t, kEdges> counts{};
inline constinit std::array<std::uint32_t, kEdges + 1> taken{};  // the edges whose counts are not 0
inline constinit std::size_t taken_count = 0;
inline constinit std::array<std::array<std::uint64_t, 2>, kPlaces> distances{};  // as sets of bits
inline constinit bool has_new_distance = false;

inline void note_edge(std::uintptr_t address) {
  // No two calls lie within four bytes.
  const std::uint32_t edge = (address >> 2) % kEdges;
  const std::uint8_t count = counts[edge];
  taken[taken_count] = edge;
  taken_count += count == 0 ? 1 : 0;
  counts[edge] = count + (count < 255 ? 1 : 0);
}

inline void note_comparison(std::uintptr_t address, std::uint64_t a, std::uint64_t b) {
  auto& [by_bits, by_size] = distances[address % kPlaces];
  const std::uint64_t bits = 1ULL << (std::popcount(a ^ b) % 64);
  const std::uint64_t size = 1ULL << (std::bit_width(a - b) % 64);
  has_new_distance |= ((bits & ~by_bits) | (size & ~by_size)) != 0;
  by_bits |= bits;
  by_size |= size;
}

// Whether anything since the last time was new. An edge is no longer new once it has been `kept`.
bool take(bool is_kept, bool heeds_comparisons);

}  // namespace equiv::harness::novelty
