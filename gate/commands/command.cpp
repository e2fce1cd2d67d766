#include "gate/commands/command.h"

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "core/system/cache.h"
#include "gate/io/progress.h"
#include "gate/settings/config.h"

namespace equiv::gate {
namespace {

constexpr double kWeek = 7 * 24 * 60 * 60;
constexpr unsigned kMostJobs = 1024;
constexpr std::uint64_t kMostExecutions = 1'000'000'000'000;

std::string flaw_in_seconds(const std::string& text) {
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  return *end == '\0' && seconds > 0 && seconds <= kWeek
             ? ""
             : "'" + text + "' is not a number of seconds above 0 and up to a week";
}

void add_off_switch(CLI::App& app, const std::string& name, bool& target, const std::string& help) {
  app.add_flag_callback(name, [&target] { target = false; }, help);
}

void add_selection(CLI::App& app, Selection& selection) {
  app.add_option("--function", selection.functions, "Judge only this function; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  app.add_flag("--all", selection.even_if_unaffected, "Judge every function, affected or not");
  app.add_option("--path", selection.paths, "Judge only what is defined in this file or folder; may be repeated")
      ->type_name("PATH")
      ->allow_extra_args(false);
}

void add_intent(CLI::App& app, IntentOptions& intent) {
  app.add_option_function<std::string>(
         "--fail-on", [&](const std::string& kind) { intent.fails_only_on_refactors = kind == "refactors"; },
         "Which commits can fail the run: any (the default), or those that call themselves refactors")
      ->check(CLI::IsMember({"any", "refactors"}));
  const auto take_revision = [&](const std::string& revision) {
    // As from a variable that is not set. To pass over it would let the change use its own settings.
    if (revision.empty()) throw SetupError("--settings-from needs a revision");
    intent.settings_from = revision;
  };
  app.add_option_function<std::string>("--settings-from", take_revision,
                                       "Use this revision's equiv.toml for both versions")
      ->type_name("REV");
}

}  // namespace

void Command::add_format(CLI::App& app) {
  app.add_option("--format", format_, "The report's format (default: text)")->check(CLI::IsMember({"text", "json"}));
}

void Command::add_jobs(CLI::App& app, const std::string& things) {
  app.add_option("-j,--jobs", settings_.jobs, things + " at a time (default: one for each core)")
      ->type_name("N")
      ->check(between(1, kMostJobs));
}

void Command::add_budget(CLI::App& app, const std::string& subject) {
  add_seconds(
      app, "--budget", [&](Seconds span) { settings_.engines.budget = span; },
      "Time for one " + subject + " (default: 10)");
}

void Command::add_timeout(CLI::App& app, const std::string& help) {
  add_seconds(app, "--timeout", [&](Seconds span) { settings_.engines.deadline = Deadline().within(span); }, help);
}

void Command::add_fuzzing(CLI::App& app) {
  app.add_option("--seed", settings_.engines.seed, "Seeds the fuzzer (default: 0)")->type_name("N");
  app.add_option("--executions", settings_.engines.executions,
                 "Fuzz each function for N calls, in place of a time: the run is repeatable")
      ->type_name("N")
      ->check(between(1, kMostExecutions));
}

void Command::add_no_sandbox(CLI::App& app, const std::string& help) {
  add_off_switch(app, "--no-sandbox", settings_.engines.uses_sandbox, help);
}

void Command::add_policy(CLI::App& app, const std::string& help_for_allow) {
  app.add_option("--allow", settings_.policy.allowed, help_for_allow)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(Policy::allowable()));
  app.add_option_function<std::string>(
         "--require", [&](const std::string&) { settings_.policy.requires_all_inputs = true; },
         "Count every bounded proof as UNKNOWN, whoever chose its bound")
      ->check(CLI::IsMember({"all-inputs"}));
}

void Command::add_judging(CLI::App& app, const std::string& help_for_out) {
  EngineOptions& engines = settings_.engines;
  add_selection(app, settings_.selection);
  add_budget(app, "edit");
  add_timeout(app, "Time for the run; what is left over is UNKNOWN");
  add_jobs(app);
  add_fuzzing(app);
  app.add_option("--bound", engines.bound, "Length or trip count up to which a bounded proof reaches")
      ->type_name("N")
      ->check(between(1, kLargestBound));
  add_off_switch(app, "--no-prove", engines.proves, "Only fuzz for differences");
  add_off_switch(app, "--no-hunt", engines.fuzzes, "Only prove, and replay what the solver finds");
  add_off_switch(app, "--fresh", engines.recalls, "Judge again what an earlier run has judged");
  add_no_sandbox(app, "Run the code under test with all your rights");
  add_policy(app, "What does not fail the run, separated by commas");
  add_intent(app, settings_.intent);
  app.add_option("--out", settings_.evidence.out, help_for_out)->type_name("DIR");
}

void Command::complete_settings() {
  settings_.cache = fs::absolute(Cache::default_root());
  fs::path& out = settings_.evidence.out;
  out = fs::absolute(out.empty() ? settings_.cache / "evidence" : out).lexically_normal();
}

void add_seconds(CLI::App& app, const std::string& name, const std::function<void(Seconds)>& set,
                 const std::string& help) {
  app.add_option_function<double>(
         name, [set](double seconds) { set(Seconds(seconds)); }, help)
      ->type_name("SECONDS")
      ->check(CLI::Validator(flaw_in_seconds, ""));
}

void print(const std::string& report) {
  std::cout << report << std::flush;
  if (!std::cout) throw_system_error("cannot write the report");
}

bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
}

void refuse_flags(const Flags& flags, const std::string& why) {
  if (!flags.empty()) throw SetupError(why);
}

}  // namespace equiv::gate
