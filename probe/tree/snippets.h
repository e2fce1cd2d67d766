// The C and C++ in equiv.toml, as far as its tokens tell. It is pasted into generated code and into witnesses, where an
// expression must stay one expression.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace equiv {

// Why it could reach beyond its own place; empty if it cannot.
std::string flaw_in_expression(std::string_view expression);

// The last word of each function or class that it calls, other than through an object.
std::set<std::string> names_called_by(std::string_view expression);

// The declarations in a list of parameters, and the name that one declares.
std::vector<std::string> declarations_in(std::string_view parameters);
std::string declared_name(std::string_view declaration);

}  // namespace equiv
