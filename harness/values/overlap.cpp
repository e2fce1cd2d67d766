#include "harness/values/overlap.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

namespace equiv::harness {
namespace {

constexpr unsigned kDistanceBits = 7;

// In elements: 0, 1, -1, 2, -2...
std::int64_t distance_of(const Value& target) {
  const auto rank = static_cast<std::int64_t>(std::min(target.bits, 1UL << kDistanceBits));
  return rank % 2 == 0 ? rank / 2 : -(rank / 2);
}

Block block_behind(const std::byte* place, const Memory& memory) { return *memory.locate(load_pointer(place)).block; }

}  // namespace

std::uint64_t draw_overlap(MutationSource& entropy) { return 1 + entropy.of_any_magnitude(kDistanceBits); }

void shrink_overlap(Value& target, const StillShows& still_shows) {
  for (std::uint64_t rank = 0; rank < target.bits; ++rank) try_instead(target.bits, rank, still_shows);
}

void overlap(const Value& target, std::uint64_t width, std::byte* target_place, std::byte* source_place,
             Memory& memory) {
  const Block to = block_behind(target_place, memory);
  const Block from = block_behind(source_place, memory);
  const std::int64_t distance = distance_of(target);
  const std::uint64_t to_start = std::max<std::int64_t>(distance, 0) * width;
  const std::uint64_t from_start = std::max<std::int64_t>(-distance, 0) * width;
  const std::uint64_t size = std::max(to_start + to.size, from_start + from.size);
  std::byte* joint = memory.allocate(
      {distance < 0 ? to.name : from.name, to.pointer, size / width, size, to.is_guessed || from.is_guessed});
  std::memset(joint, 0, size);
  std::memcpy(joint + to_start, to.address, to.size);
  std::memcpy(joint + from_start, from.address, from.size);
  store_pointer(joint + to_start, target_place);
  store_pointer(joint + from_start, source_place);
}

std::string print_overlap(const Value& target, const std::string& source) {
  const std::int64_t distance = distance_of(target);
  return distance == 0 ? source : fmt::format("{} {} {}", source, distance < 0 ? '-' : '+', std::abs(distance));
}

}  // namespace equiv::harness
