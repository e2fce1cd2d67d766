// Arrays whose sizes are other parameters, as in `int trace(int r, int c, int m[r][c])`. There r and c are small
// positive numbers, and m has exactly r * c elements.
#pragma once

#include <set>
#include <vector>

#include "core/contract/pointers.h"
#include "core/model/subject.h"

namespace equiv::contract {

// Settles the meaning of such arrays, and returns the positions of their dimensions. A function whose arrays each have
// just one is left alone, since those are ordinary buffers with lengths.
std::set<std::uint32_t> state_grids(const Both<Subject>& subjects, std::vector<ParameterOrField>& parameters);

// Narrows any range that the user has stated for them.
void limit_dimensions(const std::set<std::uint32_t>& dimensions, FormId frame, Contract& contract);

}  // namespace equiv::contract
