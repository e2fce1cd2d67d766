#include "gate/io/progress.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "core/model/text.h"

namespace equiv::gate {

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

ProgressLine::ProgressLine()
    : is_on_terminal_(is_terminal(STDERR_FILENO)), logger_([this](const std::stop_token& stop) { write_log(stop); }) {}

void ProgressLine::show(std::string_view text) {
  constexpr std::size_t kNarrowestTerminal = 72;  // a line that wraps cannot be erased
  const std::scoped_lock lock(mutex_);
  activity_ = printable(text.substr(0, kNarrowestTerminal));
  if (is_on_terminal_) std::fputs(("\r\x1b[K" + activity_).c_str(), stderr);
}

void ProgressLine::announce(std::string_view text) {
  constexpr std::size_t kLongestNews = 200;
  const std::scoped_lock lock(mutex_);
  news_.push_back(printable(text.substr(0, kLongestNews)));
}

void ProgressLine::write_log(const std::stop_token& stop) {
  constexpr int kSecondsBetweenLines = 5;
  std::condition_variable_any never;
  std::unique_lock lock(mutex_);
  for (int seconds = 1; !never.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); });
       ++seconds) {
    if (!is_on_terminal_ && seconds % kSecondsBetweenLines == 0 && !activity_.empty()) news_.push_back(activity_);
    for (const std::string& line : std::exchange(news_, {}))
      std::fputs(fmt::format("{}[{} s] {}\n", is_on_terminal_ ? "\r\x1b[K" : "", seconds, line).c_str(), stderr);
  }
}

}  // namespace equiv::gate
