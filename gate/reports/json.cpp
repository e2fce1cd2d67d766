// The report for scripts, and for merge. Keys may be added, but never renamed or dropped: see
// docs/reference/reports.md.
#include "gate/io/json.h"

#include "gate/reports/formats.h"
#include "gate/reports/policy.h"

namespace equiv::gate::reports {
namespace {

using enum Entry::Verdict;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of(const Named& function) {
  return {{"function", text_or_null(function.name)},
          {"signature", text_or_null(function.signature)},
          {"file", function.file},
          {"line", function.line},
          {"public", function.is_public}};
}

Json json_of(const Removal& removal) {
  Json json = json_of(removal.function);
  json["edit"] = or_null(removal.edit);
  return json;
}

Json json_of(const Both<Named>& pair) { return {{"old", json_of(pair.before)}, {"new", json_of(pair.after)}}; }

Json json_of(const ChangedDeclaration& declaration) {
  const auto& [name, kind, file, line, meanings, ignored] = declaration;
  return {{"name", name},
          {"kind", kind},
          {"file", file},
          {"line", line},
          {"old", meanings.before},
          {"new", meanings.after},
          {"ignored", or_null(ignored)}};
}

Json json_of(const Gap& gap) {
  return {{"file", gap.file},
          {"line", gap.line > 0 ? Json(gap.line) : Json()},
          {"reason", gap.reason},
          {"edit", or_null(gap.edit)}};
}

Json json_of(const Example& example) {
  Json json{{"input", example.input},
            {"old", example.outcomes.before},
            {"new", example.outcomes.after},
            {"file", example.file}};
  if (!example.steps.empty()) json["steps"] = example.steps;
  if (!example.other_suspects.empty()) json["other_suspects"] = example.other_suspects;
  return json;
}

Json json_of(const Share& share) {
  Json json{{"method", share.method}, {"diverging", share.diverging}};
  if (share.method == "exact") json["total"] = share.out_of;
  if (share.method == "interval") json.update({{"samples", share.out_of}, {"low", share.low}, {"high", share.high}});
  json["domain"] = share.domain;
  return json;
}

Json json_of(const Edit& edit) {
  Json hunks = Json::array();
  for (const auto& [start, lines] : edit.hunks)
    hunks.push_back({{"old_line", start.before}, {"new_line", start.after}, {"lines", lines}});
  return {{"kind", edit.kind}, {"name", edit.name}, {"file", edit.file}, {"line", edit.line}, {"hunks", hunks}};
}

template <class Item>
Json list_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

Json evidence_of(const Entry& entry) {
  if (entry.verdict == Diverges) {
    const Entry::Difference& difference = entry.difference;
    return {{"kind", difference.kind},
            {"witnesses", list_of(difference.witnesses)},
            {"impact", json_of(difference.impact)}};
  }
  if (entry.verdict == Equivalent) {
    const auto& [bound, method, assumptions, certificate, is_bound_chosen] = entry.proof;
    return {{"scope", bound ? "bounded" : "all-inputs"},
            {"bound", or_null(bound)},
            {"bound_chosen", bound && is_bound_chosen},
            {"method", method},
            {"assumptions", assumptions},
            {"certificate", certificate}};
  }
  const auto& [reason, detail, next, remedy, unreached, doubt] = entry.doubt;
  Json json{{"reason", reason}, {"detail", detail}, {"next", next}};
  if (!remedy.empty()) json["remedy"] = remedy;
  if (!unreached.empty()) json["unreached"] = unreached;
  if (doubt) {
    json["doubt"] = {
        {"input", doubt->input}, {"old", doubt->outcomes.before}, {"new", doubt->outcomes.after}, {"why", doubt->why}};
  }
  return json;
}

Json json_of(const Entry& entry) {
  Json json = json_of(entry.function);
  json["verdict"] = name_of(entry.verdict);
  json.update(evidence_of(entry));
  json["region"] = text_or_null(entry.difference.region);
  json["tests"] = entry.difference.tests;
  const auto& accepted = entry.accepted;
  json["accepted"] =
      accepted ? Json{{"reason", accepted->reason}, {"through", text_or_null(accepted->through)}} : Json();
  json["ignored"] = or_null(entry.ignored);
  if (!entry.summaries.after.empty())
    json["summaries"] = {{"old", entry.summaries.before}, {"new", entry.summaries.after}};
  json["rules"] = entry.rules;
  const std::vector<std::string>& chain = entry.cause_chain;
  json["cause"] = chain.empty() ? Json() : Json{{"name", chain.back()}, {"chain", chain}};
  json["cause_kind"] = chain.empty() ? Json() : Json(entry.cause_kind);
  json["edit"] = or_null(entry.edit);
  json["configuration"] = text_or_null(entry.configuration);
  json["fingerprints"] = {{"old", entry.fingerprints.before}, {"new", entry.fingerprints.after}};
  json["id"] = entry.id;
  if (!entry.function.is_public) {
    json["harmless"] = entry.is_harmless;
    json["public_callers"] = entry.public_callers;
    json["has_runnable_caller"] = entry.has_runnable_caller;
  }
  json["stats"] = {
      {"executions", entry.executions}, {"hunt_seconds", entry.fuzz_seconds}, {"prove_seconds", entry.prove_seconds}};
  if (entry.witness_seconds) json["stats"]["witness_seconds"] = *entry.witness_seconds;
  if (entry.is_recalled) json["stats"]["recalled"] = true;
  return json;
}

Json json_of(const Document::Part& part) {
  return {{"index", part.shard.index}, {"count", part.shard.count}, {"run", part.run}, {"results", part.results}};
}

}  // namespace

std::string as_json(const Document& document) {
  const std::vector<const Entry*> entries = document.in_reading_order();
  Json results = Json::array();
  for (const Entry* entry : entries) results.push_back(json_of(*entry));
  const auto& [old_system, new_system] = document.build_systems;
  const Json build{{"old", old_system}, {"new", new_system}, {"dropped_flags", document.dropped_flags}};
  return written({
      {"schema", kReportSchema},
      {"old", document.versions.before},
      {"new", document.versions.after},
      {"callouts", document.callouts},
      {"advisory", text_or_null(document.advisory)},
      {"results", results},
      {"added", list_of(document.added)},
      {"removed", list_of(document.removed)},
      {"renamed", list_of(document.renamed)},
      {"changed", list_of(document.changed)},
      {"unchecked", list_of(document.unchecked)},
      {"edits", list_of(document.edits)},
      {"build", new_system.empty() ? Json() : build},
      {"skipped", document.skipped},
      {"notes", document.notes},
      {"policy",
       {{"allow", document.allowed}, {"require", document.requires_all_inputs ? Json("all-inputs") : Json()}}},
      {"shard", document.part ? json_of(*document.part) : Json()},
      {"seconds", document.seconds},
      {"exit_status", exit_status(document)},
      {"summary",
       {{"diverges", count(entries, Diverges)},
        {"equivalent", count(entries, Equivalent)},
        {"unknown", count(entries, Unknown)}}},
  });
}

}  // namespace equiv::gate::reports
