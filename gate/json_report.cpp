// The report for scripts. Keys may be added, but never renamed or dropped: see docs/reports.md.
#include <algorithm>
#include <cmath>

#include "core/verdict/impact.h"
#include "gate/json.h"
#include "gate/policy.h"
#include "gate/report.h"

namespace equiv::gate {
namespace {

constexpr int kSchema = 1;

double rounded(Seconds span) { return std::round(span.count() * 1000) / 1000; }

Json json_of(const Function& function) {
  return {{"function", function.name},
          {"signature", function.signature},
          {"file", function.file},
          {"line", function.line},
          {"public", function.is_public}};
}

Json json_of(const LowerBound& share) {
  return {{"method", "lower-bound"}, {"diverging", std::to_string(share.witnesses)}};
}

Json json_of(const ExactShare& share) {
  return {{"method", "exact"}, {"diverging", share.diverging().str()}, {"total", share.total().str()}};
}

Json json_of(const SampledShare& share) {
  return {{"method", "interval"},
          {"diverging", std::to_string(share.diverging())},
          {"samples", std::to_string(share.samples())},
          {"low", share.low()},
          {"high", share.high()}};
}

Json json_of(const Impact& impact) {
  Json json = std::visit([](const auto& share) { return json_of(share); }, impact.share());
  json["domain"] = impact.domain();
  return json;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of(const Witness& witness, const fs::path& file) {
  const auto& [input, outcomes, steps] = witness.account();
  Json json{{"input", input}, {"old", outcomes.before}, {"new", outcomes.after}, {"file", file.string()}};
  if (!steps.empty()) json["steps"] = steps;
  return json;
}

Json evidence_of(const Result& result) {
  if (const Witness* witness = result.verdict.witness()) {
    Json witnesses = Json::array({json_of(*witness, result.evidence)});
    if (!result.other_suspects.empty()) witnesses[0]["other_suspects"] = result.other_suspects;
    for (const auto& [further, file] : result.extent.further) witnesses.push_back(json_of(further, file));
    return {{"kind", name_of(witness->kind())},
            {"witnesses", witnesses},
            {"impact", json_of(result.extent.impact.value_or(Impact("valid inputs", LowerBound{witnesses.size()})))}};
  }
  if (const Certificate* certificate = result.verdict.certificate()) {
    const ProofRecord& record = certificate->record();
    return {{"scope", record.bound ? "bounded" : "all-inputs"},
            {"bound", or_null(record.bound)},
            {"method", record.method},
            {"assumptions", record.assumptions},
            {"certificate", result.evidence.string()}};
  }
  const auto& [reason, detail, remedy] = *result.verdict.obstacle();
  Json json{{"reason", name_of(reason)}, {"detail", detail}, {"next", advice_for(reason)}};
  if (!remedy.empty()) json["remedy"] = remedy;
  return json;
}

Json json_of(const Result& result, const Report& report) {
  Json json =
      result.function
          ? json_of(*result.function)
          : Json{{"function", nullptr}, {"signature", nullptr}, {"file", result.file}, {"line", 1}, {"public", true}};
  json["verdict"] = result.verdict.name();
  json.update(evidence_of(result));
  json["rules"] = result.rules;
  const auto& [kind, chain] = result.cause;
  json["cause"] = chain.empty() ? Json() : Json{{"name", chain.back()}, {"chain", chain}};
  json["cause_kind"] = chain.empty() ? Json() : Json(kind);
  json["configuration"] = result.configuration.empty() ? Json() : Json(result.configuration);
  if (!result.is_public()) json["harmless"] = is_harmless(result, report);
  const Waiver waiver = result.waiver.value_or(Waiver());
  json["accepted"] =
      waiver.kind == "accepted" ? Json{{"reason", waiver.reason}, {"through", text_or_null(waiver.through)}} : Json();
  json["ignored"] = waiver.kind == "ignored" ? Json(waiver.reason) : Json();
  json["region"] = text_or_null(result.extent.region);
  json["tests"] = std::vector<std::string>(result.extent.tests.begin(), result.extent.tests.end());
  json["fingerprints"] = {{"old", result.fingerprints.before}, {"new", result.fingerprints.after}};
  json["stats"] = {{"executions", result.stats.executions},
                   {"hunt_seconds", rounded(result.stats.hunting)},
                   {"prove_seconds", rounded(result.stats.proving)}};
  return json;
}

}  // namespace

std::string as_json(const Report& report) {
  Json json{{"schema", kSchema}, {"old", report.versions.before}, {"new", report.versions.after}};
  for (const char* list : {"results", "added", "removed", "renamed", "unchecked"}) json[list] = Json::array();
  for (const Result* result : in_reading_order(report)) json["results"].push_back(json_of(*result, report));
  for (const Function& function : report.added) json["added"].push_back(json_of(function));
  for (const Function& function : report.removed) json["removed"].push_back(json_of(function));
  for (const auto& [was, is] : report.renamed) json["renamed"].push_back({{"old", json_of(was)}, {"new", json_of(is)}});
  for (const auto& [file, line, reason, edit] : report.unchecked) {
    json["unchecked"].push_back({{"file", file}, {"line", line > 0 ? Json(line) : Json()}, {"reason", reason}});
  }
  const auto& [old_system, new_system] = report.build_systems;
  json["build"] = new_system.empty()
                      ? Json()
                      : Json{{"old", old_system}, {"new", new_system}, {"dropped_flags", report.dropped_flags}};
  json["skipped"] = report.skipped;
  json["notes"] = report.notes;
  json["callouts"] = report.callouts;
  json["advisory"] = text_or_null(report.advisory);
  json["summary"] = {{"diverges", report.count("DIVERGES")},
                     {"equivalent", report.count("EQUIVALENT")},
                     {"unknown", report.count("UNKNOWN")}};
  return written(json);
}

}  // namespace equiv::gate
