#include "harness/runner/capture.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace equiv::harness {

Capture::Capture(std::FILE* stream) : stream_(stream), file_(memfd_create("capture", 0)) {
  std::fflush(stream);
  if (dup2(file_, fileno(stream)) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot capture a stream");
}

void Capture::take(std::string& bytes) const {
  std::fflush(stream_);
  bytes.resize(std::max<off_t>(lseek(file_, 0, SEEK_CUR), 0));
  if (bytes.empty()) return;
  bytes.resize(std::max<ssize_t>(pread(file_, bytes.data(), bytes.size(), 0), 0));
  lseek(file_, 0, SEEK_SET);
}

}  // namespace equiv::harness
