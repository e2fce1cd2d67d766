// Escapes the user's text for each format that equiv writes, so that it cannot be taken for markup or a command.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace equiv::gate {

inline constexpr std::size_t kLongestLine = 400;  // the JSON and the witness file have it whole

std::string replacing(std::string_view text, const std::map<char, std::string_view>& replacements);

// As one line of well-formed UTF-8 without control characters, cut after `longest` bytes of the text.
std::string shown(std::string_view text, std::size_t longest = kLongestLine);

// The same, whole, and escaped for the text or an attribute of HTML or XML.
std::string as_markup(std::string_view text);

// A line of source, with spaces for its tabs.
std::string without_tabs(std::string_view line);

// For a POSIX shell. Each word stays one word, whatever is in it.
std::string shell_line(const std::vector<std::string>& words);

// Safe to open in a spreadsheet: every cell is quoted, and none can be taken for a formula.
std::string csv_row(const std::vector<std::string>& cells);

// Where the character that holds this byte starts.
std::size_t character_start(std::string_view text, std::size_t at);

}  // namespace equiv::gate
