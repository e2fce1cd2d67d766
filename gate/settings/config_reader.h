// What the readers of equiv.toml's tables share: each key has a function that reads its value, and each mistake is a
// SetupError with its line.
#pragma once

#include <toml++/toml.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/model/rules.h"

namespace equiv::gate {

class ConfigReader {
 public:
  using Keys = std::map<std::string_view, std::function<void(const toml::node&)>>;

  explicit ConfigReader(std::string label) : label_(std::move(label)) {}

  // So that a key which is right, in a table which is wrong, can be pointed to its own.
  void introduce(const std::string& heading, const Keys& keys);

  // Passes a 'version' from 1 to `latest`.
  void require_format(const toml::node& version, int latest) const;

  void read_table(const toml::node& node, std::string_view name, const Keys& keys) const;
  // Those under [[name]].
  const toml::array& tables_of(const toml::node& node, std::string_view name) const;
  std::string string_of(const toml::node& node, std::string_view key) const;
  std::vector<std::string> strings_of(const toml::node& node, std::string_view key) const;

  [[noreturn]] void fail(const toml::source_region& place, std::string_view message) const;

 private:
  std::string nearest_to(std::string_view key, const Keys& here) const;

  std::string label_;
  std::vector<std::pair<std::string, std::string>> known_;  // each key with its table's heading
};

// The keys "function" and "type", which add to `rules`. Both arguments must outlive them.
ConfigReader::Keys rule_keys(ConfigReader& reader, Rules& rules);

}  // namespace equiv::gate
