#include "bench/campaign/oracle.h"

#include <array>
#include <sstream>

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"

namespace equiv::campaign {
namespace {

constexpr Seconds kLongestAnswer{60};
constexpr std::array kArguments{"in->a", "in->a, in->b", "in->a", "in->a", "in->p, in->n"};

std::string table_of(const Batch& batch, Side side) {
  std::string callers;
  std::string entries;
  for (const auto& [name, domain, source] : batch) {
    const int kind = static_cast<int>(domain);
    callers += fmt::format("static int64_t run_{0}(const struct input* in) {{ return {0}({1}); }}\n", name,
                           kArguments.at(kind));
    entries += fmt::format("{{{}, run_{}}},", kind, name);
  }
  return fmt::format("{}const struct specimen {}_specimens[] = {{{}}};\n", callers, name_of(side), entries);
}

void compile(const fs::path& folder, const std::vector<std::string>& arguments) {
  Command command{.arguments = {toolchain::clang(), "-w"}, .directory = folder};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  const ProcessResult completion = run(command);
  if (!completion.succeeded()) throw SetupError("the oracle does not compile:\n" + completion.errors);
}

}  // namespace

Limits limits_in(const std::string& bound) {
  Limits limits;
  std::istringstream words(bound);
  std::string name;
  std::string relation;
  for (std::int64_t limit = 0; words >> name >> relation >> limit; words >> name) {
    if (name == "n") limits.most_n = limit;
    if (name == "a") (relation == "<=" ? limits.most_a : limits.least_a) = limit;
    if (name == "b" || name == "g") (relation == "<=" ? limits.most_b : limits.least_b) = limit;
  }
  return limits;
}

Oracle::Oracle(const Batch& batch) {
  const fs::path runtime = ORACLE_RUNTIME;
  for (const Side side : kSides) {
    const std::string file = fmt::format("{}.c", name_of(side));
    std::string declarations;
    for (const GeneratedPair& specimen : batch)
      declarations += "static " + heading_of(specimen.name, specimen.domain) + ";\n";
    write_file(folder_.path() / file, declarations + file_of(batch, side) + table_of(batch, side));
    compile(folder_.path(), {"-c", file, "-include", runtime / "runtime.h", "-fsanitize-minimal-runtime",
                             "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,array-bounds,builtin",
                             "-fsanitize=float-cast-overflow", "-fno-sanitize-recover=shift-exponent"});
  }
  compile(folder_.path(), {"-O1", "-fuse-ld=lld", runtime / "runtime.c", "old.o", "new.o", "-lm", "-o", "oracle"});
}

std::string Oracle::ask(const std::string& question) const {
  Command command{.arguments = {folder_.path() / "oracle"}, .deadline = Deadline().within(kLongestAnswer)};
  for (const std::string_view word : split(question, ' ')) command.arguments.emplace_back(word);
  return run(command).output;
}

GroundTruth Oracle::truth_of(std::size_t specimen, const Limits& limits) const {
  const auto& [least_a, most_a, least_b, most_b, most_n] = limits;
  const std::string answer = ask(fmt::format("{} {} {} {} {} {}", specimen, least_a, most_a, least_b, most_b, most_n));
  if (answer.starts_with("same")) return GroundTruth::Same;
  if (answer.starts_with("both-fault")) return GroundTruth::BothFault;
  if (answer.starts_with("differs")) return GroundTruth::Differs;
  if (answer.starts_with("undecidable")) return GroundTruth::Undecidable;
  return answer.starts_with("unequal") ? GroundTruth::Unequal : GroundTruth::NoneSeen;
}

std::vector<std::optional<std::uint64_t>> Oracle::first_results(std::size_t specimen, int count) const {
  std::vector<std::optional<std::uint64_t>> results;
  std::istringstream words(ask(fmt::format("{} {}", specimen, count)));
  for (std::string word; words >> word;)
    results.push_back(word == "fault" ? std::nullopt : std::optional(std::stoull(word)));
  return results;
}

}  // namespace equiv::campaign
