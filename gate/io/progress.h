// Says on stderr how far the run is. A terminal gets one line, which is gone before the report. A log gets a line every
// few seconds, so a quick run leaves none.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace equiv::gate {

// Whether a person is watching this descriptor, on a terminal that understands escapes.
bool is_terminal(int descriptor);

class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { show(""); }

  void show(std::string_view text);
  // News that stays in the log, unless the report follows at once.
  void announce(std::string_view text);

 private:
  void write_log(const std::stop_token& stop);

  bool is_on_terminal_;
  std::mutex mutex_;
  std::string activity_;
  std::vector<std::string> news_;
  std::jthread logger_;
};

}  // namespace equiv::gate
