#include "gate/settings/config_reader.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"

namespace equiv::gate {
namespace {

std::string nearest_to(llvm::StringRef key, const Keys& here, const SettingsFile& file) {
  std::multimap<unsigned, std::string> ranked;
  for (const auto& [name, reader] : here)
    ranked.emplace(key.edit_distance_insensitive(name), fmt::format("'{}'", name));
  for (const auto& [name, heading] : file.known)
    ranked.emplace(key.edit_distance_insensitive(name) + 1, fmt::format("'{}', under {}", name, heading));
  return ranked.begin()->second;
}

}  // namespace

void SettingsFile::introduce(const std::string& heading, const Keys& keys) {
  for (const auto& [key, reader] : keys) known.emplace_back(key, heading);
}

void SettingsFile::fail(const toml::source_region& place, std::string_view message) const {
  throw SetupError(fmt::format("{}:{}: {}", label, place.begin.line, printable(message)));
}

std::string Setting::string() const {
  if (!node.is_string()) fail(fmt::format("'{}' must be a string in quotes", key));
  return node.as_string()->get();
}

std::vector<std::string> Setting::strings() const {
  const toml::array* array = node.as_array();
  if (array == nullptr || !(array->empty() || array->is_homogeneous<std::string>()))
    fail(fmt::format(R"('{0}' must be a list of strings, as in {0} = ["one", "two"])", key));
  std::vector<std::string> strings;
  for (const toml::node& item : *array) strings.push_back(item.as_string()->get());
  return strings;
}

std::vector<Setting> Setting::tables() const {
  if (!node.is_array_of_tables()) fail(fmt::format("write each {0} under [[{0}]]", key));
  std::vector<Setting> tables;
  for (const toml::node& table : *node.as_array()) tables.push_back({file, key, table});
  return tables;
}

void Setting::read_table(const Keys& keys) const {
  if (!node.is_table()) fail(fmt::format("'{0}' must be a table: write [{0}] above its keys", key));
  for (const auto& [name, value] : *node.as_table()) {
    const auto reader = keys.find(name.str());
    if (reader == keys.end())
      file.fail(name.source(), fmt::format("unknown key '{}'; the nearest valid key is {}", name.str(),
                                           nearest_to(name.str(), keys, file)));
    reader->second({file, name.str(), value});
  }
}

void Setting::require_format(int latest) const {
  const std::int64_t number = node.value_exact<std::int64_t>().value_or(0);
  if (number < 1) fail(fmt::format("'version' must be a whole number, such as {}", latest));
  if (number > latest) fail(fmt::format("version {} needs a later equiv; this one reads version {}", number, latest));
}

}  // namespace equiv::gate
