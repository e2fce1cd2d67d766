// A C or C++ expression from equiv.toml, as far as its tokens tell. It is pasted into generated code and into
// witnesses, where it must stay one expression.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace equiv {

// Why it could reach beyond its own place; empty if it cannot.
std::string flaw_in_expression(std::string_view expression);

// Whether it has the name, other than as a member's.
bool uses_variable(std::string_view expression, std::string_view name);

// The last word of each function or class that it calls, other than through an object.
std::set<std::string> names_called_by(std::string_view expression);

// With those texts in the place of those variables, in brackets where they might be needed.
std::string with_variables(std::string_view expression, const std::map<std::string, std::string>& texts);

// The declarations in a list of parameters, and the name that one declares.
std::vector<std::string> declarations_in(std::string_view parameters);
std::string declared_name(std::string_view declaration);

}  // namespace equiv
