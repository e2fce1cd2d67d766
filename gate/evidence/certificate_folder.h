// A certificate as it lies on disk, where anyone may have written it. Each file is handed out only if it lies inside
// the folder, is reached through no link, and has the digest that the manifest gives it.
//
// The seal is a checksum, not a signature. It shows damage and editing; a forged one is caught when `equiv verify`
// derives the proof afresh.
#pragma once

#include <stdexcept>
#include <string>

#include <nlohmann/json.hpp>

#include "gate/io/files.h"

namespace equiv::gate {

// Says what shows that a certificate is not as equiv wrote it, or does not hold.
class InvalidCertificate : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The digest of all its other keys, whatever their order and layout.
std::string seal_of(nlohmann::json manifest);

class StoredCertificate {
 public:
  // Throws a SetupError if there is no certificate of a known format, and an InvalidCertificate if its manifest is not
  // intact.
  explicit StoredCertificate(const fs::path& folder);

  const nlohmann::json& manifest() const { return manifest_; }

  // Throws an InvalidCertificate.
  std::string read(const std::string& name, const std::string& sha256) const;

 private:
  std::string read(const std::string& name) const;

  fs::path folder_;
  nlohmann::json manifest_;
};

}  // namespace equiv::gate
