#include "harness/execution/memory_sanitizer.h"

#include <sys/personality.h>

#include "core/model/obstacle.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"
#include "harness/protocol/job.h"

namespace equiv::harness {
namespace {

// Where the layout is left to chance, about two starts in three succeed.
constexpr int kTrialsOfChance = 24;

// A personality is the calling thread's own.
bool can_disable_randomisation() {
  const int usual = personality(0xffff'ffff);
  return usual >= 0 && personality(usual | ADDR_NO_RANDOMIZE) >= 0 && personality(usual) >= 0;
}

// A runner starts its sanitizer's runtime before it finds that it was given no job.
bool starts() try {
  const ProcessResult completion = run({.arguments = {toolchain::helper("runner-memory")}});
  return completion.how == ProcessResult::How::Exited && completion.code == kCannotLoad;
} catch (const SetupError&) {
  return false;
}

}  // namespace

bool can_start_memory_sanitizer() {
  static const bool can_start = [] {
    int trials = can_disable_randomisation() ? 1 : kTrialsOfChance;
    while (trials > 0 && starts()) --trials;
    return trials == 0;
  }();
  return can_start;
}

}  // namespace equiv::harness
