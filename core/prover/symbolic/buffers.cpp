// The inputs that pointers lead to. A string or a buffer has any length that it could have in a program, but only its
// first elements are there: a run that goes on to the others is cut off.
#include <fmt/format.h>

#include "core/prover/program/linked_module.h"
#include "core/prover/symbolic/inputs.h"

namespace equiv::prover {
namespace {

using PointerExtent = domain::PointerExtent;

// Output is often a few times as long as input.
constexpr std::uint64_t kRoomOfGuessed = 4;
// The longest runs that a solver's model is made into.
constexpr std::uint64_t kMostBytes = 1 << 20;
constexpr std::uint64_t kMostItems = 1 << 12;

// A word at a time, which keeps a pointer in one piece.
void copy_value(const BlockContents& from, BlockContents& to, std::uint64_t start, std::uint64_t size) {
  for_each_word(size,
                [&](std::uint64_t offset, unsigned bytes) { to.write(start + offset, from.read(offset, bytes)); });
}

Term is_at_most(Term number, std::uint64_t most) { return ~unsigned_less(number->pool->constant(64, most), number); }

Term has_terminator(llvm::ArrayRef<Input> elements) {
  return any_holds(*elements.front().bits->pool, elements, [](const Input& element) { return equal(element.bits, 0); });
}

std::string description_of(const domain::Pointer& pointer, const Form& element, const std::string& length) {
  switch (pointer.is_extent_guessed ? PointerExtent::Guessed : pointer.extent) {
    case PointerExtent::One: return "one " + element.name;
    case PointerExtent::String: return "a string";
    case PointerExtent::Sized: return fmt::format("{} of {}", length, element.name);
    case PointerExtent::Guessed: return fmt::format("as many of {} as the old version uses", element.name);
    default: return fmt::format("{} of {}", pointer.count, element.name);
  }
}

}  // namespace

// A callback, or a context that is only passed on.
Input Inputs::fill_handle(const Form& form, const BlockOffsets& places, const std::string& name) {
  const Block::Kind kind = form.is<domain::Callback>() ? Block::Kind::Callback : Block::Kind::Opaque;
  const BlockId id = add_block({.kind = kind, .name = name, .is_nullable = form.is_nullable()}, form, 0);
  const Input input{.form = &form, .is_null = is_null(form, name)};
  const Scalar pointer = select(input.is_null, Scalar::pointer(pool_, kNoBlock), Scalar::pointer(pool_, id));
  write(places, {pointer, pointer});
  if (!form.is_nullable()) assumptions_.push_back(name + " is not null");
  return input;
}

Term Inputs::is_null(const Form& pointer, const std::string& name) {
  return pointer.is_nullable() ? pool_.variable(name + "_is_null", 1) : pool_.truth(false);
}

std::uint64_t Inputs::elements_to_follow(const domain::Pointer& form, const std::string& name) const {
  const bool is_fixed = form.extent == PointerExtent::One || form.extent == PointerExtent::Counted;
  if (is_fixed && !form.is_terminated) return form.extent == PointerExtent::One ? 1 : form.count;
  const UnwindLimits* unwind_limits = machines_.before.unwind_limits();
  if (unwind_limits == nullptr || is_fixed || (form.is_terminated && !is_packed(contract_[form.element]))) {
    const bool is_string = form.extent == PointerExtent::String || is_fixed;
    give_up(fmt::format("{} is a {} with no fixed length", name, is_string ? "string" : "buffer"));
  }
  return unwind_limits->elements(name) * (form.extent == PointerExtent::Guessed ? kRoomOfGuessed : 1);
}

Input Inputs::fill_pointer(const Form& form, const BlockOffsets& places, const std::string& name,
                           const Length& length) {
  const auto& target = form.as<domain::Pointer>();
  if (target.is_output_only) {
    fill_hidden(form, places, name);
    return {.form = &form, .is_null = pool_.truth(true)};
  }
  if (target.extent == PointerExtent::Handle && form.is_input) return fill_handle(form, places, name);
  const std::uint64_t count = elements_to_follow(target, name);
  if (target.extent == PointerExtent::Handle || (target.extent == PointerExtent::Sized && !length.elements.exists())) {
    give_up(fmt::format("{} is a buffer with no fixed length", name));
  }
  if (llvm::is_contained(pointers_being_filled_, &form)) give_up(fmt::format("{} is a linked structure", name));
  const Form& element = contract_[form.element()];
  const BlockId id =
      add_block({.kind = Block::Kind::Input, .name = name, .is_nullable = form.is_nullable()}, element, count);
  shared_.push_back({id, form.element(), count, &form});
  // Whoever owns what is const here may change it, from a callback or under a lock.
  if (form.is_writable() || !target.is_terminated) expose(id);
  for (const Side side : kSides) {
    Block& block = machines_[side].block(id);
    if (!form.is_nullable() && !target.is_never_null) block.is_handed_empty = pool_.truth(false);
    if (target.extent == PointerExtent::Guessed || target.is_extent_guessed) block.reach.emplace();
    if (!block.reach && target.extent != PointerExtent::Sized && !form.is_nullable() && !target.is_never_null)
      block.is_used = pool_.truth(false);
  }
  assumptions_.push_back(fmt::format("{} {} points to {}", name, form.is_nullable() ? "is null or" : "is not null and",
                                     description_of(target, element, length.name)));
  assumptions_.emplace_back("memory overlaps only as its types allow, and only where the old version supports that");

  Input input{.form = &form, .is_null = is_null(form, name), .length = length.elements, .block = id};
  const std::size_t earlier_bounds = bounds_.size();
  pointers_being_filled_.push_back(&form);
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::string element_name =
        count == 1 && element.is<domain::Record>() ? name : fmt::format("{}[{}]", name, index);
    input.items.push_back(fill(element, element_of({{id}, {id}}, element, index), element_name));
  }
  pointers_being_filled_.pop_back();
  if (target.extent != PointerExtent::One) bounds_.resize(earlier_bounds);
  if (target.extent != PointerExtent::One && target.extent != PointerExtent::Counted)
    set_extent(id, input, length, name);

  const Scalar pointer = select(input.is_null, Scalar::pointer(pool_, kNoBlock), Scalar::pointer(pool_, id));
  for (const Side side : kSides) {
    if (form.is_by_value()[side]) {
      copy_value(*machines_[side].block(id).initial, *machines_[side].block(places[side].block).initial,
                 places[side].bit_offset / 8, form.size[side]);
    } else {
      write(side, places[side], pointer);
    }
  }
  return input;
}

std::uint64_t Inputs::most_elements(const domain::Pointer& buffer) const {
  const Form& element = contract_[buffer.element];
  const std::uint64_t most = kAddressSpace / std::max({element.size.before, element.size.after, std::uint64_t{1}}) - 1;
  return buffer.extent == PointerExtent::Sized ? std::min(most, buffer.count) : most;
}

// A number that no buffer can have, such as -1, is possible wherever the old version touches no element.
Inputs::Length Inputs::fill_length(const domain::Member& member, const Form& buffer, const BlockOffsets& places,
                                   const std::string& name, Input& item) {
  item = fill(contract_[member.form], places, name);
  const Term number = zero_extend(item.bits, 64);
  const Term is_absurd = ~is_at_most(number, most_elements(buffer.as<domain::Pointer>()));
  const Term is_minus_one = equal(item.bits, item.bits.like(-1));
  if (buffer.rules.has_range) is_meaningful_ &= ~is_absurd;
  can_be_replayed_ &= ~is_absurd | is_minus_one;
  unlikely_.push_back({member.may_be_negative ? is_absurd & ~is_minus_one : is_absurd,
                       fmt::format("no buffer is as long as {} says", name),
                       fmt::format("ranges = {{ {} = [0, inf] }}  # or from -1, if callers pass that", name)});
  item.bits = is_absurd;  // as value.h has it
  return {ite(is_absurd, number.like(0), number), name};
}

void Inputs::set_extent(BlockId id, const Input& buffer, const Length& length, const std::string& name) {
  const Form& form = *buffer.form;
  const auto& target = form.as<domain::Pointer>();
  const Form& element = contract_[form.element()];
  const std::uint64_t most = most_elements({.element = form.element()});
  Term elements = pool_.constant(64, most);
  if (target.extent == PointerExtent::Sized) {
    keep_to_length(buffer, length, name);
    if (!target.is_extent_guessed) elements = buffer.length;
  } else if (target.is_terminated) {
    const std::uint64_t bound = machines_.before.unwind_limits()->bound();
    bounds_.push_back({has_terminator(llvm::ArrayRef(buffer.items).take_front(bound + 1)),
                       fmt::format("{}({}) <= {}", element.size.after == 1 ? "strlen" : "length", name, bound), 64});
  }
  if (target.extent == PointerExtent::String) {
    const Term rest = pool_.variable(name + "_rest", llvm::Log2_64(most) - 1);
    elements = zero_extend(rest, 64) + pool_.constant(64, buffer.items.size() + 1);
    for (std::size_t index = buffer.items.size(); index-- > 0;) {
      elements = ite(equal(buffer.items[index].bits, 0), pool_.constant(64, index + 1), elements);
    }
    is_short_ &= has_terminator(buffer.items);
  }
  for (const Side side : kSides) {
    Block& block = machines_[side].block(id);
    block.extent = elements * pool_.constant(64, element.size[side]);
    block.has_length = target.extent == PointerExtent::Sized && !target.is_extent_guessed;
  }
}

void Inputs::keep_to_length(const Input& buffer, const Length& length, const std::string& name) {
  const Form& form = *buffer.form;
  const auto& target = form.as<domain::Pointer>();
  const Form& element = contract_[form.element()];
  // Callers do pass null with a length, and the code may test for just that; a witness may not.
  (length.is_distance ? is_meaningful_ : can_be_replayed_) &= ~buffer.is_null | equal(buffer.length, 0);
  keep_in_range({.kind = domain::Integer()}, form.rules, buffer.length, "the length of " + name);
  is_short_ &= is_at_most(buffer.length, buffer.items.size());
  can_be_replayed_ &= is_at_most(buffer.length, is_packed(element) ? kMostBytes / element.size.after : kMostItems);
  for (std::size_t index = 0; target.is_terminated && index < buffer.items.size(); ++index) {
    // Callers do pass a length that is more or less than the string's, as they do to strncmp; a witness may not.
    const Term is_terminator = equal(buffer.items[index].bits, 0);
    can_be_replayed_ &= ite(is_terminator, is_at_most(buffer.length, index), ~equal(buffer.length, index));
  }
}

void Inputs::fill_ends(const Form& record, const BlockOffsets& places, const std::vector<Length>& lengths) {
  for (const domain::Member& member : record.members()) {
    if (member.role != domain::Member::Role::End) continue;
    const domain::Member& buffer = record.members()[member.partner];
    const Form& element = contract_[contract_[buffer.form].element()];
    for (const Side side : kSides) {
      Scalar end = pointer_at(side, places[side].member(buffer, side));
      end.bits = end.bits + lengths[member.partner].elements * pool_.constant(64, element.size[side]);
      write(side, places[side].member(member, side), end);
    }
  }
}

}  // namespace equiv::prover
