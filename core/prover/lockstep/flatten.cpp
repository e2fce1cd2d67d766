#include "core/prover/lockstep/flatten.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "core/prover/lockstep/library.h"
#include "core/prover/lockstep/locals.h"
#include "core/prover/passes/passes.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover::lockstep {
namespace {

// In instructions, before any pass has run.
constexpr unsigned kLargestSmallFunction = 120;
constexpr unsigned kLargestHelper = 1500;
constexpr unsigned kLargestCaller = 12'000;
constexpr unsigned kDeepestHelper = 16;
constexpr int kMostRounds = 12;
constexpr int kMostSearchesForBalance = 4;

bool is_small(const llvm::Function& function) {
  return function.getInstructionCount() <= kLargestSmallFunction && back_edges_of(function).empty();
}

std::vector<llvm::CallBase*> direct_calls_in(llvm::Function& function) {
  std::vector<llvm::CallBase*> calls = instructions_of<llvm::CallBase>(function);
  std::erase_if(calls, [](const llvm::CallBase* call) { return call->getCalledFunction() == nullptr; });
  return calls;
}

bool calls(llvm::Function& caller, const llvm::Function& callee) {
  return llvm::any_of(llvm::instructions(caller), [&](const llvm::Value& step) { return callee_of(step) == &callee; });
}

bool calls_out(llvm::Function& function) {
  return llvm::any_of(direct_calls_in(function), [](const llvm::CallBase* call) {
    const llvm::Function& callee = *call->getCalledFunction();
    return !callee.isIntrinsic() && !passes::is_marker(callee) && !callee.doesNotReturn() &&
           (callee.isDeclaration() || is_standard(callee));
  });
}

// The optimiser takes such a promise at its word. References make it too, but where they are bound there is a check.
void assume_declared_non_null(llvm::Function& function) {
  llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (llvm::Argument& parameter : function.args()) {
    if (!parameter.hasAttribute(llvm::Attribute::NonNull) || parameter.getDereferenceableBytes() > 0) continue;
    auto& is_given = *llvm::cast<llvm::Instruction>(builder.CreateIsNotNull(&parameter));
    is_given.setNoSanitizeMetadata();
    builder.CreateAssumption(&is_given);
  }
}

void tidy(llvm::Function& function, const Deadline& deadline) {
  using namespace passes;
  repeat({merge_blocks, promote_locals, promote_unset_locals, fold_constants, straighten_conditions, drop_idle_markers,
          drop_unused, split_locals, separate_pointer_choices, split_joins},
         kMostRounds, function, deadline);
}

}  // namespace

FlatPair::FlatPair(const Both<llvm::Function*>& pair, InliningLevel inlining, Counterparts& counterparts,
                   const Deadline& deadline)
    : inlining_(inlining),
      // The pieces leave errno alone, and the calls may not.
      spells_out_output_(inlining != InliningLevel::Little && inlining != InliningLevel::ForReading &&
                         !names_errno(*pair.before->getParent()) && !names_errno(*pair.after->getParent())),
      counterparts_(counterparts),
      deadline_(deadline) {
  auto discard_on_failure = llvm::make_scope_exit([&] { discard(); });
  for (int search = 0; search == 0 || (search < kMostSearchesForBalance && find_unbalanced()); ++search) {
    discard();
    flat_ = for_both([&](Side side) { return flatten(*pair[side], 0); });
  }
  for (const Side side : kSides) {
    widen_lifetimes(*flat_[side]);
    if (llvm::verifyFunction(*flat_[side]))
      throw ObstacleError(Reason::InternalError, "flattening broke the code of " + source_name(*pair[side]));
  }
  discard_on_failure.release();
}

FlatPair::~FlatPair() { discard(); }

void FlatPair::discard() {
  for (llvm::Function* copy : copies_) copy->dropAllReferences();
  for (llvm::Function* copy : std::exchange(copies_, {})) copy->eraseFromParent();
  finished_.clear();
}

llvm::Function* FlatPair::flatten(llvm::Function& source, unsigned depth) {
  if (const auto [entry, is_new] = finished_.try_emplace(&source); !is_new) return entry->second;
  llvm::ValueToValueMapTy copies;
  llvm::Function& flat = *copies_.emplace_back(llvm::CloneFunction(&source, copies));
  passes::drop_assert_text(flat);
  passes::drop_idle_handlers(flat);
  passes::lift_checks(flat);
  assume_declared_non_null(flat);
  passes::mark_results(flat);
  passes::copy_value_parameters(flat);
  skip_frees_of_null(flat);
  if (inlining_ != InliningLevel::ForReading) check_empty_ranges(flat);
  tidy(flat, deadline_);

  const auto pair = counterparts_.pair_of(source);
  const bool both_recurse = pair && calls(*pair->before, *pair->before) && calls(*pair->after, *pair->after);
  if (!both_recurse) passes::loop_tail_calls(flat, source);

  bool has_grown = false;
  for (llvm::CallBase* call : direct_calls_in(flat)) {
    if (flat.getInstructionCount() > kLargestCaller) break;
    llvm::Function& callee = *call->getCalledFunction();
    if (!is_wanted(callee) || depth == kDeepestHelper) continue;
    llvm::Function* body = callee.isDeclaration() ? model_for(*call) : &callee;
    if (body != nullptr) body = flatten(*body, depth + 1);
    if (body == nullptr || calls(*body, callee)) continue;
    if (inlining_ == InliningLevel::ForReading && is_standard(callee) && calls_out(*body)) continue;
    has_grown |= passes::inline_body(callee.isDeclaration() ? redirect(*call, *body) : *call, *body);
  }
  if (has_grown) passes::drop_idle_handlers(flat);
  tidy(flat, deadline_);
  if (spells_out_output_) spell_out_output(flat);
  // A model's tests of its pointers say nothing about what the project's callers may pass.
  if (is_model(source)) {
    for (llvm::ICmpInst* test : instructions_of<llvm::ICmpInst>(flat)) test->setNoSanitizeMetadata();
  }
  return finished_[&source] = &flat;
}

bool FlatPair::is_wanted(const llvm::Function& callee) const {
  if (unbalanced_.contains(base_name(callee).str())) return true;
  if (callee.isDeclaration()) return false;
  const auto pair = counterparts_.pair_of(callee);
  if (!pair || is_model(callee)) return true;
  return llvm::all_of(kSides, [&](Side side) {
    const llvm::Function& version = *(*pair)[side];
    return inlining_ >= InliningLevel::Everything ? version.getInstructionCount() <= kLargestHelper : is_small(version);
  });
}

// Returns whether there is a callee that has not been found so before.
bool FlatPair::find_unbalanced() {
  if (inlining_ == InliningLevel::Little) return false;
  std::map<std::string, Both<unsigned>> counts;
  for (const Side side : kSides) {
    for (const llvm::CallBase* call : direct_calls_in(*flat_[side])) {
      const llvm::Function& callee = *call->getCalledFunction();
      if (!callee.isDeclaration() || model_for(*call) != nullptr) ++counts[base_name(callee).str()][side];
    }
  }
  const std::size_t known = unbalanced_.size();
  for (const auto& [name, count] : counts) {
    if (!count.same()) unbalanced_.insert(name);
  }
  return unbalanced_.size() > known;
}

bool FlatPair::rotate_loops() {
  bool changed = false;
  for (const Side side : kSides) {
    changed |= passes::rotate_loops(*flat_[side]);
    tidy(*flat_[side], deadline_);
  }
  return changed;
}

}  // namespace equiv::prover::lockstep
