// Two versions can agree on every small input and differ on large ones, but only if large inputs make the code do
// something new: take another branch, wrap a sum, fill an array. Coverage lists each such event, a CoveragePoint, that
// the code could take, with the inputs on which the unrolled code does take it.
#pragma once

#include <map>
#include <set>
#include <vector>

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instructions.h>

#include "core/prover/symbolic/symbolic_value.h"

namespace equiv::prover {

struct CoveragePoint {
  enum class Kind {
    Branch,   // a comparison comes out one way, or a switch takes one case
    Counter,  // a sum that grows by small steps wraps
    Number,   // any other arithmetic loses bits, or a division has a quotient
    Array,    // an access comes to the end of an array of fixed size
  };

  Kind kind = Kind::Branch;
  const llvm::Instruction* instruction = nullptr;
  std::string operation;  // the same for the same turn of the same operation, wherever it stands
  Term when;
  const llvm::BasicBlock* leads_to = nullptr;     // of a Branch, if that is plain
  unsigned value_bits = 0;                        // of a Counter
  std::set<std::vector<std::uint32_t>> operands;  // of each time that it was executed, by the ids of their terms
  unsigned executions = 0;
  bool has_constant_operands = true;
  bool follows_cut = false;  // so longer runs may bring it other operands than those that were seen
};

class Coverage {
 public:
  // Before the instruction is executed. The operands of a call are its arguments.
  void note(const SymbolicState& machine, const llvm::Instruction& instruction, llvm::ArrayRef<SymbolicValue> operands);

  auto turns() const { return llvm::make_second_range(turns_); }
  bool has_run(const llvm::BasicBlock& block) const { return blocks_.contains(&block); }

 private:
  class Observer;

  llvm::MapVector<std::pair<const llvm::Instruction*, std::uint64_t>, CoveragePoint> turns_;
  std::set<const llvm::BasicBlock*> blocks_;
};

}  // namespace equiv::prover
