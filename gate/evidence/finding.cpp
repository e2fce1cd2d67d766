#include "gate/evidence/finding.h"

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

WitnessText text_of(const Witness& witness, const std::string& file) {
  return {witness.account().input, witness.account().steps, witness.account().outcomes, file};
}

}  // namespace

void state(const Finding& finding, const std::vector<std::string>& files, Result& result) {
  result.stats = finding.stats;
  if (const Witness* witness = finding.verdict.witness()) {
    result.verdict = VerdictKind::Diverges;
    result.difference = {
        .kind = std::string(name_of(witness->kind())),
        .witnesses = {text_of(*witness, files.at(0))},
        .impact = figures_of(finding.impact.value_or(Impact("valid inputs", LowerBound{files.size()}))),
        .region = finding.region};
    for (std::size_t i = 0; i < finding.further.size(); ++i)
      result.difference.witnesses.push_back(text_of(finding.further[i], files.at(i + 1)));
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
