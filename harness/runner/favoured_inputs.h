// The favoured inputs of the corpus. The fuzzer keeps each input that does anything new anywhere in an API, and most of
// that is far from the judged function. These are the few that took a new edge during its own call, or went further in
// an edited function, and they get half of the mutations.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/values/mutation_source.h"

namespace equiv::harness::favoured_inputs {

using Edges = std::vector<std::uint16_t>;

inline constinit bool is_watching = false;
inline constinit std::array<bool, 1 << 16> is_seen{};
inline constinit std::array<std::uint16_t, 64> fresh{};
inline constinit std::size_t fresh_count = 0;

inline void note_edge(std::uintptr_t address) {
  const auto edge = static_cast<std::uint16_t>(address ^ (address >> 16));
  if (is_seen[edge]) return;
  is_seen[edge] = true;
  if (fresh_count < fresh.size()) fresh[fresh_count++] = edge;
}

// Some of the edges that have been new since the last time.
Edges take_new_edges();

// To tell whether a run takes these edges again, forget them before it and ask after it.
void forget(const Edges& edges);
bool were_taken(const Edges& edges);

void add(std::string encoded);

// The later ones, which go deeper, are likelier. Null if there are none.
const std::string* draw(MutationSource& entropy);

}  // namespace equiv::harness::favoured_inputs
