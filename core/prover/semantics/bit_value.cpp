#include "core/prover/semantics/bit_value.h"

#include "core/prover/program/linked_module.h"

namespace equiv::prover {
namespace {

constexpr std::uint64_t kWidestWord = 1 << 14;

}  // namespace

BitValue BitValue::uninitialised(TermPool& pool, unsigned width) {
  return {pool.constant(width, 0), ~pool.constant(width, 0)};
}

BitValue BitValue::resized(unsigned width) const {
  const auto resize = [&](Term term) {
    return width < term.width() ? extract(term, 0, width) : zero_extend(term, width);
  };
  return {resize(bits), resize(unset)};
}

BitValue BitValue::with(const BitValue& part, unsigned low_bit) const {
  const auto splice = [&](Term whole, Term piece) {
    const unsigned high = low_bit + piece.width();
    if (low_bit > 0) piece = concat(piece, extract(whole, 0, low_bit));
    return high < whole.width() ? concat(extract(whole, high, whole.width() - high), piece) : piece;
  };
  return {splice(bits, part.bits), splice(unset, part.unset)};
}

BitValue select(Term condition, const BitValue& then, const BitValue& otherwise) {
  return {ite(condition, then.bits, otherwise.bits), ite(condition, then.unset, otherwise.unset)};
}

unsigned width_of(llvm::Type& type, const llvm::DataLayout& layout) {
  const std::uint64_t width = type.isSized() && !type.isScalableTy() ? layout.getTypeSizeInBits(&type) : 0;
  if (width == 0 || width > kWidestWord) give_up("it uses a type that has no model");
  return width;
}

unsigned offset_in(llvm::Type& aggregate, llvm::ArrayRef<unsigned> indices, const llvm::DataLayout& layout) {
  if (indices.empty()) return 0;
  llvm::Type& member = *llvm::ExtractValueInst::getIndexedType(&aggregate, indices.front());
  auto* record = llvm::dyn_cast<llvm::StructType>(&aggregate);
  const std::uint64_t bytes = record != nullptr ? layout.getStructLayout(record)->getElementOffset(indices.front())
                                                : indices.front() * layout.getTypeAllocSize(&member);
  return 8 * bytes + offset_in(member, indices.drop_front(), layout);
}

llvm::SmallVector<Term> bits_of(llvm::ArrayRef<BitValue> words) {
  return llvm::to_vector(llvm::map_range(words, [](const BitValue& word) { return word.bits; }));
}

}  // namespace equiv::prover
