// The inputs on which two arguments are one object. Each pointer has a block of its own, and may point into another's
// instead.
#include "core/prover/symbolic/inputs.h"

namespace equiv::prover {

// The code compares the two, so it expects them to be equal at times.
void Inputs::allow_partner(Input& pointer, const BlockOffsets& places, const BlockOffsets& partner,
                           const std::string& name) {
  const Scalar own = pointer_at(Side::Old, places.before);
  const Scalar theirs = pointer_at(Side::Old, partner.before);
  // A pointer's own block is the youngest of those that it may point to.
  const BlockId own_block = std::ranges::max(own.targets());
  const BlockId their_block = std::ranges::max(theirs.targets());
  for (const Side side : kSides) machines_[side].block(own_block).may_equal = their_block;
  pointer.is_alias = pool_.variable(name + "_is_alias", 1);
  const Scalar either = select(pointer.is_alias, theirs, own);
  write(places, {either, either});
}

void Inputs::allow_aliases(Input& arguments) {
  const Form& frame = *arguments.form;
  for (AliasChoice& choice : aliases_) {
    const Alias& alias = choice.alias;
    const Input& inner = arguments.items[alias.inner];
    const Input& outer = arguments.items[alias.outer];
    Term is_allowed = ~inner.is_null & ~outer.is_null;
    if (outer.length.exists() && has_any_element(alias, frame, contract_))
      is_allowed &= unsigned_less(pool_.constant(64, alias.element), outer.length);
    for (const AliasChoice& other : aliases_) {
      if (&other != &choice && (other.alias.inner == alias.inner || other.alias.inner == alias.outer))
        is_allowed &= ~other.is_chosen;
    }
    is_meaningful_ &= ~choice.is_chosen | is_allowed;
    copy_outer(choice, arguments);
    for (const Side side : kSides) {
      if (inner.form->is_by_value()[side]) continue;
      const BlockOffset place = BlockOffset{frame_}.member(frame.members()[alias.inner], side);
      const Scalar theirs = Scalar::pointer(pool_, outer.block, distance_of(alias, frame, contract_, side));
      write(side, place, select(choice.is_chosen, theirs, pointer_at(side, place)));
    }
  }
}

void Inputs::copy_outer(AliasChoice& choice, const Input& arguments) {
  const Block& inner = machines_.before.block(arguments.items[choice.alias.inner].block);
  const Block& outer = machines_.before.block(arguments.items[choice.alias.outer].block);
  const std::uint64_t start = 8 * distance_of(choice.alias, *arguments.form, contract_, Side::Old);
  for (const Field& field : inner.fields) {
    choice.is_copied &= !field.is_pointer;
    if (field.is_pointer || start + field.bit_offset + field.width > 8 * outer.size) continue;
    is_meaningful_ &= ~choice.is_chosen | equal(read_bits(*inner.initial, field.bit_offset, field.width).bits,
                                                read_bits(*outer.initial, start + field.bit_offset, field.width).bits);
  }
}

}  // namespace equiv::prover
