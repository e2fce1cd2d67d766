// Two buffers that share memory, as memmove allows. The bits of the target's value say where it starts, counted from
// the start of the source; 0 stands for a block of its own.
#pragma once

#include <string>

#include "harness/values/domain.h"

namespace equiv::harness {

std::uint64_t draw_overlap(MutationSource& entropy);
void shrink_overlap(Value& target, const StillShows& still_shows);

// Each place holds a pointer to a block of its own. Moves both into one, where the source's elements lie uppermost.
void overlap(const Value& target, std::uint64_t width, std::byte* target_place, std::byte* source_place,
             Memory& memory);

// Such as "from + 1".
std::string print_overlap(const Value& target, const std::string& source);

}  // namespace equiv::harness
