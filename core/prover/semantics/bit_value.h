// A value of any of LLVM's types as one run of bits, laid out as in memory. A pointer is its address, or its offset.
//
// Each bit has a shadow bit that says whether it is uninitialised. To compute with such a bit is no fault; to let it
// decide something is.
#pragma once

#include <llvm/IR/Instructions.h>

#include "core/prover/smt/term.h"

namespace equiv::prover {

struct BitValue {
  Term bits;
  Term unset;

  static BitValue set(Term bits) { return {bits, bits.like(0)}; }
  static BitValue uninitialised(TermPool& pool, unsigned width);

  // Zero-extended or truncated.
  BitValue resized(unsigned width) const;
  BitValue part(unsigned low_bit, unsigned width) const {
    return {extract(bits, low_bit, width), extract(unset, low_bit, width)};
  }
  // With `part` in place of the bits from `low_bit` up.
  BitValue with(const BitValue& part, unsigned low_bit) const;
};

BitValue select(Term condition, const BitValue& then, const BitValue& otherwise);

// Throws ObstacleError if the type has no bits.
unsigned width_of(llvm::Type& type, const llvm::DataLayout& layout);
// In bits.
unsigned offset_in(llvm::Type& aggregate, llvm::ArrayRef<unsigned> indices, const llvm::DataLayout& layout);

llvm::SmallVector<Term> bits_of(llvm::ArrayRef<BitValue> words);

}  // namespace equiv::prover
