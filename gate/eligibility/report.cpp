// An eligibility as `equiv probe` prints it.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/eligibility/eligibility.h"
#include "gate/io/json.h"
#include "gate/reports/wording.h"

namespace equiv::gate {
namespace {

constexpr std::array kEngines{Engine::Fuzz, Engine::Prove};
constexpr std::size_t kMostParts = 8;      // of one reason in the text; the JSON has all
constexpr std::size_t kWidestColumn = 48;  // a longer cell pushes the rest of its own line aside

std::string_view name_of(Engine engine) { return engine == Engine::Fuzz ? "fuzz" : "prove"; }

double share(std::size_t part, std::size_t whole) { return static_cast<double>(part) / static_cast<double>(whole); }

// Only none is 0%, and only all is 100%.
std::string percentage(std::size_t part, std::size_t whole) {
  const double percent = 100 * share(part, whole);
  if (part > 0 && percent < 1) return "<1%";
  return part < whole && percent > 99 ? ">99%" : fmt::format("{:.0f}%", percent);
}

std::string broken_files(const Eligibility& found) {
  const std::size_t count = found.broken_files.size();
  if (count == 0) return "";
  std::string text = fmt::format("\n{} not compile, and what {} is not counted\n",
                                 count == 1 ? "1 file does" : fmt::format("{} files do", count),
                                 count == 1 ? "it defines" : "they define");
  for (const auto& [file, error] : found.broken_files)
    text += "  " + printable(error.starts_with(file + ':') ? error : file + ": " + error) + '\n';
  return text + "  pass the flags that are missing after --\n";
}

std::string notes(const Eligibility& found) {
  std::string text;
  for (const std::string& note : found.notes) text += "\nnote: " + printable(note) + '\n';
  return text;
}

std::string headline(const Eligibility& found) {
  const std::size_t total = found.count_public();
  const std::size_t hidden = std::ranges::count_if(found.functions, [](const Eligibility::Entry& entry) {
    return entry.function.is_public && entry.function.path.empty();
  });
  std::string text = reports::counted(total, "public function");
  if (hidden > 0) text += fmt::format(" ({} named by no public header)", hidden);
  return text + fmt::format(", and {} internal\n", found.functions.size() - total);
}

std::string table_of_blockers(const Eligibility& found, Engine engine) {
  const std::vector<BlockerCount> reasons = tally(found, engine);
  if (reasons.empty()) return "";
  const auto row = [&](const BlockerCount& tally, std::string_view indent) {
    return fmt::format("  {:>8}  {:>5}  {:>5}  {}{}\n", tally.affected,
                       percentage(tally.affected, found.count_public()), tally.alone, indent, printable(tally.name));
  };
  std::string text =
      fmt::format("\nWhat blocks {}\n  affected  share  alone\n", engine == Engine::Fuzz ? "fuzzing" : "proving");
  for (const BlockerCount& reason : reasons) {
    text += row(reason, "");
    // The table before this one has said what the other reasons are about.
    if (engine == Engine::Prove && reason.name != name_of(Reason::NoProof)) continue;
    const std::size_t shown = reason.parts.size() <= kMostParts + 1 ? reason.parts.size() : kMostParts;
    for (std::size_t i = 0; i < shown; ++i) text += row(reason.parts[i], "  ");
    if (shown < reason.parts.size()) text += fmt::format("{:28}and {} more\n", "", reason.parts.size() - shown);
  }
  return text;
}

// Such as "fuzz only: a loop has no fixed trip count".
std::string standing_of(const Eligibility::Entry& entry) {
  const auto causes = [&](Engine engine) {
    std::vector<std::string> all;
    for (const auto& [obstacle, about] : entry.blockers[engine])
      all.push_back(obstacle.reason == Reason::NoProof ? about
                                                       : fmt::format("{} ({})", name_of(obstacle.reason), about));
    return fmt::format("{}", fmt::join(all, "; "));
  };
  if (entry.admits(Engine::Fuzz))
    return entry.admits(Engine::Prove) ? "fuzz, prove" : "fuzz only: " + causes(Engine::Prove);
  return (entry.admits(Engine::Prove) ? "prove only: " : "neither: ") + causes(Engine::Fuzz);
}

using Row = std::array<std::string, 4>;

Row row_of(const Eligibility::Entry& entry) {
  const Function& function = entry.function;
  const bool is_hidden = function.path.empty();
  const std::string& own_name = function.is_instantiation && !function.callee.empty() ? function.callee : function.name;
  const std::string& name = is_hidden ? own_name : function.path;
  const std::string header = function.is_public ? "hidden" : "hidden (internal)";
  const bool is_constructor = own_name.starts_with(name + "::");
  const std::string written_as = name.starts_with(own_name) || is_constructor ? "" : " as " + own_name;
  return {printable(name), is_hidden ? header : printable(function.header),
          printable(fmt::format("{}:{}{}", function.file, function.line, written_as)), printable(standing_of(entry))};
}

Json json_of(const Eligibility::Entry& entry) {
  const Function& function = entry.function;
  Json blockers = Json::array();
  for (const Engine engine : kEngines) {
    for (const auto& [obstacle, about] : entry.blockers[engine]) {
      blockers.push_back({{"reason", name_of(obstacle.reason)},
                          {"blocks", name_of(engine)},
                          {"about", about},
                          {"detail", obstacle.detail}});
    }
  }
  return {{"function", function.name},
          {"signature", function.signature},
          {"file", function.file},
          {"line", function.line},
          {"public", function.is_public},
          {"path", unless_empty(function.path)},
          {"header", unless_empty(function.header)},
          {"hidden", function.path.empty()},
          {"fuzz", entry.admits(Engine::Fuzz)},
          {"prove", entry.admits(Engine::Prove)},
          {"blockers", blockers}};
}

Json json_of(const BlockerCount& reason, Engine engine, std::size_t total) {
  Json about = Json::array();
  for (const BlockerCount& part : reason.parts) {
    about.push_back({{"what", part.name},
                     {"affected", part.affected},
                     {"share", share(part.affected, total)},
                     {"alone", part.alone}});
  }
  return {{"reason", reason.name},       {"blocks", name_of(engine)},
          {"affected", reason.affected}, {"share", share(reason.affected, total)},
          {"alone", reason.alone},       {"about", about}};
}

}  // namespace

std::string as_text(const Eligibility& found) {
  std::string text = headline(found);
  if (const std::size_t total = found.count_public(); total > 0) {
    for (const Engine engine : kEngines) {
      const std::size_t admitted = found.count_admitted(engine);
      text += fmt::format(
          "  {:>8}  {:>5}  {}-admissible: {}\n", admitted, percentage(admitted, total), name_of(engine),
          engine == Engine::Fuzz ? "a change can be searched for a difference" : "an edit can be proved to make none");
    }
  }
  for (const Engine engine : kEngines) text += table_of_blockers(found, engine);
  return text + broken_files(found) + notes(found);
}

std::string as_list(const Eligibility& found) {
  std::vector<Row> rows;
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const Eligibility::Entry& entry : found.functions) {
    const Row& row = rows.emplace_back(row_of(entry));
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i].size() <= kWidestColumn) widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const auto& [name, header, place, standing] : rows)
    text += fmt::format("{:{}}  {:{}}  {:{}}  {}\n", name, widths[0], header, widths[1], place, widths[2], standing);
  return text + broken_files(found) + notes(found);
}

std::string as_json(const Eligibility& found) {
  Json json{{"schema", 1}, {"functions", Json::array()}, {"blockers", Json::array()}, {"not_compiled", Json::array()}};
  for (const Eligibility::Entry& entry : found.functions) json["functions"].push_back(json_of(entry));
  for (const Engine engine : kEngines) {
    for (const BlockerCount& reason : tally(found, engine))
      json["blockers"].push_back(json_of(reason, engine, found.count_public()));
  }
  for (const auto& [file, error] : found.broken_files)
    json["not_compiled"].push_back({{"file", file}, {"error", error}});
  json["notes"] = found.notes;
  json["summary"] = {{"public", found.count_public()},
                     {"fuzz", found.count_admitted(Engine::Fuzz)},
                     {"prove", found.count_admitted(Engine::Prove)}};
  return written(json);
}

}  // namespace equiv::gate
