#include "core/verdict/archive.h"

#include "core/model/json.h"
#include "core/model/optional_json.h"

namespace equiv {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Witness::Account, input, outcomes, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DoubtfulInput, input, outcomes, why)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Obstacle, reason, detail, remedy, doubt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProofRecord::Guess, statement, discharged_by)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LemmaQueries, loops_match, effects_match, is_reachable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Obligation, code, lemma, needs, is_root)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProofRecord, method, bound, reach, assumptions, obeys_rules, serves_callers, guesses,
                                   refutations, reachability, normal_forms, pairs)

json Archive::store(const Witness& witness) {
  return {{"kind", witness.kind_}, {"input", witness.input_}, {"account", witness.account_}};
}

Witness Archive::witness_in(const json& stored) {
  Witness witness;
  stored.at("kind").get_to(witness.kind_);
  stored.at("input").get_to(witness.input_);
  stored.at("account").get_to(witness.account_);
  return witness;
}

json Archive::store(const Verdict& verdict) {
  if (const Witness* witness = verdict.witness()) return {{"witness", store(*witness)}};
  if (const Certificate* certificate = verdict.certificate()) return {{"proof", certificate->record()}};
  return {{"obstacle", *verdict.obstacle()}};
}

Verdict Archive::verdict_in(const json& stored) {
  if (stored.contains("witness")) return Verdict::diverges(witness_in(stored["witness"]));
  if (!stored.contains("proof")) return Verdict::unknown(stored.at("obstacle"));
  ProofLedger ledger("");
  stored["proof"].get_to(ledger.record_);
  return Verdict::equivalent(std::get<Certificate>(std::move(ledger).seal()));
}

json Archive::store(const Impact& impact) {
  json stored{{"domain", impact.domain()}};
  if (const auto* share = std::get_if<ExactShare>(&impact.share()))
    stored.update({{"diverging", share->diverging().str()}, {"total", share->total().str()}});
  if (const auto* share = std::get_if<SampledShare>(&impact.share()))
    stored.update({{"diverging", share->diverging()}, {"samples", share->samples()}});
  if (const auto* bound = std::get_if<LowerBound>(&impact.share())) stored["witnesses"] = bound->witnesses;
  return stored;
}

Impact Archive::impact_in(const json& stored) {
  const auto count = [&](const char* key) { return Count(stored.at(key).get<std::string>()); };
  if (stored.contains("total")) return {stored.at("domain"), ExactShare(count("diverging"), count("total"))};
  if (stored.contains("samples")) return {stored.at("domain"), SampledShare(stored.at("diverging"), stored["samples"])};
  return {stored.at("domain"), LowerBound{stored.at("witnesses")}};
}

}  // namespace equiv
