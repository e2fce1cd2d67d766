#include "core/prover/symbolic/layout.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>

#include "core/prover/program/linked_module.h"

namespace equiv::prover {
namespace {

unsigned bytes_spanned(std::uint64_t bit_offset, unsigned width) { return (bit_offset % 8 + width + 7) / 8; }

}  // namespace

BlockOffsets member_of(const BlockOffsets& record, const domain::Member& member) {
  return for_both([&](Side side) { return record[side].member(member, side); });
}

BlockOffsets element_of(const BlockOffsets& array, const Form& element, std::uint64_t index) {
  return for_both([&](Side side) { return array[side].byte(index * element.size[side]); });
}

Scalar read_bits(const BlockContents& contents, std::uint64_t bit_offset, unsigned width) {
  const Scalar bytes = contents.read(bit_offset / 8, bytes_spanned(bit_offset, width));
  return {extract(bytes.bits, bit_offset % 8, width), extract(bytes.unset, bit_offset % 8, width), bytes.block};
}

void write_bits(BlockContents& contents, std::uint64_t bit_offset, const Scalar& value) {
  const Scalar bytes = contents.read(bit_offset / 8, bytes_spanned(bit_offset, value.bits.width()));
  const BitValue changed = bytes.word().with(value.word(), bit_offset % 8);
  contents.write(bit_offset / 8, {changed.bits, changed.unset, value.block});
}

unsigned width_at(const BlockOffsets& places, const Form& form) {
  if (!form.size.same()) give_up(fmt::format("the size of {} has changed", form.name));
  if (form.size.before > 8) give_up(fmt::format("{} is wider than 64 bits", form.name));
  return places.before.bit_width != 0 ? places.before.bit_width : form.size.before * 8;
}

Term as_number(const Form& type, Term bits) {
  constexpr unsigned kWidth = 65;
  if (type.is<domain::Float>()) give_up("it uses floating point");
  return extend(bits, kWidth, type.is_signed());
}

std::uint64_t data_size(const Contract& contract, const Form& form, Side side) {
  if (!form.is<domain::Record>()) return form.size[side];
  std::uint64_t end = 0;
  for (const domain::Member& member : form.members()) {
    const std::uint64_t bits =
        member.bit_width != 0 ? member.bit_width : 8 * data_size(contract, contract[member.form], side);
    end = std::max(end, (member.bit_offset[side] + bits + 7) / 8);
  }
  return end;
}

bool is_renumbered(const Form& form) {
  return std::ranges::any_of(or_default(form.get_if<domain::Enum>()).enumerators,
                             [](const domain::Enumerator& entry) { return !entry.value.same(); });
}

bool is_laid_out_alike(const Contract& contract, FormId form) {
  llvm::SetVector<FormId> reached;
  reached.insert(form);
  for (std::size_t position = 0; position < reached.size(); ++position) {
    const Form& next = contract[reached[position]];
    if (!next.size.same() || next.is<domain::Retyped>() || is_renumbered(next)) return false;
    if (next.is<domain::Array, domain::Pointer>()) reached.insert(next.element());
    for (const domain::Member& member : next.members()) {
      if (!member.bit_offset.same()) return false;
      reached.insert(member.form);
    }
  }
  return true;
}

}  // namespace equiv::prover
