#include "gate/cluster/outputs.h"

#include <array>

#include <fmt/format.h>
#include <llvm/ADT/IntEqClasses.h>

#include "core/model/obstacle.h"
#include "gate/io/csv.h"
#include "gate/io/json.h"

namespace equiv::gate::cluster {
namespace {

using Kind = Relation::Kind;
using Names = std::vector<std::string>;

constexpr std::array kKindNames{"equal", "inequal", "unknown"};

std::size_t place_of(Kind kind) { return static_cast<std::size_t>(kind); }

// The largest first.
std::vector<Names> classes_of(const Group& group) {
  llvm::IntEqClasses joined(group.files.size());
  for (const auto& [files, relation] : group.pairs) {
    if (relation.kind == Kind::Equal) joined.join(files.before, files.after);
  }
  joined.compress();
  std::vector<Names> classes(joined.getNumClasses());
  for (std::size_t i = 0; i < group.files.size(); ++i) {
    if (group.files[i].problem.empty()) classes[joined[i]].push_back(group.files[i].name);
  }
  std::erase(classes, Names());
  std::ranges::stable_sort(classes, std::greater(), &Names::size);
  return classes;
}

std::array<std::size_t, 3> counts_of(const std::vector<Group>& groups) {
  std::array<std::size_t, 3> counts{};
  for (const Group& group : groups) {
    for (const Group::Pair& pair : group.pairs) ++counts.at(place_of(pair.relation.kind));
  }
  return counts;
}

Group group_in(const Json& json) {
  Group group{.name = json.at("name")};
  for (const Json& file : json.at("files"))
    group.files.push_back({file.at("name"), file.at("source"),
                           file.at("problem").is_null() ? "" : file.at("problem").get<std::string>()});
  for (const Json& pair : json.at("pairs")) {
    const auto kind = std::ranges::find(kKindNames, pair.at("result").get<std::string>());
    const Both<std::size_t> files{pair.at("first"), pair.at("second")};
    if (kind == kKindNames.end() || std::max(files.before, files.after) >= group.files.size())
      throw std::out_of_range("a pair is not of its group");
    group.pairs.push_back({files,
                           {static_cast<Kind>(kind - kKindNames.begin()),
                            pair.at("detail"),
                            pair.at("input"),
                            {pair.at("first_outcome"), pair.at("second_outcome")},
                            pair.at("agreed_on"),
                            pair.at("pairing")}});
  }
  return group;
}

}  // namespace

std::string as_text(const std::vector<Group>& groups) {
  std::string text;
  for (const Group& group : groups) {
    text += printable(group.name) + '\n';
    for (std::size_t number = 1; const Names& names : classes_of(group))
      text += fmt::format("    class {:<3} {}\n", number++, printable(fmt::format("{}", fmt::join(names, ", "))));
    for (const Group::File& file : group.files) {
      if (!file.problem.empty())
        text += fmt::format("    left out  {}: {}\n", printable(file.name), printable(file.problem));
    }
    text += '\n';
  }
  const auto [equal, inequal, unknown] = counts_of(groups);
  return text + fmt::format("{} pairs: {} equal, {} inequal, {} unknown\n", equal + inequal + unknown, equal, inequal,
                            unknown);
}

std::string as_json(const std::vector<Group>& groups) {
  Json all = Json::array();
  for (const Group& group : groups) {
    Json files = Json::array();
    Json pairs = Json::array();
    for (const auto& [name, text, problem] : group.files)
      files.push_back({{"name", name}, {"problem", problem.empty() ? Json() : Json(problem)}, {"source", text}});
    for (const auto& [two, relation] : group.pairs) {
      pairs.push_back({{"first", two.before},
                       {"second", two.after},
                       {"result", kKindNames.at(place_of(relation.kind))},
                       {"detail", relation.detail},
                       {"input", relation.input},
                       {"first_outcome", relation.outcomes.before},
                       {"second_outcome", relation.outcomes.after},
                       {"agreed_on", relation.agreed_on},
                       {"pairing", relation.pairing}});
    }
    all.push_back({{"name", group.name},
                   {"classes", classes_of(group)},
                   {"comparisons", group.comparisons},
                   {"files", files},
                   {"pairs", pairs}});
  }
  const auto [equal, inequal, unknown] = counts_of(groups);
  return written({{"schema", kClusterSchema},
                  {"groups", all},
                  {"summary", {{"equal", equal}, {"inequal", inequal}, {"unknown", unknown}}}});
}

void write_outputs(const std::vector<Group>& groups, const fs::path& folder) {
  std::array tables{
      csv_row({"group", "first", "second", "detail", "pairing"}),
      csv_row({"group", "first", "second", "input", "first_outcome", "second_outcome", "detail", "pairing"}),
      csv_row({"group", "first", "second", "agreed_on", "detail", "pairing"})};
  for (const Group& group : groups) {
    for (const auto& [two, relation] : group.pairs) {
      Names cells{group.name, group.files[two.before].name, group.files[two.after].name};
      if (relation.kind == Kind::Inequal)
        cells.insert(cells.end(), {relation.input, relation.outcomes.before, relation.outcomes.after});
      if (relation.kind == Kind::Unknown) cells.push_back(std::to_string(relation.agreed_on));
      cells.insert(cells.end(), {relation.detail, relation.pairing});
      tables.at(place_of(relation.kind)) += csv_row(cells);
    }
  }
  for (std::size_t i = 0; i < tables.size(); ++i)
    replace_file(folder / (std::string(kKindNames.at(i)) + ".csv"), tables.at(i));
  replace_file(folder / "report.json", as_json(groups));
}

std::optional<std::vector<Group>> read_groups(const std::string& text, const std::string& label) try {
  const Json report = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!report.is_object() || !report.contains("groups")) return std::nullopt;
  if (report.at("schema") != kClusterSchema) throw SetupError(label + " was written by a later equiv");
  std::vector<Group> groups;
  for (const Json& group : report.at("groups")) groups.push_back(group_in(group));
  return groups;
} catch (const SetupError&) {
  throw;
} catch (const std::exception& error) {
  throw SetupError(fmt::format("{} is damaged: {}", label, error.what()));
}

}  // namespace equiv::gate::cluster
