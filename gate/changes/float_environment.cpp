#include "gate/changes/float_environment.h"

#include <algorithm>

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "core/ir/unspecified.h"
#include "core/model/obstacle.h"

namespace equiv::gate {
namespace {

using probe::Node;

bool uses_environment(const Node& node) {
  return std::ranges::any_of(node.links,
                             [](const Node::Link& link) { return ir::is_of_float_environment(link.reference->name); });
}

std::set<std::string> functions_with_floats(const Unit& unit) {
  llvm::LLVMContext context;
  auto module = llvm::parseBitcodeFile({unit.bitcode, unit.label}, context);
  if (!module) throw SetupError("cannot read the code of " + unit.label + ": " + llvm::toString(module.takeError()));
  const auto makes_float = [](const llvm::Instruction& instruction) {
    return instruction.getType()->isFPOrFPVectorTy();
  };
  std::set<std::string> names;
  for (const llvm::Function& function : **module) {
    if (ir::computes_with_floats(function) || llvm::any_of(llvm::instructions(function), makes_float))
      names.emplace(function.getName());
  }
  return names;
}

}  // namespace

bool FloatEnvironment::is_used_by(const Node& function, const probe::Graph& graph) {
  const auto [is_used, is_new] = is_used_in_.try_emplace(&graph);
  if (is_new) is_used->second = std::ranges::any_of(graph.nodes(), uses_environment);
  return is_used->second && std::ranges::any_of(probe::reach_of(function, /*through_indirect_calls=*/true),
                                                [](const Node* node) { return uses_environment(*node); });
}

bool FloatEnvironment::bears_on(const std::vector<const Node*>& code) {
  return std::ranges::any_of(probe::reach_of(code, /*through_indirect_calls=*/true), [&](const Node* node) {
    const auto [names, is_new] = functions_with_floats_.try_emplace(node->index.get());
    if (is_new) names->second = functions_with_floats(node->index->unit);
    return names->second.contains(node->symbol->name);
  });
}

}  // namespace equiv::gate
