// A lemma is a proof that the two versions of one function behave alike, assuming that those of its callees do.
//
// It is looked for with more and more inlined, and with one loop alignment after another.
#pragma once

#include "core/model/contract.h"
#include "core/prover/lockstep/lemma_store.h"
#include "core/prover/lockstep/trace_builder.h"

namespace equiv::prover::lockstep {

struct LemmaGoal {
  Both<llvm::Function*> functions;
  const Contract* contract = nullptr;  // if given, the claim is about its valid inputs only
  std::vector<std::string> relations;
  bool is_for_a_caller = false;
};

struct Lemma {
  InductionProof proof;
  std::vector<const llvm::GlobalValue*> references;  // all that the traced code of either version names
};

// Gives the reason if there is none.
std::variant<std::string, Lemma> find_lemma(const LemmaGoal& claim, const TraceContext& setting,
                                            const LemmaStore& store, ProofEffort effort, const Deadline& deadline);

}  // namespace equiv::prover::lockstep
