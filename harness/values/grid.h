// An array whose sizes are other arguments. Its value is one run of any length, which is cut or padded to fit them,
// so that each can be mutated and shrunk on its own.
#pragma once

#include <string>

#include "harness/values/domain.h"

namespace equiv::harness {

// The elements that the member has, with the dimensions that the record gives it.
Value fitted_grid(const Value& record, std::size_t member, const Form& form, const Domains& domains);

// Takes out whole rows and columns, from all the arrays that share a dimension.
void shrink_grids(Value& record, const Form& form, const Domains& domains, const StillShows& still_shows);

// Row by row.
std::string print_grid(const Value& record, std::size_t member, const Form& form, const Domains& domains);

}  // namespace equiv::harness
