// The terms for LLVM's constants. The address of a global is a variable, which the two versions share if the global
// has the same identity in both.
#pragma once

#include <map>

#include "core/prover/lockstep/counterparts.h"
#include "core/prover/lockstep/memory.h"

namespace equiv::prover::lockstep {

class Constants {
 public:
  Constants(TermPool& pool, Counterparts& counterparts, const llvm::DataLayout& layout)
      : pool_(pool), counterparts_(counterparts), layout_(layout) {}

  // Throws ObstacleError if it has no model.
  BitValue word_of(const llvm::Constant& constant);
  Term address_of(const llvm::GlobalValue& global);
  // What a constant global holds, from address 0.
  Memory contents_of(const llvm::GlobalVariable& table);
  // What was loaded from it, with the high bits that none of its elements has plainly zero.
  Term narrowed(const llvm::GlobalVariable& table, Term offset, Term loaded);

 private:
  BitValue aggregate_of(const llvm::Constant& constant, unsigned width);

  TermPool& pool_;
  Counterparts& counterparts_;
  const llvm::DataLayout& layout_;
  std::map<const llvm::GlobalVariable*, Memory> contents_;
};

}  // namespace equiv::prover::lockstep
