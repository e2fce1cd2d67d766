// The plug-in with which Clang compiles a fuzzing build. It calls the runner's edge hook, which records coverage and
// burns fuel, only where control has made a choice:
//
//   for (i = 0; i < n; i++) sum += p->v[i];    two calls a round
//
// SanitizerCoverage would either call it after each fault check too, or prune so much that `for (;;);`
// burnt no fuel and some comparisons went unseen.
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "harness/protocol/hooks.h"

namespace equiv::harness {
namespace {

// As the handler of a fault check, or the cleanup after an exception, does.
bool leaves_function(const llvm::BasicBlock* block) {
  return block->isLandingPad() || llvm::isa<llvm::UnreachableInst>(block->getTerminator());
}

// Whether it is one of several ways on from its only predecessor.
bool is_chosen(const llvm::BasicBlock& block) {
  const llvm::BasicBlock* predecessor = block.getUniquePredecessor();
  return predecessor != nullptr && llvm::any_of(llvm::successors(predecessor), [&](const llvm::BasicBlock* other) {
           return other != &block && !leaves_function(other);
         });
}

void add_hooks(llvm::Function& function, llvm::FunctionCallee hook) {
  llvm::SplitAllCriticalEdges(function, llvm::CriticalEdgeSplittingOptions().setIgnoreUnreachableDests());
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> back_edges;
  llvm::FindFunctionBackedges(function, back_edges);
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> starts{&function.getEntryBlock()};
  for (const auto& [latch, header] : back_edges) starts.insert(header);
  for (llvm::BasicBlock& block : function) {
    // The edges of a computed goto cannot be split.
    if (!starts.contains(&block) && !is_chosen(block) && !block.hasAddressTaken()) continue;
    llvm::IRBuilder<> builder(&block, block.getFirstNonPHIOrDbgOrAlloca());
    // The hook tells one edge from another by its return address.
    builder.CreateCall(hook)->setCannotMerge();
  }
}

// Each fault check has a writable record of its place in the source. Together they outweigh a library's own variables
// many times over, and the runner restores all that is writable before each input. Only a replay shows places.
void drop_places_of_checks(llvm::Module& module) {
  llvm::Constant* nowhere = llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(module.getContext()));
  for (llvm::Function& handler : module) {
    if (!handler.getName().starts_with("__ubsan_handle_") ||
        !llvm::StringRef(kSanitizerHooks).contains(handler.getName()))
      continue;
    for (llvm::User* user : handler.users()) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(user);
      auto* place = call != nullptr ? llvm::dyn_cast<llvm::GlobalVariable>(call->getArgOperand(0)) : nullptr;
      if (place == nullptr) continue;
      call->setArgOperand(0, nowhere);
      if (place->use_empty()) place->eraseFromParent();
    }
  }
}

struct EdgeHooks : llvm::PassInfoMixin<EdgeHooks> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    llvm::FunctionCallee hook = module.getOrInsertFunction(kEdgeHook, llvm::Type::getVoidTy(module.getContext()));
    llvm::cast<llvm::Function>(hook.getCallee())->addFnAttr(llvm::Attribute::NonLazyBind);
    for (llvm::Function& function : module) {
      if (!function.isDeclarationForLinker() && !function.hasFnAttribute(llvm::Attribute::Naked))
        add_hooks(function, hook);
    }
    drop_places_of_checks(module);
    return llvm::PreservedAnalyses::none();
  }
};

}  // namespace
}  // namespace equiv::harness

// NOLINTNEXTLINE(readability-identifier-naming): Clang looks it up by this name
extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "equiv", "", [](llvm::PassBuilder& builder) {
            builder.registerOptimizerLastEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
              passes.addPass(equiv::harness::EdgeHooks());
            });
          }};
}
