// `equiv cluster`: many implementations, sorted into classes.
#include <fmt/format.h>

#include "gate/cluster/outputs.h"
#include "gate/cluster/sorting.h"
#include "gate/commands/commands.h"
#include "gate/commands/comparison.h"
#include "gate/reports/policy.h"
#include "gate/settings/user_flags.h"

namespace equiv::gate {
namespace {

constexpr std::size_t kLargestGroup = 1000;

// By the folder that holds them.
std::map<std::string, std::vector<fs::path>> sources_under(const fs::path& root) {
  std::map<std::string, std::vector<fs::path>> groups;
  for (auto entry = fs::recursive_directory_iterator(root); entry != fs::end(entry); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (probe::kind_of(*entry) == probe::FileKind::Source && !entry->is_directory()) {
      groups[entry->path().parent_path().lexically_relative(root)].push_back(*entry);
    }
  }
  for (auto& [name, files] : groups) {
    if (files.size() > kLargestGroup)
      throw SetupError(
          fmt::format("{} holds {} sources, and the limit is {}", (root / name).string(), files.size(), kLargestGroup));
    std::ranges::sort(files);
  }
  if (groups.empty()) throw SetupError("there is no C or C++ source in " + root.string());
  return groups;
}

class Cluster : public Command {
 public:
  void declare(Options& options) override {
    Settings& settings = request_.settings;
    options.footer(
        "Compiler flags go last, after --.\n\n"
        "Exit status: 0 every pair is decided; 2 wrong usage or a set-up error; 3 some pair is unknown.");
    options.value("folder", folder_, "The sources; each subfolder is a group of its own").required().existing_folder();
    options.value("--out", out_, "Where the CSV files and the report go").shown_as("DIR").required();
    options.value("--function", request_.function, "Compare this function, and not whole programs").shown_as("NAME");
    options.flag("--any-order", request_.takes_any_order, "Pair arguments and outputs in any order")
        .needs("--function");
    options.value("--input-format", format_file_, "What the programs read, such as: int(1,100) string(1,8)")
        .shown_as("FILE")
        .existing_file();
    add_text_or_json(options, format_);
    options.seconds(
        "--budget", [&](Seconds span) { settings.engines.budget = span; }, "Time for one comparison (default: 10)");
    options.seconds(
        "--timeout", [&](Seconds span) { settings.engines.deadline = Deadline().within(span); },
        "Time for the run; what is left over is unknown");
    add_jobs(options, settings.jobs, "Files");
    options.value("--seed", settings.engines.seed, "Seeds the fuzzer (default: 0)").shown_as("N");
    add_executions(options, settings);
    options.flag("--no-sandbox", [&] { settings.engines.uses_sandbox = false; }, "Run the code with all your rights");
  }

  int run(const Flags& flags) override {
    prepare(flags);
    const Cache cache(request_.settings.cache);
    std::vector<cluster::Group> groups;
    {
      ProgressLine progress;
      for (const auto& [name, files] : sources_under(fs::canonical(folder_)))
        groups.emplace_back(cluster::sort_group(files, request_, cache, progress)).name = name;
    }
    cluster::write_outputs(groups, out_);
    print(format_ == "json" ? cluster::as_json(groups) : cluster::as_text(groups));
    const auto is_decided = [](const cluster::Group& group) {
      return std::ranges::none_of(
          group.pairs, [](const auto& pair) { return pair.relation.kind == cluster::Relation::Kind::Unknown; });
    };
    return std::ranges::all_of(groups, is_decided) ? kPassed : kUndecided;
  }

 private:
  void prepare(const Flags& flags) {
    Settings& settings = request_.settings;
    if (!request_.function.empty() && !format_file_.empty())
      throw SetupError("--input-format is for whole programs, and so does not go with --function");
    if (!format_file_.empty()) request_.format = {read_file(format_file_).value_or(""), format_file_};
    if (request_.function.empty()) settings.engines.rules = request_.format.rules();
    complete(settings);
    // No path in the flags leads into this tree, so each is taken as it stands.
    const probe::Tree nowhere({}, {}, {});
    take_user_flags(flags, {}, {&nowhere, &nowhere}, settings.compile_flags, settings.engines.link_flags);
    // It is better to hear of this before the work than after it.
    const ScratchFolder trial(out_ = fs::absolute(out_));
  }

  cluster::Request request_{.settings = {.jobs = available_cores()}};
  std::string folder_;
  fs::path out_;
  std::string format_file_;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> cluster_command() { return std::make_unique<Cluster>(); }

}  // namespace equiv::gate
