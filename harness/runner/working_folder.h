// The folder in which fuzzed code makes its files. Both versions run in one process, so what one run leaves behind has
// to go before the next, or the second version would find the first one's files.
#pragma once

#include <filesystem>

namespace equiv::harness {

class WorkingFolder {
 public:
  // Descriptors that are open by now are the runner's, and are put back after each run.
  WorkingFolder();

  void enter() const;
  // Closes what the run has left open, and removes what it has made.
  void leave() const;

 private:
  std::filesystem::path home_;
  std::filesystem::path folder_;
  int first_free_ = 0;  // above the runner's own descriptors
};

}  // namespace equiv::harness
