// A witness as it lies on disk: one file that holds all that a replay needs, its sources too.
// docs/reference/evidence.md has the format.
#pragma once

#include <string>

#include "gate/evidence/recording.h"

namespace equiv::gate {

inline constexpr int kWitnessFormat = 1;

// A source as an entry of a witness's "texts".
Json packed(const std::string& text);

class StoredWitness {
 public:
  // Throws a SetupError unless the file is a witness of a known format.
  explicit StoredWitness(const fs::path& file);

  const Contract& contract() const { return contract_; }
  const Value& input() const { return input_; }

  // Each of the rest throws a nlohmann::json::exception or an InvalidCertificate if the file is damaged.
  const nlohmann::json& json() const { return json_; }
  const nlohmann::json& heading(Side side) const { return json_.at(name_of(side)); }
  const nlohmann::json& derivation() const { return json_.at("derivation"); }
  RecordedVersion version(Side side) const;
  Rules rules() const;

 private:
  std::string text_of(const std::string& path, const std::string& sha256) const;

  nlohmann::json json_;
  Contract contract_;
  Value input_;
};

}  // namespace equiv::gate
