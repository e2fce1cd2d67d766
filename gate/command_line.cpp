#include "gate/command_line.h"

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "core/model/text.h"
#include "core/system/cache.h"
#include "core/system/parallel.h"
#include "core/system/toolchain.h"
#include "gate/commands.h"
#include "gate/policy.h"
#include "gate/progress.h"

namespace equiv::gate {
namespace {

constexpr const char* kFooter =
    "Compiler flags go last, after --, as in: equiv diff HEAD~1 HEAD -- -DNDEBUG -Iinclude\n\n"
    "Exit status: 0 all is EQUIVALENT, or nothing is affected; 1 something DIVERGES; 2 wrong usage or a set-up error;\n"
    "3 nothing diverges, but something is UNKNOWN or unchecked, or a public function was removed.";

constexpr double kWeek = 7 * 24 * 60 * 60;

struct Request {
  Settings settings{.jobs = available_cores()};
  std::string format = "text";
  std::vector<std::string> revisions;
  bool staged = false;
  Both<std::string> places;
};

CLI::Validator seconds_validator() {
  return {[](const std::string& text) {
            char* end = nullptr;
            const double seconds = std::strtod(text.c_str(), &end);
            return *end == '\0' && seconds > 0 && seconds <= kWeek
                       ? ""
                       : "'" + text + "' is not a number of seconds above 0 and up to a week";
          },
          ""};
}

void add_common_options(CLI::App& command, Request& request) {
  Settings& settings = request.settings;
  command.footer(kFooter);
  command.add_option("--function", settings.selection.functions, "Judge only this function; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command
      .add_option("--path", settings.selection.paths,
                  "Judge only what is defined in this file or folder; may be repeated")
      ->type_name("PATH")
      ->allow_extra_args(false);
  command.add_option("--format", request.format, "The report's format (default: text)")
      ->check(CLI::IsMember({"text", "json"}));
  command
      .add_option_function<double>(
          "--budget", [&](double seconds) { settings.budget = Seconds(seconds); },
          "Time for one function (default: 10)")
      ->type_name("SECONDS")
      ->check(seconds_validator());
  command
      .add_option_function<double>(
          "--timeout", [&](double seconds) { settings.deadline = Deadline().within(Seconds(seconds)); },
          "Time for the run; what is left over is UNKNOWN")
      ->type_name("SECONDS")
      ->check(seconds_validator());
  command.add_option("-j,--jobs", settings.jobs, "Functions at a time (default: one for each core)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  command.add_option("--seed", settings.seed, "Seeds the hunt (default: 0)")->type_name("N");
  command.add_option("--out", settings.out, "Where witnesses and certificates go (default: in the cache)")
      ->type_name("DIR");
  command.add_option("--allow", settings.policy.allowed, "What does not fail the run, separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"unknown", "fixed-fault", "removed", "unchecked"}));
  command
      .add_option_function<std::string>(
          "--require", [&](const std::string&) { settings.policy.requires_all_inputs = true; },
          "Count a bounded proof as UNKNOWN")
      ->check(CLI::IsMember({"all-inputs"}));
  command.add_flag_callback("--no-prove", [&] { settings.proves = false; }, "Only hunt for differences");
  command.add_flag_callback(
      "--no-hunt", [&] { settings.hunts = false; }, "Only prove, and replay what the solver finds");
  command.add_flag_callback(
      "--no-sandbox", [&] { settings.uses_sandbox = false; }, "Run the code under test with all your rights");
}

void add_diff(CLI::App& app, Request& request) {
  CLI::App& diff = *app.add_subcommand("diff", "Judge every function that a change between two revisions can affect");
  diff.add_option("revisions", request.revisions,
                  "As in git diff: OLD NEW, A..B, A...B, or OLD (default: HEAD) against the working tree")
      ->expected(0, 2);
  diff.add_flag("--staged,--cached", request.staged, "Take the index for the new version");
  add_common_options(diff, request);
}

void add_check(CLI::App& app, Request& request) {
  CLI::App& check = *app.add_subcommand("check", "The same for two files or two folders, without git");
  check.add_option("old", request.places.before, "The old file or folder")
      ->required()
      ->check(CLI::ExistingPath.description(""));
  check.add_option("new", request.places.after, "The new file or folder")
      ->required()
      ->check(CLI::ExistingPath.description(""));
  add_common_options(check, request);
  check
      .add_option("--new-function", request.settings.selection.new_function,
                  "What --function is called in the new version")
      ->type_name("NAME")
      ->needs("--function");
}

// Takes `--` and all that follows it off the arguments.
Flags take_compiler_flags(std::vector<std::string>& arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  Flags flags(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
  arguments.erase(dashes, arguments.end());
  return flags;
}

int carry_out(Request& request, bool is_diff, const Flags& flags) {
  const Stopwatch stopwatch;
  Settings& settings = request.settings;
  settings.cache = Cache::default_root();
  settings.out = fs::absolute(settings.out.empty() ? settings.cache / "evidence" : settings.out).lexically_normal();
  Report report =
      is_diff ? diff(request.revisions, request.staged, flags, settings) : check(request.places, flags, settings);
  report.elapsed = stopwatch.elapsed();

  const char* no_colour = std::getenv("NO_COLOR");
  const bool in_colour = is_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
  std::cout << (request.format == "json" ? as_json(report) : as_text(report, in_colour)) << std::flush;
  if (!std::cout) throw_system_error("cannot write the report");
  return exit_status(report, settings.policy);
}

}  // namespace

int run_command_line(std::vector<std::string> arguments) {
  Request request;
  CLI::App app("equiv shows what behaviour a change to C or C++ code has changed.", "equiv");
  app.footer(kFooter)->require_subcommand(0, 1)->set_version_flag("--version",
                                                                  fmt::format("equiv {}", toolchain::equiv_version()));
  add_diff(app, request);
  add_check(app, request);
  const Flags flags = take_compiler_flags(arguments);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command, diff or check,");
    return carry_out(request, app.got_subcommand("diff"), flags);
  } catch (const CLI::Success& request_for_text) {
    return app.exit(request_for_text);
  } catch (const CLI::Error& error) {
    std::cerr << "equiv: " << printable(error.what())
              << "\nRun equiv --help, or equiv COMMAND --help, to see what it takes.\n";
  } catch (const std::exception& error) {
    std::cerr << "equiv: " << printable(error.what()) << '\n';
  }
  return kSetupFailed;
}

}  // namespace equiv::gate
