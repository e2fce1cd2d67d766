#include "gate/tests/fixture.h"

#include <cstdlib>
#include <regex>

#include "core/system/toolchain.h"

namespace equiv::testing {

// How many such lines there are depends on the machine's speed.
const std::regex kProgress(R"(\[\d+ s\] .*\n)");

nlohmann::json Answer::of(const nlohmann::json& function) const {
  const nlohmann::json whole = report();
  for (const nlohmann::json& result : whole.at("results")) {
    if (result.at("function") == function) return result;
  }
  throw std::out_of_range("no result for " + function.dump() + " in " + output);
}

std::vector<std::string> Answer::verdicts() const {
  const nlohmann::json whole = report();
  std::vector<std::string> lines;
  for (const nlohmann::json& result : whole.at("results")) {
    const nlohmann::json& name = result.at(result.at("function").is_null() ? "file" : "function");
    lines.push_back(name.get<std::string>() + ' ' + result.at("verdict").get<std::string>());
  }
  return lines;
}

Workspace::Workspace() { fs::create_directories(repository()); }

Answer Workspace::equiv(const Arguments& arguments, const fs::path& folder) const {
  Command command{
      .arguments = {EQUIV_BINARY},
      .directory = repository() / folder,
      .environment = {"EQUIV_CACHE_DIR=" + (path() / "cache").string(), std::string("PATH=") + std::getenv("PATH")}};
  append(command.arguments, arguments);
  ProcessResult completion = run(command);
  return {completion.how == ProcessResult::How::Exited ? completion.code : -1, std::move(completion.output),
          std::regex_replace(completion.errors, kProgress, "")};
}

Answer Workspace::check(const Sources& sources, const Arguments& options) const {
  Arguments arguments{"check", "--format", "json"};
  for (const Side side : kSides) arguments.push_back(write_files(path() / name_of(side), sources.files(side)));
  append(arguments, options);
  arguments.emplace_back("--");
  append(arguments, sources.flags);
  return equiv(arguments);
}

Answer Workspace::diff(Arguments arguments) const {
  arguments.insert(arguments.begin(), {"diff", "--format", "json"});
  return equiv(arguments);
}

std::string Workspace::git(const Arguments& arguments) const {
  Command command{.arguments = {toolchain::find_program("git").value(), "-c", "user.name=equiv", "-c",
                                "user.email=equiv@example.invalid"},
                  .directory = repository()};
  append(command.arguments, arguments);
  const ProcessResult completion = run(command);
  if (!completion.succeeded()) throw std::runtime_error("git failed: " + completion.errors);
  return completion.output;
}

void Workspace::commit(const Files& files) const {
  if (!fs::exists(repository() / ".git")) git({"init", "-q", "-b", "main"});
  write_files(repository(), files);
  git({"add", "-A"});
  git({"commit", "-q", "--allow-empty", "-m", "a change"});
}

}  // namespace equiv::testing
