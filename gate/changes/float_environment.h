// A proof takes floats to round to nearest, and ignores the flags that they raise. That is not enough for a caller
// that sets the rounding mode or tests the flags:
//
//   feclearexcept(FE_ALL_EXCEPT); helper(a, b); return fetestexcept(FE_DIVBYZERO);
#pragma once

#include "gate/changes/change_graph.h"

namespace equiv::gate {

// By function: the edited code below it that has floats, if it sets their rounding mode or tests their flags.
std::map<std::size_t, Both<std::vector<const probe::Node*>>> edits_under_float_environment(
    const ChangeGraph& graph, std::span<const AnalysedPair> origins);

}  // namespace equiv::gate
