#include <malloc.h>

#include <csignal>
#include <iostream>

#include "core/system/interruption.h"
#include "gate/commands/commands.h"

int main(int argc, char** argv) {
  // If whoever started equiv ignores this signal, children are reaped unseen and their exit status is lost.
  std::signal(SIGCHLD, SIG_DFL);
  // A write past the limit on a file's size is to fail as on a full disk. Unlike SIG_IGN, this is not inherited.
  std::signal(SIGXFSZ, [](int) {});
  // Each parse takes hundreds of MiB and gives them back. Kept, they need not be mapped and cleared again for the next.
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TOP_PAD, 64 << 20);
  equiv::catch_interruptions();
  const int status = equiv::gate::run_command_line({argv + 1, argv + argc});
  std::cout.flush();
  equiv::end_if_interrupted();
  return status;
}
