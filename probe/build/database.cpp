#include "probe/build/database.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/model/text.h"
#include "probe/build/places.h"

namespace equiv::probe {
namespace {

using nlohmann::json;

// What `bazel aquery --output=jsonproto` prints. Its paths start from the root of the workspace.
json commands_among(const json& actions) {
  json commands = json::array();
  for (const json& action : actions) {
    if (!action.is_object() || action.value("mnemonic", json()) != "CppCompile") continue;
    const json words = action.value("arguments", json::array());
    const auto option = std::find(words.begin(), words.end(), "-c");
    if (words.is_array() && option != words.end() && option + 1 != words.end())
      commands.push_back({{"directory", "."}, {"arguments", words}, {"file", *(option + 1)}});
  }
  return commands;
}

}  // namespace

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
  if (database.contains("actions")) database = commands_among(database.at("actions"));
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
