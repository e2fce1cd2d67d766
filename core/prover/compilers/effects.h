// What a call may read and write, callees included, whatever path it takes. Memory that lives only during the call
// does not count. A pointer is followed to the argument or the global that it comes from, and no further.
#pragma once

#include <map>

#include <llvm/ADT/UniqueVector.h>
#include <llvm/IR/Function.h>

#include "core/ir/unspecified.h"
#include "core/system/deadline.h"

namespace equiv::prover {

class MemoryEffects {
 public:
  using Places = std::set<ir::MemoryPlace>;

  // In terms of the function's own arguments.
  struct Summary {
    std::set<ir::MemoryAccess> accesses;
    Places result;                           // where the pointer that it returns may lead
    std::map<std::uint32_t, Places> stored;  // by argument: where the pointers that it puts there may lead

    bool operator==(const Summary&) const = default;
  };

  explicit MemoryEffects(Deadline deadline) : deadline_(std::move(deadline)) {}

  // Null stands for a call through a pointer. Throws ObstacleError when the deadline passes.
  const Summary& of(const llvm::Function* function);

  // A constant counts as a temporary, since no access to it can conflict with another.
  ir::MemoryPlace place_of(const llvm::GlobalValue& global);
  const llvm::GlobalValue& global_at(const ir::MemoryPlace& place) const { return *globals_[place.index]; }

 private:
  class Analysis;

  const Summary& so_far(const llvm::Function* function);

  Deadline deadline_;
  llvm::UniqueVector<const llvm::GlobalValue*> globals_;
  std::map<const llvm::Function*, Summary> summaries_;
  std::map<const llvm::Function*, std::set<const llvm::Function*>> callers_;
  std::vector<const llvm::Function*> outdated_;
};

}  // namespace equiv::prover
