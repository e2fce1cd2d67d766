#include "gate/review/decisions.h"

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "gate/io/json.h"

namespace equiv::gate::review {
namespace {

constexpr int kDecisionsSchema = 1;

}  // namespace

std::vector<Decision> load_decisions(const fs::path& file) try {
  if (!fs::exists(file)) return {};
  const Json stored = Json::parse(read_file(file).value_or(""));
  if (stored.at("schema") != kDecisionsSchema) throw SetupError(file.string() + " was written by a later equiv");
  std::vector<Decision> decisions;
  for (const Json& one : stored.at("decisions"))
    decisions.push_back({one.at("id"),
                         one.at("group"),
                         {one.at("first"), one.at("second")},
                         one.at("decision"),
                         one.at("reason"),
                         one.at("reviewer"),
                         one.at("time"),
                         one.value("added", ""),
                         one.value("displaced", "")});
  return decisions;
} catch (const Json::exception& error) {
  throw SetupError(fmt::format("{} is damaged, and has been left as it is: {}", file.string(), error.what()));
}

void save_decisions(const std::vector<Decision>& decisions, const fs::path& file) {
  Json all = Json::array();
  for (const auto& [id, group, names, answer, reason, reviewer, time, added, displaced] : decisions) {
    all.push_back({{"id", id},
                   {"group", group},
                   {"first", names.before},
                   {"second", names.after},
                   {"decision", answer},
                   {"reason", reason},
                   {"reviewer", reviewer},
                   {"time", time}});
    if (answer == "accept") all.back().update({{"added", added}, {"displaced", displaced}});
  }
  replace_file(file, written({{"schema", kDecisionsSchema}, {"decisions", all}}));
}

}  // namespace equiv::gate::review
