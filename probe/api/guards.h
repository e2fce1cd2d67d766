// A header that is parsed once and alone does not show what happens when callers include it twice, or after another.
// These read from its text what decides that.
#pragma once

#include <string>
#include <string_view>

namespace equiv::probe::api {

// The macro that guards it, else "#pragma once" if it has that, else nothing.
std::string guard_of(std::string_view header);

// Whether it has a body or an initialiser, which a second inclusion would define again.
bool has_definitions(std::string_view header);

bool has_conditions(std::string_view header);

// Whether the condition of an #if, or of one of its kin, names the macro.
bool tests_macro(std::string_view header, std::string_view macro);

bool undefines(std::string_view header, std::string_view macro);

}  // namespace equiv::probe::api
