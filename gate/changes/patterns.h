// A template is judged through its instantiations. This tells whether an edit reaches text that none of them compiles,
// in which case the template itself is UNKNOWN.
#pragma once

#include <vector>

#include "core/model/side.h"
#include "probe/program/graph.h"

namespace equiv::gate {

// How much is known of the arguments that callers give a template.
enum class Arguments {
  Guessed,
  Stated,  // by the user, so that no others count
};

// Whether the change reaches text that no instantiation compiles, as far as that shows: an arm of an `if constexpr`, a
// helper for other types, a specialisation. Takes the pattern as each unit of each version has it.
bool has_untried_change(const Both<std::vector<const probe::Node*>>& pattern, Arguments arguments);

}  // namespace equiv::gate
