#include "gate/pipeline/verdict_cache.h"

#include <fmt/format.h>

#include "core/model/json.h"
#include "core/model/optional_json.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "core/verdict/archive.h"

namespace equiv::gate {
namespace {

using nlohmann::json;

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

std::string digest_of_code(const Analysis& analysis) {
  Digest digest;
  digest.add(analysis.codebase().config_text());
  for (const Side side : kSides) {
    digest.add(name_of(side));
    for (const Unit* unit : units_of(analysis.programs()[side]->units())) {
      digest.add({unit->path, unit->appendix, digest_of(unit->bitcode), unit->doubt ? unit->doubt->detail : ""});
      digest.add(unit->flags).add(unit->link_flags);
      for (const auto& [path, contents] : unit->sources) digest.add(path).add(contents);
    }
  }
  return digest.hex();
}

}  // namespace

VerdictCache::VerdictCache(const Cache& cache, const Settings& settings, const TestFiles& tests)
    : cache_(cache), settings_(settings) {
  Digest digest;
  digest.add(tests.sources).add(tests.data).add(settings.engines.link_flags);
  digest.add(fmt::format("{} {} {} {} {}", settings.engines.proves, settings.engines.fuzzes,
                         settings.engines.uses_sandbox, settings.engines.bound.value_or(0),
                         settings.evidence.witnesses));
  for (const char* solver : {"z3", "cvc5"})
    digest.add(toolchain::stamp_of(toolchain::find_program(solver).value_or("")));
  circumstances_ = digest.hex();
}

void VerdictCache::follow_or(const std::function<void()>& judge, const Case& opened, const Origin& origin,
                             Finding& finding) {
  // A repeatable run depends on no other.
  const std::optional<std::string> key =
      settings_.engines.executions || settings_.engines.deadline.passed() ? std::nullopt : key_of(opened, origin);
  if (key && settings_.recalls && recall(*key, finding)) return;
  const std::uint64_t lost = children_lost();
  judge();
  if (key && children_lost() == lost && !settings_.engines.deadline.passed() && !is_failure(finding.verdict))
    keep(*key, finding);
}

std::optional<std::string> VerdictCache::key_of(const Case& opened, const Origin& origin) try {
  Digest digest;
  digest.add("verdict").add(circumstances_).add(opened.why_not_runnable ? opened.why_not_runnable->detail : "");
  if (opened.contract) digest.add(as_bytes(*opened.contract));
  digest.add(code_.get(origin.analysis->configuration(), [&] { return digest_of_code(*origin.analysis); }));
  for (const Side side : kSides) {
    const Subject& subject = opened.subjects[side];
    digest.add({subject.function.file, subject.function.symbol, origin.nodes[side]->fingerprint});
    if (opened.why_not_runnable) continue;
    const Subject whole = harness::link_plan_of(opened.subjects, opened.api_functions, *opened.contract, side).whole;
    for (const harness::Library& library : harness::libraries_for(whole, settings_.engines.link_flags))
      digest.add({library.file, toolchain::stamp_of(library.file)});
  }
  return digest.hex();
} catch (const Blocked&) {
  return std::nullopt;
}

bool VerdictCache::recall(const std::string& key, Finding& finding) const try {
  const std::optional<std::string> bytes = cache_.get(key);
  if (!bytes) return false;
  const json kept = json::from_cbor(*bytes);
  Finding recalled = finding;
  recalled.verdict = Archive::verdict_in(kept.at("verdict"));
  if (!is_settled(recalled.verdict) &&
      (kept.at("seed") != settings_.engines.seed || kept.at("budget") < settings_.engines.budget.count()))
    return false;
  for (const json& witness : kept.at("further")) recalled.further.push_back(Archive::witness_in(witness));
  if (kept.contains("impact")) recalled.impact = Archive::impact_in(kept["impact"]);
  kept.at("region").get_to(recalled.region);
  kept.at("unreached").get_to(recalled.unreached);
  recalled.stats = {.executions = kept.at("executions"), .is_recalled = true};
  finding = std::move(recalled);
  return true;
} catch (const std::exception&) {
  return false;
}

void VerdictCache::keep(const std::string& key, const Finding& finding) const try {
  json kept{{"verdict", Archive::store(finding.verdict)},
            {"seed", settings_.engines.seed},
            {"budget", settings_.engines.budget.count()},
            {"further", json::array()},
            {"region", finding.region},
            {"unreached", finding.unreached},
            {"executions", finding.stats.executions}};
  for (const Witness& further : finding.further) kept["further"].push_back(Archive::store(further));
  if (finding.impact) kept["impact"] = Archive::store(*finding.impact);
  cache_.put(key, as_bytes(kept));
} catch (const SetupError&) {  // NOLINT(bugprone-empty-catch): a full disk must not cost a verdict
}

}  // namespace equiv::gate
