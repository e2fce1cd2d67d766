#include "harness/runner/favoured_inputs.h"

#include <utility>

namespace equiv::harness::favoured_inputs {
namespace {

std::vector<std::string> inputs;

}  // namespace

Edges take_new_edges() { return {fresh.begin(), fresh.begin() + std::exchange(fresh_count, 0)}; }

void forget(const Edges& edges) {
  for (const std::uint16_t edge : edges) is_seen[edge] = false;
}

bool were_taken(const Edges& edges) {
  bool are_all_taken = true;
  for (const std::uint16_t edge : edges) are_all_taken &= std::exchange(is_seen[edge], true);
  fresh_count = 0;
  return are_all_taken;
}

void add(std::string encoded) { inputs.push_back(std::move(encoded)); }

const std::string* draw(MutationSource& entropy) {
  if (inputs.empty()) return nullptr;
  const std::size_t age = entropy.one_in(2) ? entropy.of_any_magnitude(4) : entropy.bits();
  return &inputs[inputs.size() - 1 - age % inputs.size()];
}

}  // namespace equiv::harness::favoured_inputs
