// The inverse of c_literal() in text.h.
#pragma once

#include <string>
#include <string_view>

namespace equiv {

// The bytes that a string or a character literal stands for. It has its quotes, and no prefix.
std::string literal_value(std::string_view token);

}  // namespace equiv
