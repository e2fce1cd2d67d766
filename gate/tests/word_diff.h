// Two versions of a source as one text, in the notation of `git diff --word-diff`: "return x [->-]{+>=+} 9;".
#pragma once

#include <stdexcept>
#include <string>

#include "core/model/side.h"

namespace equiv::testing {

inline std::string version_of(std::string text, Side side) {
  const auto resolve = [&](const std::string& open, const std::string& close, bool is_kept) {
    for (std::size_t start = text.find(open); start != std::string::npos; start = text.find(open, start)) {
      const std::size_t inside = start + open.size();
      const std::size_t end = text.find(close, inside);
      if (end == std::string::npos) throw std::invalid_argument("nothing closes " + text.substr(start));
      text.replace(start, end + close.size() - start, is_kept ? text.substr(inside, end - inside) : "");
    }
  };
  resolve("[-", "-]", side == Side::Old);
  resolve("{+", "+}", side == Side::New);
  return text;
}

}  // namespace equiv::testing
