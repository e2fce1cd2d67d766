#include "gate/reports/document_of.h"

#include <algorithm>
#include <cmath>

#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "gate/results/summaries.h"

namespace equiv::gate::reports {
namespace {

double rounded(Seconds span) { return std::round(span.count() * 1000) / 1000; }

Named named(const Function& function) {
  return {function.name, function.signature, function.file, function.line, function.is_public};
}

Share share_of(const Impact& impact) {
  if (const auto* exact = std::get_if<ExactShare>(&impact.share()))
    return {"exact", impact.domain(), exact->diverging().str(), exact->total().str()};
  if (const auto* sample = std::get_if<SampledShare>(&impact.share())) {
    return {.method = "interval",
            .domain = impact.domain(),
            .diverging = std::to_string(sample->diverging()),
            .out_of = std::to_string(sample->samples()),
            .low = sample->low(),
            .high = sample->high()};
  }
  return {"lower-bound", impact.domain(), std::to_string(std::get<LowerBound>(impact.share()).witnesses)};
}

Example example_of(const Witness& witness, const fs::path& file) {
  return {witness.account().input, witness.account().steps, witness.account().outcomes, file};
}

Entry::Difference difference_of(const Result& result, const Witness& witness) {
  const Extent& extent = result.extent;
  Entry::Difference difference{
      .kind = std::string(name_of(witness.kind())),
      .witnesses = {example_of(witness, result.evidence)},
      .impact = share_of(extent.impact.value_or(Impact("valid inputs", LowerBound{1 + extent.further.size()}))),
      .region = extent.region,
      .tests = {extent.tests.begin(), extent.tests.end()}};
  difference.witnesses.front().other_suspects = result.other_suspects;
  for (const auto& [further, file] : extent.further) difference.witnesses.push_back(example_of(further, file));
  return difference;
}

Entry entry_of(const Report& report, std::size_t id) {
  const Result& result = report.results[id];
  Entry entry{.id = id,
              .function = result.function ? named(*result.function) : Named{.file = result.file},
              .configuration = result.configuration,
              .summaries = for_both([&](Side side) {
                return result.summaries[side] ? explain::lines_of(*result.summaries[side]) : std::vector<std::string>();
              }),
              .rules = result.rules,
              .cause_kind = result.cause.kind,
              .cause_chain = result.cause.chain,
              .edit = result.edit,
              .fingerprints = result.fingerprints,
              .public_callers = {result.public_callers.begin(), result.public_callers.end()},
              .has_runnable_caller = std::ranges::any_of(
                  result.public_callers, [&](std::size_t caller) { return report.results[caller].was_runnable; }),
              .executions = result.stats.executions,
              .fuzz_seconds = rounded(result.stats.fuzzing),
              .prove_seconds = rounded(result.stats.proving),
              .is_recalled = result.stats.is_recalled};
  if (result.stats.finding) entry.witness_seconds = rounded(*result.stats.finding);
  if (const Witness* witness = result.verdict.witness()) {
    entry.verdict = Entry::Verdict::Diverges;
    entry.difference = difference_of(result, *witness);
  } else if (const Certificate* certificate = result.verdict.certificate()) {
    const ProofRecord& record = certificate->record();
    entry.verdict = Entry::Verdict::Equivalent;
    entry.proof = {record.bound, record.method, record.assumptions, result.evidence, result.is_bound_chosen};
  } else {
    const auto& [reason, detail, remedy, input] = *result.verdict.obstacle();
    entry.doubt = {
        std::string(name_of(reason)), detail, std::string(advice_for(reason)), remedy, result.unreached, input};
  }
  if (result.waiver && result.waiver->kind == "ignored") {
    entry.ignored = result.waiver->reason;
  } else if (result.waiver) {
    entry.accepted = {result.waiver->reason, result.waiver->through};
  }
  return entry;
}

// What was to be judged, but not where or for how long: a shard may run on another machine, or again with more time.
std::string run_digest(const Report& report) {
  Digest digest;
  digest.add(toolchain::equiv_version()).add(report.config_digest).add(report.advisory);
  for (const Side side : kSides) digest.add(report.versions[side].starts_with('/') ? "" : report.versions[side]);
  for (const Result& result : report.results) {
    digest.add({result.file, result.function ? result.function->symbol : "", result.configuration,
                result.fingerprints.before, result.fingerprints.after});
  }
  for (const Function& function : report.removed) digest.add(function.symbol);
  for (const ChangedDeclaration& one : report.changed) digest.add({one.name, one.meanings.before, one.meanings.after});
  for (const Edit& edit : report.edits) digest.add({edit.name, edit.file, std::to_string(edit.line)});
  return digest.hex();
}

}  // namespace

Document document_of(const Report& report, const Policy& policy) {
  Document document{.versions = report.versions,
                    .edits = report.edits,
                    .changed = report.changed,
                    .build_systems = report.build_systems,
                    .dropped_flags = report.dropped_flags,
                    .skipped = report.skipped,
                    .notes = report.notes,
                    .callouts = report.callouts,
                    .advisory = report.advisory,
                    .allowed = policy.allowed,
                    .requires_all_inputs = policy.requires_all_inputs,
                    .seconds = rounded(report.elapsed)};
  for (std::size_t id = 0; id < report.results.size(); ++id) {
    // Every shard meets the files that cannot be analysed, and the first one answers for them.
    const Result& result = report.results[id];
    if (result.function ? !result.is_in_other_shard : report.shard.index == 1)
      document.entries.push_back(entry_of(report, id));
  }
  document.allowed.insert(report.allowed.begin(), report.allowed.end());
  document.mark_harmless();
  document.drop_shown_declarations();
  for (const Function& function : report.added) document.added.push_back(named(function));
  for (const Function& function : report.removed) {
    const auto edit = report.edits_of_removed.find(function.signature);
    document.removed.push_back({named(function), edit == report.edits_of_removed.end() ? EditId() : edit->second});
  }
  for (const auto& [was, is] : report.renamed) document.renamed.push_back({named(was), named(is)});
  for (const auto& [file, line, reason, edit] : report.unchecked)
    document.unchecked.push_back({file, line, reason, edit});
  if (report.shard.count > 1) document.part = {report.shard, run_digest(report), report.results.size()};
  return document;
}

}  // namespace equiv::gate::reports
