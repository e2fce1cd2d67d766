#include "gate/verify_derivation.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/TargetParser/Host.h>

#include "core/model/text.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "gate/companions.h"
#include "gate/ports.h"
#include "probe/ast/frontend.h"
#include "probe/build/flag_sorter.h"
#include "probe/ir_unit.h"

// Options come in these types too.
template <>
struct nlohmann::adl_serializer<equiv::Seconds> {
  static void to_json(auto& json, equiv::Seconds span) { json = span.count(); }
  static void from_json(const auto& json, equiv::Seconds& span) { span = equiv::Seconds(json.template get<double>()); }
};

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(auto& json, const std::optional<T>& value) { json = equiv::gate::or_null(value); }
  static void from_json(const auto& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.template get<T>());
  }
};

namespace equiv::gate {
namespace {

using nlohmann::json;
using probe::Node;
using probe::UnitIndex;

// A proof that only just fitted its budget should still be found on a slower machine.
constexpr double kAllowance = 3;
constexpr Seconds kLeastBudget(10);
constexpr Seconds kMostBudget(3600);

// The options that can change a proof, each under its key.
template <class SomeSettings, class Visit>
void for_each_option(SomeSettings& settings, const Visit& visit) {
  visit("budget", settings.budget);
  visit("bound", settings.bound);
  visit("functions", settings.selection.functions);
  visit("new_function", settings.selection.new_function);
  visit("link_flags", settings.link_flags);
}

std::string toolchain_of(const probe::UnitIndexes& units, const probe::Tree& tree) {
  std::set<std::string> headers;
  for (const auto& index : units) {
    for (const auto& [path, stamp] : index->system_headers) headers.insert(path);
  }
  Digest digest;
  digest.add(toolchain::equiv_version()).add(toolchain::clang_version()).add(llvm::sys::getProcessTriple());
  for (const std::string& path : headers) {
    if (probe::is_system_path(path)) digest.add(tree.digest(path));
  }
  return digest.hex();
}

// The units without which the function would be another to the prover. A run may have compiled far more.
std::set<const Unit*> units_around(const Case& judged, const Origin& origin, Side side, bool with_companions) {
  std::set<const Unit*> units;
  const auto add_units_of = [&](const Subject& subject) {
    for (const auto& unit : subject.units) units.insert(unit.get());
  };
  add_units_of(judged.subjects[side]);
  for (const Companion& companion : judged.companions) {
    if (with_companions) add_units_of((*companion.subjects)[side]);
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
  for (const probe::Definition& definition : index.definitions) {
    if (definition.demand == probe::Demand::Request) requests.insert(definition.instantiation);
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
          {"instantiations", instantiations}};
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

Json record_version(const probe::Program& program, const std::set<const Unit*>& wanted, Side side,
                    const KeepFile& keep) {
  const probe::Tree& tree = program.tree();
  Json version{{"units", Json::array()}, {"files", Json::object()}, {"aside", Json::array()}};
  probe::UnitIndexes units;
  for (const auto& index : program.units()) {
    if (wanted.contains(&index->unit)) version["units"].push_back(record_unit(*units.emplace_back(index)));
  }
  for (const std::string& path : files_read_by(units, tree)) {
    const std::string& digest = tree.digest(path);
    keep(kept_name(side, path, digest), digest, tree.text(path));
    version["files"][path] = digest;
    if (tree.owner_of(path) != probe::Owner::Library) version["aside"].push_back(path);
  }
  version["toolchain"] = toolchain_of(units, tree);
  return version;
}

// Clang runs unconfined, so a certificate's flags are held to the same list as a build's.
Flags harmless_flags(const Flags& recorded, Language language) {
  const probe::SortedFlags sorted = probe::sort_flags(recorded, language);
  if (!sorted.unkept.empty()) {
    throw Blocked(Reason::UnsupportedFlag, fmt::format("it was compiled with {}, which equiv does not take from a "
                                                       "certificate or cannot honour here",
                                                       fmt::join(sorted.unkept, " ")));
  }
  Flags flags{"-x", language == Language::C ? "c" : "c++"};
  append(flags, sorted.kept);
  // To silence a warning outright could hide a fault that Clang folds.
  std::ranges::copy_if(recorded, std::back_inserter(flags),
                       [](const std::string& flag) { return flag.starts_with("-Wno-error="); });
  return flags;
}

// The libraries say which symbols are the system's. Only those that are installed here are looked at.
Flags installed_libraries(Flags link_flags) {
  std::erase_if(link_flags, [](const std::string& flag) {
    return !flag.starts_with("-l") || flag.size() == 2 || flag.find('/') != std::string::npos;
  });
  return link_flags;
}

class RecordedVersion {
 public:
  RecordedVersion(const StoredCertificate& stored, Side side)
      : side_(side),
        heading_(stored.manifest().at(name_of(side))),
        record_(stored.manifest().at("derivation").at(name_of(side))) {
    Snapshot snapshot{.read = [this](const std::string& path) { return files_.at(path); }};
    for (const auto& [path, digest] : record_.at("files").get<std::map<std::string, std::string>>()) {
      // Clang would take a precompiled header for the text that it lies beside.
      if (path.empty() || probe::is_system_path(path) || is_listed(fs::path(path).extension().string(), ".pch .gch"))
        throw Refusal(fmt::format("'{}' cannot be one of its sources", path));
      files_[path] = stored.read(kept_name(side, path, digest), digest);
      if (stays_inside(path)) snapshot.entries[path] = {.id = digest};
    }
    tree_.emplace(std::move(snapshot), fs::path(),
                  probe::FilePatterns{.include = {"*"}, .exclude = record_.at("aside")});
  }

  const probe::Program& compile(unsigned jobs) {
    const json& recorded = record_.at("units");
    probe::UnitIndexes units(recorded.size());
    parallel_for(units.size(), jobs,
                 [&](std::size_t i) { units[i] = std::make_shared<const UnitIndex>(parse(recorded.at(i))); });
    return program_.emplace(*tree_, units);
  }

  void replace(const std::shared_ptr<const UnitIndex>& unit) { program_.emplace(*tree_, probe::UnitIndexes{unit}); }

  bool has_same_toolchain() const { return record_.at("toolchain") == toolchain_of(program_->units(), *tree_); }

  const Node* function() const {
    const std::string symbol = heading_.at("symbol");
    const std::string unit = heading_.at("units").at(0).at("path");
    for (const Node& node : program_->graph().nodes()) {
      if (node.definition != nullptr && node.symbol->name == symbol && node.index->unit.path == unit) return &node;
    }
    const std::string lack = fmt::format("the {} sources do not define {}", name_of(side_), readable_name(symbol));
    if (has_same_toolchain()) throw Refusal(lack);
    throw Blocked(Reason::ParseFailed, "with this machine's headers, " + lack);
  }

 private:
  UnitIndex parse(const json& recorded) const {
    Unit unit{.root = tree_->root(),
              .path = recorded.at("path"),
              .label = recorded.at("label"),
              .language = recorded.at("language") == "c" ? Language::C : Language::Cxx,
              .appendix = recorded.at("appendix"),
              .link_flags = installed_libraries(recorded.at("link_flags"))};
    if (!tree_->files().contains(unit.path)) throw Refusal(unit.path + " is not among the recorded sources");
    if (probe::is_ir(unit.path)) return probe::read_ir(*tree_, unit.path);
    unit.flags = harmless_flags(recorded.at("flags"), unit.language);
    std::vector<probe::Instantiation> requests;
    for (const json& request : recorded.at("instantiations"))
      requests.push_back({request.at("pattern"), request.at("arguments")});
    UnitIndex index = probe::parse_recorded(*tree_, files_, std::move(unit), recorded.at("line_pinned"), requests);
    if (!index.error.empty())
      throw Blocked(Reason::ParseFailed,
                    fmt::format("the {} version does not compile here: {}", name_of(side_), index.error));
    return index;
  }

  Side side_;
  const json& heading_;
  const json& record_;
  probe::RecordedFiles files_;
  std::optional<probe::Tree> tree_;
  std::optional<probe::Program> program_;
};

Settings settings_of(const StoredCertificate& stored) {
  const json& record = stored.manifest().at("derivation");
  Settings settings{.hunts = false};
  // An option that came after the certificate has its default.
  for_each_option(settings, [&](const char* key, auto& value) {
    if (record.at("options").contains(key)) record.at("options").at(key).get_to(value);
  });
  settings.link_flags = installed_libraries(settings.link_flags);
  if (const json& digest = record.at("config"); !digest.is_null())
    settings.rules = parse_config(stored.read(kConfigFile, digest), kConfigFile).rules;
  return settings;
}

}  // namespace

std::string kept_name(Side side, const std::string& path, const std::string& sha256) {
  return stays_inside(path) ? fmt::format("sources/{}/{}", name_of(side), path) : "sources/outside/" + sha256;
}

Json record_derivation(const Case& judged, const Origin& origin, const ProofRecord& proof, const Settings& settings,
                       const KeepFile& keep) {
  Json record{{"options", Json::object()}, {"config", nullptr}};
  for_each_option(settings, [&](const char* key, const auto& value) { record["options"][key] = value; });
  // The default depends on the time that there was.
  if (proof.reach) record["options"]["bound"] = *proof.reach;
  if (const std::string& config = origin.analysis->codebase().config_text(); !config.empty()) {
    record["config"] = digest_of(config);
    keep(kConfigFile, record["config"], config);
  }
  for (const Side side : kSides) {
    // Companions bear only on the contract, and equal code needs none.
    const std::set<const Unit*> units =
        units_around(judged, origin, side, /*with_companions=*/!proof.refutations.empty());
    record[name_of(side)] = record_version(*origin.analysis->programs()[side], units, side, keep);
  }
  return record;
}

Derivation derive_afresh(const StoredCertificate& stored, std::optional<Seconds> budget, unsigned jobs) {
  Settings settings = settings_of(stored);
  settings.budget = budget.value_or(std::clamp(settings.budget * kAllowance, kLeastBudget, kMostBudget));
  Both<RecordedVersion> versions{{stored, Side::Old}, {stored, Side::New}};
  Both<const probe::Program*> programs;
  parallel_for(kSides.size(), jobs,
               [&](std::size_t i) { programs[kSides[i]] = &versions[kSides[i]].compile(std::max(jobs / 2, 1U)); });
  if (const std::optional<Side> borrower = borrowing_side(programs))
    versions[*borrower].replace(lend_shapes(programs, *borrower, settings.selection));
  const auto nodes = for_both([&](Side side) { return versions[side].function(); });

  Derivation derivation{
      .opened = admit(probe::subjects_of(programs, nodes), Companions(programs).of(nodes), settings),
      .budget = settings.budget,
      .has_same_toolchain = versions.before.has_same_toolchain() && versions.after.has_same_toolchain()};
  const Stopwatch stopwatch;
  // For the sake of its deep stack.
  parallel_for(1, 1, [&](std::size_t) { derivation.attempt = attempt_proof(derivation.opened, settings, Deadline()); });
  derivation.has_run_out_of_time = stopwatch.elapsed() >= settings.budget;
  return derivation;
}

}  // namespace equiv::gate
