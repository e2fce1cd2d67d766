// What the readers of equiv's TOML files share: each key has a function that reads its value, and each mistake is a
// SetupError with its line.
//
//   table.read_table({{"folder", into(config.folder, &Setting::string)}});
#pragma once

#include <toml++/toml.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/model/rules.h"

namespace equiv::gate {

struct Setting;

using Keys = std::map<std::string_view, std::function<void(const Setting&)>>;

struct SettingsFile {
  std::string label;
  std::vector<std::pair<std::string, std::string>> known;  // each key with its table's heading

  // So that a key which is right, in a table which is wrong, can be pointed to its own.
  void introduce(const std::string& heading, const Keys& keys);
  [[noreturn]] void fail(const toml::source_region& place, std::string_view message) const;
};

// One value in such a file.
struct Setting {
  const SettingsFile& file;
  std::string_view key;
  const toml::node& node;

  std::string string() const;
  std::vector<std::string> strings() const;
  // Those under [[key]].
  std::vector<Setting> tables() const;
  void read_table(const Keys& keys) const;
  // Passes a 'version' from 1 to `latest`.
  void require_format(int latest) const;

  [[noreturn]] void fail(std::string_view message) const { file.fail(node.source(), message); }
};

auto into(auto& target, auto read) {
  return [&target, read](const Setting& setting) { target = std::invoke(read, setting); };
}

// The keys "function" and "type", which add to `rules`.
Keys rule_keys(SettingsFile& file, Rules& rules);

}  // namespace equiv::gate
