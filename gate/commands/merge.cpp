// `equiv merge`: joins the reports of a run's shards.
#include "gate/reports/merge.h"

#include "gate/commands/command.h"
#include "gate/commands/outputs.h"

namespace equiv::gate {
namespace {

class Merge : public Command {
 public:
  void declare(CLI::App& app) override {
    app.footer(
        "Given the one report of a whole run, it writes that in other formats.\n\n"
        "Exit status: that of the whole run, under the --allow and --require that its shards had; or 2 if a shard is\n"
        "missing, repeated, or of another run.");
    app.add_option("reports", files_, "The JSON report of each shard, in any order")->required();
    outputs_.declare(app);
    add_policy(app, "What else does not fail the run, separated by commas");
  }

  int run(const Flags& flags) override {
    refuse_flags(flags, "merge takes no compiler flags");
    outputs_.prepare(files_);
    Report report = reports::merge(files_);
    report.policy.allowed.merge(settings_.policy.allowed);
    report.policy.requires_all_inputs |= settings_.policy.requires_all_inputs;
    outputs_.write(report);
    return reports::exit_status(report);
  }

 private:
  std::vector<std::string> files_;
  reports::Outputs outputs_;
};

}  // namespace

std::unique_ptr<Command> merge_command() { return std::make_unique<Merge>(); }

}  // namespace equiv::gate
