// `equiv diff` and `equiv check`.
#include "gate/commands/command.h"
#include "gate/commands/outputs.h"
#include "gate/pipeline/comparisons.h"
#include "gate/pipeline/machine.h"

namespace equiv::gate {
namespace {

constexpr unsigned kMostWitnesses = 16;

class ComparingCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.footer(kComparisonFooter);
    add_judging(app);
    app.add_option("--witnesses", settings_.evidence.witnesses, "The most witnesses for one function (default: 3)")
        ->type_name("N")
        ->check(between(1, kMostWitnesses));
    app.add_option("--emit-tests", settings_.evidence.emit_tests,
                   "Write each witness as a test that only the old version passes")
        ->type_name("DIR");
    app.add_flag_callback(
        "--explain", [&] { settings_.explaining.sides = {true, true}; },
        "Show what each version computes, where they are not proved alike");
    app.add_flag("--fail-fast", settings_.fails_fast, "Stop at the first divergence that fails the gate");
    outputs_.declare(app);
    app.add_option_function<std::string>(
           "--shard", [&](const std::string& text) { settings_.shard = parse_shard(text); },
           "Judge only the Ith of N shares of the edits, for equiv merge to join")
        ->type_name("I/N");
  }

  int run(const Flags& flags) final {
    const Stopwatch stopwatch;
    complete_settings();
    outputs_.prepare();
    Report report = compare(flags);
    report.elapsed = stopwatch.elapsed();
    outputs_.write(report);
    const int status = reports::exit_status(report);
    if (status == kSetupFailed) throw missing_sandbox();
    return status;
  }

 private:
  virtual Report compare(const Flags& flags) = 0;

  reports::Outputs outputs_;
};

class Diff : public ComparingCommand {
 public:
  void declare(CLI::App& app) override {
    app.add_option("revisions", revisions_,
                   "As in git diff: OLD NEW, A..B, A...B, or OLD (default: HEAD) against the working tree")
        ->expected(0, 2);
    app.add_flag("--staged,--cached", staged_, "Take the index for the new version");
    ComparingCommand::declare(app);
  }

 private:
  Report compare(const Flags& flags) override { return diff(revisions_, staged_, flags, settings_); }

  std::vector<std::string> revisions_;
  bool staged_ = false;
};

class Check : public ComparingCommand {
 public:
  void declare(CLI::App& app) override {
    app.add_option("old", places_.before, "The old file (C, C++ or LLVM IR) or folder")
        ->required()
        ->check(existing_path());
    app.add_option("new", places_.after, "The new file (C, C++ or LLVM IR) or folder")
        ->required()
        ->check(existing_path());
    ComparingCommand::declare(app);
    app.add_option("--new-function", settings_.selection.new_function, "What --function is called in the new version")
        ->type_name("NAME")
        ->needs("--function");
  }

 private:
  Report compare(const Flags& flags) override { return check(places_, flags, settings_); }

  Both<std::string> places_;
};

}  // namespace

std::unique_ptr<Command> diff_command() { return std::make_unique<Diff>(); }
std::unique_ptr<Command> check_command() { return std::make_unique<Check>(); }

}  // namespace equiv::gate
