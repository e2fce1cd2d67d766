// For the prover alone. An object whose fields are all numbers can be taken for a plain struct: if the versions agree
// from every state, field for field, they agree from those that calls bring about. That holds where fields have moved,
// which no proof about bytes does. Such a state is no valid input, so a difference that it shows is no candidate.
#pragma once

#include <optional>

#include "core/model/subject.h"

namespace equiv::contract {

// Nothing, unless the function has such an object, and no second one that could be the same.
std::optional<Both<Subject>> with_open_state(Both<Subject> subjects);

}  // namespace equiv::contract
