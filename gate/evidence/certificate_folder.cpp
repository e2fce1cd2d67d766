#include "gate/evidence/certificate_folder.h"

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "core/system/digest.h"
#include "gate/evidence/writer.h"

namespace equiv::gate {
namespace {

using nlohmann::json;

constexpr std::uintmax_t kLargestFile = 1 << 30;
// Copying and printing JSON recurse on its nesting.
constexpr int kDeepestNesting = 64;

json parse_manifest(const std::string& text) {
  const auto limit_depth = [](int depth, json::parse_event_t, json&) {
    if (depth > kDeepestNesting) throw InvalidCertificate(fmt::format("{} is nested too deeply", kManifestFile));
    return true;
  };
  json manifest = json::parse(text, limit_depth, /*allow_exceptions=*/false);
  if (!manifest.is_object()) throw InvalidCertificate(fmt::format("{} is not a JSON object", kManifestFile));
  return manifest;
}

}  // namespace

std::string seal_of(json manifest) {
  manifest.erase("seal");
  return digest_of(manifest.dump(-1, ' ', false, json::error_handler_t::replace));
}

StoredCertificate::StoredCertificate(const fs::path& folder) {
  if (!fs::is_directory(folder) || !fs::exists(fs::symlink_status(folder / kManifestFile)))
    throw SetupError(
        fmt::format("{} is not a certificate, which is a folder with a {}", folder.string(), kManifestFile));
  folder_ = fs::canonical(folder);
  manifest_ = parse_manifest(read(kManifestFile));
  if (manifest_.contains("seal") && manifest_["seal"] != seal_of(manifest_))
    throw InvalidCertificate(fmt::format("{} has been altered: it does not match its seal", kManifestFile));
  if (manifest_.value("format", json()) != "equiv certificate")
    throw SetupError(fmt::format("{} is not the manifest of a certificate", (folder / kManifestFile).string()));
  if (manifest_.value("schema", json()) != kCertificateFormat)
    throw SetupError(fmt::format("the certificate has schema {}; this equiv reads schema {}",
                                 manifest_.value("schema", json()).dump(), kCertificateFormat));
  if (!manifest_.contains("seal")) throw InvalidCertificate(fmt::format("{} has no seal", kManifestFile));
}

std::string StoredCertificate::read(const std::string& name, const std::string& sha256) const {
  std::string bytes = read(name);
  if (digest_of(bytes) != sha256)
    throw InvalidCertificate(name + " has been altered: the manifest has another digest for it");
  return bytes;
}

std::string StoredCertificate::read(const std::string& name) const {
  if (!stays_inside(name))
    throw InvalidCertificate(fmt::format("the manifest names {}, which is not inside the folder", name));
  const fs::path file = folder_ / name;
  std::error_code missing;
  const fs::path real = fs::canonical(file, missing);
  if (missing) throw InvalidCertificate(name + " is missing");
  if (real != file) throw InvalidCertificate(name + " is reached through a link");
  std::optional<std::string> bytes = fs::file_size(file, missing) <= kLargestFile ? read_file(file) : std::nullopt;
  if (!bytes) throw InvalidCertificate(name + " is not a regular file that can be read");
  return std::move(*bytes);
}

}  // namespace equiv::gate
