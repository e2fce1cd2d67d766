// The fuzzer keeps each input that does anything new anywhere in an API, and most of that is far from the judged
// function. These are the few that took a new edge during its own call, and they get half of the mutations.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/values/entropy.h"

namespace equiv::harness::favourites {

extern constinit bool is_watching;
extern constinit std::array<std::uint8_t, 1 << 16> edges_seen;
extern constinit bool has_new_edge;

inline void note_edge(std::uintptr_t address) {
  std::uint8_t& seen = edges_seen[(address ^ (address >> 16)) % edges_seen.size()];
  has_new_edge |= seen == 0;
  seen = 1;
}

// Keeps the input if an edge has been new since the last offer.
void offer(const std::string& encoded);

// The later ones, which go deeper, are likelier. Null if there are none.
const std::string* draw(Entropy& entropy);

}  // namespace equiv::harness::favourites
