#include "gate/commands/commands.h"

#include <array>
#include <cerrno>
#include <iostream>

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/system/toolchain.h"
#include "gate/commands/command.h"

namespace equiv::gate {
namespace {

struct CommandEntry {
  const char* name;
  const char* job;
  std::unique_ptr<Command> (*make)();
};

constexpr auto kCommands = std::to_array<CommandEntry>({
    {"diff", "Judge every function that a change between two revisions can affect", diff_command},
    {"check", "The same for two files or two folders, without git", check_command},
    {"accept", "Record a divergence of the last diff as intended", accept_command},
    {"replay", "Rebuild both versions and run one witness", replay_command},
    {"log", "Say which commits of a range changed behaviour", log_command},
    {"scan", "Judge each release of a repository against the one before", scan_command},
    {"merge", "Join the JSON reports of a run's shards", merge_command},
    {"explain", "Print what a function computes, as a formula", explain_command},
    {"cluster", "Sort many implementations into classes", cluster_command},
    {"review", "Go through a report's open questions on a local page", review_command},
    {"probe", "Say how much of a codebase can be judged, and what blocks the rest", probe_command},
    {"verify", "Derive a certificate's proof afresh, and ask a second solver", verify_command},
    {"doctor", "Check the compiler, solvers, sandbox and cache, and say what to fix", doctor_command},
});

// Takes `--` and all that follows it off the arguments.
Flags take_compiler_flags(std::vector<std::string>& arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  Flags flags(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
  arguments.erase(dashes, arguments.end());
  return flags;
}

std::string command_names() {
  std::vector<std::string_view> names;
  for (const CommandEntry& entry : kCommands) names.emplace_back(entry.name);
  return fmt::format("{} or {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

// `git equiv A B` runs this program under another name, and means `equiv diff A B`.
void supply_default_command(std::vector<std::string>& arguments) {
  if (std::string_view(program_invocation_short_name) != "git-equiv") return;
  const std::string first = arguments.empty() ? "" : arguments.front();
  const auto is_named = [&](const CommandEntry& entry) { return first == entry.name; };
  if (first != "--version" && std::ranges::none_of(kCommands, is_named)) arguments.insert(arguments.begin(), "diff");
}

}  // namespace

std::map<const CLI::App*, std::unique_ptr<Command>> declare_commands(CLI::App& app) {
  std::map<const CLI::App*, std::unique_ptr<Command>> commands;
  for (const auto& [name, job, make] : kCommands) {
    CLI::App* declared = app.add_subcommand(name, job);
    (commands[declared] = make())->declare(*declared);
  }
  return commands;
}

int run_command_line(std::vector<std::string> arguments) {
  supply_default_command(arguments);
  CLI::App app("equiv shows what behaviour a change to C or C++ code has changed.", "equiv");
  app.footer(kComparisonFooter)->require_subcommand(0, 1);
  app.set_version_flag("--version", fmt::format("equiv {}", toolchain::equiv_version()));
  const auto commands = declare_commands(app);
  const Flags flags = take_compiler_flags(arguments);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command (" + command_names() + ")");
    return commands.at(app.get_subcommands().front())->run(flags);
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
