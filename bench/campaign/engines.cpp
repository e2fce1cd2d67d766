#include "bench/campaign/engines.h"

#include <nlohmann/json.hpp>

#include "core/prover/rungs/rungs.h"
#include "core/system/process.h"
#include "gate/judging/judge.h"
#include "probe/tests/project.h"

namespace equiv::campaign {
namespace {

using Kind = Claim::Kind;

Claim claim_in(const prover::ProofAttempt& attempt) {
  if (attempt.certificate) {
    const ProofRecord& record = attempt.certificate->record();
    return {record.bound ? Kind::Bounded : Kind::Proved, record.bound.value_or(record.method)};
  }
  if (attempt.candidates.empty()) return {Kind::None, attempt.obstacle.detail};
  if (attempt.are_candidates_tentative) return {Kind::Tentative, attempt.obstacle.detail};
  const bool is_under_fault = attempt.obstacle.reason == Reason::DiffersUnderFault;
  return {is_under_fault ? Kind::UnderFault : Kind::Suspected, attempt.obstacle.detail};
}

prover::ProofAttempt attempt_in_step(const Both<Subject>& subjects, const Deadline& deadline) try {
  const auto programs = for_both([&](Side side) { return prover::load_program(subjects[side], deadline); });
  return prover::prove_in_step({subjects, programs, nullptr, deadline});
} catch (const ObstacleError& blocked) {
  return {.obstacle = blocked.obstacle()};
}

}  // namespace

std::vector<Claim> ask_prover(const Batch& batch, Seconds budget, bool only_in_step) {
  const testing::Project before({{"lib.c", file_of(batch, Side::Old)}});
  const testing::Project after({{"lib.c", file_of(batch, Side::New)}});
  const gate::EngineOptions options{.budget = budget};
  std::vector<Claim> claims;
  for (const GeneratedPair& specimen : batch) {
    const Both<const probe::Node*> nodes{&before.entry(specimen.name), &after.entry(specimen.name)};
    const gate::FunctionPair opened =
        gate::admit(probe::subjects_of({&before.program(), &after.program()}, nodes), {}, options);
    if (nodes.before->fingerprint == nodes.after->fingerprint) {
      claims.push_back({Kind::Unaffected});
    } else {
      claims.push_back(claim_in(only_in_step ? attempt_in_step(opened.subjects, Deadline().within(budget))
                                             : gate::attempt_proof(opened, options, Deadline())));
    }
  }
  return claims;
}

std::vector<Claim> ask_fuzz(const Batch& batch, Seconds budget) {
  const ScratchFolder folder;
  for (const Side side : kSides) write_file(folder.path() / name_of(side) / "lib.c", file_of(batch, side));
  Command command{.arguments = {EQUIV_BINARY, "check", "old", "new", "--no-prove", "--format", "json", "--jobs", "1",
                                "--budget", std::to_string(budget.count())},
                  .directory = folder.path(),
                  .environment = {"EQUIV_CACHE_DIR=cache"}};
  for (const GeneratedPair& specimen : batch) append(command.arguments, {"--function", specimen.name});
  const ProcessResult completion = run(command);
  if (completion.output.empty()) throw SetupError("equiv " + completion.describe() + ": " + completion.errors);
  const nlohmann::json report = nlohmann::json::parse(completion.output);
  std::vector<Claim> claims(batch.size());
  for (const nlohmann::json& result : report["results"]) {
    const auto specimen = std::ranges::find(batch, result["function"].get<std::string>(), &GeneratedPair::name);
    if (result["verdict"] == "DIVERGES")
      claims.at(specimen - batch.begin()) = {Kind::Diverges, result["witnesses"][0].dump()};
  }
  return claims;
}

}  // namespace equiv::campaign
