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
#include "gate/survey/doctor.h"
#include "gate/survey/survey_program.h"
#include "gate/survey/survey_report.h"
#include "gate/verify.h"

namespace equiv::gate {
namespace {

constexpr const char* kFooter =
    "Compiler flags go last, after --, as in: equiv diff HEAD~1 HEAD -- -DNDEBUG -Iinclude\n\n"
    "Exit status of diff and check: 0 all is EQUIVALENT, or nothing is affected; 1 something DIVERGES; 2 wrong usage\n"
    "or a set-up error; 3 nothing diverges, but something is UNKNOWN or unchecked, or a public function was removed.";

constexpr const char* kProbeFooter =
    "Compiler flags go last, after --, as in: equiv probe src -- -DNDEBUG -Iinclude\n\n"
    "Exit status: 0 the report was made; 2 wrong usage or a set-up error.";

constexpr const char* kVerifyFooter =
    "Exit status: 0 the certificate holds; 1 it does not, or has been altered; 2 wrong usage or a set-up error;\n"
    "3 nothing speaks against it, but a query stays unconfirmed or its proof could not be derived afresh.";

constexpr const char* kDoctorFooter = "Exit status: 0 all that equiv needs works; 2 something does not.";

constexpr double kWeek = 7 * 24 * 60 * 60;

struct Request {
  Settings settings{.jobs = available_cores()};
  std::string format = "text";
  std::vector<std::string> revisions;
  bool staged = false;
  Both<std::string> places;
  std::string surveyed = ".";
  bool lists_functions = false;
  std::string certificate;
  VerifyOptions verifying{.jobs = available_cores()};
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

void add_format(CLI::App& command, Request& request) {
  command.add_option("--format", request.format, "The report's format (default: text)")
      ->check(CLI::IsMember({"text", "json"}));
}

void add_jobs(CLI::App& command, Settings& settings) {
  command.add_option("-j,--jobs", settings.jobs, "Functions at a time (default: one for each core)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
}

void add_common_options(CLI::App& command, Request& request) {
  Settings& settings = request.settings;
  command.footer(kFooter);
  command.add_option("--function", settings.selection.functions, "Judge only this function; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_flag("--all", settings.selection.even_if_unaffected, "Judge every function, affected or not");
  command
      .add_option("--path", settings.selection.paths,
                  "Judge only what is defined in this file or folder; may be repeated")
      ->type_name("PATH")
      ->allow_extra_args(false);
  add_format(command, request);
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
  add_jobs(command, settings);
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
  command.add_option("--bound", settings.bound, "Length or trip count up to which a bounded proof reaches")
      ->type_name("N")
      ->check(CLI::Range(std::uint64_t{1}, kLargestBound));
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
  check.add_option("old", request.places.before, "The old file (C, C++ or LLVM IR) or folder")
      ->required()
      ->check(CLI::ExistingPath.description(""));
  check.add_option("new", request.places.after, "The new file (C, C++ or LLVM IR) or folder")
      ->required()
      ->check(CLI::ExistingPath.description(""));
  add_common_options(check, request);
  check
      .add_option("--new-function", request.settings.selection.new_function,
                  "What --function is called in the new version")
      ->type_name("NAME")
      ->needs("--function");
}

void add_probe(CLI::App& app, Request& request) {
  CLI::App& probe = *app.add_subcommand("probe", "Say how much of a codebase can be judged, and what blocks the rest");
  probe.footer(kProbeFooter);
  probe.add_option("path", request.surveyed, "A folder or a file (default: the current folder)")
      ->check(CLI::ExistingPath.description(""));
  probe.add_flag("--list", request.lists_functions, "One line a function: how callers name it, and what blocks it");
  add_format(probe, request);
  add_jobs(probe, request.settings);
  probe.add_flag_callback(
      "--no-sandbox", [&] { request.settings.uses_sandbox = false; }, "Answer for runs with --no-sandbox");
}

void add_verify(CLI::App& app, Request& request) {
  CLI::App& verify = *app.add_subcommand("verify", "Derive a certificate's proof afresh, and ask a second solver");
  verify.footer(kVerifyFooter);
  verify.add_option("certificate", request.certificate, "The certificate's folder")
      ->required()
      ->check(CLI::ExistingDirectory.description(""));
  add_format(verify, request);
  verify
      .add_option_function<double>(
          "--budget", [&](double seconds) { request.verifying.budget = Seconds(seconds); },
          "Time for the derivation, and for each query (default: three times what the proof had)")
      ->type_name("SECONDS")
      ->check(seconds_validator());
  verify.add_option("-j,--jobs", request.verifying.jobs, "Queries at a time (default: one for each core)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
}

void add_doctor(CLI::App& app, Request& request) {
  CLI::App& doctor =
      *app.add_subcommand("doctor", "Check the compiler, solvers, sandbox and cache, and say what to fix");
  doctor.footer(kDoctorFooter);
  add_format(doctor, request);
}

// Takes `--` and all that follows it off the arguments.
Flags take_compiler_flags(std::vector<std::string>& arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  Flags flags(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
  arguments.erase(dashes, arguments.end());
  return flags;
}

bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
}

void print(const std::string& report) {
  std::cout << report << std::flush;
  if (!std::cout) throw_system_error("cannot write the report");
}

int run_probe(Request& request, const Flags& flags) {
  request.settings.cache = Cache::default_root();
  const Survey found = survey_place(request.surveyed, flags, request.settings);
  if (request.format == "json") {
    print(as_json(found));
  } else {
    print(request.lists_functions ? as_list(found) : as_text(found));
  }
  return kPassed;
}

int run_verify(const Request& request, const Flags& flags) {
  if (!flags.empty()) throw SetupError("verify takes no compiler flags; the certificate has its own");
  const Verification verification = verify(request.certificate, request.verifying);
  print(request.format == "json" ? as_json(verification) : as_text(verification));
  if (verification.standing == Standing::Confirmed) return kPassed;
  return verification.standing == Standing::Refused ? kDiverges : kUndecided;
}

int run_doctor(const Request& request, const Flags& flags) {
  if (!flags.empty()) throw SetupError("doctor takes no compiler flags");
  const Checkup checkup = examine_machine();
  print(request.format == "json" ? as_json(checkup) : as_text(checkup));
  return checkup.is_healthy() ? kPassed : kSetupFailed;
}

int run_comparison(Request& request, bool is_diff, const Flags& flags) {
  const Stopwatch stopwatch;
  Settings& settings = request.settings;
  settings.cache = Cache::default_root();
  settings.out = fs::absolute(settings.out.empty() ? settings.cache / "evidence" : settings.out).lexically_normal();
  Report report =
      is_diff ? diff(request.revisions, request.staged, flags, settings) : check(request.places, flags, settings);
  report.elapsed = stopwatch.elapsed();
  print(request.format == "json" ? as_json(report) : as_text(report, wants_colour()));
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
  add_probe(app, request);
  add_verify(app, request);
  add_doctor(app, request);
  const Flags flags = take_compiler_flags(arguments);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command (diff, check, probe, verify or doctor)");
    if (app.got_subcommand("probe")) return run_probe(request, flags);
    if (app.got_subcommand("verify")) return run_verify(request, flags);
    if (app.got_subcommand("doctor")) return run_doctor(request, flags);
    return run_comparison(request, app.got_subcommand("diff"), flags);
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
