// Normalisation makes code that was written differently look the same. LLVM's optimiser cannot be used for it: it
// deletes a load whose value is unused and gives an uninitialised variable whatever value suits it, so a version
// that faults would come to look like one that does not. Every pass here keeps every fault.
//
// Two faults become calls to marker functions, so that they survive when the code around them goes:
//
//   equiv.check(ok, kind)   a sanitizer's check, which was a branch to a trap
//   equiv.use(value)        the value must be initialised, as an argument or a result of an inlined call had to be
//
// Two more appear only in code that is to be traced:
//
//   equiv.unset()           what a local holds before it is written
//   equiv.rethrow(e)        an exception leaves an inlined call
//
// Instructions fall into three classes. A pure one may move or go. A probe (a load, a division, a marker) changes
// nothing but can fault: it stays between the same two effects, in any order, since one fault is as good as
// another. Everything else is an effect, and stays where it is.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "core/system/deadline.h"

namespace equiv::prover::passes {

// Runs the passes below on what `root` reaches. Throws ObstacleError when the deadline passes. Returns whether it made
// use of `is_given_set_memory`, which says that the root's caller hands it nothing uninitialised.
bool normalise(llvm::Module& module, llvm::GlobalValue& root, bool is_given_set_memory, const Deadline& deadline);

// Runs them in turn until none changes anything, or for that many rounds.
void repeat(std::initializer_list<bool (*)(llvm::Function&)> passes, int rounds, llvm::Function& function,
            const Deadline& deadline);

// A pass that returns a bool says whether it changed anything.
void drop_assert_text(llvm::Function& function);
void drop_idle_handlers(llvm::Function& function);
void lift_checks(llvm::Function& function);
bool inline_helpers(llvm::Function& function);
bool promote_locals(llvm::Function& function);
bool fold_constants(llvm::Function& function);
bool straighten_conditions(llvm::Function& function);
bool merge_blocks(llvm::Function& function);
bool split_joins(llvm::Function& function);
bool drop_repeats(llvm::Function& function);
bool drop_unused(llvm::Function& function);
bool drop_needless_uses(llvm::Function& function, bool memory_may_be_unset);
void hoist_pure(llvm::Function& function);
void put_in_order(llvm::Function& function);

// For code that is to be traced, and not compared as text.
void mark_results(llvm::Function& function);
void copy_value_parameters(llvm::Function& function);
bool promote_unset_locals(llvm::Function& function);
bool split_locals(llvm::Function& function);
bool separate_pointer_choices(llvm::Function& function);
bool drop_idle_markers(llvm::Function& function);
bool rotate_loops(llvm::Function& function);
// `function` is a copy of `callee`.
bool loop_tail_calls(llvm::Function& function, const llvm::Function& callee);
// Puts `body`, which has been through mark_results() and copy_value_parameters(), in the place of the call, if it can.
bool inline_body(llvm::CallBase& call, llvm::Function& body);

// Makes `source` go to a copy of the block, and no longer to the block itself.
void give_own_copy(llvm::BasicBlock& block, llvm::BasicBlock& source);
// With these in reach, arithmetic on floats is not pure: it obeys a rounding mode and raises flags.
bool touches_float_environment(const llvm::Function& function);

// classes.cpp
bool is_pure(const llvm::Instruction& instruction);
bool is_probe(const llvm::Instruction& instruction);
bool is_within_local(const llvm::Value* address);
bool commutes(const llvm::Instruction& instruction);
bool is_marker(const llvm::GlobalValue& global);
bool is_check_marker(const llvm::Instruction& instruction);
bool is_use_marker(const llvm::Instruction& instruction);
bool is_unset_marker(const llvm::Instruction& instruction);
bool is_rethrow_marker(const llvm::Instruction& instruction);
llvm::Value* mark_unset(llvm::Type& type, llvm::Instruction& before);
void mark_rethrow(llvm::Value& exception, llvm::Instruction& before);
void mark_check(llvm::Value& is_ok, llvm::Value& kind, llvm::Instruction& before);
void mark_use(llvm::Value& value, llvm::Instruction& before);

}  // namespace equiv::prover::passes
