#include "harness/values/mutation_source.h"

#include <algorithm>

namespace equiv::harness {

// SplitMix64. The standard library's distributions differ between its versions, and a seed must not.
std::uint64_t MutationSource::bits() {
  std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

const Value* MutationSource::peer() {
  const Value* value = sequence;
  int depth = 0;
  for (; value != nullptr && !value->items.empty(); ++depth) value = &value->items[below(value->items.size())];
  return depth > 2 ? value : nullptr;
}

void MutationSource::stir(std::string& bytes, std::size_t most) {
  constexpr std::size_t kMostGrowth = 24;
  if (byte_mutator_ == nullptr) {
    if (!bytes.empty()) bytes[below(bytes.size())] ^= static_cast<char>(1U << below(8));
    return;
  }
  const std::size_t size = bytes.size();
  bytes.resize(std::max(size, std::min(size + kMostGrowth, most)));
  if (!bytes.empty()) bytes.resize(byte_mutator_(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

void MutationSource::stir(std::uint64_t& number, std::size_t width_in_bytes) {
  if (byte_mutator_ == nullptr) {
    number ^= 1ULL << below(width_in_bytes * 8);
  } else {
    byte_mutator_(reinterpret_cast<std::uint8_t*>(&number), width_in_bytes, width_in_bytes);
  }
}

}  // namespace equiv::harness
