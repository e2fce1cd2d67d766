// A caller passes to `error_name(int code)` only the codes that the library has given it. When the new version adds
// one, the versions differ there, and yet no old caller has that code to pass.
#pragma once

#include <vector>

#include "core/model/form.h"
#include "core/model/subject.h"

namespace equiv::contract {

// They keep each integer that is named as a status from the added codes, of either sign. `frame` is of the arguments.
std::vector<InputFact> facts_of_status_codes(const Both<Subject>& subjects, const Form& frame);

}  // namespace equiv::contract
