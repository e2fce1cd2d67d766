#include "gate/settings/config_reader.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"

namespace equiv::gate {
namespace {

unsigned distance(std::string_view a, std::string_view b) { return llvm::StringRef(a).edit_distance_insensitive(b); }

}  // namespace

void ConfigReader::introduce(const std::string& heading, const Keys& keys) {
  for (const auto& [key, reader] : keys) known_.emplace_back(key, heading);
}

void ConfigReader::require_format(const toml::node& version, int latest) const {
  const std::int64_t number = version.value_exact<std::int64_t>().value_or(0);
  if (number < 1) fail(version.source(), fmt::format("'version' must be a whole number, such as {}", latest));
  if (number > latest)
    fail(version.source(), fmt::format("version {} needs a later equiv; this one reads version {}", number, latest));
}

void ConfigReader::read_table(const toml::node& node, std::string_view name, const Keys& keys) const {
  if (!node.is_table()) fail(node.source(), fmt::format("'{0}' must be a table: write [{0}] above its keys", name));
  for (const auto& [key, value] : *node.as_table()) {
    const auto reader = keys.find(key.str());
    if (reader == keys.end())
      fail(key.source(),
           fmt::format("unknown key '{}'; the nearest valid key is {}", key.str(), nearest_to(key.str(), keys)));
    reader->second(value);
  }
}

const toml::array& ConfigReader::tables_of(const toml::node& node, std::string_view name) const {
  if (!node.is_array_of_tables()) fail(node.source(), fmt::format("write each {0} under [[{0}]]", name));
  return *node.as_array();
}

std::string ConfigReader::string_of(const toml::node& node, std::string_view key) const {
  if (!node.is_string()) fail(node.source(), fmt::format("'{}' must be a string in quotes", key));
  return node.as_string()->get();
}

std::vector<std::string> ConfigReader::strings_of(const toml::node& node, std::string_view key) const {
  const toml::array* array = node.as_array();
  if (array == nullptr || !(array->empty() || array->is_homogeneous<std::string>()))
    fail(node.source(), fmt::format(R"('{0}' must be a list of strings, as in {0} = ["one", "two"])", key));
  std::vector<std::string> strings;
  for (const toml::node& item : *array) strings.push_back(item.as_string()->get());
  return strings;
}

void ConfigReader::fail(const toml::source_region& place, std::string_view message) const {
  throw SetupError(fmt::format("{}:{}: {}", label_, place.begin.line, printable(message)));
}

std::string ConfigReader::nearest_to(std::string_view key, const Keys& here) const {
  std::multimap<unsigned, std::string> ranked;
  for (const auto& [name, reader] : here) ranked.emplace(distance(key, name), fmt::format("'{}'", name));
  for (const auto& [name, heading] : known_)
    ranked.emplace(distance(key, name) + 1, fmt::format("'{}', under {}", name, heading));
  return ranked.begin()->second;
}

}  // namespace equiv::gate
