#include "gate/io/progress.h"

#include <unistd.h>

#include <cstdlib>

#include <fmt/format.h>

#include "core/model/text.h"

namespace equiv::gate {

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

ProgressLine::ProgressLine() : is_shown_(is_terminal(STDERR_FILENO)) {}

void ProgressLine::show(std::string_view text) {
  constexpr std::size_t kNarrowestTerminal = 72;  // a line that wraps cannot be erased
  if (!is_shown_) return;
  const std::scoped_lock lock(mutex_);
  fmt::print(stderr, "\r\x1b[K{}", printable(text.substr(0, kNarrowestTerminal)));
}

}  // namespace equiv::gate
