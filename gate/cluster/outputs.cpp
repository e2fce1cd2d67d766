#include "gate/cluster/outputs.h"

#include <array>

#include <fmt/format.h>
#include <llvm/ADT/IntEqClasses.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "gate/io/escapes.h"
#include "gate/io/json_mapping.h"

namespace equiv::gate::cluster {
namespace {

using Kind = PairRelation::Kind;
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

}  // namespace

void map(auto& keys, Group::File& file) {
  keys.required("name", file.name);
  keys.nullable("problem", file.problem);
  keys.required("source", file.text);
}

void map(auto& keys, Group::Pair& pair) {
  PairRelation& relation = pair.relation;
  std::string result = kKindNames.at(place_of(relation.kind));
  keys.required("first", pair.files.before);
  keys.required("second", pair.files.after);
  keys.required("result", result);
  keys.required("detail", relation.detail);
  keys.required("input", relation.input);
  keys.required("first_outcome", relation.outcomes.before);
  keys.required("second_outcome", relation.outcomes.after);
  keys.required("agreed_on", relation.agreed_on);
  keys.required("pairing", relation.pairing);
  const auto kind = std::ranges::find(kKindNames, result);
  require(kind != kKindNames.end(), "a pair has an unknown result");
  relation.kind = static_cast<Kind>(kind - kKindNames.begin());
}

void map(auto& keys, Group& group) {
  keys.required("name", group.name);
  keys.derived("classes", [&] { return classes_of(group); });
  keys.optional("comparisons", group.comparisons);
  keys.required("files", group.files);
  keys.required("pairs", group.pairs);
  for (const Group::Pair& pair : group.pairs)
    require(std::max(pair.files.before, pair.files.after) < group.files.size(), "a pair is not of its group");
}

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

std::string as_json(std::vector<Group> groups) {
  const auto [equal, inequal, unknown] = counts_of(groups);
  return written({{"schema", kClusterSchema},
                  {"groups", JsonWriter::json_of(groups)},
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
  JsonReader(report).required("groups", groups);
  return groups;
} catch (const SetupError&) {
  throw;
} catch (const std::exception& error) {
  throw SetupError(fmt::format("{} is damaged: {}", label, error.what()));
}

}  // namespace equiv::gate::cluster
