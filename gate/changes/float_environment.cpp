#include "gate/changes/float_environment.h"

#include <algorithm>

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "core/ir/unspecified.h"
#include "core/model/obstacle.h"
#include "core/system/memo.h"

namespace equiv::gate {
namespace {

using probe::Node;

bool reaches(const std::vector<const Node*>& code, const auto& is_wanted) {
  return llvm::any_of(llvm::make_pointee_range(probe::reach_of(code, /*through_indirect_calls=*/true)), is_wanted);
}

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

std::map<std::size_t, Both<std::vector<const Node*>>> edits_under_float_environment(
    const ChangeGraph& graph, std::span<const AnalysedPair> origins) {
  std::map<const probe::Graph*, bool> is_used_in;
  std::map<const Unit*, std::set<std::string>> with_floats;
  const auto has_floats = [&](const Node& node) {
    const Unit& unit = node.index->unit;
    return memoised(with_floats, &unit, [&] { return functions_with_floats(unit); }).contains(node.symbol->name);
  };
  std::map<std::size_t, Both<std::vector<const Node*>>> edits;
  for (std::size_t id = 0; id < graph.size(); ++id) {
    const auto uses_it = [&](Side side) {
      const probe::Graph& program = origins[id].analysis->programs()[side]->graph();
      return memoised(is_used_in, &program, [&] { return llvm::any_of(program.nodes(), uses_environment); }) &&
             reaches({origins[id].nodes[side]}, uses_environment);
    };
    if (std::ranges::none_of(kSides, uses_it)) continue;
    for (const std::size_t callee : graph.closure(graph[id].callees, &ChangeGraph::Vertex::callees)) {
      const Both<std::vector<const Node*>>& code = graph[callee].edited_code;
      if (callee == id || (!reaches(code.before, has_floats) && !reaches(code.after, has_floats))) continue;
      for (const Side side : kSides) llvm::append_range(edits[id][side], code[side]);
    }
  }
  return edits;
}

}  // namespace equiv::gate
