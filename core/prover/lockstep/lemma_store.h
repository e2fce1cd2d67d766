// What searches for lemmas have found, by a digest of the code that each is about. All threads share it, so the callers
// of a changed function do not search again, whether or not there was a proof. Proofs also go to the cache, if there is
// one, for later runs.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "core/prover/lockstep/induction.h"
#include "core/system/cache.h"

namespace equiv::prover::lockstep {

using Finding = std::variant<TraceMismatch, InductionProof>;

class LemmaStore {
 public:
  explicit LemmaStore(const Cache* cache = nullptr) : cache_(cache) {}

  // Searches only if no earlier search could do as well. If another thread is at it, this waits for that.
  Finding find(const std::string& code, ProofEffort effort, const Deadline& deadline,
               llvm::function_ref<Finding()> search) const;
  std::optional<InductionProof> proof_of(const std::string& code) const;

  // How much had to be inlined for a pair's proof. It says only where to look, so it need not be right.
  void note_inlining(const std::string& pair, unsigned level) const;
  unsigned inlining_for(const std::string& pair) const;

 private:
  const Cache* cache_;
};

}  // namespace equiv::prover::lockstep
