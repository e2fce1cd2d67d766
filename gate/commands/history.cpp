// `equiv accept` and `equiv log`.
#include <algorithm>

#include "gate/commands/command.h"
#include "gate/history/bisect.h"
#include "gate/history/log.h"
#include "gate/intent/accept.h"

namespace equiv::gate {
namespace {

class Accept : public Command {
 public:
  void declare(CLI::App& app) override {
    app.footer(
        "It writes equiv-accepted.toml, which you commit with the change. An entry also covers the callers that have "
        "no\n"
        "other edit on their way, and lapses when the function or one of its callees is edited again.\n\n"
        "Exit status: 0 the file is up to date; 2 wrong usage or a set-up error.");
    app.add_option("functions", request_.functions, "Each by its name; one overload by its name and parameters")
        ->type_name("NAME");
    app.add_option("--reason", request_.reason, "Why the change is intended");
    app.add_flag("--prune", request_.prunes_unused, "Also drop each entry that the last diff had no use for");
  }

  int run(const Flags& flags) override {
    refuse_flags(flags, "accept takes no compiler flags; it goes by the last diff");
    print(intent::accept(request_, git::Repository::here(), Cache(Cache::default_root())).account);
    return kPassed;
  }

 private:
  intent::AcceptRequest request_;
};

class Log : public Command {
 public:
  void declare(CLI::App& app) override {
    app.footer(
        "Compiler flags go last, after --, as in: equiv log v1.2..HEAD -- -DNDEBUG\n\n"
        "Exit status: 1 if diff would end so on any commit; else 2, or else 3, likewise; else 0. With --witness: 1 "
        "the\n"
        "difference is there at the end of the range; 0 it is not; 3 that cannot be told.");
    app.add_option("range", range_, "The commits, as A..B")->type_name("REV")->required();
    app.add_flag_callback(
        "--first-parent", [&] { parents_ = git::Parents::First; }, "Take each merged branch as one commit");
    app.add_flag("--no-merges", skips_merges_, "Leave out the merges");
    app.add_option("--witness", witness_, "Bisect to the commit that brought in this witness's difference")
        ->type_name("FILE")
        ->check(existing_file());
    add_judging(app);
    add_format(app);
  }

  int run(const Flags& flags) override {
    complete_settings();
    const Project project(git::Repository::here(), settings_);
    std::vector<std::string> notes;
    const Both<git::Revision> ends = resolve(project.repository(), {range_}, /*staged=*/false, notes);
    if (ends.after.kind != git::Revision::Kind::Commit)
      throw SetupError("log takes a range of commits, such as " + range_ + "..HEAD");
    const Both<std::string> ids{ends.before.id, ends.after.id};
    return witness_.empty() ? list(project, ids, flags) : bisect(project, ids, flags);
  }

 private:
  int list(const Project& project, const Both<std::string>& ends, const Flags& flags) {
    std::vector<intent::LogEntry> entries;
    for (const git::Commit& commit : commits_between(project.repository(), ends, parents_)) {
      if (skips_merges_ && commit.parents.size() > 1) continue;
      entries.push_back(intent::judge_commit(project, commit, flags));
      if (!wants_json()) print(line_of(entries.back(), wants_colour()));
    }
    // A mistyped name must not pass for a history that never touched it.
    const auto lacks_selection = [](const auto& entry) {
      return entry.verdict == "unaffected" && entry.report.empty();
    };
    if (!entries.empty() && std::ranges::all_of(entries, lacks_selection))
      throw SetupError("in every commit, " + entries.back().detail);
    print(wants_json() ? intent::log_as_json(entries) : intent::summary_of(entries));
    return worst_status(entries, &intent::LogEntry::status);
  }

  int bisect(const Project& project, const Both<std::string>& ends, const Flags& flags) const {
    refuse_flags(flags, "--witness takes no compiler flags; the witness has its own");
    if (skips_merges_ || !settings_.selection.is_everything() || settings_.intent.fails_only_on_refactors)
      throw SetupError("--witness replays one input, so it takes no --no-merges, --function, --path or --fail-on");
    const intent::Bisection bisection = intent::bisect(project, ends, parents_, witness_, [&](const auto& step) {
      if (!wants_json()) print(line_of(step));
    });
    print(wants_json() ? bisection_as_json(bisection) : summary_of(bisection));
    return bisection.status();
  }

  std::string range_;
  git::Parents parents_ = git::Parents::All;
  bool skips_merges_ = false;
  fs::path witness_;
};

}  // namespace

std::unique_ptr<Command> accept_command() { return std::make_unique<Accept>(); }
std::unique_ptr<Command> log_command() { return std::make_unique<Log>(); }

}  // namespace equiv::gate
