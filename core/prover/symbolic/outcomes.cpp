#include "core/prover/symbolic/outcomes.h"

#include <llvm/Support/SaveAndRestore.h>

#include "core/prover/program/linked_module.h"
#include "core/prover/smt/floats.h"

namespace equiv::prover {
namespace {

constexpr const char* kIncomparable = "it hands back a pointer that cannot be compared";
constexpr std::uint64_t kMostStringStarts = 4096;
constexpr unsigned kMostViews = 1024;

// A set of flags, or a single enumerator, has the same names in both numberings.
Term have_the_same_names(const domain::Enum& form, Term before, Term after) {
  Term same = before->pool->truth(form.is_flag_set);
  const Both<Term> whole{before, after};
  Both<Term> rest = whole;
  Term is_unnamed = before->pool->truth(true);
  for (const domain::Enumerator& entry : form.enumerators) {
    const Both<Term> flag{before.like(entry.value.before), after.like(entry.value.after)};
    if (form.is_flag_set) {
      same &= equal(equal(before & flag.before, flag.before), equal(after & flag.after, flag.after));
      for (const Side side : kSides)
        rest[side] &= ~ite(equal(whole[side] & flag[side], flag[side]), flag[side], flag[side].like(0));
    } else {
      same |= equal(before, flag.before) & equal(after, flag.after);
      is_unnamed &= ~equal(before, flag.before) & ~equal(after, flag.after);
    }
  }
  return form.is_flag_set ? same & equal(rest.before, rest.after) : same | (is_unnamed & equal(before, after));
}

Term sign_of(Term number) { return concat(signed_less(number, number.like(0)), nonzero(number)); }

// Which of free, delete and delete[] the caller has to use.
Term allocator_of(const SymbolicState& machine, const Scalar& pointer) {
  Term allocator = pointer.block.like(0);
  for (const BlockId id : pointer.targets())
    allocator =
        ite(equal(pointer.block, id), allocator.like(llvm::to_underlying(machine.blocks()[id].allocator)), allocator);
  return allocator;
}

// It may be a list of strings, or binary data, so it goes on to the end of its constant, or of its row in a table.
std::optional<std::string> text_from(const SymbolicState& machine, BlockId block, std::uint64_t offset) {
  const Block& constant = machine.blocks()[block];
  const std::uint64_t end = constant.row_size != 0 ? llvm::alignTo(offset + 1, constant.row_size) : constant.size;
  std::string text;
  for (; offset + text.size() < end; text += '\0') {
    const auto part = machine.constant_string(Scalar::pointer(machine.pool(), block, offset + text.size()));
    if (!part) return std::nullopt;
    text += *part;
  }
  return text.erase(text.find_last_not_of('\0') + 1);
}

}  // namespace

OutcomeComparison::OutcomeComparison(const Contract& contract, const Inputs& inputs, const Both<BlockId>& results,
                                     Both<SymbolicState>& machines)
    : contract_(contract), inputs_(inputs), machines_(machines), pool_(machines.before.pool()) {
  compare(contract[contract.result], {{results.before}, {results.after}});
  for (const SharedBlock& block : inputs.shared_blocks()) {
    const Form& element = contract[block.element];
    for (std::uint64_t index = 0; index < block.count; ++index) {
      compare(element, element_of({{block.id}, {block.id}}, element, index));
    }
  }
}

Term OutcomeComparison::lost_blocks(Side side) const {
  const SymbolicState& machine = machines_[side];
  Term count = pool_.constant(16, 0);
  for (BlockId id = 0; id < machine.blocks().size(); ++id) {
    if (machine.blocks()[id].kind != Block::Kind::Heap) continue;
    const Term is_handed_over = handed_over_[side].contains(id) ? handed_over_[side].at(id) : pool_.truth(false);
    count = count + zero_extend(machine.contents(id).is_alive() & ~is_handed_over, count.width());
  }
  return count;
}

void OutcomeComparison::doubt_if(Side side, Term condition, const std::string& why) {
  machines_[side].doubt_if(is_reached_[side] & condition, why);
}

Both<Scalar> OutcomeComparison::read(const BlockOffsets& places, Both<unsigned> width) const {
  return for_both([&](Side side) {
    return read_bits(machines_[side].contents(places[side].block), places[side].bit_offset, width[side]);
  });
}

void OutcomeComparison::compare(const Form& form, const BlockOffsets& places) {
  if (form.rules.is_ignored) return;
  if (form.is<domain::Record>()) {
    for (const domain::Member& member : form.members()) compare(contract_[member.form], member_of(places, member));
  } else if (form.is<domain::Array>()) {
    const Form& element = contract_[form.element()];
    for (std::uint64_t index = 0; index < form.as<domain::Array>().count; ++index)
      compare(element, element_of(places, element, index));
  } else if (form.is<domain::Hidden, domain::Callback>()) {
    compare_hidden(form, places);
  } else {
    compare_scalar(form, places);
  }
}

void OutcomeComparison::compare_scalar(const Form& form, const BlockOffsets& places) {
  const bool is_retyped = form.is<domain::Retyped>();
  const Both<Scalar> values =
      read(places,
           for_both([&](Side side) -> unsigned { return is_retyped ? form.size[side] * 8 : width_at(places, form); }));
  Both<Term> meanings;
  for (const Side side : kSides) {
    const Scalar& value = values[side];
    leaks_[side] |= is_reached_[side] & nonzero(value.unset);
    meanings[side] = form.is<domain::Pointer>() ? identity(form, value, side) : value.bits;
    if (is_retyped) meanings[side] = as_number(contract_.type_in(form, side), value.bits);
    if (form.rules.is_sign_only) meanings[side] = sign_of(is_retyped ? meanings[side] : as_number(form, value.bits));
    if (!form.is<domain::Pointer>()) doubt_if(side, nonzero(value.block), "it hands back an address");
  }
  const Term same = is_renumbered(form) ? have_the_same_names(form.as<domain::Enum>(), meanings.before, meanings.after)
                    : form.is<domain::Float>() ? are_the_same_float(meanings.before, meanings.after)
                                               : equal(meanings.before, meanings.after);
  require(same | nonzero(values.before.unset) | nonzero(values.after.unset));
  if (!form.is<domain::Pointer>()) return;
  compare_names(values);
  follow(form, values);
}

// A run compares strings by their text, but a caller may compare the pointer with a sentinel.
void OutcomeComparison::compare_names(const Both<Scalar>& pointers) {
  std::map<std::pair<std::string, std::string>, Both<Term>> leads_to;
  for (const Side side : kSides) {
    for (const BlockId id : pointers[side].targets()) {
      const Block& block = machines_[side].block(id);
      if (!block.has_identity) continue;
      Both<Term>& is_here =
          leads_to.try_emplace({block.name, block.symbol}, pool_.truth(false), pool_.truth(false)).first->second;
      is_here[side] |= equal(pointers[side].block, id);
    }
  }
  for (const auto& [names, is_here] : leads_to) {
    const Term differ =
        (is_here.before ^ is_here.after) | (is_here.before & ~equal(pointers.before.bits, pointers.after.bits));
    doubt_if(Side::New, machines_.before.here(is_reached_.before & differ),
             "only one version hands back " + names.first + " itself, with which callers may compare the pointer");
  }
}

void OutcomeComparison::follow(const Form& form, const Both<Scalar>& pointers) {
  const auto is_followed = [&](Side side) {
    return is_reached_[side] & machines_[side].points_into(pointers[side], Block::Kind::Heap) &
           equal(pointers[side].unset, 0);
  };
  const llvm::SaveAndRestore reached(is_reached_, for_both(is_followed));
  if (is_reached_.before.is_false() || is_reached_.after.is_false()) return;
  const auto allocators = for_both([&](Side side) { return allocator_of(machines_[side], pointers[side]); });
  doubt_if(Side::New, is_reached_.before & ~equal(allocators.before, allocators.after),
           "its result comes from another allocator, and has to be freed in another way");
  const Both<BlockId> views = for_both([&](Side side) { return view_of(pointers[side], side); });
  if (++views_ > kMostViews) give_up("there is too much data in its result");
  // A chain that is longer than the blocks seen so far comes back to one of them, which view_of() has doubted.
  if (depth_ >= std::min(handed_over_.before.size(), handed_over_.after.size())) return;
  const llvm::SaveAndRestore depth(depth_, depth_ + 1);
  const Form& element = contract_[form.element()];
  const auto size = std::max(machines_.before.block(views.before).size, machines_.after.block(views.after).size);
  if (form.points_to(domain::PointerExtent::One)) {
    for (const Side side : kSides) {
      doubt_if(side, ~equal(machines_[side].extent_of(views[side]), element.size[side]), kIncomparable);
    }
    compare(element, {{views.before}, {views.after}});
  } else if (form.points_to(domain::PointerExtent::String) && is_packed(element)) {
    compare_strings(views, size, element.size.before);
  } else {
    compare_bytes(views, size);
  }
}

// A block that holds what the pointer leads to, whichever allocation that is.
BlockId OutcomeComparison::view_of(const Scalar& pointer, Side side) {
  SymbolicState& machine = machines_[side];
  Block view{.kind = Block::Kind::Unknown, .extent = pool_.constant(64, 0)};
  BlockContents contents(pool_.truth(false));
  for (const BlockId id : pointer.targets()) {
    const Block& block = machine.block(id);
    if (block.kind != Block::Kind::Heap) continue;
    const Term is_here = equal(pointer.block, id);
    const Term extent = machine.extent_of(id);
    Term& is_handed_over = handed_over_[side].try_emplace(id, pool_.truth(false)).first->second;
    doubt_if(side, is_here & (is_handed_over | nonzero(pointer.bits) | ~machine.contents(id).is_alive()),
             kIncomparable);
    is_handed_over |= is_reached_[side] & is_here;
    machine.cut_if(is_reached_[side] & is_here & unsigned_less(pool_.constant(64, block.size), extent), block.name,
                   {extent});
    view.size = std::max(view.size, block.size);
    view.extent = ite(is_here, extent, view.extent);
    contents = BlockContents::merge(is_here, machine.contents(id), contents);
  }
  const BlockId id = machine.add_block(std::move(view));
  *machine.block(id).initial = std::move(contents);
  return id;
}

// It may be a buffer with a zero in it, so what both have put after the terminator must agree as well; and callers may
// fill the room that it had.
void OutcomeComparison::compare_strings(const Both<BlockId>& views, std::uint64_t size, unsigned width) {
  doubt_if(Side::New, unsigned_less(machines_.after.extent_of(views.after), machines_.before.extent_of(views.before)),
           "the string that it returns may have less room than it had");
  Both<Term> goes_on{pool_.truth(true), pool_.truth(true)};
  for (std::uint64_t offset = 0; offset < size; offset += width) {
    const Both<Scalar> letters = read({{views.before, offset * 8}, {views.after, offset * 8}}, {width * 8, width * 8});
    for (const Side side : kSides) {
      doubt_if(side, nonzero(letters[side].block) | (goes_on[side] & nonzero(letters[side].unset)), kIncomparable);
      goes_on[side] &= nonzero(letters[side].bits);
    }
    const Term is_past = ~unsigned_less(pool_.constant(64, offset), machines_.after.extent_of(views.after));
    require(nonzero(letters.before.unset) | (is_past & equal(letters.before.bits, 0)) |
            (equal(letters.after.unset, 0) & equal(letters.before.bits, letters.after.bits)));
  }
  for (const Side side : kSides) doubt_if(side, goes_on[side], kIncomparable);
}

// Nothing says what it holds, or how much.
void OutcomeComparison::compare_bytes(const Both<BlockId>& views, std::uint64_t size) {
  require(equal(machines_.before.extent_of(views.before), machines_.after.extent_of(views.after)));
  for (std::uint64_t offset = 0; offset < size; ++offset) {
    const auto [a, b] = read({{views.before, offset * 8}, {views.after, offset * 8}}, {8, 8});
    doubt_if(Side::Old, nonzero(a.block), kIncomparable);
    doubt_if(Side::New, nonzero(b.block), kIncomparable);
    const Term is_past = ~unsigned_less(pool_.constant(64, offset), machines_.before.extent_of(views.before));
    require(is_past | (equal(a.unset, b.unset) & equal(a.bits | a.unset, b.bits | b.unset)));
  }
}

// A run would not look at these bytes. A proof asks that they are the same null or untouched pointer all the same.
void OutcomeComparison::compare_hidden(const Form& form, const BlockOffsets& places) {
  if (!form.size.same()) doubt_if(Side::Old, pool_.truth(true), kIncomparable);
  for_each_word(form.size.before, [&](std::uint64_t offset, unsigned bytes) {
    const auto [a, b] = read({places.before.byte(offset), places.after.byte(offset)}, {bytes * 8, bytes * 8});
    Term is_plain = pool_.truth(false);
    for (const BlockId id : a.targets()) {
      const Block& block = machines_.before.block(id);
      if (block.is_shared && block.size == 0) is_plain |= equal(a.block, id);
    }
    const Term same = is_plain & equal(a.block, b.block) & equal(a.bits, b.bits) & equal(a.unset, b.unset);
    doubt_if(Side::Old, machines_.after.here(is_reached_.after & ~same), kIncomparable);
  });
}

// A term that is equal in the two versions just when the pointers mean the same to the caller.
Term OutcomeComparison::identity(const Form& form, const Scalar& pointer, Side side) {
  SymbolicState& machine = machines_[side];
  Term meaning = concat(pointer.block, pointer.bits);
  for (const BlockId id : pointer.targets()) {
    const Term is_here = equal(pointer.block, id);
    const auto shared = std::ranges::find(inputs_.shared_blocks(), id, &SharedBlock::id);
    if (shared != inputs_.shared_blocks().end()) {
      // Where fields have moved, one offset is not one field.
      if (!is_laid_out_alike(contract_, shared->element)) doubt_if(side, is_here, kIncomparable);
    } else if (machine.block(id).kind == Block::Kind::Constant && form.points_to(domain::PointerExtent::String)) {
      meaning = ite(is_here, concat(pointer.block.like(-1), identity_of_string(pointer, id, side)), meaning);
    } else if (machine.block(id).kind == Block::Kind::Heap) {
      meaning = ite(is_here, concat(pointer.block.like(-2), pointer.bits.like(0)), meaning);
    } else if (!machine.block(id).is_shared) {
      doubt_if(side, is_here, kIncomparable);
    }
  }
  return meaning;
}

Term OutcomeComparison::identity_of_string(const Scalar& pointer, BlockId block, Side side) {
  SymbolicState& machine = machines_[side];
  const llvm::ConstantRange& offsets = pointer.bits->facts.range;
  const std::uint64_t end = std::min(machine.block(block).size, kMostStringStarts);
  Term number = pointer.bits.like(0);
  Term is_string = pool_.truth(false);
  for (std::uint64_t offset = 0; offset < end; ++offset) {
    if (!offsets.contains(llvm::APInt(64, offset))) continue;
    const std::optional<std::string> text = text_from(machine, block, offset);
    if (!text) continue;
    const std::uint64_t known = strings_.try_emplace(*text, strings_.size()).first->second;
    number = ite(equal(pointer.bits, offset), number.like(known), number);
    is_string |= equal(pointer.bits, offset);
  }
  doubt_if(side, equal(pointer.block, block) & ~is_string, kIncomparable);
  return number;
}

}  // namespace equiv::prover
