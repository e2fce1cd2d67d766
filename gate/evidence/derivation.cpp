#include "gate/evidence/derivation.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/Object/BuildID.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/TargetParser/Host.h>

#include "core/model/optional_json.h"
#include "core/model/text.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "gate/changes/api_functions.h"

namespace equiv::gate {
namespace {

using nlohmann::json;

// A proof that only just fitted its budget should still be found on a slower machine.
constexpr double kAllowance = 3;
constexpr Seconds kLeastBudget(10);
constexpr Seconds kMostBudget(3600);

// Each under its key.
void for_each_option(auto& options, const auto& visit) {
  visit("budget", options.engines.budget);
  visit("bound", options.engines.bound);
  visit("functions", options.selection.functions);
  visit("new_function", options.selection.new_function);
  visit("link_flags", options.engines.link_flags);
}

// Two builds that have one version number may well have different provers.
const std::string& own_build_id() {
  static const std::string id = [] {
    const auto program = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile("/proc/self/exe"));
    if (!program) return toolchain::identity();
    const llvm::object::BuildIDRef bytes = llvm::object::getBuildID(program->getBinary());
    return std::string(bytes.begin(), bytes.end());
  }();
  return id;
}

std::string toolchain_of(const probe::UnitIndexes& units, const probe::Tree& tree) {
  std::set<std::string> headers;
  for (const auto& index : units) {
    for (const auto& [path, stamp] : index->system_headers) headers.insert(path);
  }
  Digest digest;
  digest.add(own_build_id()).add(toolchain::clang_version()).add(llvm::sys::getProcessTriple());
  for (const std::string& path : headers) {
    if (probe::is_system_path(path)) digest.add(tree.digest(path));
  }
  return digest.hex();
}

RecordedVersion version_in(const StoredCertificate& stored, Side side) {
  const json& manifest = stored.manifest();
  return {side, manifest.at(name_of(side)), manifest.at("derivation").at(name_of(side)),
          [&](const std::string& path, const std::string& sha256) {
            return stored.read(kept_name(side, path, sha256), sha256);
          }};
}

bool has_same_toolchain(const StoredCertificate& stored, const probe::Program& program, Side side) {
  return stored.manifest().at("derivation").at(name_of(side)).at("toolchain") ==
         toolchain_of(program.units(), program.tree());
}

const probe::Node* function_in(const StoredCertificate& stored, const RecordedVersion& version, Side side) {
  if (const probe::Node* node = version.function()) return node;
  const std::string lack = fmt::format("the {} sources do not define {}", name_of(side),
                                       readable_name(stored.manifest().at(name_of(side)).at("symbol")));
  if (has_same_toolchain(stored, version.program(), side)) throw InvalidCertificate(lack);
  throw ObstacleError(Reason::ParseFailed, "with this machine's headers, " + lack);
}

ProofOptions options_of(const StoredCertificate& stored) {
  const json& record = stored.manifest().at("derivation");
  ProofOptions options{.engines = {.fuzzes = false}};
  // An option that came after the certificate has its default.
  for_each_option(options, [&](const char* key, auto& value) {
    if (record.at("options").contains(key)) record.at("options").at(key).get_to(value);
  });
  options.engines.link_flags = installed_libraries(options.engines.link_flags);
  if (const json& digest = record.at("config"); !digest.is_null())
    options.engines.rules = parse_config(stored.read(kConfigFile, digest), kConfigFile).rules;
  return options;
}

}  // namespace

std::string kept_name(Side side, const std::string& path, const std::string& sha256) {
  return stays_inside(path) ? fmt::format("sources/{}/{}", name_of(side), path) : "sources/outside/" + sha256;
}

Json record_derivation(const FunctionPair& judged, const AnalysedPair& origin, const ProofRecord& proof,
                       const ProofOptions& options, const KeepFile& keep) {
  Json record{{"options", Json::object()}, {"config", record_config(origin, keep)}};
  for_each_option(options, [&](const char* key, const auto& value) { record["options"][key] = json(value); });
  // The default depends on the time that there was.
  if (proof.reach) record["options"]["bound"] = *proof.reach;
  for (const Side side : kSides) {
    // API functions bear only on the contract, and equal code needs none.
    const probe::UnitIndexes units =
        units_around(judged, origin, side, /*with_api_functions=*/!proof.refutations.empty());
    const probe::Tree& tree = origin.analysis->programs()[side]->tree();
    record[name_of(side)] = record_version(units, tree, [&](const auto& path, const auto& sha256, const auto& bytes) {
      keep(kept_name(side, path, sha256), sha256, bytes);
    });
    record[name_of(side)]["toolchain"] = toolchain_of(units, tree);
  }
  return record;
}

Derivation derive_afresh(const StoredCertificate& stored, std::optional<Seconds> budget, unsigned jobs) {
  ProofOptions options = options_of(stored);
  options.engines.budget = budget.value_or(std::clamp(options.engines.budget * kAllowance, kLeastBudget, kMostBudget));
  Both<RecordedVersion> versions{version_in(stored, Side::Old), version_in(stored, Side::New)};
  const Both<const probe::Program*> programs = compile_both(versions, options.selection, jobs);
  const auto nodes = for_both([&](Side side) { return function_in(stored, versions[side], side); });

  Derivation derivation{
      .opened = admit(probe::subjects_of(programs, nodes), ApiFunctions(programs).of(nodes), options.engines),
      .budget = options.engines.budget,
      .has_same_toolchain =
          std::ranges::all_of(kSides, [&](Side side) { return has_same_toolchain(stored, *programs[side], side); })};
  const Stopwatch stopwatch;
  // A worker thread has the deep stack that this needs.
  parallel_for(
      1, 1, [&](std::size_t) { derivation.attempt = attempt_proof(derivation.opened, options.engines, Deadline()); });
  derivation.has_run_out_of_time = stopwatch.elapsed() >= options.engines.budget;
  return derivation;
}

}  // namespace equiv::gate
