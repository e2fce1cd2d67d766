// The preconditions that a proof may assume of a call. A proof without premises holds for every caller. One that
// assumes the contract holds only for the contract's possible inputs, so it cannot be reused in the proof of a caller.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <llvm/IR/Function.h>

#include "core/model/contract.h"
#include "core/prover/smt/term.h"

namespace equiv::prover::lockstep {

struct AssumedBuffer {
  Term start;
  Term size;
  bool may_be_read_only = true;  // whatever its type says, unless the old version always writes to it
  bool is_exact = false;         // nothing lies behind the pointer but this
};

struct Premises {
  Term hold;
  std::vector<std::string> statements;
  std::map<unsigned, AssumedBuffer> buffers;  // by the position of the argument
  bool memory_is_set = false;                 // there is no uninitialised data outside the function's private locals
  bool nans_are_alike = false;                // in the result
};

// The variable for an argument, which both versions share.
Term argument_of(TermPool& pool, const llvm::Argument& argument);

inline Premises no_premises(TermPool& pool) { return {.hold = pool.truth(true)}; }
// `functions` are the two versions with all of their code in sight that will be.
Premises premises_of(TermPool& pool, const Contract& contract, const Both<llvm::Function*>& functions);

Term are_apart(Term start, Term size, Term other_start, Term other_size);

}  // namespace equiv::prover::lockstep
