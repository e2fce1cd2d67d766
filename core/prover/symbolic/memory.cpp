#include "core/prover/symbolic/memory.h"

namespace equiv::prover {
namespace {

constexpr unsigned kBlockIdWidth = 32;

std::uint64_t bytes_of(const Scalar& value) { return value.bits.width() / 8; }

Scalar slice(const Scalar& value, std::uint64_t offset, std::uint64_t bytes) {
  return {extract(value.bits, offset * 8, bytes * 8), extract(value.unset, offset * 8, bytes * 8), value.block};
}

Scalar join(const Scalar& high, const Scalar& low) {
  return {concat(high.bits, low.bits), concat(high.unset, low.unset),
          ite(equal(high.block, low.block), low.block, low.block.like(kTornBlock))};
}

// A pointer survives only as a whole, aligned word, so no mixture of bytes can pass for one.
Scalar torn_unless_word(Scalar value, std::uint64_t offset) {
  if (bytes_of(value) != kPointerBytes || offset % kPointerBytes != 0) {
    value.block = ite(equal(value.block, kNoBlock), value.block.like(kNoBlock), value.block.like(kTornBlock));
  }
  return value;
}

}  // namespace

Scalar Scalar::integer(Term bits) { return integer(BitValue::set(bits)); }

Scalar Scalar::integer(const BitValue& word) {
  return {word.bits, word.unset, word.bits->pool->constant(kBlockIdWidth, kNoBlock)};
}

Scalar Scalar::pointer(TermPool& pool, BlockId block, std::uint64_t offset) {
  return {pool.constant(64, offset), pool.constant(64, 0), pool.constant(kBlockIdWidth, block)};
}

Scalar Scalar::uninitialised(TermPool& pool, unsigned width) { return integer(BitValue::uninitialised(pool, width)); }

Scalar Scalar::resized(unsigned width) const {
  if (width == bits.width()) return *this;
  const BitValue sized = word().resized(width);
  return torn_unless_word({sized.bits, sized.unset, block}, 0);
}

std::vector<BlockId> Scalar::targets() const {
  std::vector<BlockId> blocks;
  for (const Term id : constants_among(block)) blocks.push_back(id->value.getZExtValue());
  return blocks;
}

Scalar select(Term condition, const Scalar& then, const Scalar& otherwise) {
  const Term unset = ite(condition, then.unset, otherwise.unset);
  // Uninitialised bits can be anything, so they may as well be those of the other branch.
  if (then.unset.is_all_ones()) return {otherwise.bits, unset, otherwise.block};
  if (otherwise.unset.is_all_ones()) return {then.bits, unset, then.block};
  return {ite(condition, then.bits, otherwise.bits), unset, ite(condition, then.block, otherwise.block)};
}

std::vector<Field> words_of_block(std::uint64_t size) {
  std::vector<Field> words;
  for_each_word(size, [&](std::uint64_t offset, unsigned bytes) { words.push_back({offset * 8, bytes * 8}); });
  return words;
}

Scalar BlockContents::read(std::uint64_t offset, unsigned bytes) const {
  const std::uint64_t end = offset + bytes;
  auto cell = cells_.upper_bound(offset);
  if (cell != cells_.begin() && std::prev(cell)->first + bytes_of(std::prev(cell)->second) > offset) --cell;
  std::optional<Scalar> value;
  for (std::uint64_t at = offset; at < end;) {
    Scalar piece;
    if (cell != cells_.end() && cell->first <= at) {
      piece = slice(cell->second, at - cell->first, std::min(end, cell->first + bytes_of(cell->second)) - at);
      ++cell;
    } else {
      const std::uint64_t gap_end = cell == cells_.end() ? end : std::min(end, cell->first);
      piece = Scalar::uninitialised(*is_alive_->pool, (gap_end - at) * 8);
    }
    at += bytes_of(piece);
    value = value ? join(piece, *value) : piece;
  }
  return torn_unless_word(value.value(), offset);
}

void BlockContents::write(std::uint64_t offset, Scalar value) {
  const std::uint64_t end = offset + bytes_of(value);
  split_at(offset);
  split_at(end);
  cells_.erase(cells_.lower_bound(offset), cells_.lower_bound(end));
  cells_.emplace(offset, torn_unless_word(value, offset));
}

void BlockContents::split_at(std::uint64_t offset) {
  const auto next = cells_.lower_bound(offset);
  if (next == cells_.begin()) return;
  auto& [start, cell] = *std::prev(next);
  const std::uint64_t kept = offset - start;
  if (kept >= bytes_of(cell)) return;
  cells_.emplace(offset, slice(cell, kept, bytes_of(cell) - kept));
  cell = slice(cell, 0, kept);
}

BlockContents BlockContents::merge(Term condition, BlockContents then, BlockContents otherwise) {
  // Once each is cut at the other's seams, any two cells coincide or are disjoint.
  const auto cut = [](BlockContents& contents, const BlockContents& pattern) {
    for (const auto& [offset, cell] : pattern.cells_) {
      contents.split_at(offset);
      contents.split_at(offset + bytes_of(cell));
    }
  };
  const auto pad = [&](BlockContents& contents, const BlockContents& pattern) {
    for (const auto& [offset, cell] : pattern.cells_) {
      if (contents.cells_.contains(offset)) continue;
      contents.cells_.emplace(offset, Scalar::uninitialised(*condition->pool, cell.bits.width()));
    }
  };
  cut(then, otherwise);
  cut(otherwise, then);
  pad(then, otherwise);
  pad(otherwise, then);
  for (auto& [offset, cell] : then.cells_) {
    if (const Scalar& rival = otherwise.cells_.at(offset); rival != cell) cell = select(condition, cell, rival);
  }
  then.is_alive_ = ite(condition, then.is_alive_, otherwise.is_alive_);
  return then;
}

}  // namespace equiv::prover
