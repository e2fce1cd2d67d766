// The report for scripts, and for merge. Keys may be added, but never renamed or dropped, and one that release 0.1.0
// did not write must not be required: see docs/reference/reports.md.
#include <algorithm>

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/system/files.h"
#include "gate/io/escapes.h"
#include "gate/io/json_mapping.h"
#include "gate/reports/edit_group.h"
#include "gate/reports/formats.h"
#include "gate/reports/policy.h"
#include "gate/results/summaries.h"

namespace equiv::gate {

using enum VerdictKind;

void map(auto& keys, FunctionRef& function) {
  keys.nullable("function", function.name);
  keys.nullable("signature", function.signature);
  keys.required("file", function.file);
  keys.required("line", function.line);
  keys.required("public", function.is_public);
}

void map(auto& keys, RemovedFunction& removed) {
  map(keys, removed.function);
  keys.optional("edit", removed.edit);
}

void map(auto& keys, ChangedDeclaration& declaration) {
  keys.required("name", declaration.name);
  keys.required("kind", declaration.kind);
  keys.required("file", declaration.file);
  keys.required("line", declaration.line);
  map(keys, declaration.meanings);
  keys.optional("ignored", declaration.ignored);
}

void map(auto& keys, Unchecked& code) {
  keys.required("file", code.file);
  keys.nullable("line", code.line);
  keys.required("reason", code.reason);
  keys.optional("edit", code.edit);
}

void map(auto& keys, Hunk& hunk) {
  keys.required("old_line", hunk.start.before);
  keys.required("new_line", hunk.start.after);
  keys.required("lines", hunk.lines);
  for (const std::string& line : hunk.lines) require(line.find_first_of(" -+") == 0, "a line of a hunk has no sign");
}

void map(auto& keys, Edit& edit) {
  keys.required("kind", edit.kind);
  keys.required("name", edit.name);
  keys.required("file", edit.file);
  keys.required("line", edit.line);
  keys.optional("hunks", edit.hunks);
  keys.optional("lines", edit.lines);
  keys.optional("unreached", edit.exercise.unreached);
  keys.nullable("barrier", edit.exercise.barrier);
  keys.nested("stats", [&](auto& stats) {
    stats.optional("lines", edit.exercise.lines);
    stats.optional("calls", edit.exercise.calls);
    stats.optional("entry_points", edit.exercise.entry_points);
  });
}

void map(auto& keys, WitnessText& witness) {
  keys.required("input", witness.input);
  map(keys, witness.outcomes);
  keys.required("file", witness.file);
  keys.sparse("steps", witness.steps);
  keys.sparse("other_suspects", witness.other_suspects);
}

void map(auto& keys, ImpactFigures& impact) {
  keys.required("method", impact.method);
  keys.required("diverging", impact.diverging);
  if (impact.method == "exact") keys.optional("total", impact.out_of);
  if (impact.method == "interval") {
    keys.optional("samples", impact.out_of);
    keys.optional("low", impact.low);
    keys.optional("high", impact.high);
  }
  keys.required("domain", impact.domain);
}

void map(auto& keys, Result::Difference& difference) {
  keys.required("kind", difference.kind);
  keys.optional("witnesses", difference.witnesses);
  keys.required("impact", difference.impact);
  require(!difference.witnesses.empty(), "a result DIVERGES without a witness");
  require(is_listed(difference.kind, "result new-fault fixed-fault"), "'" + difference.kind + "' is no kind");
}

void map(auto& keys, Result::Proof& proof) {
  keys.optional("bound", proof.bound);
  const std::string fitting = proof.bound ? "bounded" : "all-inputs";
  std::string scope = fitting;
  keys.required("scope", scope);
  require(scope == fitting, "a 'scope' does not fit its 'bound'");
  keys.optional("bound_chosen", proof.is_bound_chosen);
  keys.optional("method", proof.method);
  keys.optional("assumptions", proof.assumptions);
  keys.required("certificate", proof.certificate);
  keys.optional("serves_callers", proof.serves_callers);
  keys.nullable("through", proof.through);
}

void map(auto& keys, DoubtfulInput& doubt) {
  keys.required("input", doubt.input);
  map(keys, doubt.outcomes);
  keys.required("why", doubt.why);
}

void map(auto& keys, Result::Doubt& doubt) {
  keys.required("reason", doubt.reason);
  keys.required("detail", doubt.detail);
  keys.optional("next", doubt.next);
  keys.sparse("not_proved", doubt.not_proved);
  keys.sparse("remedy", doubt.remedy);
  keys.sparse("unreached", doubt.unreached);
  keys.sparse("doubt", doubt.input);
}

void map(auto& keys, Result::Accepted& accepted) {
  keys.required("reason", accepted.reason);
  keys.nullable("through", accepted.through);
}

void map(auto& keys, Stats& stats) {
  keys.optional("executions", stats.executions);
  keys.optional("hunt_seconds", stats.fuzzing);
  keys.optional("prove_seconds", stats.proving);
  keys.sparse("witness_seconds", stats.finding);
  keys.sparse("recalled", stats.is_recalled);
}

void map_verdict(auto& keys, VerdictKind& verdict) {
  std::string name(name_of(verdict));
  keys.required("verdict", name);
  verdict = name == name_of(Diverges) ? Diverges : (name == name_of(Equivalent) ? Equivalent : Unknown);
  require(name == name_of(verdict), "'" + name + "' is no verdict");
}

// They are stored as the lines that are shown.
void map_summaries(auto& keys, Both<std::optional<Summary>>& summaries) {
  std::optional<Both<std::vector<std::string>>> shown;
  if (summaries.before && summaries.after)
    shown = for_both([&](Side side) { return explain::lines_of(*summaries[side]); });
  keys.sparse("summaries", shown);
  if (!shown) return;
  for (const Side side : kSides) {
    summaries[side] = Summary();
    for (const std::string& line : (*shown)[side]) summaries[side]->lines.push_back({.text = line});
  }
}

void map(auto& keys, Result& result) {
  keys.required("id", result.id);
  map(keys, result.function);
  map_verdict(keys, result.verdict);
  if (result.verdict == Diverges) map(keys, result.difference);
  if (result.verdict == Equivalent) map(keys, result.proof);
  if (result.verdict == Unknown) map(keys, result.doubt);
  if (result.verdict == Unknown || result.proof.bound) keys.optional("exercised", result.is_exercised);
  keys.nullable("region", result.difference.region);
  keys.optional("tests", result.difference.tests);
  keys.optional("accepted", result.accepted);
  keys.optional("ignored", result.ignored);
  map_summaries(keys, result.summaries);
  keys.optional("rules", result.rules);
  const auto map_cause = [&](auto& cause) {
    cause.derived("name", [&] { return result.cause.chain.back(); });
    cause.optional("chain", result.cause.chain);
  };
  keys.nested("cause", map_cause, !result.cause.chain.empty());
  keys.nullable("cause_kind", result.cause.kind);
  keys.optional("edit", result.edit);
  keys.nullable("configuration", result.configuration);
  keys.optional("fingerprints", result.fingerprints);
  if (!result.function.is_public) {
    keys.optional("harmless", result.is_harmless);
    keys.optional("public_callers", result.public_callers);
    keys.optional("has_runnable_caller", result.has_runnable_caller);
  }
  keys.optional("stats", result.stats);
}

void map(auto& keys, Policy& policy) {
  keys.required("allow", policy.allowed);
  std::string required = policy.requires_all_inputs ? "all-inputs" : "";
  keys.nullable("require", required);
  policy.requires_all_inputs = required == "all-inputs";
}

void map(auto& keys, Report::Part& part) {
  keys.required("index", part.shard.index);
  keys.required("count", part.shard.count);
  require(is_valid(part.shard), fmt::format("there is no shard {}/{}", part.shard.index, part.shard.count));
  keys.required("run", part.run);
  keys.required("results", part.results);
}

void map(auto& keys, Report& report) {
  unsigned schema = reports::kReportSchema;
  keys.required("schema", schema);
  if (schema != reports::kReportSchema)
    throw SetupError(fmt::format("has schema {}, and this equiv reads schema {}", schema, reports::kReportSchema));
  keys.required("results", report.results);
  keys.required("old", report.versions.before);
  keys.required("new", report.versions.after);
  keys.optional("callouts", report.callouts);
  keys.nullable("advisory", report.advisory);
  keys.nullable("stopped", report.stopped);
  keys.optional("added", report.added);
  keys.optional("removed", report.removed);
  keys.optional("renamed", report.renamed);
  keys.optional("changed", report.changed);
  keys.optional("unchecked", report.unchecked);
  keys.optional("edits", report.edits);
  const auto map_build = [&](auto& build) {
    map(build, report.build_systems);
    build.optional("dropped_flags", report.dropped_flags);
  };
  keys.nested("build", map_build, !report.build_systems.after.empty());
  keys.optional("skipped", report.skipped);
  keys.optional("notes", report.notes);
  keys.nested("policy", [&](auto& policy) { map(policy, report.policy); });
  keys.optional("shard", report.part);
  keys.optional("seconds", report.elapsed);
}

std::string reports::as_json(const Report& report) {
  const std::vector<const Result*> results = report.in_reading_order();
  Report ordered = report;
  std::ranges::transform(results, ordered.results.begin(), [](const Result* result) { return *result; });
  Json json = JsonWriter::json_of(ordered);
  for (Json& edit : json["edits"]) edit.update({{"verdict", name_of(Unknown)}, {"exercised", false}});
  for (const EditGroup& group : findings_of(report)) {
    if (group.edit != nullptr)
      json["edits"][*group.lead().edit].update(
          {{"verdict", name_of(group.verdict)}, {"exercised", group.is_exercised}});
  }
  json["exit_status"] = exit_status(report);
  json["summary"] = {{"diverges", count(results, Diverges)},
                     {"equivalent", count(results, Equivalent)},
                     {"unknown", count(results, Unknown)}};
  return written(json);
}

Report reports::read_report(const std::string& file) {
  const std::optional<std::string> bytes = read_file(file);
  if (!bytes) throw SetupError("cannot read " + file + " as a regular file");
  if (bytes->empty()) throw SetupError(file + " is empty; the run that was to write it did not finish");
  try {
    // An ordered object copies its values as it grows, by recursion; and no report is as deep as this.
    constexpr int kDeepest = 32;
    const Json json = Json::parse(*bytes, [](int depth, Json::parse_event_t, Json&) {
      require(depth < kDeepest, "it is nested too deeply");
      return true;
    });
    Report report;
    JsonReader keys(json);
    map(keys, report);
    std::ranges::sort(report.results, {}, &Result::id);
    require(std::ranges::adjacent_find(report.results, {}, &Result::id) == report.results.end(),
            "two results have one 'id'");
    const auto has_known_edit = [&](const auto& one) { return !one.edit || *one.edit < report.edits.size(); };
    require(std::ranges::all_of(report.results, has_known_edit) &&
                std::ranges::all_of(report.removed, has_known_edit) &&
                std::ranges::all_of(report.unchecked, has_known_edit),
            "an 'edit' is not among the 'edits'");
    return report;
  } catch (const SetupError& error) {
    throw SetupError(file + ' ' + error.what());
  } catch (const Json::exception& error) {
    throw SetupError(fmt::format("{} is not JSON: {}", file, shown(error.what())));
  } catch (const std::invalid_argument& error) {
    throw SetupError(fmt::format("{} is not a report of diff or check: {}", file, error.what()));
  }
}

}  // namespace equiv::gate
