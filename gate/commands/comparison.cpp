#include "gate/commands/comparison.h"

#include "core/system/cache.h"
#include "core/system/parallel.h"
#include "gate/commands/commands.h"
#include "gate/commands/outputs.h"
#include "gate/pipeline/comparisons.h"
#include "gate/pipeline/machine.h"
#include "gate/reports/policy.h"
#include "gate/settings/config.h"
#include "gate/settings/shard.h"

namespace equiv::gate {
namespace {

constexpr std::uint64_t kMostExecutions = 1'000'000'000'000;
constexpr unsigned kMostWitnesses = 16;

class ComparingCommand : public Command {
 public:
  void declare(Options& options) override {
    options.footer(kComparisonFooter);
    add_judging_options(options, settings_);
    options.value("--witnesses", settings_.evidence.witnesses, "The most witnesses for one function (default: 3)")
        .shown_as("N")
        .between(1, kMostWitnesses);
    options
        .value("--emit-tests", settings_.evidence.emit_tests,
               "Write each witness as a test that only the old version passes")
        .shown_as("DIR");
    options.flag(
        "--explain", [&] { settings_.explaining.sides = {true, true}; },
        "Show what each version computes, where they are not proved alike");
    options.flag(
        "--fail-fast", [&] { settings_.fails_fast = true; }, "Stop at the first divergence that fails the gate");
    outputs_.declare(options);
    options
        .text(
            "--shard", [&](const std::string& text) { settings_.shard = parse_shard(text); },
            "Judge only the Ith of N shares of the edits, for equiv merge to join")
        .shown_as("I/N");
  }

  int run(const Flags& flags) final {
    const Stopwatch stopwatch;
    complete(settings_);
    outputs_.prepare();
    Report report = compare(flags);
    report.elapsed = stopwatch.elapsed();
    outputs_.write(report);
    const int status = reports::exit_status(report);
    if (status == kSetupFailed) throw missing_sandbox();
    return status;
  }

 protected:
  Settings& settings() { return settings_; }

 private:
  virtual Report compare(const Flags& flags) = 0;

  Settings settings_{.jobs = available_cores()};
  reports::Outputs outputs_;
};

class Diff : public ComparingCommand {
 public:
  void declare(Options& options) override {
    options
        .value("revisions", revisions_,
               "As in git diff: OLD NEW, A..B, A...B, or OLD (default: HEAD) against the working tree")
        .at_most(2);
    options.flag("--staged,--cached", staged_, "Take the index for the new version");
    ComparingCommand::declare(options);
  }

 private:
  Report compare(const Flags& flags) override { return diff(revisions_, staged_, flags, settings()); }

  std::vector<std::string> revisions_;
  bool staged_ = false;
};

class Check : public ComparingCommand {
 public:
  void declare(Options& options) override {
    options.value("old", places_.before, "The old file (C, C++ or LLVM IR) or folder").required().existing_path();
    options.value("new", places_.after, "The new file (C, C++ or LLVM IR) or folder").required().existing_path();
    ComparingCommand::declare(options);
    options.value("--new-function", settings().selection.new_function, "What --function is called in the new version")
        .shown_as("NAME")
        .needs("--function");
  }

 private:
  Report compare(const Flags& flags) override { return check(places_, flags, settings()); }

  Both<std::string> places_;
};

void add_selection(Options& options, Selection& selection) {
  options.value("--function", selection.functions, "Judge only this function; may be repeated")
      .shown_as("NAME")
      .one_at_a_time();
  options.flag("--all", selection.even_if_unaffected, "Judge every function, affected or not");
  options.value("--path", selection.paths, "Judge only what is defined in this file or folder; may be repeated")
      .shown_as("PATH")
      .one_at_a_time();
}

void add_effort(Options& options, Settings& settings) {
  options.seconds("--budget", [&](Seconds span) { settings.engines.budget = span; }, "Time for one edit (default: 10)");
  options.seconds(
      "--timeout", [&](Seconds span) { settings.engines.deadline = Deadline().within(span); },
      "Time for the run; what is left over is UNKNOWN");
  add_jobs(options, settings.jobs);
  options.value("--seed", settings.engines.seed, "Seeds the fuzzer (default: 0)").shown_as("N");
  add_executions(options, settings);
  options.value("--bound", settings.engines.bound, "Length or trip count up to which a bounded proof reaches")
      .shown_as("N")
      .between(1, kLargestBound);
  options.flag("--no-prove", [&] { settings.engines.proves = false; }, "Only fuzz for differences");
  options.flag("--no-hunt", [&] { settings.engines.fuzzes = false; }, "Only prove, and replay what the solver finds");
  options.flag("--fresh", [&] { settings.engines.recalls = false; }, "Judge again what an earlier run has judged");
  options.flag(
      "--no-sandbox", [&] { settings.engines.uses_sandbox = false; }, "Run the code under test with all your rights");
}

void add_intent(Options& options, Settings& settings) {
  Policy& policy = settings.policy;
  options.value("--allow", policy.allowed, "What does not fail the run, separated by commas")
      .separated_by_commas()
      .one_of(Policy::allowable());
  options
      .text(
          "--require", [&](const std::string&) { policy.requires_all_inputs = true; },
          "Count every bounded proof as UNKNOWN, whoever chose its bound")
      .one_of({"all-inputs"});
  options
      .text(
          "--fail-on", [&](const std::string& kind) { settings.intent.fails_only_on_refactors = kind == "refactors"; },
          "Which commits can fail the run: any (the default), or those that call themselves refactors")
      .one_of({"any", "refactors"});
  const auto take_revision = [&](const std::string& revision) {
    // As from a variable that is not set. To pass over it would let the change use its own settings.
    if (revision.empty()) throw SetupError("--settings-from needs a revision");
    settings.intent.settings_from = revision;
  };
  options.text("--settings-from", take_revision, "Use this revision's equiv.toml for both versions").shown_as("REV");
}

}  // namespace

void add_judging_options(Options& options, Settings& settings, const std::string& help_for_out) {
  add_selection(options, settings.selection);
  add_effort(options, settings);
  add_intent(options, settings);
  options.value("--out", settings.evidence.out, help_for_out).shown_as("DIR");
}

void add_executions(Options& options, Settings& settings) {
  options
      .value("--executions", settings.engines.executions,
             "Fuzz each function for N calls, in place of a time: the run is repeatable")
      .shown_as("N")
      .between(1, kMostExecutions);
}

void complete(Settings& settings) {
  settings.cache = Cache::default_root();
  settings.evidence.out =
      fs::absolute(settings.evidence.out.empty() ? settings.cache / "evidence" : settings.evidence.out)
          .lexically_normal();
}

std::unique_ptr<Command> diff_command() { return std::make_unique<Diff>(); }
std::unique_ptr<Command> check_command() { return std::make_unique<Check>(); }

}  // namespace equiv::gate
