// `equiv replay`: runs one witness again.
#include "gate/replay/replay.h"

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/system/cache.h"
#include "core/system/parallel.h"
#include "core/system/toolchain.h"
#include "gate/commands/commands.h"
#include "gate/io/json.h"
#include "gate/reports/policy.h"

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
  void declare(Options& options) override {
    options.footer(
        "Further flags for the compiler and the linker go last, after --.\n\n"
        "Exit status: 0 the versions agree on the input; 1 they diverge; 2 wrong usage or a set-up error;\n"
        "3 it cannot be told, as when a version does not build here.");
    options.value("witness", file_, "The witness file").required().existing_file();
    options
        .text(
            "--against", [&](const std::string& name) { options_.against = name; },
            "Try this in place of the new version: a revision, . for the working tree, a file or a folder")
        .shown_as("REV");
    options.flag("--debug", debugs_, "Stop in gdb at the call");
    options.value("--side", side_, "The version to debug (default: new)").one_of({"old", "new"}).needs("--debug");
    options.value("--gdb", gdb_arguments_, "An argument for gdb, as in --gdb=-batch; may be repeated")
        .shown_as("ARGUMENT")
        .one_at_a_time()
        .needs("--debug");
    add_text_or_json(options, format_);
    add_jobs(options, settings_.jobs, "Files");
    options.flag("--no-sandbox", [&] { settings_.engines.uses_sandbox = false; }, "Run the code with all your rights");
  }

  int run(const Flags& flags) override {
    settings_.cache = Cache::default_root();
    options_.flags = flags;
    if (debugs_) {
      const std::optional<fs::path> gdb = toolchain::find_program("gdb");
      if (!gdb) throw SetupError("--debug needs gdb, which is not on the PATH");
      options_.debugging = {*gdb, side_ == "old" ? Side::Old : Side::New, gdb_arguments_};
    }
    const Replay replayed = replay(file_, options_, settings_);
    print(format_ == "json" ? as_json(replayed) : as_text(replayed));
    if (replayed.answer == Answer::CannotTell) return kUndecided;
    return replayed.answer == Answer::Diverges ? kDiverges : kPassed;
  }

 private:
  Settings settings_{.jobs = available_cores()};
  ReplayOptions options_;
  std::string file_;
  std::string format_ = "text";
  bool debugs_ = false;
  std::string side_ = "new";
  Flags gdb_arguments_;
};

}  // namespace

std::unique_ptr<Command> replay_command() { return std::make_unique<ReplayCommand>(); }

}  // namespace equiv::gate
