// Collects what is written to a standard stream. It works on the descriptor, so it makes no difference whether the
// bytes came by printf, by an iostream or by write.
#pragma once

#include <cstdio>
#include <string>

namespace equiv::harness {

class Capture {
 public:
  explicit Capture(std::FILE* stream);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  // All that was written since the last time.
  void take(std::string& bytes) const;

 private:
  std::FILE* stream_;
  int file_;
};

}  // namespace equiv::harness
