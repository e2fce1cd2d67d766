// Commands as a POSIX shell reads them.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>

#include "core/model/flags.h"

namespace equiv::gate {

// Each word stays one word, whatever is in it.
inline std::string shell_line(const Flags& words) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    const std::string_view quote = !word.empty() && std::ranges::all_of(word, is_plain) ? "" : "'";
    line.append(line.empty() ? "" : " ").append(quote);
    for (const char c : word) line += c == '\'' ? R"('\'')" : std::string(1, c);
    line += quote;
  }
  return line;
}

}  // namespace equiv::gate
