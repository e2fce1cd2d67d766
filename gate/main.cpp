#include <csignal>

#include "gate/cli/command_line.h"

int main(int argc, char** argv) {
  // If whoever started equiv ignores this signal, children are reaped unseen and their exit status is lost.
  std::signal(SIGCHLD, SIG_DFL);
  return equiv::gate::run_command_line({argv + 1, argv + argc});
}
