// Makes the two versions of a function ready to be traced: copies of them with their helpers inlined and their locals
// turned into values. Every fault is kept.
//
// A callee that is not inlined is a checkpoint, which both versions must call alike. So the less is inlined, the
// smaller the formulas; and the more, the more the versions may differ.
#pragma once

#include <map>
#include <set>

#include "core/prover/lockstep/counterparts.h"

namespace equiv::prover::lockstep {

enum class InliningLevel {
  Little,      // what has no partner, and what is small and has no loop
  Unbalanced,  // also what one version calls more often than the other, be it the library's; and output is spelled out
  Everything,
  ForReading,  // as much, but for the standard library's larger works; and output is left as it is written
};

class FlatPair {
 public:
  FlatPair(const Both<llvm::Function*>& pair, InliningLevel inlining, Counterparts& counterparts,
           const Deadline& deadline);
  FlatPair(const FlatPair&) = delete;
  FlatPair& operator=(const FlatPair&) = delete;
  ~FlatPair();

  const Both<llvm::Function*>& functions() const { return flat_; }
  // Moves each loop's test from its top to its bottom. Returns whether there was such a loop.
  bool rotate_loops();

 private:
  llvm::Function* flatten(llvm::Function& source, unsigned depth);
  bool is_wanted(const llvm::Function& callee) const;
  bool find_unbalanced();
  void discard();

  InliningLevel inlining_;
  bool spells_out_output_;
  Counterparts& counterparts_;
  const Deadline& deadline_;
  std::set<std::string> unbalanced_;
  std::map<const llvm::Function*, llvm::Function*> finished_;  // null while it is being flattened
  std::vector<llvm::Function*> copies_;
  Both<llvm::Function*> flat_;
};

}  // namespace equiv::prover::lockstep
