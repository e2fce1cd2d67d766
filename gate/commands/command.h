// A command of the program: the options that it declares to CLI11, and what it does once they have been read.
#pragma once

#include <CLI/CLI.hpp>

#include "core/system/parallel.h"
#include "gate/commands/commands.h"
#include "gate/pipeline/settings.h"
#include "gate/reports/policy.h"

namespace equiv::gate {

inline constexpr const char* kComparisonFooter =
    "Compiler flags go last, after --, as in: equiv diff HEAD~1 HEAD -- -DNDEBUG -Iinclude\n\n"
    "Exit status of diff and check: 0 all is EQUIVALENT, or nothing is affected; 1 something DIVERGES; 2 wrong usage\n"
    "or a set-up error; 3 nothing diverges, but something is UNKNOWN, unchecked, or proved only up to a bound that\n"
    "equiv chose, or a public declaration was removed or changed.";

class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  virtual void declare(CLI::App& app) = 0;

  // `flags` are those after `--`, for the compiler. Returns the exit status, or throws a SetupError.
  virtual int run(const Flags& flags) = 0;

 protected:
  // Options that several commands have.
  void add_format(CLI::App& app);
  void add_jobs(CLI::App& app, const std::string& things = "Functions");
  void add_budget(CLI::App& app, const std::string& subject);
  void add_timeout(CLI::App& app, const std::string& help);
  void add_fuzzing(CLI::App& app);
  void add_no_sandbox(CLI::App& app, const std::string& help = "Run the code with all your rights");
  void add_policy(CLI::App& app, const std::string& help_for_allow);
  // All that say what is judged, how, and what passes.
  void add_judging(CLI::App& app,
                   const std::string& help_for_out = "Where witnesses and certificates go (default: in the cache)");

  // Fills in the folders that the options left open.
  void complete_settings();
  bool wants_json() const { return format_ == "json"; }

  Settings settings_{.jobs = available_cores()};

 private:
  std::string format_ = "text";
};

// Adds every command to `app`, in the order of the help. They must outlive its parse.
std::map<const CLI::App*, std::unique_ptr<Command>> declare_commands(CLI::App& app);

void add_seconds(CLI::App& app, const std::string& name, const std::function<void(Seconds)>& set,
                 const std::string& help);

// CLI11's own checks, without the words that they add to the help.
inline CLI::Validator between(std::uint64_t least, std::uint64_t most) {
  return CLI::Range(least, most).description("");
}
inline CLI::Validator existing_path() { return CLI::ExistingPath.description(""); }
inline CLI::Validator existing_file() { return CLI::ExistingFile.description(""); }
inline CLI::Validator existing_folder() { return CLI::ExistingDirectory.description(""); }

// Writes to stdout, and throws if it cannot.
void print(const std::string& report);

bool wants_colour();

void refuse_flags(const Flags& flags, const std::string& why);

}  // namespace equiv::gate
