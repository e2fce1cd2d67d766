#include "gate/pipeline/verdict_cache.h"

#include <fmt/format.h>

#include "core/model/json.h"
#include "core/model/optional_json.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "core/verdict/archive.h"
#include "gate/intent/acceptance_digest.h"
#include "gate/io/json.h"

namespace equiv::harness {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileCoverage::Ways, was_true, was_false)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileCoverage, regions, live, bodies, conditions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Both<Coverage>, before, after)

}  // namespace equiv::harness

namespace equiv::gate {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionStatus, proof, difference, has_counterexample, has_had_long_proof, is_opened,
                                   can_run, has_run_edit, proving, fuzzing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stats, executions, completions)
// Its verdict, its witnesses and its impact can be made only by Archive.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, status, stats, not_proved, has_seen_difference, coverage, rules, region)

namespace {

std::string as_bytes(const json& value) {
  std::string bytes;
  json::to_cbor(value, bytes);
  return bytes;
}

bool is_settled(const Verdict& verdict) {
  const Certificate* certificate = verdict.certificate();
  return verdict.witness() != nullptr || (certificate != nullptr && certificate->covers_all_inputs());
}

bool is_failure(const Verdict& verdict) {
  const Obstacle* obstacle = verdict.obstacle();
  return obstacle != nullptr && (obstacle->reason == Reason::InternalError || obstacle->reason == Reason::BuildFailed ||
                                 obstacle->reason == Reason::WorkerFailed || obstacle->reason == Reason::Timeout ||
                                 obstacle->reason == Reason::NoSandbox);
}

void add_code_run_by(const FunctionPair& opened, const Flags& link_flags, Digest& digest) {
  for (const Side side : kSides) {
    const Subject whole = harness::link_plan_of(opened.subjects, opened.api_functions, *opened.contract, side).whole;
    for (const auto& unit : whole.units) {
      digest.add({unit->path, unit->appendix, digest_of(unit->bitcode)}).add(unit->flags).add(unit->link_flags);
      for (const auto& [path, contents] : unit->sources) digest.add(path).add(contents);
    }
    for (const harness::Library& library : harness::libraries_for(whole, link_flags))
      digest.add({library.file, toolchain::stamp_of(library.file)});
  }
}

}  // namespace

VerdictCache::VerdictCache(const Cache& cache, const EngineOptions& options, unsigned witnesses, const TestFiles& tests)
    : cache_(cache), options_(options), tests_(Digest().add(tests.sources).add(tests.data).hex()) {
  Digest digest;
  digest.add(options.link_flags);
  digest.add(fmt::format("{} {} {} {} {}", options.proves, options.fuzzes, options.uses_sandbox,
                         options.bound.value_or(0), witnesses));
  digest.add(toolchain::stamp_of(toolchain::find_program("cvc5").value_or("")));
  circumstances_ = digest.hex();
}

// A fingerprint knows a callee only by its code, and a certificate names it.
std::string VerdictCache::key_of(const AnalysedPair& origin) const {
  Digest digest;
  digest.add("verdict").add(circumstances_).add(origin.analysis->codebase().config_text());
  const Both<intent::AcceptanceDigest> stamps = intent::AcceptanceDigester().stamps_of(origin.nodes);
  for (const Side side : kSides) {
    digest.add(stamps[side].code);
    std::set<const Unit*> units;
    for (const probe::Node* node : reach_of(*origin.nodes[side], /*through_indirect_calls=*/true)) {
      if (!node->symbol->is_anonymous) digest.add(node->identity());
      if (units.insert(&node->index->unit).second) digest.add(node->index->unit.flags);
    }
  }
  return digest.hex();
}

std::string VerdictCache::conditions_for(const Verdict& verdict, const Question& question) const {
  Digest digest;
  if (!is_settled(verdict)) digest.add({tests_, question.edited_text, std::to_string(options_.seed)});
  if (verdict.obstacle() != nullptr) {
    if (verdict.obstacle()->reason == Reason::NoProof) return digest.hex();
    // A comment may state a precondition, and so decide whether an input is in doubt.
    const Both<intent::AcceptanceDigest> stamps = intent::AcceptanceDigester().stamps_of(question.origin.nodes);
    return digest.add({stamps.before.sources, stamps.after.sources}).hex();
  }
  const FunctionPair& opened = question.opened();
  digest.add(opened.why_not_runnable ? opened.why_not_runnable->detail : "");
  if (verdict.certificate() != nullptr) digest.add(as_bytes(opened.plain_contract()));
  if (verdict.witness() != nullptr && !opened.why_not_runnable)
    add_code_run_by(opened, options_.link_flags, digest.add(as_bytes(opened.contract)));
  return digest.hex();
}

std::optional<Finding> VerdictCache::recall(const Question& question) const try {
  const std::optional<std::string> bytes = cache_.get(key_of(question.origin));
  if (!bytes) return std::nullopt;
  const json kept = json::from_cbor(*bytes);
  Finding finding{.verdict = Archive::verdict_in(kept.at("verdict"))};
  if ((!is_settled(finding.verdict) && kept.at("budget") < options_.budget.count()) ||
      kept.at("conditions") != conditions_for(finding.verdict, question))
    return std::nullopt;
  for (const json& witness : kept.at("further")) finding.further.push_back(Archive::witness_in(witness));
  if (kept.contains("impact")) finding.impact = Archive::impact_in(kept["impact"]);
  kept.at("finding").get_to(finding);
  finding.stats.is_recalled = true;
  return finding;
} catch (const std::exception&) {
  return std::nullopt;
}

void VerdictCache::keep(const Question& question, const Finding& finding) const try {
  if (is_failure(finding.verdict)) return;
  json kept{{"verdict", Archive::store(finding.verdict)},
            {"conditions", conditions_for(finding.verdict, question)},
            {"budget", options_.budget.count()},
            {"further", json::array()},
            {"finding", finding}};
  for (const Witness& further : finding.further) kept["further"].push_back(Archive::store(further));
  if (finding.impact) kept["impact"] = Archive::store(*finding.impact);
  cache_.put(key_of(question.origin), as_bytes(kept));
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): a full disk must not cost a verdict
}

}  // namespace equiv::gate
