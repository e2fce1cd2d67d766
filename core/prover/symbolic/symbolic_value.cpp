#include "core/prover/symbolic/symbolic_value.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalValue.h>

namespace equiv::prover {
namespace {

using llvm::dyn_cast;
using llvm::isa;

void add_leaves(llvm::Type& type, std::uint64_t offset, const llvm::DataLayout& layout,
                llvm::SmallVectorImpl<ScalarField>& leaves) {
  const bool is_pair_of_floats = &type == llvm::FixedVectorType::get(llvm::Type::getFloatTy(type.getContext()), 2);
  if (type.isIntOrPtrTy() || type.isFloatingPointTy() || is_pair_of_floats) {
    leaves.push_back({offset, static_cast<unsigned>(layout.getTypeSizeInBits(&type))});
    return;
  }
  if (!type.isAggregateType()) throw Unmodelled{"it uses vectors"};
  for (unsigned index = 0; llvm::Type* member = llvm::ExtractValueInst::getIndexedType(&type, index); ++index)
    add_leaves(*member, offset + offset_in(type, index, layout) / 8, layout, leaves);
}

Scalar scalar_of(const llvm::Constant& constant, TermPool& pool, const Addresses& addresses,
                 const llvm::DataLayout& layout) {
  if (const auto* integer = dyn_cast<llvm::ConstantInt>(&constant)) {
    return Scalar::integer(pool.constant(integer->getValue()));
  }
  if (const auto* real = dyn_cast<llvm::ConstantFP>(&constant)) {
    return Scalar::integer(pool.constant(real->getValue().bitcastToAPInt()));
  }
  if (isa<llvm::UndefValue>(constant)) {
    return Scalar::uninitialised(pool, leaves_of(*constant.getType(), layout).front().width);
  }
  if (constant.getType()->isPointerTy()) {
    llvm::APInt offset(64, 0);
    const llvm::Value* base = constant.stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true);
    if (isa<llvm::ConstantPointerNull>(base)) return Scalar::pointer(pool, kNoBlock, offset.getZExtValue());
    if (const auto* global = dyn_cast<llvm::GlobalValue>(base)) {
      return Scalar::pointer(pool, addresses.at(global), offset.getZExtValue());
    }
  }
  throw Unmodelled{constant.getType()->isVectorTy() ? "it uses vectors" : "it computes with an address"};
}

}  // namespace

llvm::SmallVector<ScalarField, 1> leaves_of(llvm::Type& type, const llvm::DataLayout& layout) {
  llvm::SmallVector<ScalarField, 1> leaves;
  if (!type.isVoidTy()) add_leaves(type, 0, layout, leaves);
  return leaves;
}

SymbolicValue datum_of(const llvm::Constant& constant, TermPool& pool, const Addresses& addresses,
                       const llvm::DataLayout& layout) {
  if (!constant.getType()->isAggregateType()) return {scalar_of(constant, pool, addresses, layout)};
  SymbolicValue datum;
  for (unsigned index = 0; const llvm::Constant* member = constant.getAggregateElement(index); ++index)
    datum.append(datum_of(*member, pool, addresses, layout));
  return datum;
}

SymbolicValue select(Term condition, const SymbolicValue& then, const SymbolicValue& otherwise) {
  SymbolicValue chosen;
  for (const auto& [a, b] : llvm::zip_equal(then, otherwise)) chosen.push_back(select(condition, a, b));
  return chosen;
}

SymbolicValue flattened(llvm::ArrayRef<SymbolicValue> values) {
  SymbolicValue scalars;
  for (const SymbolicValue& value : values) scalars.append(value);
  return scalars;
}

llvm::SmallVector<BitValue> words_of(llvm::ArrayRef<Scalar> values) {
  return llvm::to_vector(llvm::map_range(values, std::mem_fn(&Scalar::word)));
}

}  // namespace equiv::prover
