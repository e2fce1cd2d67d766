// The provers model an unlimited stack, but a real thread has little. So the new version may not need much more than
// the old one, or an amount that depends on its input where the old one did not.
#include <fmt/format.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

#include "core/prover/compilers/compilers.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover {
namespace {

constexpr std::uint64_t kKibibyte = 1024;
// Half of what musl gives a thread.
constexpr std::uint64_t kLargeStack = 64 * kKibibyte;
// What a few more variables or a helper may add to a frame.
constexpr std::uint64_t kSlack = kKibibyte;

struct StackUse {
  std::uint64_t deepest = 0;        // bytes of locals along a chain of calls, with each recursion entered once
  std::uint64_t largest_level = 0;  // bytes of locals in one level of a recursion
  std::size_t variable_locals = 0;
  std::size_t loops = 0;
  std::size_t recursions = 0;
  std::size_t ways_to_recurse = 0;  // independent cycles of calls, which extracting a helper does not add to

  explicit StackUse(llvm::Module& module) {
    const llvm::CallGraph graph(module);
    llvm::DenseMap<const llvm::CallGraphNode*, std::uint64_t> depths;
    // Callees come before their callers.
    for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
      std::uint64_t own = 0;
      std::uint64_t below = 0;
      std::size_t inner_calls = 0;
      for (const llvm::CallGraphNode* node : *cycle) {
        if (node->getFunction() != nullptr && !node->getFunction()->isDeclaration()) own += add(*node->getFunction());
        for (const auto& [site, callee] : *node) {
          below = std::max(below, depths.lookup(callee));
          inner_calls += depths.contains(callee) ? 0 : 1;
        }
      }
      for (const llvm::CallGraphNode* node : *cycle) depths[node] = own + below;
      deepest = std::max(deepest, own + below);
      // The standard library's sorts and trees recurse to a logarithmic depth.
      const auto is_of_library = [](const llvm::CallGraphNode* node) { return is_standard(*node->getFunction()); };
      if (inner_calls == 0 || llvm::all_of(*cycle, is_of_library)) continue;
      largest_level = std::max(largest_level, own);
      ++recursions;
      ways_to_recurse += inner_calls + 1 - cycle->size();
    }
  }

  // Returns the bytes of its fixed locals.
  std::uint64_t add(const llvm::Function& function) {
    loops += back_edges_of(function).size();
    std::uint64_t bytes = 0;
    for (const llvm::AllocaInst* local : instructions_of<const llvm::AllocaInst>(function)) {
      if (const auto size = local->getAllocationSize(function.getDataLayout())) bytes += size->getKnownMinValue();
      if (!local->isStaticAlloca()) ++variable_locals;
    }
    return bytes;
  }
};

std::optional<std::string> growth_of_frames(const StackUse& before, const StackUse& after) {
  if (after.variable_locals > before.variable_locals)
    return "the new version takes a variable amount of stack, with alloca or an array of variable length";
  if (after.deepest > std::max(kLargeStack, before.deepest + kSlack))
    return fmt::format("the new version needs {} KiB of stack", after.deepest / kKibibyte);
  if (before.recursions > 0 && after.largest_level > before.largest_level + kSlack)
    return fmt::format("each level of its recursion now needs {} KiB of stack", after.largest_level / kKibibyte);
  return std::nullopt;
}

}  // namespace

StackGrowth stack_growth(const Both<LinkedModule>& programs) {
  const StackUse before(*programs.before.module);
  const StackUse after(*programs.after.module);
  return {.of_frames = growth_of_frames(before, after),
          .is_deeper = after.deepest > before.deepest + kSlack,
          .has_new_recursion = after.ways_to_recurse > before.ways_to_recurse &&
                               (after.recursions > before.recursions || after.loops < before.loops)};
}

}  // namespace equiv::prover
