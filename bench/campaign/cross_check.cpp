#include "bench/campaign/cross_check.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/model/flags.h"
#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"

namespace equiv::campaign {
namespace {

using nlohmann::json;
using Outcome = CrossCheck::Outcome;

json results_of(const fs::path& equiv, const Change& change, const Flags& options, const fs::path& scratch) {
  const char* path = std::getenv("PATH");
  Command command{.arguments = {equiv},
                  .directory = change.folder,
                  .environment = {"EQUIV_CACHE_DIR=" + (scratch / "cache").string(),
                                  std::string("PATH=") + (path != nullptr ? path : "")}};
  for (const Flags& words :
       {change.command, options, Flags{"--format", "json", "--out", scratch / "out", "--"}, change.flags})
    append(command.arguments, words);
  const ProcessResult completion = run(command);
  if (completion.output.empty())
    throw SetupError(fmt::format("on {}, equiv {}: {}", change.name, completion.describe(), completion.errors));
  return json::parse(completion.output).at("results");
}

// Overloads share a name, and so do the configurations of one function.
bool are_about_the_same(const json& a, const json& b) {
  return std::ranges::all_of(std::array{"signature", "file", "configuration"},
                             [&](const char* key) { return a.at(key) == b.at(key); });
}

CrossCheck compare(const json& proof, const json& fuzzed) {
  CrossCheck check{.function = proof.at("function")};
  const auto result = std::ranges::find_if(fuzzed, [&](const json& other) { return are_about_the_same(proof, other); });
  if (result == fuzzed.end()) return check;
  if (result->at("verdict") == "DIVERGES") {
    const json& witness = result->at("witnesses").at(0);
    // A sequence also calls functions that were not proved.
    check.outcome =
        witness.value("other_suspects", json::array()).empty() ? Outcome::Contradicted : Outcome::OtherSuspect;
    check.witness = fmt::format("with {}, old {} and new {}", witness.at("input").dump(), witness.at("old").dump(),
                                witness.at("new").dump());
  } else if (result->at("stats").at("executions") > 0) {
    check.outcome = Outcome::NoDifference;
  }
  return check;
}

}  // namespace

std::vector<Change> changes_in_corpus(const fs::path& corpus) {
  std::vector<Change> changes;
  for (const fs::path& folder : std::set<fs::path>(fs::directory_iterator(fs::absolute(corpus)), {})) {
    if (!fs::exists(folder / "old") || !fs::exists(folder / "new")) continue;
    const json label = json::parse(read_file(folder / "case.json").value_or("{}"));
    changes.push_back({folder.filename(), folder, {"check", "old", "new"}, label.value("flags", Flags())});
  }
  if (changes.empty()) throw SetupError("no folder in " + corpus.string() + " has both old and new");
  return changes;
}

std::vector<Change> changes_in_history(const fs::path& repository, const std::string& range) {
  const ProcessResult listed =
      run({.arguments = {toolchain::find_program("git").value_or("git"), "rev-list", "--reverse", "--min-parents=1",
                         "--max-parents=1", "--end-of-options", range, "--"},
           .directory = repository});
  if (!listed.succeeded()) throw SetupError(fmt::format("git cannot list {}: {}", range, listed.errors));
  std::vector<Change> changes;
  for (const std::string_view line : split(listed.output, '\n')) {
    const std::string commit(line);
    if (!commit.empty()) changes.push_back({commit, fs::absolute(repository), {"diff", commit + '^', commit}});
  }
  return changes;
}

std::string_view name_of(Outcome outcome) {
  constexpr std::array kNames{"no difference", "cannot be run", "differs through another function", "contradicted"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

std::vector<CrossCheck> fuzz_what_is_proved(const fs::path& equiv, const Change& change, Seconds budget) {
  const ScratchFolder scratch;
  const std::string seconds = std::to_string(budget.count());
  json proofs = results_of(equiv, change, {"--budget", seconds, "--no-hunt"}, scratch.path());
  std::erase_if(proofs.get_ref<json::array_t&>(), [](const json& result) {
    return result.at("verdict") != "EQUIVALENT" || result.at("scope") != "all-inputs";
  });
  if (proofs.empty()) return {};

  Flags options{"--budget", seconds, "--no-prove"};
  for (const json& proof : proofs) append(options, {"--function", proof.at("function").get<std::string>()});
  const json fuzzed = results_of(equiv, change, options, scratch.path());
  std::vector<CrossCheck> checks;
  for (const json& proof : proofs) checks.push_back(compare(proof, fuzzed));
  return checks;
}

}  // namespace equiv::campaign
