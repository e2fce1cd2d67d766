// Where a contract's values lie in one version's memory. Inputs are written, and outcomes read, through a BlockOffset.
#pragma once

#include "core/model/contract.h"
#include "core/prover/symbolic/memory.h"

namespace equiv::prover {

struct BlockOffset {
  BlockId block = kNoBlock;
  std::uint64_t bit_offset = 0;
  unsigned bit_width = 0;  // 0 unless it is a bit-field

  BlockOffset member(const domain::Member& member, Side side) const {
    return {block, bit_offset + member.bit_offset[side], member.bit_width};
  }
  BlockOffset byte(std::uint64_t offset) const { return {block, bit_offset + offset * 8}; }
};

using BlockOffsets = Both<BlockOffset>;

BlockOffsets member_of(const BlockOffsets& record, const domain::Member& member);
BlockOffsets element_of(const BlockOffsets& array, const Form& element, std::uint64_t index);

Scalar read_bits(const BlockContents& contents, std::uint64_t bit_offset, unsigned width);
void write_bits(BlockContents& contents, std::uint64_t bit_offset, const Scalar& value);

// The number of bits that a Bool, Integer, Float, Enum or Pointer takes there. Throws ObstacleError if the versions
// differ.
unsigned width_at(const BlockOffsets& places, const Form& form);

// A value of the type as a signed number that is wide enough for those of any other. Throws ObstacleError at a float.
Term as_number(const Form& type, Term bits);

// The offset just past the last byte that is not padding.
std::uint64_t data_size(const Contract& contract, const Form& form, Side side);

bool is_renumbered(const Form& form);

// Whether every value of the form, and of those that it points to, has the same bytes in both versions.
bool is_laid_out_alike(const Contract& contract, FormId form);

}  // namespace equiv::prover
