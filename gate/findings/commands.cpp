#include "gate/findings/commands.h"

#include "core/model/obstacle.h"

namespace equiv::gate {

void add_findings_options(Options&, FindingsOptions&) {}
namespace {
class Replay : public Command {
 public:
  void declare(Options&) override {}
  int run(const Flags&) override { throw SetupError("replay is not built yet"); }
};
}  // namespace
std::unique_ptr<Command> replay_command() { return std::make_unique<Replay>(); }

}  // namespace equiv::gate
