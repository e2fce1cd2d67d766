// A value of any of LLVM's types as one run of bits, laid out as in memory. A pointer is its address.
//
// Each bit has a shadow bit that says whether it is uninitialised. To compute with such a bit is no fault; to let it
// decide something is.
#pragma once

#include <optional>

#include <llvm/IR/Instructions.h>

#include "core/prover/smt/term.h"

namespace equiv::prover::lockstep {

struct Word {
  Term bits;
  Term unset;

  static Word set(Term bits) { return {bits, bits.like(0)}; }
  static Word uninitialised(TermPool& pool, unsigned width);

  // Zero-extended or truncated.
  Word resized(unsigned width) const;
  // With `part` in place of the bits from `low_bit` up.
  Word with(const Word& part, unsigned low_bit) const;
};

Word select(Term condition, const Word& then, const Word& otherwise);

// Which faults a run has met so far. Only a crash ends the comparison: after the others, both versions must still do
// the same, so to call something one of those that is none can lose a proof but cannot make a false one.
struct Faults {
  Term has_crashed;
  Term has_overflowed;
  Term has_used_unset;
  Term has_passed_null;  // with no bytes, to memcpy or its kin. The new version need not do so where the old one does.

  void use(const Word& word) { has_used_unset |= nonzero(word.unset); }
};

// Throws Blocked if the type has no bits.
unsigned width_of(llvm::Type& type, const llvm::DataLayout& layout);
// In bits.
unsigned offset_in(llvm::Type& aggregate, llvm::ArrayRef<unsigned> indices, const llvm::DataLayout& layout);

// `bits`, as the result of a computation in which every bit of every operand may matter.
Word computed_from(llvm::ArrayRef<Word> operands, Term bits);
llvm::SmallVector<Term> bits_of(llvm::ArrayRef<Word> words);

// The value of an instruction that depends on its operands alone; nothing for any other. Those of a call are its
// arguments.
std::optional<Word> evaluate(const llvm::Instruction& instruction, llvm::ArrayRef<Word> operands, Faults& faults);

}  // namespace equiv::prover::lockstep
