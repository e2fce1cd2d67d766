#include "gate/eligibility/eligibility.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "core/system/parallel.h"
#include "gate/changes/api_functions.h"
#include "gate/io/progress.h"
#include "probe/ast/naming.h"

namespace equiv::gate {
namespace {

bool is_function(const Function& function) {
  // The default initialisers of a class's members are a pattern too.
  if (function.kind == Function::Kind::Template) return function.signature.starts_with("template ");
  return (function.kind == Function::Kind::Free && function.name != "main") || function.kind == Function::Kind::Method;
}

// By place, and a header's only once. A template counts through its instantiations, if it has any.
std::vector<const probe::Node*> functions_of(const probe::Program& program, const Selection& selection) {
  std::map<std::tuple<std::string, std::uint32_t, std::string>, const probe::Node*> distinct;
  std::set<std::string> instantiated;
  for (const probe::Node* node : program.entries()) instantiated.insert(node->definition->instantiation.pattern);
  for (const probe::Node* node : program.entries()) {
    const Function& function = node->definition->function;
    if (instantiated.contains(function.symbol) || node->definition->demand == probe::EmissionReason::Consequence)
      continue;
    if (is_function(function) && selection.has_path(function.file))
      distinct.try_emplace({function.file, function.line, function.symbol}, node);
  }
  std::vector<const probe::Node*> nodes;
  for (const auto& [place, node] : distinct) nodes.push_back(node);
  return nodes;
}

BlockerCount& tally_named(std::string_view name, std::vector<BlockerCount>& tallies) {
  const auto found = std::ranges::find(tallies, name, &BlockerCount::name);
  return found != tallies.end() ? *found : tallies.emplace_back(BlockerCount{.name = std::string(name)});
}

void count(BlockerCount& tally, bool is_alone) {
  ++tally.affected;
  if (is_alone) ++tally.alone;
}

void sort(std::vector<BlockerCount>& tallies) {
  std::ranges::sort(tallies, [](const BlockerCount& a, const BlockerCount& b) {
    return std::tie(b.alone, b.affected, a.name) < std::tie(a.alone, a.affected, b.name);
  });
  for (BlockerCount& tally : tallies) sort(tally.parts);
}

}  // namespace

std::size_t Eligibility::count_public() const {
  return std::ranges::count_if(functions, [](const Entry& entry) { return entry.function.is_public; });
}

std::size_t Eligibility::count_admitted(Engine engine) const {
  return std::ranges::count_if(functions,
                               [&](const Entry& entry) { return entry.function.is_public && entry.admits(engine); });
}

Eligibility eligibility_of(const probe::Program& program, const Settings& settings) {
  const std::vector<const probe::Node*> nodes = functions_of(program, settings.selection);
  const probe::ProgramNames names(program.units());
  Eligibility found{.functions = std::vector<Eligibility::Entry>(nodes.size())};
  ApiFunctions api_functions({&program, &program});
  ProgressLine progress;
  std::atomic<std::size_t> started = 0;
  parallel_for(nodes.size(), settings.jobs, [&](std::size_t i) {
    if (was_interrupted()) throw SetupError("the probe was interrupted");
    const probe::Node& node = *nodes[i];
    progress.show(fmt::format("probing {} of {}: {}", ++started, nodes.size(), node.readable_name()));
    found.functions[i] = {names.complete(node.definition->function, *node.index),
                          blockers_of(program.subject_of(node), api_functions.of({&node, &node}), settings.engines)};
  });
  for (const auto& index : program.units()) {
    if (!index->error.empty() && settings.selection.has_path(index->unit.path))
      found.broken_files.push_back({index->unit.path, index->error});
  }
  return found;
}

std::vector<BlockerCount> tally(const Eligibility& found, Engine engine) {
  std::vector<BlockerCount> reasons;
  for (const Eligibility::Entry& entry : found.functions) {
    if (!entry.function.is_public) continue;
    const std::vector<Blocker>& blockers = entry.blockers[engine];
    std::set<std::string_view> codes;
    for (const Blocker& blocker : blockers) {
      const std::string_view code = name_of(blocker.obstacle.reason);
      codes.insert(code);
      count(tally_named(blocker.about, tally_named(code, reasons).parts), blockers.size() == 1);
    }
    for (const std::string_view code : codes) count(tally_named(code, reasons), codes.size() == 1);
  }
  sort(reasons);
  return reasons;
}

}  // namespace equiv::gate
