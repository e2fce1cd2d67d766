// `equiv scan`: each release of a repository, judged against the one before.
#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/commands/command.h"
#include "gate/scan/index.h"

namespace equiv::gate {
namespace {

using scan::ReleaseComparison;

class Scan : public Command {
 public:
  void declare(CLI::App& app) override {
    app.footer(
        "Run it again to go on where it stopped. Compiler flags go last, after --.\n\n"
        "Exit status: 1 if diff would end so on any pair; else 2, or else 3, likewise; else 0.");
    app.add_option("repository", place_, "A git repository")->type_name("DIR")->required()->check(existing_folder());
    app.add_option("--tags", glob_, "Take only the tags that fit this pattern, such as 'v2.*'")->type_name("GLOB");
    app.add_flag("--patches", takes_only_patches_, "Judge only the patch releases");
    app.add_option("--last", most_, "Judge only the latest N")->type_name("N")->check(between(1, 1'000'000));
    add_seconds(
        app, "--pair-timeout", [&](Seconds span) { time_for_each_ = span; },
        "Time for one pair; what is left over is UNKNOWN");
    add_judging(app, "Where the index and the reports go (default: equiv-scan)");
    add_format(app);
  }

  int run(const Flags& flags) override {
    if (settings_.intent.fails_only_on_refactors) throw SetupError("--fail-on refactors goes with diff and log");
    folder_ = scan::folder_for(
        settings_.selection,
        fs::absolute(settings_.evidence.out.empty() ? "equiv-scan" : settings_.evidence.out).lexically_normal());
    settings_.evidence.out = folder_ / "evidence";
    complete_settings();
    fs::current_path(place_);
    const git::Repository repository = git::Repository::here();
    const scan::Scanner scanner(repository, settings_, flags, time_for_each_, folder_);

    const std::vector<scan::Release> releases = scan::releases_of(repository, glob_);
    for (std::size_t i = 1; i < releases.size(); ++i) steps_.push_back(scanner.resume({releases[i - 1], releases[i]}));
    choose();
    write_index();
    for (ReleaseComparison* step : chosen_) {
      if (!step->is_finished && !settings_.engines.deadline.passed()) {
        scanner.judge(*step);
        write_index();
      }
      if (!wants_json()) print(line_of(*step));
    }
    print(wants_json() ? scan::index_as_json(listed(), settings_.selection) : closing_words());
    return worst_status(chosen_, &ReleaseComparison::status);
  }

 private:
  // The latest first, since those matter most if time runs out.
  void choose() {
    if (steps_.empty())
      throw SetupError(fmt::format("fewer than two release tags fit '{}'; a clone may need: git fetch --tags", glob_));
    for (ReleaseComparison& step : steps_ | std::views::reverse) {
      if (chosen_.size() < most_.value_or(steps_.size()) && (!takes_only_patches_ || is_patch(step.releases)))
        chosen_.push_back(&step);
    }
    if (chosen_.empty()) throw SetupError("none of the releases is a patch release");
  }

  // What an earlier run judged stays in the index, though this one may not ask for it.
  std::vector<ReleaseComparison> listed() const {
    std::vector<ReleaseComparison> steps;
    std::ranges::copy_if(steps_, std::back_inserter(steps), [&](const ReleaseComparison& step) {
      return step.report || std::ranges::count(chosen_, &step) > 0;
    });
    return steps;
  }

  void write_index() const {
    const std::vector<ReleaseComparison> steps = listed();
    replace_file(folder_ / "index.json", scan::index_as_json(steps, settings_.selection));
    replace_file(folder_ / "index.html",
                 scan::index_as_html(steps, settings_.selection, fs::current_path().filename()));
  }

  std::string closing_words() const {
    const auto left = std::ranges::count(chosen_, false, &ReleaseComparison::is_finished);
    return fmt::format("\n{} of {} diverge{}; see {}\n",
                       std::ranges::count(chosen_, kDiverges, &ReleaseComparison::status), chosen_.size(),
                       left > 0 ? fmt::format(", and {} are left for the next run", left) : "",
                       printable((folder_ / "index.html").string()));
  }

  fs::path place_;
  fs::path folder_;
  std::string glob_ = "*";
  bool takes_only_patches_ = false;
  std::optional<std::uint64_t> most_;
  std::optional<Seconds> time_for_each_;
  std::vector<ReleaseComparison> steps_;
  std::vector<ReleaseComparison*> chosen_;
};

}  // namespace

std::unique_ptr<Command> scan_command() { return std::make_unique<Scan>(); }

}  // namespace equiv::gate
