#include "core/system/interruption.h"

#include <atomic>
#include <csignal>
#include <cstdio>

namespace equiv {
namespace {

std::atomic<int> caught = 0;

}  // namespace

void catch_interruptions() {
  struct sigaction once = {};
  once.sa_handler = [](int signal) { caught = signal; };
  once.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before = {};
    // A job in the background, or under nohup, is meant to go on.
    if (sigaction(signal, nullptr, &before) == 0 && before.sa_handler != SIG_IGN) sigaction(signal, &once, nullptr);
  }
}

bool was_interrupted() { return caught != 0; }

void end_if_interrupted() {
  if (!was_interrupted()) return;
  std::fflush(nullptr);
  std::raise(caught);
}

}  // namespace equiv
