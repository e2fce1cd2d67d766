// The variables of an expression from equiv.toml, which has been checked to be one. Runners print witnesses with this,
// and they cannot link to Clang's lexer.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace equiv {

// Whether it has the name, other than as a member's.
bool uses_variable(std::string_view expression, std::string_view name);

// With those texts in the place of those variables, in brackets where they might be needed.
std::string with_variables(std::string_view expression, const std::map<std::string, std::string>& texts);

}  // namespace equiv
