// A value of any of LLVM's types as one run of bits, laid out as in memory. A pointer is its address, or its offset.
//
// Each bit has a shadow bit that says whether it is uninitialised. To compute with such a bit is no fault; to let it
// decide something is.
#pragma once

#include <llvm/IR/Instructions.h>

#include "core/prover/smt/term.h"

namespace equiv::prover {

struct Word {
  Term bits;
  Term unset;

  static Word set(Term bits) { return {bits, bits.like(0)}; }
  static Word uninitialised(TermPool& pool, unsigned width);

  // Zero-extended or truncated.
  Word resized(unsigned width) const;
  Word part(unsigned low_bit, unsigned width) const {
    return {extract(bits, low_bit, width), extract(unset, low_bit, width)};
  }
  // With `part` in place of the bits from `low_bit` up.
  Word with(const Word& part, unsigned low_bit) const;
};

Word select(Term condition, const Word& then, const Word& otherwise);

// Throws Blocked if the type has no bits.
unsigned width_of(llvm::Type& type, const llvm::DataLayout& layout);
// In bits.
unsigned offset_in(llvm::Type& aggregate, llvm::ArrayRef<unsigned> indices, const llvm::DataLayout& layout);

llvm::SmallVector<Term> bits_of(llvm::ArrayRef<Word> words);

}  // namespace equiv::prover
