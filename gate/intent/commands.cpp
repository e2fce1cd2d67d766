#include "gate/intent/commands.h"

#include "core/model/obstacle.h"

namespace equiv::gate {

void add_intent_options(Options& options, Settings& settings) {
  Policy& policy = settings.policy;
  options.value("--allow", policy.allowed, "What does not fail the run, separated by commas")
      .separated_by_commas()
      .one_of({"unknown", "fixed-fault", "removed", "unchecked"});
  options
      .text(
          "--require", [&](const std::string&) { policy.requires_all_inputs = true; },
          "Count a bounded proof as UNKNOWN")
      .one_of({"all-inputs"});
}

namespace {
class Accept : public Command {
 public:
  void declare(Options&) override {}
  int run(const Flags&) override { throw SetupError("accept is not built yet"); }
};
}  // namespace
std::unique_ptr<Command> accept_command() { return std::make_unique<Accept>(); }
namespace {
class Log : public Command {
 public:
  void declare(Options&) override {}
  int run(const Flags&) override { throw SetupError("log is not built yet"); }
};
}  // namespace
std::unique_ptr<Command> log_command() { return std::make_unique<Log>(); }

}  // namespace equiv::gate
