// Some code does what its author means in unoptimised IR, which is all that a proof sees, and may not once it ships:
//
//   *(uint16_t *)words = 7;         breaks strict aliasing; from bytes, it may be misaligned
//   if (c) p = &(int){5};           the literal dies with its block, which Clang's IR does not mark
//   s->forty_bits << 8              GCC computes in 40 bits, and Clang in 64
#pragma once

#include <set>
#include <string>

#include "probe/ast/context.h"

namespace equiv::probe {

// In words that stay the same when the code is moved or respelt.
std::set<std::string> hazards_in(const clang::FunctionDecl& function);

// See ir::set_quiet_comparisons().
std::string quiet_comparisons_in(const clang::FunctionDecl& function);

}  // namespace equiv::probe
