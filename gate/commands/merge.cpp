// `equiv merge`: joins the reports of a run's shards.
#include "gate/reports/merge.h"

#include "gate/commands/commands.h"
#include "gate/commands/outputs.h"
#include "gate/reports/policy.h"

namespace equiv::gate {
namespace {

class Merge : public Command {
 public:
  void declare(Options& options) override {
    options.footer(
        "Given the one report of a whole run, it writes that in other formats.\n\n"
        "Exit status: that of the whole run, under the --allow and --require that its shards had; or 2 if a shard is\n"
        "missing, repeated, or of another run.");
    options.value("reports", files_, "The JSON report of each shard, in any order").required();
    outputs_.declare(options);
    options.value("--allow", allowed_, "What else does not fail the run, separated by commas")
        .separated_by_commas()
        .one_of(Policy::allowable());
    options.value("--require", required_, "Count every bounded proof as UNKNOWN, whoever chose its bound")
        .one_of({"all-inputs"});
  }

  int run(const Flags& flags) override {
    refuse_flags(flags, "merge takes no compiler flags");
    outputs_.prepare(files_);
    Report report = reports::merge(files_);
    report.policy.allowed.merge(allowed_);
    report.policy.requires_all_inputs |= !required_.empty();
    outputs_.write(report);
    return reports::exit_status(report);
  }

 private:
  std::vector<std::string> files_;
  reports::Outputs outputs_;
  std::set<std::string> allowed_;
  std::string required_;
};

}  // namespace

std::unique_ptr<Command> merge_command() { return std::make_unique<Merge>(); }

}  // namespace equiv::gate
