#include "gate/reports/commands.h"

#include "core/model/obstacle.h"

namespace equiv::gate {

namespace {
class Merge : public Command {
 public:
  void declare(Options&) override {}
  int run(const Flags&) override { throw SetupError("merge is not built yet"); }
};
}  // namespace
std::unique_ptr<Command> merge_command() { return std::make_unique<Merge>(); }

}  // namespace equiv::gate
