// Small helpers for text that comes from the user's source.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace equiv {

// As a C string literal, quotes included, that stands for exactly these bytes.
std::string c_literal(std::string_view bytes);

// The inverse. The token is a string or a character literal, with its quotes and no prefix.
std::string literal_value(std::string_view token);

// With control characters and malformed UTF-8 escaped, so that it is safe to show on a terminal.
std::string printable(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);

// Whether `word` is in a list that is parted by spaces. An entry that ends in * stands for all that begin so.
bool is_listed(std::string_view word, std::string_view list);

std::string_view trimmed(std::string_view text);

// The lower-case words of an identifier: "maxBuf_len2" gives max, buf and len.
std::vector<std::string> words_of(std::string_view identifier);

// Whether one of those words is in the list, which is as for is_listed().
bool has_word(std::string_view identifier, std::string_view list);

// Whether `identifier` occurs in `text` as a whole word.
bool mentions(std::string_view text, std::string_view identifier);

// A symbol's name as people write it, such as "net::parse(int)".
std::string readable_name(const std::string& symbol);

// The last word of that name, such as "parse".
std::string identifier_of(const std::string& symbol);

}  // namespace equiv
