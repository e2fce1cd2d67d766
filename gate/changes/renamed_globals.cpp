#include "gate/changes/renamed_globals.h"

#include <llvm/ADT/STLExtras.h>

#include "core/model/layout.h"

namespace equiv::gate {
namespace {

using probe::Node;
using Names = std::set<std::string_view>;

bool is_internal_variable(const Node& node) {
  const probe::Definition* definition = node.definition;
  return definition != nullptr && definition->function.kind == Function::Kind::Variable &&
         !definition->function.is_public && !definition->is_exported &&
         (definition->is_demoted || node.symbol->linkage == probe::Symbol::Linkage::Private);
}

// All that the program defines or refers to.
Names names_in(const probe::Graph& graph) {
  Names names;
  for (const Node& node : graph.nodes()) {
    names.insert(node.symbol->name);
    for (const auto& reference : node.symbol->references) names.insert(reference.name);
  }
  return names;
}

// The old name of each new one. Any pairing of names that only one version has is sound; the likeliest is by initial
// value, and then in the order of the source.
std::map<std::string, std::string> former_names(const Both<const probe::Program*>& programs) {
  std::map<std::string, Both<std::vector<const Node*>>> by_value;
  for (const Side side : kSides) {
    Names taken = names_in(programs[other(side)]->graph());
    for (const Node& node : programs[side]->graph().nodes()) {
      if (!is_internal_variable(node)) taken.insert(node.symbol->name);
    }
    for (const Node& node : programs[side]->graph().nodes()) {
      if (taken.insert(node.symbol->name).second) by_value[node.symbol->digest][side].push_back(&node);
    }
  }
  std::map<std::string, std::string> former;
  for (auto& [digest, nodes] : by_value) {
    for (const Side side : kSides) {
      std::ranges::stable_sort(nodes[side], {}, [](const Node* node) {
        return std::tie(node->definition->function.file, node->definition->function.line);
      });
    }
    for (const auto& [was, is] : llvm::zip(nodes.before, nodes.after)) {
      if (layouts_agree({&was->definition->function, &is->definition->function}, {shapes_of(*was), shapes_of(*is)}))
        former.emplace(is->symbol->name, was->symbol->name);
    }
  }
  return former;
}

}  // namespace

Fingerprints fingerprints_under_old_names(const Both<const probe::Program*>& programs) {
  const std::map<std::string, std::string> former = former_names(programs);
  if (former.empty()) return {};
  const auto restore = [&](std::string& name) {
    if (const auto found = former.find(name); found != former.end()) name = found->second;
  };
  probe::UnitIndexes units;
  for (const auto& index : programs.after->units()) {
    const auto copy = std::make_shared<probe::UnitIndex>(*index);
    for (probe::Definition& definition : copy->definitions) restore(definition.function.symbol);
    for (probe::Symbol& symbol : copy->symbols) {
      restore(symbol.name);
      for (auto& reference : symbol.references) restore(reference.name);
    }
    units.push_back(copy);
  }
  const probe::Graph restored(units);
  Fingerprints fingerprints;
  for (const auto& [node, twin] : llvm::zip(programs.after->graph().nodes(), restored.nodes()))
    fingerprints.emplace(&node, twin.fingerprint);
  return fingerprints;
}

}  // namespace equiv::gate
