// The values of LLVM's types. A struct or an array is the list of its scalars, and a float is its bits. So is the pair
// of floats in which a small struct is passed. Whatever has no such form throws Unmodelled.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Constant.h>
#include <llvm/IR/DataLayout.h>

#include "core/prover/symbolic/symbolic_state.h"

namespace equiv::prover {

using SymbolicValue = llvm::SmallVector<Scalar, 1>;

// The block of each global.
using Addresses = llvm::DenseMap<const llvm::GlobalValue*, BlockId>;

// Where one scalar of a type lies in memory.
struct ScalarField {
  std::uint64_t offset = 0;
  unsigned width = 0;

  unsigned bytes() const { return (width + 7) / 8; }
};

llvm::SmallVector<ScalarField, 1> leaves_of(llvm::Type& type, const llvm::DataLayout& layout);

SymbolicValue datum_of(const llvm::Constant& constant, TermPool& pool, const Addresses& addresses,
                       const llvm::DataLayout& layout);

SymbolicValue select(Term condition, const SymbolicValue& then, const SymbolicValue& otherwise);

// The scalars of all of them, in order.
SymbolicValue flattened(llvm::ArrayRef<SymbolicValue> values);
llvm::SmallVector<BitValue> words_of(llvm::ArrayRef<Scalar> values);

}  // namespace equiv::prover
