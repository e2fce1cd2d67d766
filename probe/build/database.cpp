#include "probe/build/database.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/model/text.h"
#include "probe/build/places.h"

namespace equiv::probe {

using nlohmann::json;

std::vector<DatabaseEntry> parse_database(std::string_view text, const fs::path& folder) {
  if (trimmed(text).empty()) throw MalformedDatabase("it is empty");
  // Every character of JSON's own syntax has a zero byte there.
  if (text.substr(0, 4).find('\0') != std::string_view::npos)
    throw MalformedDatabase("it is UTF-16 or binary, not UTF-8");
  json database;
  try {
    database = json::parse(text);
  } catch (const json::exception& error) {
    const auto* syntax = dynamic_cast<const json::parse_error*>(&error);
    const std::string_view message = error.what();
    throw MalformedDatabase(fmt::format("{}{}",
                                        syntax != nullptr && syntax->byte > text.size() ? "it is cut short: " : "",
                                        message.substr(message.find("] ") + 2)));
  }
  if (!database.is_array()) throw MalformedDatabase("it is not a list of commands");

  std::vector<DatabaseEntry> entries;
  for (const json& entry : database) {
    const auto string_at = [&](const char* key) -> std::string {
      if (entry.contains(key) && entry.at(key).is_string()) return entry.at(key);
      throw MalformedDatabase(fmt::format(R"(entry {} has no string "{}")", entries.size() + 1, key));
    };
    ShellCommand command{.directory = resolve(folder, string_at("directory"))};
    if (!entry.contains("arguments")) {
      command.words = shell_words(string_at("command"));
    } else if (const json& words = entry.at("arguments");
               words.is_array() && std::all_of(words.begin(), words.end(), std::mem_fn(&json::is_string))) {
      words.get_to(command.words);
    } else {
      throw MalformedDatabase(fmt::format(R"(the "arguments" of entry {} are not strings)", entries.size() + 1));
    }
    fs::path file = resolve(command.directory, string_at("file"));
    entries.push_back({std::move(command), std::move(file)});
  }
  return entries;
}

}  // namespace equiv::probe
