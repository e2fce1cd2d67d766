#include "gate/pipeline/machine.h"

#include <atomic>

#include <fmt/format.h>

#include "core/system/sandbox.h"
#include "gate/pipeline/comparisons.h"

namespace equiv::gate {
namespace {

constexpr Both<const char*> kKnownDifference{"int f(void) { return 0; }\n", "int f(void) { return 1; }\n"};
constexpr Seconds kAmpleTime(60);

// Empty if it can.
std::string why_code_cannot_run(bool uses_sandbox) try {
  const Report report =
      check_afresh(kKnownDifference, {.budget = kAmpleTime, .proves = false, .uses_sandbox = uses_sandbox}, /*jobs=*/1);
  return was_interrupted() ? "" : report.results.at(0).doubt.detail;
} catch (const std::exception& error) {
  return error.what();
}

}  // namespace

SetupError missing_sandbox() {
  return SetupError(fmt::format("code had to run, and this kernel has no {}; {}",
                                missing_sandbox_feature().value_or("sandbox"), advice_for(Reason::NoSandbox)));
}

bool may_be_machines_fault(const Verdict& verdict) {
  const Obstacle* obstacle = verdict.obstacle();
  return obstacle != nullptr && (obstacle->reason == Reason::BuildFailed || obstacle->reason == Reason::WorkerFailed ||
                                 obstacle->reason == Reason::InternalError);
}

void require_working_machine(const EngineOptions& options) {
  // Without a sandbox nothing was run, and each result that needed it says so.
  if (options.uses_sandbox && missing_sandbox_feature()) return;
  // Once for each process. The trial comes here too if it fails, and must not start another.
  static std::atomic_flag is_tried;
  static std::string failure;
  if (!is_tried.test_and_set()) failure = why_code_cannot_run(options.uses_sandbox);
  if (!failure.empty())
    throw SetupError(fmt::format("this machine cannot run even a trivial function: {}; see equiv doctor", failure));
}

}  // namespace equiv::gate
