#include "core/prover/symbolic/inputs.h"

#include <bit>

#include <fmt/format.h>

#include "core/prover/program/linked_module.h"

namespace equiv::prover {
namespace {

using Role = domain::Member::Role;

constexpr std::size_t kMostInputBlocks = 256;

BlockOffsets start_of(BlockId block) { return {{block}, {block}}; }

// One version's number for what the old calls `bits`, without any bits that have no name.
Term numbered_in(Side side, const domain::Enum& form, Term bits) {
  Term renumbered = bits.like(0);
  for (const domain::Enumerator& entry : form.enumerators) {
    const Term old_value = bits.like(entry.value.before);
    const Term is_meant = equal(form.is_flag_set ? bits & old_value : bits, old_value);
    renumbered |= ite(is_meant, bits.like(entry.value[side]), bits.like(0));
  }
  return renumbered;
}

// Whether it is an enumerator or, in a set of flags, a union of some.
Term is_named(const domain::Enum& form, Term bits) {
  const auto is_it = [&](const domain::Enumerator& entry) { return equal(bits, entry.value.before); };
  return form.is_flag_set ? equal(numbered_in(Side::Old, form, bits), bits)
                          : any_holds(*bits->pool, form.enumerators, is_it);
}

// Whether each old value stands for one new value, however a caller spells it.
bool is_renumbered_plainly(const domain::Enum& form) {
  for (const domain::Enumerator& a : form.enumerators) {
    if (form.is_flag_set &&
        (std::popcount(a.value.before) > 1 || std::popcount(a.value.after) != std::popcount(a.value.before)))
      return false;
    for (const domain::Enumerator& b : form.enumerators) {
      if (a.value.before == b.value.before && a.value.after != b.value.after) return false;
    }
  }
  return true;
}

}  // namespace

Value Input::value_in(const Model& model) const {
  if (is_alias.exists() && model.satisfies(is_alias)) return {.state = Value::State::Alias};
  if (form == nullptr || (is_null.exists() && model.satisfies(is_null))) return {.state = Value::State::Absent};
  Value value{.bits = bits.exists() ? model[bits].getZExtValue() : 0};
  const std::uint64_t count = length.exists() ? model[length].getZExtValue() : items.size();
  for (std::uint64_t index = 0; index < count; ++index) {
    const Input& item = items[std::min<std::uint64_t>(index, items.size() - 1)];
    Value part = item.value_in(model);
    if (or_default(form->get_if<domain::Pointer>()).is_terminated && part.bits == 0) break;
    if (form->is<domain::Record>() || !is_packed(*item.form)) {
      value.items.push_back(std::move(part));
      continue;
    }
    for (std::uint64_t byte = 0; byte < item.form->size.before; ++byte) {
      value.bytes.push_back(static_cast<char>(part.bits >> (8 * byte)));
    }
  }
  return value;
}

Inputs::Inputs(const Contract& contract, const std::vector<Alias>& aliases, Both<SymbolicState>& machines)
    : contract_(contract), machines_(machines), pool_(machines.before.pool()) {
  for (const Alias& alias : aliases) aliases_.push_back({alias, pool_.variable("is_alias", 1)});
  const Form& arguments = contract[contract.arguments];
  frame_ = add_block({.kind = Block::Kind::Constant, .name = "its arguments"}, arguments, 1);
  arguments_ = fill_record(arguments, start_of(frame_), "");
  for (const Contract::Global& global : contract.globals) {
    Input& input = globals_.emplace_back();
    if (!global.is_input) continue;
    const BlockId id = add_block({.kind = Block::Kind::Global, .name = global.name}, contract[global.form], 1);
    shared_.push_back({id, global.form});
    expose(id);
    public_globals_[global.symbol] = id;
    input = fill(contract[global.form], start_of(id), global.name);
  }
}

Value Inputs::value_in(const Model& model) const {
  Value globals;
  for (const Input& global : globals_) globals.items.push_back(global.value_in(model));
  Value arguments = arguments_.value_in(model);
  for (const AliasChoice& choice : aliases_) {
    if (model.satisfies(choice.is_chosen)) arguments.items[choice.alias.inner] = value_of(choice.alias);
  }
  return {.items = {arguments, globals}};
}

Term Inputs::is_likely() const {
  Term all = pool_.truth(true);
  for (const UnlikelyInputs& unlikely : unlikely_) all &= ~unlikely.when;
  return all;
}

Term Inputs::is_possible() const {
  Term all = pool_.truth(true);
  for (const InputAssumption& restriction : restrictions_) all &= restriction.holds;
  return all;
}

InputAssumption* Inputs::first_broken_by(const Model& model) {
  const auto broken = std::ranges::find_if(
      restrictions_, [&](const InputAssumption& restriction) { return !model.satisfies(restriction.holds); });
  return broken != restrictions_.end() ? &*broken : nullptr;
}

BlockId Inputs::add_block(Block block, const Form& element, std::uint64_t count) {
  BlockId id = kNoBlock;
  block.is_shared = true;
  block.is_addressable = block.kind == Block::Kind::Input || block.kind == Block::Kind::Global;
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

void Inputs::expose(BlockId id) {
  for (const Side side : kSides) machines_[side].exposed.push_back(id);
}

Scalar Inputs::pointer_at(Side side, const BlockOffset& place) const {
  return read_bits(*machines_[side].block(place.block).initial, place.bit_offset, 64);
}

void Inputs::write(Side side, const BlockOffset& place, const Scalar& value) {
  Block& block = machines_[side].block(place.block);
  write_bits(*block.initial, place.bit_offset, value);
  block.fields.push_back({place.bit_offset, value.bits.width(), !value.block.is_zero()});
}

void Inputs::write(const BlockOffsets& places, const Both<Scalar>& values) {
  for (const Side side : kSides) write(side, places[side], values[side]);
}

void Inputs::add_bounds(bool is_signed, Term bits, const std::string& name) {
  if (machines_.before.unwind_limits() == nullptr) return;
  const std::uint64_t bound = machines_.before.unwind_limits()->bound();
  const Term number = as_number({.kind = domain::Integer{is_signed}}, bits);
  const Term most = pool_.constant(number.width(), bound);
  const unsigned value_bits = bits.width() - (is_signed ? 1 : 0);
  if (is_signed) {
    bounds_.push_back({~signed_less(number, most.like(0) - most), fmt::format("{} >= -{}", name, bound), value_bits});
  }
  bounds_.push_back({~signed_less(most, number), fmt::format("{} <= {}", name, bound), value_bits});
}

Input Inputs::fill(const Form& form, const BlockOffsets& places, const std::string& name) {
  if (form.is<domain::Enum>()) return fill_enum(form, places, name);
  if (form.is<domain::Retyped>()) return fill_retyped(form, places, name);
  if (form.is<domain::Record>()) return fill_record(form, places, name + '.');
  if (form.is<domain::Pointer>()) return fill_pointer(form, places, name, {});
  if (form.is<domain::Callback>() && !form.is_closure()) return fill_handle(form, places, name);
  Input input{.form = &form};
  if (const auto* array = form.get_if<domain::Array>()) {
    const std::size_t earlier_bounds = bounds_.size();
    const Form& element = contract_[array->element];
    for (std::uint64_t index = 0; index < array->count; ++index)
      input.items.push_back(fill(element, element_of(places, element, index), fmt::format("{}[{}]", name, index)));
    bounds_.resize(earlier_bounds);
  } else if (form.is<domain::Hidden>()) {
    fill_hidden(form, places, name);
  } else if (form.is_number()) {
    const unsigned width = width_at(places, form);
    input.bits = pool_.variable(name, form.is<domain::Bool>() ? 1 : width);
    const Scalar value = Scalar::integer(zero_extend(input.bits, width));
    write(places, {value, value});
    keep_in_range(form, form.rules, input.bits, name);
    if (form.is<domain::Integer>()) add_bounds(form.is_signed(), input.bits, name);
  } else {
    throw ObstacleError(Reason::NoProof, name + " is a " + form.name);
  }
  return input;
}

// Unlike an InputAssumption, it also bounds the loops.
void Inputs::keep_in_range(const Form& type, const AppliedRules& rules, Term bits, const std::string& name) {
  if (!rules.has_range) return;
  const Term sign = pool_.constant(llvm::APInt::getSignMask(bits.width()));
  // Its place among all of its type, in order. NaNs lie beyond the infinities.
  const auto rank_of = [&](Term number) {
    if (type.is<domain::Float>()) return ite(nonzero(number & sign), ~number, number | sign);
    return type.is_signed() ? number ^ sign : number;
  };
  is_meaningful_ &= ~unsigned_less(rank_of(bits), rank_of(pool_.constant(bits.width(), rules.least))) &
                    ~unsigned_less(rank_of(pool_.constant(bits.width(), rules.most)), rank_of(bits));
  assumptions_.push_back(name + " is within the range that equiv.toml gives it");
}

void Inputs::fill_hidden(const Form& form, const BlockOffsets& places, const std::string& name) {
  if (!form.size.same()) give_up(fmt::format("the size of {} has changed", name));
  for_each_word(form.size.before, [&](std::uint64_t offset, unsigned bytes) {
    Scalar word = Scalar::integer(pool_.variable(name, bytes * 8));
    word.block = word.block.like(kHiddenBlock);
    write({places.before.byte(offset), places.after.byte(offset)}, {word, word});
  });
}

// Any value of the underlying type is possible, since a caller may have cast it from a number.
void Inputs::note_enum(const Form& form, Term bits, const std::string& name) {
  const auto& enumeration = form.as<domain::Enum>();
  if (enumeration.unnamed_values == Likelihood::Likely) return;
  if (enumeration.unnamed_values == Likelihood::Impossible) {
    is_meaningful_ &= is_named(enumeration, bits);
    assumptions_.push_back(fmt::format("a value of {} is one that it names, as equiv.toml says", form.name));
    return;
  }
  Term is_unnamed = ~is_named(enumeration, bits);
  for (const domain::Enumerator& entry : enumeration.enumerators) {
    if (entry.only_counts) is_unnamed |= equal(bits, entry.value.before);
  }
  unlikely_.push_back({is_unnamed, fmt::format("{} is none of the enumerators of {}", name, form.name),
                       "unnamed-enums = false  # or true, if callers pass such a value"});
}

Input Inputs::fill_enum(const Form& form, const BlockOffsets& places, const std::string& name) {
  const auto& enumeration = form.as<domain::Enum>();
  const Term bits = pool_.variable(name, width_at(places, form));
  Both<Scalar> values{Scalar::integer(bits), Scalar::integer(bits)};
  if (is_renumbered(form)) {
    if (places.before.bit_width != 0 || !is_renumbered_plainly(enumeration)) {
      give_up(fmt::format("the old and new values of {} cannot be paired", form.name));
    }
    values.after = Scalar::integer(ite(is_named(enumeration, bits), numbered_in(Side::New, enumeration, bits), bits));
    // A number that now stands for another enumerator is the header's change, and is reported as that.
    for (const domain::Enumerator& entry : enumeration.enumerators) {
      if (!entry.only_counts) is_meaningful_ &= is_named(enumeration, bits) | ~equal(bits, entry.value.after);
    }
    assumptions_.push_back(fmt::format("the enumerators of {} pair by name", form.name));
  }
  note_enum(form, bits, name);
  write(places, values);
  return {.form = &form, .bits = bits};
}

Input Inputs::fill_retyped(const Form& form, const BlockOffsets& places, const std::string& name) {
  const Form& was = contract_.type_in(form, Side::Old);
  const Form& is = contract_.type_in(form, Side::New);
  const Term bits = pool_.variable(name, was.is<domain::Bool>() ? 1 : form.size.before * 8);
  const Term number = as_number(was, bits);
  const Term given = is.is<domain::Bool>() ? zero_extend(nonzero(number), 8) : extract(number, 0, form.size.after * 8);
  write(places, {Scalar::integer(zero_extend(bits, form.size.before * 8)), Scalar::integer(given)});
  assumptions_.push_back(fmt::format("{} is within the range of its old type, {}", name, was.name));
  keep_in_range(was, form.rules, bits, name);
  if (was.is<domain::Integer>()) add_bounds(was.is_signed(), bits, name);
  if (was.is<domain::Enum>()) note_enum(was, bits, name);
  if (!form.as<domain::Retyped>().is_restricted) return {.form = &form, .bits = bits};

  const Term is_kept = equal(number, as_number(is, given));
  const std::string_view range = is.is<domain::Bool>() ? "[0, 1]" : "[0, inf]";
  unlikely_.push_back({is.is<domain::Enum>() ? ~is_kept | ~is_named(is.as<domain::Enum>(), given) : ~is_kept,
                       fmt::format("{} is a value that its new type, {}, does not have", name, is.name),
                       fmt::format("ranges = {{ {} = {} }}  # or a range that holds this input", name,
                                   is.is<domain::Enum>() ? "[..., ...]" : range)});
  return {.form = &form, .bits = bits};
}

// By the position of each buffer. A length may come after its buffer, so they are filled first.
std::vector<Inputs::Length> Inputs::fill_lengths(Input& record, const BlockOffsets& places, const std::string& prefix) {
  const std::vector<domain::Member>& members = record.form->members();
  std::vector<Length> lengths(members.size());
  for (const auto& [member, item] : llvm::zip_equal(members, record.items)) {
    if (member.role != Role::Length && member.role != Role::End) continue;
    const domain::Member& buffer = members.at(member.partner);
    if (machines_.before.unwind_limits() == nullptr ||
        !contract_[buffer.form].points_to(domain::PointerExtent::Sized)) {
      give_up(fmt::format("{} is a buffer with no fixed length", prefix + buffer.name));
    }
    Length& length = lengths[member.partner];
    if (member.role == Role::Length) {
      length = fill_length(member, contract_[buffer.form], member_of(places, member), prefix + member.name, item);
    } else {
      if (contract_[buffer.form].as<domain::Pointer>().is_extent_guessed)
        give_up(fmt::format("only its name says that {} is the end of {}", member.name, buffer.name));
      length.name = fmt::format("{0}{1} - {0}{2}", prefix, member.name, buffer.name);
      length.elements = pool_.variable(length.name, 64);
      length.is_distance = true;
      is_meaningful_ &= ~unsigned_less(
          length.elements.like(most_elements(contract_[buffer.form].as<domain::Pointer>())), length.elements);
      add_bounds(/*is_signed=*/false, length.elements, length.name);
    }
  }
  for (const auto& [position, member] : llvm::enumerate(members)) {
    if (member.is_as_long) lengths[position] = lengths.at(member.partner);
  }
  return lengths;
}

Input Inputs::fill_record(const Form& form, const BlockOffsets& places, const std::string& prefix) {
  Input input{.form = &form, .items = std::vector<Input>(form.members().size())};
  const std::vector<Length> lengths = fill_lengths(input, places, prefix);
  for (const auto& [member, length, item] : llvm::zip_equal(form.members(), lengths, input.items)) {
    const std::string name = prefix + member.name;
    if (member.role == Role::Length || member.role == Role::End) continue;
    if (member.role == Role::Added) {
      const Term bits = pool_.constant(contract_[member.form].size.after * 8, member.default_bits.after);
      write(Side::New, places.after.member(member, Side::New), Scalar::integer(bits));
      continue;
    }
    item = length.elements.exists() ? fill_pointer(contract_[member.form], member_of(places, member), name, length)
                                    : fill(contract_[member.form], member_of(places, member), name);
    if (member.role != Role::MayAlias) continue;
    const domain::Member& partner = form.members().at(member.partner);
    allow_partner(item, member_of(places, member), member_of(places, partner), name);
    assumptions_.push_back(fmt::format("{} is equal to {}, or does not overlap it", name, prefix + partner.name));
  }
  if (&form == &contract_[contract_.arguments]) allow_aliases(input);
  fill_ends(form, places, lengths);
  return input;
}

}  // namespace equiv::prover
