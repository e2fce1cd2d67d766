#include "gate/review/decisions.h"

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "gate/io/json_mapping.h"

namespace equiv::gate::review {

constexpr int kDecisionsSchema = 1;

void map(auto& keys, Decision& decision) {
  keys.required("id", decision.id);
  keys.required("group", decision.group);
  keys.required("first", decision.names.before);
  keys.required("second", decision.names.after);
  keys.required("decision", decision.answer);
  keys.required("reason", decision.reason);
  keys.required("reviewer", decision.reviewer);
  keys.required("time", decision.time);
  if (decision.answer != "accept") return;
  keys.optional("added", decision.added);
  keys.optional("displaced", decision.displaced);
}

std::vector<Decision> load_decisions(const fs::path& file) try {
  if (!fs::exists(file)) return {};
  const Json stored = Json::parse(read_file(file).value_or(""));
  if (stored.at("schema") != kDecisionsSchema) throw SetupError(file.string() + " was written by a later equiv");
  std::vector<Decision> decisions;
  JsonReader(stored).required("decisions", decisions);
  return decisions;
} catch (const SetupError&) {
  throw;
} catch (const std::exception& error) {
  throw SetupError(fmt::format("{} is damaged, and has been left as it is: {}", file.string(), error.what()));
}

void save_decisions(std::vector<Decision> decisions, const fs::path& file) {
  replace_file(file, written({{"schema", kDecisionsSchema}, {"decisions", JsonWriter::json_of(decisions)}}));
}

}  // namespace equiv::gate::review
