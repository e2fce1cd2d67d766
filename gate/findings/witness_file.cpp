#include "gate/findings/witness_file.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/Compression.h>

#include "core/model/json.h"
#include "core/system/digest.h"
#include "gate/findings/revision.h"
#include "gate/verify/folder.h"

namespace equiv::gate {
namespace {

namespace zlib = llvm::compression::zlib;

constexpr std::size_t kLargestSource = 256 << 20;
// Copying JSON recurses on its nesting.
constexpr int kDeepestNesting = 256;

std::optional<std::string> unpacked(const nlohmann::json& entry) {
  const auto size = entry.at("size").get<std::size_t>();
  std::vector<char> deflated;
  llvm::SmallVector<std::uint8_t, 0> text;
  if (size > kLargestSource || llvm::errorToBool(llvm::decodeBase64(entry.at("zlib").get<std::string>(), deflated)) ||
      llvm::errorToBool(zlib::decompress(llvm::arrayRefFromStringRef({deflated.data(), deflated.size()}), text, size)))
    return std::nullopt;
  return llvm::toStringRef(text).str();
}

nlohmann::json parse_witness(const fs::path& file) {
  const std::optional<std::string> text = read_file(file);
  if (!text) throw SetupError(fmt::format("cannot read {} as a regular file", file.string()));
  const auto is_shallow = [](int depth, auto, auto&) { return depth <= kDeepestNesting; };
  nlohmann::json witness = nlohmann::json::parse(*text, is_shallow, /*allow_exceptions=*/false);
  if (!witness.is_object()) throw SetupError(file.string() + " is not a witness: it is not a whole JSON object");
  if (witness["format"] != "equiv witness")
    throw SetupError(file.string() + R"( is not a witness: its "format" is not "equiv witness")");
  if (witness["schema"] != kWitnessFormat)
    throw SetupError(
        fmt::format("the witness has schema {}; this equiv reads schema {}", witness["schema"].dump(), kWitnessFormat));
  return witness;
}

// All that the earliest files say of a version, in the form of a recording.
nlohmann::json record_from(const nlohmann::json& heading) {
  nlohmann::json record{{"units", heading.at("units")}, {"aside", nlohmann::json::array()}};
  for (nlohmann::json& unit : record["units"]) {
    const Flags flags = unit.at("flags");
    unit.update({{"label", unit.at("path")},
                 {"language", flags.size() > 1 ? flags[1] : "c"},
                 {"line_pinned", std::ranges::count(flags, pinned_line_flags().front()) > 0},
                 {"instantiations", nlohmann::json::array()}});
    unit.emplace("appendix", "");
    unit.emplace("link_flags", Flags());
    record["files"].update(unit.at("sources"));
  }
  return record;
}

nlohmann::json derivation_from(const nlohmann::json& witness) {
  nlohmann::json derivation{
      {"configuration", ""}, {"old", record_from(witness.at("old"))}, {"new", record_from(witness.at("new"))}};
  // The user's flags cannot be told from the build's.
  Flags flags = witness.at("new").at("units").at(0).at("flags");
  std::erase(flags, pinned_line_flags().front());
  derivation["compile_flags"] = flags;
  return derivation;
}

}  // namespace

Json packed(const std::string& text) {
  llvm::SmallVector<std::uint8_t, 0> deflated;
  zlib::compress(llvm::arrayRefFromStringRef(text), deflated, zlib::BestSpeedCompression);
  return {{"size", text.size()}, {"zlib", llvm::encodeBase64(deflated)}};
}

StoredWitness::StoredWitness(const fs::path& file) : json_(parse_witness(file)) {
  try {
    json_.at("contract").get_to(contract_);
    json_.at("value").get_to(input_);
    if (!json_.contains("derivation")) json_["derivation"] = derivation_from(json_);
  } catch (const std::exception& error) {
    throw SetupError(fmt::format("{} is damaged: {}", file.string(), error.what()));
  }
}

RecordedVersion StoredWitness::version(Side side) const {
  return {side, heading(side), derivation().at(name_of(side)),
          [&](const std::string& path, const std::string& sha256) { return text_of(side, path, sha256); }};
}

Rules StoredWitness::rules() const {
  if (derivation().contains("config")) {
    const nlohmann::json& sha256 = derivation().at("config");
    return sha256.is_null() ? Rules() : parse_config(text_of(Side::New, kConfigFile, sha256), kConfigFile).rules;
  }
  if (rules_in(contract_).empty()) return {};
  if (const auto text = find_here(Side::New, kConfigFile, "")) return parse_config(*text, kConfigFile).rules;
  throw Blocked(Reason::BadRule, fmt::format("the witness rests on rules, and their {} is not here", kConfigFile));
}

std::string StoredWitness::text_of(Side side, const std::string& path, const std::string& sha256) const {
  if (json_.contains("texts")) {
    std::optional<std::string> text = unpacked(json_.at("texts").at(sha256));
    if (!text || digest_of(*text) != sha256) throw Refusal(fmt::format("its copy of {} has been altered", path));
    return std::move(*text);
  }
  if (std::optional<std::string> text = find_here(side, path, sha256)) return std::move(*text);
  throw Blocked(Reason::BuildFailed, fmt::format("the witness holds no sources, and {} is not here as it was in {}",
                                                 path, heading(side).at("version").get<std::string>()));
}

std::optional<std::string> StoredWitness::find_here(Side side, const std::string& path,
                                                    const std::string& sha256) const {
  // What was the working tree may have been committed since.
  for (const std::string& name : Flags{heading(side).at("version"), ".", "HEAD"}) {
    try {
      const Snapshot& place = places_.get(name, [&] { return flatten_links(find_version(name).version.files); });
      if (!place.entries.contains(path)) continue;
      if (std::string text = place.read(path); sha256.empty() || digest_of(text) == sha256) return text;
    } catch (const SetupError&) {  // NOLINT(bugprone-empty-catch): the next place may have it
    }
  }
  return std::nullopt;
}

}  // namespace equiv::gate
