#include "core/prover/symbolic/inputs.h"

#include <bit>

#include <fmt/format.h>

#include "core/prover/program.h"

namespace equiv::prover {
namespace {

using Kind = Form::Kind;

constexpr std::size_t kMostInputBlocks = 256;

Places start_of(BlockId block) { return {{block}, {block}}; }

Term is_enumerator(const Form& form, Term bits) {
  Term is_named = bits->pool->truth(false);
  for (const Form::Enumerator& entry : form.enumerators) is_named |= equal(bits, entry.value.before);
  return is_named;
}

Term is_union_of_enumerators(const Form& form, Term bits) {
  Term covered = bits.like(0);
  for (const Form::Enumerator& entry : form.enumerators) {
    const Term flag = bits.like(entry.value.before);
    covered |= ite(equal(bits & flag, flag), flag, bits.like(0));
  }
  return equal(covered, bits);
}

Term is_named(const Form& form, Term bits) {
  return form.is_flag_set ? is_union_of_enumerators(form, bits) : is_enumerator(form, bits);
}

// The new version's number for what the old calls `bits`.
Term renumber(const Form& form, Term bits) {
  Term renumbered = bits.like(0);
  for (const Form::Enumerator& entry : form.enumerators) {
    const Term old_value = bits.like(entry.value.before);
    const Term is_meant = equal(form.is_flag_set ? bits & old_value : bits, old_value);
    renumbered |= ite(is_meant, bits.like(entry.value.after), bits.like(0));
  }
  return renumbered;
}

// Whether each old value stands for one new value, however a caller spells it.
bool is_renumbered_plainly(const Form& form) {
  for (const Form::Enumerator& a : form.enumerators) {
    if (form.is_flag_set &&
        (std::popcount(a.value.before) > 1 || std::popcount(a.value.after) != std::popcount(a.value.before)))
      return false;
    for (const Form::Enumerator& b : form.enumerators) {
      if (a.value.before == b.value.before && a.value.after != b.value.after) return false;
    }
  }
  return true;
}

// A word at a time, which keeps a pointer in one piece.
void copy_value(const Contents& from, Contents& to, std::uint64_t start, std::uint64_t size) {
  for_each_word(size,
                [&](std::uint64_t offset, unsigned bytes) { to.write(start + offset, from.read(offset, bytes)); });
}

}  // namespace

Value Input::value_in(const Model& model) const {
  if (is_alias.exists() && model.satisfies(is_alias)) return {.state = Value::State::Alias};
  if (form == nullptr || (is_null.exists() && model.satisfies(is_null))) return {.state = Value::State::Absent};
  Value value{.bits = bits.exists() ? model[bits].getZExtValue() : 0};
  for (const Input& item : items) {
    Value part = item.value_in(model);
    if (form->kind == Kind::Record || !is_packed(*item.form)) {
      value.items.push_back(std::move(part));
      continue;
    }
    for (std::uint64_t byte = 0; byte < item.form->size.before; ++byte) {
      value.bytes.push_back(static_cast<char>(part.bits >> (8 * byte)));
    }
  }
  return value;
}

Inputs::Inputs(const Contract& contract, Both<Machine>& machines)
    : contract_(contract),
      machines_(machines),
      pool_(machines.before.pool()),
      is_meaningful_(pool_.truth(true)),
      restrictions_{
          {pool_.truth(true), "each enum holds one of its enumerators or, if it is a set of flags, a union of them"}} {
  const Form& arguments = contract[contract.arguments];
  frame_ = add_block({.kind = Block::Kind::Constant, .name = "its arguments"}, arguments, 1);
  arguments_ = fill_record(arguments, start_of(frame_), "");
  for (const Contract::Global& global : contract.globals) {
    Input& input = globals_.emplace_back();
    if (!global.is_input) continue;
    const BlockId id = add_block({.kind = Block::Kind::Global, .name = global.name}, contract[global.form], 1);
    shared_.push_back({id, global.form});
    public_globals_[global.symbol] = id;
    input = fill(contract[global.form], start_of(id), global.name);
  }
}

Value Inputs::value_in(const Model& model) const {
  Value globals;
  for (const Input& global : globals_) globals.items.push_back(global.value_in(model));
  return {.items = {arguments_.value_in(model), globals}};
}

Term Inputs::is_valid() const {
  Term all = pool_.truth(true);
  for (const Restriction& restriction : restrictions_) all &= restriction.holds;
  return all;
}

Restriction* Inputs::first_broken_by(const Model& model) {
  const auto broken = std::ranges::find_if(
      restrictions_, [&](const Restriction& restriction) { return !model.satisfies(restriction.holds); });
  return broken != restrictions_.end() ? &*broken : nullptr;
}

BlockId Inputs::add_block(Block block, const Form& element, std::uint64_t count) {
  BlockId id = kNoBlock;
  for (const Side side : kSides) {
    block.size = element.size[side] * count;
    if (count > kLargestBlock || block.size > kLargestBlock || id > kMostInputBlocks) {
      give_up(fmt::format("there is too much data in {}", block.name));
    }
    id = machines_[side].add_block(block);
    // Padding holds anything, and not the same in the two versions.
    for_each_word(block.size, [&](std::uint64_t offset, unsigned bytes) {
      machines_[side].block(id).initial->write(offset, Scalar::integer(pool_.variable("padding", bytes * 8)));
    });
  }
  return id;
}

void Inputs::write(const Places& places, const Both<Scalar>& values) {
  for (const Side side : kSides) {
    write_bits(*machines_[side].block(places[side].block).initial, places[side].bit_offset, values[side]);
  }
}

Input Inputs::fill(const Form& form, const Places& places, const std::string& name) {
  Input input{.form = &form};
  switch (form.kind) {
    case Kind::Enum: return fill_enum(form, places, name);
    case Kind::Retyped: return fill_retyped(form, places, name);
    case Kind::Record: return fill_record(form, places, name + '.');
    case Kind::Pointer: return fill_pointer(form, places, name);
    case Kind::Array:
      for (std::uint64_t index = 0; index < form.count; ++index) {
        const Form& element = contract_[form.element];
        input.items.push_back(fill(element, element_of(places, element, index), fmt::format("{}[{}]", name, index)));
      }
      break;
    case Kind::Hidden: fill_hidden(form, places, name); break;
    case Kind::Standard:
    case Kind::Object:
    case Kind::Callback:
    case Kind::Variadic:
    case Kind::Stream: throw Blocked(Reason::NoProof, name + " is a " + form.name);
    case Kind::Bool:
    case Kind::Integer:
    case Kind::Float:
      const unsigned width = width_at(places, form);
      input.bits = pool_.variable(name, form.kind == Kind::Bool ? 1 : width);
      const Scalar value = Scalar::integer(zero_extend(input.bits, width));
      write(places, {value, value});
      keep_in_range(form, form.ruling, input.bits, name);
  }
  return input;
}

// Unlike a Restriction, it also bounds the loops.
void Inputs::keep_in_range(const Form& type, const Ruling& ruling, Term bits, const std::string& name) {
  if (!ruling.has_range) return;
  const Term sign = pool_.constant(llvm::APInt::getSignMask(bits.width()));
  // Its place among all of its type, in order. NaNs lie beyond the infinities.
  const auto rank_of = [&](Term number) {
    if (type.kind == Kind::Float) return ite(nonzero(number & sign), ~number, number | sign);
    return type.is_signed ? number ^ sign : number;
  };
  is_meaningful_ &= ~unsigned_less(rank_of(bits), rank_of(pool_.constant(bits.width(), ruling.least))) &
                    ~unsigned_less(rank_of(pool_.constant(bits.width(), ruling.most)), rank_of(bits));
  assumptions_.push_back(name + " is within the range that equiv.toml gives it");
}

void Inputs::fill_hidden(const Form& form, const Places& places, const std::string& name) {
  if (!form.size.same()) give_up(fmt::format("the size of {} has changed", name));
  for_each_word(form.size.before, [&](std::uint64_t offset, unsigned bytes) {
    Scalar word = Scalar::integer(pool_.variable(name, bytes * 8));
    word.block = word.block.like(kHiddenBlock);
    write({places.before.byte(offset), places.after.byte(offset)}, {word, word});
  });
}

Input Inputs::fill_enum(const Form& form, const Places& places, const std::string& name) {
  const Term bits = pool_.variable(name, width_at(places, form));
  Both<Scalar> values{Scalar::integer(bits), Scalar::integer(bits)};
  if (is_renumbered(form)) {
    if (places.before.bit_width != 0 || !is_renumbered_plainly(form)) {
      give_up(fmt::format("the old and new values of {} cannot be paired", form.name));
    }
    values.after = Scalar::integer(renumber(form, bits));
    is_meaningful_ &= is_named(form, bits);
    assumptions_.push_back(fmt::format("a value of {} is one that both versions name", form.name));
  }
  if (!form.enumerators.empty()) restrictions_.front().holds &= is_named(form, bits);
  write(places, values);
  return {.form = &form, .bits = bits};
}

Input Inputs::fill_retyped(const Form& form, const Places& places, const std::string& name) {
  const Form& was = contract_[form.types.before];
  const Form& is = contract_[form.types.after];
  const Term bits = pool_.variable(name, was.kind == Kind::Bool ? 1 : form.size.before * 8);
  const Term number = as_number(was, bits);
  const Term given = is.kind == Kind::Bool ? zero_extend(nonzero(number), 8) : extract(number, 0, form.size.after * 8);
  write(places, {Scalar::integer(zero_extend(bits, form.size.before * 8)), Scalar::integer(given)});
  assumptions_.push_back(fmt::format("{} is within the range of its old type, {}", name, was.name));
  keep_in_range(was, form.ruling, bits, name);
  if (was.kind == Kind::Enum) restrictions_.front().holds &= is_named(was, bits);

  const Term is_kept = equal(number, as_number(is, given));
  if (form.is_restricted && is.kind == Kind::Enum) {
    restrictions_.push_back(
        {is_kept & is_named(is, given), fmt::format("{} is a value that {} names", name, is.name), true});
  } else if (form.is_restricted) {
    restrictions_.push_back({is_kept, name + (is.kind == Kind::Bool ? " is 0 or 1" : " is not negative"), true});
  }
  return {.form = &form, .bits = bits};
}

Input Inputs::fill_record(const Form& form, const Places& places, const std::string& prefix) {
  using Role = Form::Member::Role;
  Input input{.form = &form};
  for (const Form::Member& member : form.members) {
    const std::string name = prefix + member.name;
    if (member.role == Role::Length || member.role == Role::End) {
      give_up(fmt::format("{} is a buffer with no fixed length", prefix + form.members.at(member.partner).name));
    }
    if (member.role == Role::Added) {
      const Place place = places.after.member(member, Side::New);
      const Term bits = pool_.constant(contract_[member.form].size.after * 8, member.default_bits.after);
      write_bits(*machines_.after.block(place.block).initial, place.bit_offset, Scalar::integer(bits));
      input.items.emplace_back();
      continue;
    }
    input.items.push_back(fill(contract_[member.form], member_of(places, member), name));
    if (member.role != Role::MayAlias) continue;
    const Form::Member& partner = form.members.at(member.partner);
    allow_alias(input.items.back(), member_of(places, member), member_of(places, partner), name);
    assumptions_.push_back(fmt::format("{} is equal to {}, or does not overlap it", name, prefix + partner.name));
  }
  return input;
}

Input Inputs::fill_pointer(const Form& form, const Places& places, const std::string& name) {
  if (form.is_output_only) {
    fill_hidden(form, places, name);
    return {.form = &form, .is_null = pool_.truth(true)};
  }
  if (form.extent != Form::Extent::One && form.extent != Form::Extent::Counted) {
    give_up(fmt::format("{} is a {} with no fixed length", name,
                        form.extent == Form::Extent::String ? "string" : "buffer"));
  }
  if (form.is_terminated) give_up(fmt::format("{} is a string with no fixed length", name));
  if (llvm::is_contained(pointers_being_filled_, &form)) give_up(fmt::format("{} is a linked structure", name));
  const Form& element = contract_[form.element];
  const std::uint64_t count = form.extent == Form::Extent::One ? 1 : form.count;
  const BlockId id =
      add_block({.kind = Block::Kind::Input, .name = name, .is_nullable = form.is_nullable}, element, count);
  shared_.push_back({id, form.element, count});
  assumptions_.push_back(fmt::format("{} {} points to {} {}", name, form.is_nullable ? "is null or" : "is not null and",
                                     count == 1 ? "one" : fmt::format("{} of", count), element.name));
  assumptions_.emplace_back("pointers overlap no global and, unless stated, no other pointer");

  Input input{.form = &form, .is_null = form.is_nullable ? pool_.variable(name + "_is_null", 1) : pool_.truth(false)};
  pointers_being_filled_.push_back(&form);
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::string element_name =
        count == 1 && element.kind == Kind::Record ? name : fmt::format("{}[{}]", name, index);
    input.items.push_back(fill(element, element_of(start_of(id), element, index), element_name));
  }
  pointers_being_filled_.pop_back();
  const Scalar pointer = select(input.is_null, Scalar::pointer(pool_, kNoBlock), Scalar::pointer(pool_, id));
  for (const Side side : kSides) {
    Contents& frame = *machines_[side].block(places[side].block).initial;
    if (!form.is_by_value[side]) {
      write_bits(frame, places[side].bit_offset, pointer);
      continue;
    }
    copy_value(*machines_[side].block(id).initial, frame, places[side].bit_offset / 8, form.size[side]);
  }
  return input;
}

void Inputs::allow_alias(Input& pointer, const Places& places, const Places& partner, const std::string& name) {
  const auto pointer_at = [&](const Place& place) {
    return read_bits(*machines_.before.block(place.block).initial, place.bit_offset, 64);
  };
  const Scalar own = pointer_at(places.before);
  const Scalar theirs = pointer_at(partner.before);
  // A pointer's own block is the youngest of those that it may point to.
  const BlockId own_block = std::ranges::max(own.targets());
  const BlockId their_block = std::ranges::max(theirs.targets());
  for (const Side side : kSides) machines_[side].block(own_block).may_equal = their_block;
  pointer.is_alias = pool_.variable(name + "_is_alias", 1);
  const Scalar either = select(pointer.is_alias, theirs, own);
  write(places, {either, either});
}

}  // namespace equiv::prover
