// `equiv cluster`: many implementations, sorted into classes.
#include <fmt/format.h>

#include "gate/cluster/outputs.h"
#include "gate/cluster/sorting.h"
#include "gate/commands/command.h"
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
  void declare(CLI::App& app) override {
    app.footer(
        "Compiler flags go last, after --.\n\n"
        "Exit status: 0 every pair is decided; 2 wrong usage or a set-up error; 3 some pair is unknown.");
    app.add_option("folder", folder_, "The sources; each subfolder is a group of its own")
        ->required()
        ->check(existing_folder());
    app.add_option("--out", out_, "Where the CSV files and the report go")->type_name("DIR")->required();
    app.add_option("--function", request_.function, "Compare this function, and not whole programs")->type_name("NAME");
    app.add_flag("--any-order", request_.takes_any_order, "Pair arguments and outputs in any order")
        ->needs("--function");
    app.add_option("--input-format", format_file_, "What the programs read, such as: int(1,100) string(1,8)")
        ->type_name("FILE")
        ->check(existing_file());
    add_format(app);
    add_budget(app, "comparison");
    add_timeout(app, "Time for the run; what is left over is unknown");
    add_jobs(app, "Files");
    add_fuzzing(app);
    add_no_sandbox(app);
  }

  int run(const Flags& flags) override {
    prepare(flags);
    const Cache cache(settings_.cache);
    std::vector<cluster::Group> groups;
    {
      ProgressLine progress;
      for (const auto& [name, files] : sources_under(fs::canonical(folder_)))
        groups.emplace_back(cluster::sort_group(files, request_, cache, progress)).name = name;
    }
    cluster::write_outputs(groups, out_);
    print(wants_json() ? cluster::as_json(groups) : cluster::as_text(groups));
    const auto is_decided = [](const cluster::Group& group) {
      return std::ranges::none_of(
          group.pairs, [](const auto& pair) { return pair.relation.kind == cluster::PairRelation::Kind::Unknown; });
    };
    return std::ranges::all_of(groups, is_decided) ? kPassed : kUndecided;
  }

 private:
  void prepare(const Flags& flags) {
    if (!request_.function.empty() && !format_file_.empty())
      throw SetupError("--input-format is for whole programs, and so does not go with --function");
    if (!format_file_.empty()) request_.format = {read_file(format_file_).value_or(""), format_file_};
    if (request_.function.empty()) settings_.engines.rules = request_.format.rules();
    complete_settings();
    // No path in the flags leads into this tree, so each is taken as it stands.
    const probe::Tree nowhere({}, {}, {});
    take_user_flags(flags, {}, {&nowhere, &nowhere}, settings_.compile_flags, settings_.engines.link_flags);
    request_.settings = settings_;
    // It is better to hear of this before the work than after it.
    const ScratchFolder trial(out_ = fs::absolute(out_));
  }

  cluster::ClusterOptions request_;
  std::string folder_;
  fs::path out_;
  std::string format_file_;
};

}  // namespace

std::unique_ptr<Command> cluster_command() { return std::make_unique<Cluster>(); }

}  // namespace equiv::gate
