#include "gate/judging/finding.h"

namespace equiv::gate {
namespace {

ImpactFigures figures_of(const Impact& impact) {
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

}  // namespace

std::vector<Witness> Finding::witnesses() const {
  std::vector<Witness> all = further;
  if (const Witness* first = verdict.witness()) all.insert(all.begin(), *first);
  return all;
}

void state(const Finding& finding, const std::vector<std::string>& files, Result& result) {
  result.stats = finding.stats;
  result.rules = finding.rules;
  if (const Witness* witness = finding.verdict.witness()) {
    result.verdict = VerdictKind::Diverges;
    result.difference = {
        .kind = std::string(name_of(witness->kind())),
        .impact = figures_of(finding.impact.value_or(Impact("valid inputs", LowerBound{files.size()}))),
        .region = finding.region};
    for (std::size_t i = 0; const Witness& one : finding.witnesses()) {
      const auto& [input, outcomes, steps] = one.account();
      result.difference.witnesses.push_back({input, steps, outcomes, files.at(i++)});
    }
  } else if (const Certificate* certificate = finding.verdict.certificate()) {
    const ProofRecord& record = certificate->record();
    result.verdict = VerdictKind::Equivalent;
    result.proof = {record.bound, record.method, record.assumptions, files.at(0)};
    result.proof.serves_callers = certificate->serves_callers();
  } else {
    result.doubt = doubt_from(*finding.verdict.obstacle());
    result.doubt.not_proved = finding.not_proved;
  }
}

}  // namespace equiv::gate
