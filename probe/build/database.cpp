#include "probe/build/database.h"

#include <algorithm>

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/model/text.h"
#include "probe/build/path_mapper.h"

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
  // Tools add keys of their own, which Clang refuses.
  for (json& entry : database) {
    if (entry.is_object())
      std::erase_if(entry.get_ref<json::object_t&>(),
                    [](const auto& item) { return !is_listed(item.first, "directory file command arguments"); });
  }
  // Clang reads it as YAML, and would take a file that is cut short. So it gets only what was found to be JSON.
  std::string error;
  const auto commands = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      database.dump(0), error, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (commands == nullptr)
    throw MalformedDatabase(fmt::format("it is not a list of commands ({})", llvm::StringRef(error).rtrim('.').str()));

  std::vector<DatabaseEntry> entries;
  for (clang::tooling::CompileCommand& command : commands->getAllCompileCommands()) {
    const fs::path directory = resolve(folder, command.Directory);
    entries.push_back({{directory, std::move(command.CommandLine)}, resolve(directory, command.Filename)});
  }
  return entries;
}

}  // namespace equiv::probe
