#include "harness/runner/favourites.h"

#include <algorithm>
#include <utility>

namespace equiv::harness::favourites {

constinit bool is_watching = false;
constinit std::array<std::uint8_t, 1 << 16> edges_seen{};
constinit bool has_new_edge = false;

namespace {

std::vector<std::string> inputs;

}  // namespace

void offer(const std::string& encoded) {
  if (std::exchange(has_new_edge, false)) inputs.push_back(encoded);
}

const std::string* draw(Entropy& entropy) {
  if (inputs.empty()) return nullptr;
  const std::size_t age = entropy.one_in(2) ? entropy.of_any_magnitude(4) : entropy.bits();
  return &inputs[inputs.size() - 1 - age % inputs.size()];
}

}  // namespace equiv::harness::favourites
