// An observer of the symbolic walk (walk.h), for describing a function rather than comparing it. A walk that has a
// Listener reports each event as it meets it, and lets the listener choose the terms for what comes from outside. No
// proof has one.
//
// `when` is always the condition under which a run comes to that point.
#pragma once

#include "core/prover/lockstep/trace.h"

namespace equiv::prover::lockstep {

class WalkObserver {
 public:
  virtual ~WalkObserver() = default;

  virtual Term argument(const llvm::Argument& argument) = 0;
  virtual void local(const llvm::AllocaInst& slot, Term address) = 0;

  // These two give the term to go on with, which may be `value`.
  virtual Term computed(const llvm::Instruction& instruction, llvm::ArrayRef<Term> operands, Term value) = 0;
  virtual Term read(const llvm::LoadInst& load, Term when, Term address, Term value) = 0;

  virtual void write(const llvm::StoreInst& store, Term when, Term address, Term value) = 0;
  // A call, or a volatile or atomic access. Gives its result, if it has one.
  virtual Term effect(const llvm::Instruction& instruction, Term when, llvm::ArrayRef<Term> operands) = 0;
  // Whether the call that was just made is to be followed to a handler.
  virtual Term throws(const llvm::CallBase& call) = 0;
  // `check` is the sanitizer's number for it; there is none for an uninitialised value.
  virtual void fault(Term when, Term fails, const llvm::ConstantInt* check) = 0;

  virtual void enter_loop(const llvm::BasicBlock& header, Term when) = 0;
  virtual void leave_loop(const Loop& loop) = 0;

  virtual void returns(Term when, Term result) = 0;
  virtual void lets_through(Term when) = 0;  // an exception that no handler wanted
};

}  // namespace equiv::prover::lockstep
