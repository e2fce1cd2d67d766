// One line on stderr that says how far the run is. It is shown on a terminal only, and is gone before the report.
#pragma once

#include <mutex>
#include <string_view>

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

 private:
  bool is_shown_;
  std::mutex mutex_;
};

}  // namespace equiv::gate
