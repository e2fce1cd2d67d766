#include "gate/pipeline/listing.h"

#include <fmt/format.h>

namespace equiv::gate {
namespace {

constexpr std::size_t kMostFunctions = 20'000;

// Those that no earlier analysis has.
std::vector<FunctionRef> first_met(const std::vector<Function>& functions, std::set<std::string>& met) {
  std::vector<FunctionRef> news;
  for (const Function& function : functions) {
    if (met.insert(function.file + ':' + function.symbol).second) news.push_back(reference_to(function));
  }
  return news;
}

}  // namespace

std::vector<AnalysedPair> list_functions(const Analyses& analyses, Report& report) {
  std::vector<AnalysedPair> origins;
  std::set<std::array<std::string_view, 4>> listed;
  Both<std::set<std::string>> unpaired;
  for (const Analysis& analysis : analyses) {
    const ChangeSet& changes = analysis.changes();
    if (changes.affected.size() > kMostFunctions) {
      throw SetupError(fmt::format("the change affects {} functions, and the limit is {}; take it in parts with --path",
                                   changes.affected.size(), kMostFunctions));
    }
    for (const FunctionRef& function : first_met(changes.added, unpaired.after)) report.added.push_back(function);
    for (const FunctionRef& function : first_met(changes.removed, unpaired.before))
      report.removed.push_back({function});
    for (const auto& [nodes, has_new_code] : changes.affected) {
      const Function& function = nodes.after->definition->function;
      if (!listed.insert({function.file, function.symbol, nodes.before->fingerprint, nodes.after->fingerprint}).second)
        continue;
      report.results.push_back({.id = origins.size(),
                                .function = reference_to(function),
                                .configuration = analysis.configuration(),
                                .fingerprints = {nodes.before->fingerprint, nodes.after->fingerprint}});
      // No old caller can have called one that has only now become public.
      report.results.back().function.is_public = (function.is_public && nodes.before->definition->function.is_public) ||
                                                 analysis.entry_points(Side::New).is_named(function);
      origins.push_back({&analysis, nodes});
    }
  }
  for (const auto& [was, is] : analyses.front().changes().renamed)
    report.renamed.push_back({reference_to(was), reference_to(is)});
  return origins;
}

}  // namespace equiv::gate
