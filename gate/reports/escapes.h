// Escapes the user's text for each report format, so that it cannot be taken for markup.
#pragma once

#include <string>
#include <string_view>

namespace equiv::gate::reports {

inline constexpr std::size_t kLongestLine = 400;  // the JSON and the witness file have it whole

// As one line of well-formed UTF-8 without control characters, cut after `longest` bytes of the text.
std::string shown(std::string_view text, std::size_t longest = kLongestLine);

// The same, whole, and escaped for the text or an attribute of HTML or XML.
std::string as_markup(std::string_view text);

// A line of source, with spaces for its tabs.
std::string without_tabs(std::string_view line);

// Where the character that holds this byte starts.
std::size_t character_start(std::string_view text, std::size_t at);

}  // namespace equiv::gate::reports
