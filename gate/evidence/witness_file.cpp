#include "gate/evidence/witness_file.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/Compression.h>

#include "core/model/json.h"
#include "core/system/digest.h"
#include "gate/evidence/certificate_folder.h"
#include "gate/settings/config.h"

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
  } catch (const std::exception& error) {
    throw SetupError(fmt::format("{} is damaged: {}", file.string(), error.what()));
  }
}

RecordedVersion StoredWitness::version(Side side) const {
  return {side, heading(side), derivation().at(name_of(side)),
          [&](const std::string& path, const std::string& sha256) { return text_of(path, sha256); }};
}

Rules StoredWitness::rules() const {
  const nlohmann::json& sha256 = derivation().at("config");
  return sha256.is_null() ? Rules() : parse_config(text_of(kConfigFile, sha256), kConfigFile).rules;
}

std::string StoredWitness::text_of(const std::string& path, const std::string& sha256) const {
  std::optional<std::string> text = unpacked(json_.at("texts").at(sha256));
  if (!text || digest_of(*text) != sha256)
    throw InvalidCertificate(fmt::format("its copy of {} has been altered", path));
  return std::move(*text);
}

}  // namespace equiv::gate
