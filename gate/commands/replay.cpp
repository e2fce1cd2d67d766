// `equiv replay`: runs one witness again.
#include "gate/replay/replay.h"

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/system/toolchain.h"
#include "gate/commands/command.h"
#include "gate/io/json.h"

namespace equiv::gate {
namespace {

using Answer = Replay::Answer;

constexpr int kReplayFormat = 1;

std::string_view name_of(Answer answer) {
  if (answer == Answer::Diverges) return "DIVERGES";
  return answer == Answer::Agrees ? "AGREES" : "UNKNOWN";
}

std::string as_text(const Replay& replay) {
  std::string text = fmt::format("{:<12}{}\n", name_of(replay.answer), printable(replay.signature));
  const auto add = [&](std::string_view label, const std::string& line) {
    if (!line.empty()) text += fmt::format("    {:<8}{}\n", label, printable(line));
  };
  const auto& [input, outcomes, steps] = replay.account;
  add("from", fmt::format("{} to {}", replay.versions.before, replay.versions.after));
  for (const std::string& step : steps) add(&step == steps.data() ? "input" : "", step);
  if (steps.empty()) add("input", input);
  for (const Side side : kSides) add(name_of(side), outcomes[side]);
  add("why", replay.detail);
  return text;
}

std::string as_json(const Replay& replay) {
  return written({{"schema", kReplayFormat},
                  {"status", name_of(replay.answer)},
                  {"function", replay.function},
                  {"signature", replay.signature},
                  {"versions", {{"old", replay.versions.before}, {"new", replay.versions.after}}},
                  {"kind", replay.kind ? Json(name_of(*replay.kind)) : Json()},
                  {"input", replay.account.input},
                  {"old", unless_empty(replay.account.outcomes.before)},
                  {"new", unless_empty(replay.account.outcomes.after)},
                  {"detail", unless_empty(replay.detail)}});
}

class ReplayCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.footer(
        "Further flags for the compiler and the linker go last, after --.\n\n"
        "Exit status: 0 the versions agree on the input; 1 they diverge; 2 wrong usage or a set-up error;\n"
        "3 it cannot be told, as when a version does not build here.");
    app.add_option("witness", file_, "The witness file")->required()->check(existing_file());
    app.add_option_function<std::string>(
           "--against", [&](const std::string& name) { options_.against = name; },
           "Try this in place of the new version: a revision, . for the working tree, a file or a folder")
        ->type_name("REV");
    app.add_flag("--debug", debugs_, "Stop in gdb at the call");
    app.add_option("--side", side_, "The version to debug (default: new)")
        ->check(CLI::IsMember({"old", "new"}))
        ->needs("--debug");
    app.add_option("--gdb", gdb_arguments_, "An argument for gdb, as in --gdb=-batch; may be repeated")
        ->type_name("ARGUMENT")
        ->allow_extra_args(false)
        ->needs("--debug");
    add_format(app);
    add_jobs(app, "Files");
    add_no_sandbox(app);
  }

  int run(const Flags& flags) override {
    complete_settings();
    options_.flags = flags;
    if (debugs_) {
      const std::optional<fs::path> gdb = toolchain::find_program("gdb");
      if (!gdb) throw SetupError("--debug needs gdb, which is not on the PATH");
      options_.debugging = {*gdb, side_ == "old" ? Side::Old : Side::New, gdb_arguments_};
    }
    const Replay replayed = replay(file_, options_, settings_);
    print(wants_json() ? as_json(replayed) : as_text(replayed));
    if (replayed.answer == Answer::CannotTell) return kUndecided;
    return replayed.answer == Answer::Diverges ? kDiverges : kPassed;
  }

 private:
  ReplayOptions options_;
  std::string file_;
  bool debugs_ = false;
  std::string side_ = "new";
  Flags gdb_arguments_;
};

}  // namespace

std::unique_ptr<Command> replay_command() { return std::make_unique<ReplayCommand>(); }

}  // namespace equiv::gate
