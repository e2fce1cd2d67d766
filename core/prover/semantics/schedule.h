// The order in which to execute a function's blocks so that every path to a block has arrived before it runs.
// A loop stands in its parent's order as one step, its header, and has an order of its own for each trip.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <llvm/Analysis/LoopInfo.h>

namespace equiv::prover {

// Thrown at something with no model. An executor abandons the current path, or gives up.
struct Unmodelled {
  std::string why;
};

class Schedule {
 public:
  // Also makes each value that outlives its loop leave through a phi, since every trip overwrites the last one's.
  // Throws Unmodelled if a loop has more than one entry.
  explicit Schedule(llvm::Function& function);

  // Null stands for the function itself.
  const std::vector<const llvm::BasicBlock*>& steps_of(const llvm::Loop* loop) const { return steps_.at(loop); }
  const llvm::Loop* loop_of(const llvm::BasicBlock& block) const { return loops_.getLoopFor(&block); }

 private:
  llvm::LoopInfo loops_;
  std::map<const llvm::Loop*, std::vector<const llvm::BasicBlock*>> steps_;
};

}  // namespace equiv::prover
