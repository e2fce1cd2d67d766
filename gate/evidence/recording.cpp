#include "gate/evidence/recording.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/system/digest.h"
#include "gate/changes/language_ports.h"
#include "gate/evidence/certificate_folder.h"
#include "probe/ast/frontend.h"
#include "probe/build/flag_sorter.h"
#include "probe/program/ir_unit.h"

namespace equiv::gate {
namespace {

using nlohmann::json;
using probe::Node;
using probe::UnitIndex;

// How far a recorded path may lead up from the root.
constexpr std::size_t kMostAscent = 16;

std::set<const Unit*> units_needed(const FunctionPair& judged, const AnalysedPair& origin, Side side,
                                   bool with_api_functions) {
  std::set<const Unit*> units;
  const auto add_units_of = [&](const Subject& subject) {
    for (const auto& unit : subject.units) units.insert(unit.get());
  };
  add_units_of(judged.subjects[side]);
  for (const ApiFunction& api_function : judged.api_functions) {
    if (with_api_functions) add_units_of((*api_function.subjects)[side]);
  }
  std::set<const Node*> unnamed;
  for (const Node* node : reach_of(*origin.nodes[side], /*through_indirect_calls=*/true)) {
    units.insert(&node->index->unit);
    unnamed.insert(node->unnamed.begin(), node->unnamed.end());
  }
  if (unnamed.empty()) return units;
  // A call through a pointer reaches a function only because some unit takes its address.
  const auto takes_address = [&](const Node::Link& link) {
    return !link.reference->is_only_called &&
           std::ranges::any_of(link.targets, [&](const Node* target) { return unnamed.contains(target); });
  };
  for (const Node& node : origin.analysis->programs()[side]->graph().nodes()) {
    if (std::ranges::any_of(node.links, takes_address)) units.insert(&node.index->unit);
  }
  return units;
}

Json record_unit(const UnitIndex& index) {
  std::set<probe::Instantiation> requests;
  std::set<std::string> demoted;
  for (const probe::Definition& definition : index.definitions) {
    if (definition.is_demoted) demoted.insert(definition.function.symbol);
    if (definition.demand == probe::EmissionReason::Request) requests.insert(definition.instantiation);
  }
  Json instantiations = Json::array();
  for (const auto& [pattern, arguments] : requests)
    instantiations.push_back({{"pattern", pattern}, {"arguments", arguments}});
  const Unit& unit = index.unit;
  return {{"path", unit.path},
          {"label", unit.label},
          {"language", unit.language == Language::C ? "c" : "c++"},
          {"flags", unit.flags},
          {"link_flags", unit.link_flags},
          {"appendix", unit.appendix},
          {"line_pinned", index.is_line_pinned},
          {"instantiations", instantiations},
          {"internal", demoted}};
}

std::set<std::string> files_read_by(const probe::UnitIndexes& units, const probe::Tree& tree) {
  std::set<std::string> paths;
  for (const auto& index : units) {
    for (const auto& [path, digest] : index->unit.sources) paths.insert(path);
    for (const auto& [path, stamp] : index->system_headers) paths.insert(path);
    // What __has_include finds, and what #embed reads, is no source.
    for (const auto& [path, is_there] : index->lookups) {
      if (is_there && tree.has_file(path)) paths.insert(fs::path(path).lexically_normal());
    }
  }
  std::erase_if(paths, probe::is_system_path);
  return paths;
}

std::size_t ascent_of(const fs::path& path) { return std::ranges::count(path.lexically_normal(), ".."); }

}  // namespace

probe::UnitIndexes units_around(const FunctionPair& judged, const AnalysedPair& origin, Side side,
                                bool with_api_functions) {
  const std::set<const Unit*> needed = units_needed(judged, origin, side, with_api_functions);
  probe::UnitIndexes units;
  std::ranges::copy_if(origin.analysis->programs()[side]->units(), std::back_inserter(units),
                       [&](const auto& index) { return needed.contains(&index->unit); });
  return units;
}

Json record_version(const probe::UnitIndexes& units, const probe::Tree& tree, const KeepFile& keep) {
  Json version{{"units", Json::array()}, {"files", Json::object()}, {"aside", Json::array()}};
  for (const auto& index : units) version["units"].push_back(record_unit(*index));
  for (const std::string& path : files_read_by(units, tree)) {
    keep(path, tree.digest(path), tree.text(path));
    version["files"][path] = tree.digest(path);
    if (tree.owner_of(path) != probe::Owner::Library) version["aside"].push_back(path);
  }
  return version;
}

Json record_config(const AnalysedPair& origin, const KeepFile& keep) {
  const std::string& config = origin.analysis->codebase().config_text();
  if (config.empty()) return nullptr;
  keep(kConfigFile, digest_of(config), config);
  return digest_of(config);
}

Flags harmless_flags(const Flags& recorded, Language language, const Flags& vouched) {
  Flags doubted = recorded;
  for (const Flags& option : probe::group_options(vouched)) {
    const auto repeated = std::ranges::search(doubted, option);
    doubted.erase(repeated.begin(), repeated.end());
  }
  probe::SortedFlags sorted = probe::sort_flags(doubted, language);
  if (!sorted.unkept.empty()) {
    throw ObstacleError(Reason::UnsupportedFlag,
                        fmt::format("it was compiled with {}, which equiv does not take from a "
                                    "certificate or a witness, or cannot honour here",
                                    fmt::join(sorted.unkept, " ")));
  }
  // To silence a warning outright could hide a fault that Clang folds.
  for (const std::string& flag : doubted) {
    if (flag.starts_with("-Wno-") && flag != "-Wno-error")
      sorted.kept.push_back(flag.starts_with("-Wno-error=") ? flag : "-Wno-error=" + flag.substr(5));
  }
  return sorted.kept;
}

Flags installed_libraries(Flags link_flags) {
  std::erase_if(link_flags, [](const std::string& flag) {
    return !flag.starts_with("-l") || flag.size() == 2 || flag.find('/') != std::string::npos;
  });
  return link_flags;
}

RecordedVersion::RecordedVersion(Side side, const json& heading, const json& record, const FetchFile& fetch)
    : side_(side), heading_(heading), record_(record) {
  for (const auto& [path, digest] : record_.at("files").get<std::map<std::string, std::string>>()) {
    // Clang would take a precompiled header for the text that it lies beside.
    if (path.empty() || probe::is_system_path(path) || is_listed(fs::path(path).extension().string(), ".pch .gch"))
      throw InvalidCertificate(fmt::format("'{}' cannot be one of its sources", path));
    files_[path] = fetch(path, digest);
  }
  make_tree({});
}

void RecordedVersion::make_tree(const fs::path& root) {
  Snapshot snapshot{.read = [this](const std::string& path) { return files_.at(path); }};
  for (const auto& [path, text] : files_) {
    if (stays_inside(path)) snapshot.entries[path] = {.id = record_.at("files").at(path)};
  }
  tree_.emplace(std::move(snapshot), root, probe::FilePatterns{.include = {"*"}, .exclude = record_.at("aside")});
}

void RecordedVersion::lay_out() {
  fs::path root = folder_.emplace().path();
  for (std::size_t depth = 0; depth <= kMostAscent; ++depth) root /= "in";
  fs::create_directories(root);
  json copies = json::array();
  for (const auto& [path, text] : files_) {
    if (ascent_of(path) > kMostAscent || path.find('\0') != std::string::npos)
      throw InvalidCertificate(fmt::format("'{}' cannot be one of its sources", path));
    const bool is_absolute = fs::path(path).is_absolute();
    const fs::path copy = is_absolute ? folder_->path() / digest_of(path) : (root / path).lexically_normal();
    write_file(copy, text);
    if (is_absolute) copies.push_back({{"type", "file"}, {"name", path}, {"external-contents", copy.string()}});
  }
  // The way to "include/../lib.h" leads through a folder of which nothing may have been read.
  for (const json& unit : record_.at("units")) {
    for (const Flags& option : probe::group_options(unit.at("flags"))) {
      const fs::path folder = option.back();
      std::error_code is_taken;
      if (probe::takes_folder(option.front()) && stays_inside(folder)) fs::create_directories(root / folder, is_taken);
    }
  }
  if (!copies.empty()) {
    const fs::path overlay = folder_->path() / "overlay";
    write_file(overlay, json{{"version", 0}, {"use-external-names", false}, {"roots", copies}}.dump());
    flags_for_folder_ = {"-ivfsoverlay", overlay};
  }
  make_tree(root);
}

const probe::Program& RecordedVersion::compile(unsigned jobs, const Flags& vouched) {
  const json& recorded = record_.at("units");
  probe::UnitIndexes units(recorded.size());
  parallel_for(units.size(), jobs,
               [&](std::size_t i) { units[i] = std::make_shared<const UnitIndex>(parse(recorded.at(i), vouched)); });
  std::map<std::string, std::set<std::string>> internal;  // by unit
  for (const json& unit : recorded) internal[unit.at("path")] = unit.value("internal", std::set<std::string>());
  return program_.emplace(*tree_, units, [&](const UnitIndex& index, const probe::Definition& definition) {
    return internal[index.unit.path].contains(definition.function.symbol);
  });
}

void RecordedVersion::replace(const std::shared_ptr<const UnitIndex>& unit) {
  program_.emplace(*tree_, probe::UnitIndexes{unit});
}

const Node* RecordedVersion::function() const {
  const std::string symbol = heading_.at("symbol");
  const std::string unit = heading_.at("units").at(0).at("path");
  for (const Node& node : program_->graph().nodes()) {
    if (node.definition != nullptr && node.symbol->name == symbol && node.index->unit.path == unit) return &node;
  }
  return nullptr;
}

UnitIndex RecordedVersion::parse(const json& recorded, const Flags& vouched) const {
  Unit unit{.root = tree_->root(),
            .path = recorded.at("path"),
            .label = recorded.at("label"),
            .language = recorded.at("language") == "c" ? Language::C : Language::Cxx,
            .appendix = recorded.at("appendix"),
            .link_flags = installed_libraries(recorded.at("link_flags"))};
  if (!tree_->files().contains(unit.path)) throw InvalidCertificate(unit.path + " is not among the recorded sources");
  if (probe::is_ir(unit.path)) return probe::read_ir(*tree_, unit.path);
  unit.flags = {"-x", unit.language == Language::C ? "c" : "c++"};
  append(unit.flags, harmless_flags(recorded.at("flags"), unit.language, vouched));
  append(unit.flags, probe::flags_in_language(vouched, unit.language));
  std::vector<probe::Instantiation> requests;
  for (const json& request : recorded.at("instantiations"))
    requests.push_back({request.at("pattern"), request.at("arguments")});
  UnitIndex index = probe::parse_recorded(*tree_, files_, std::move(unit), recorded.at("line_pinned"), requests);
  if (!index.error.empty())
    throw ObstacleError(Reason::ParseFailed,
                        fmt::format("the {} version does not compile here: {}", name_of(side_), index.error));
  append(index.unit.flags, flags_for_folder_);
  if (!flags_for_folder_.empty()) index.unit.outside_headers.insert(folder_->path());
  return index;
}

Both<const probe::Program*> compile_both(Both<RecordedVersion>& versions, const Selection& selection, unsigned jobs,
                                         const Flags& vouched) {
  Both<const probe::Program*> programs;
  parallel_for(kSides.size(), jobs, [&](std::size_t i) {
    programs[kSides[i]] = &versions[kSides[i]].compile(std::max(jobs / 2, 1U), vouched);
  });
  if (const std::optional<Side> borrower = borrowing_side(programs))
    versions[*borrower].replace(lend_shapes(programs, *borrower, selection));
  return programs;
}

}  // namespace equiv::gate
