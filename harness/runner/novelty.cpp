#include "harness/runner/novelty.h"

#include <span>
#include <utility>

namespace equiv::harness::novelty {
namespace {

constinit std::array<std::uint8_t, kEdges> seen{};  // a bit for each bucket

// libFuzzer's: 1, 2, 3, 4 to 7, 8 to 15, 16 to 31, 32 to 127, and more.
std::uint8_t bucket_of(std::uint8_t count) {
  if (count <= 3) return 1U << (count - 1);
  if (count >= 32) return count >= 128 ? 128 : 64;
  return 1U << std::bit_width(count);
}

}  // namespace

bool take(bool is_kept, bool heeds_comparisons) {
  bool is_new = std::exchange(has_new_distance, false) && heeds_comparisons;
  for (const std::uint32_t edge : std::span(taken).first(std::exchange(taken_count, 0))) {
    const std::uint8_t bucket = bucket_of(std::exchange(counts[edge], 0));
    is_new |= (seen[edge] & bucket) == 0;
    if (is_kept) seen[edge] |= bucket;
  }
  return is_new && is_kept;
}

}  // namespace equiv::harness::novelty
