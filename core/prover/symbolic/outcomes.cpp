#include "core/prover/symbolic/outcomes.h"

namespace equiv::prover {
namespace {

using Kind = Form::Kind;

constexpr const char* kIncomparable = "it hands back a pointer that cannot be compared";
constexpr std::uint64_t kMostStringStarts = 4096;

// A set of flags, or a single enumerator, has the same names in both numberings.
Term have_the_same_names(const Form& form, Term before, Term after) {
  Term same = before->pool->truth(form.is_flag_set);
  Both<Term> rest{before, after};
  for (const Form::Enumerator& entry : form.enumerators) {
    const Both<Term> flag{before.like(entry.value.before), after.like(entry.value.after)};
    if (form.is_flag_set) {
      same &= equal(equal(before & flag.before, flag.before), equal(after & flag.after, flag.after));
      for (const Side side : kSides) {
        const Term whole = side == Side::Old ? before : after;
        rest[side] &= ~ite(equal(whole & flag[side], flag[side]), flag[side], whole.like(0));
      }
    } else {
      same |= equal(before, flag.before) & equal(after, flag.after);
    }
  }
  return form.is_flag_set ? same & equal(rest.before | rest.after, 0) : same;
}

Term sign_of(Term number) { return concat(signed_less(number, number.like(0)), nonzero(number)); }

std::optional<std::string> string_at(const Machine& machine, BlockId block, std::uint64_t offset) {
  std::string text;
  for (; offset < machine.blocks()[block].size; ++offset) {
    const Scalar byte = machine.contents(block).read(offset, 1);
    if (!byte.bits.is_constant() || !byte.block.is_zero()) break;
    if (byte.bits.is_zero()) return text;
    text.push_back(static_cast<char>(byte.bits->value.getZExtValue()));
  }
  return std::nullopt;
}

}  // namespace

OutcomeComparison::OutcomeComparison(const Contract& contract, const Inputs& inputs, const Both<BlockId>& results,
                                     Both<Machine>& machines)
    : contract_(contract),
      inputs_(inputs),
      machines_(machines),
      pool_(machines.before.pool()),
      agree_(pool_.truth(true)),
      leaks_{pool_.truth(false), pool_.truth(false)} {
  compare(contract[contract.result], {{results.before}, {results.after}});
  for (const SharedBlock& block : inputs.shared_blocks()) {
    const Form& element = contract[block.element];
    for (std::uint64_t index = 0; index < block.count; ++index) {
      compare(element, element_of({{block.id}, {block.id}}, element, index));
    }
  }
}

Both<Scalar> OutcomeComparison::read(const Places& places, Both<unsigned> width) const {
  return for_both([&](Side side) {
    return read_bits(machines_[side].contents(places[side].block), places[side].bit_offset, width[side]);
  });
}

void OutcomeComparison::compare(const Form& form, const Places& places) {
  if (form.ruling.is_ignored) return;
  if (form.kind == Kind::Record) {
    for (const Form::Member& member : form.members) compare(contract_[member.form], member_of(places, member));
  } else if (form.kind == Kind::Array) {
    const Form& element = contract_[form.element];
    for (std::uint64_t index = 0; index < form.count; ++index) compare(element, element_of(places, element, index));
  } else if (form.kind == Kind::Hidden) {
    compare_hidden(form, places);
  } else {
    compare_scalar(form, places);
  }
}

void OutcomeComparison::compare_scalar(const Form& form, const Places& places) {
  const bool is_retyped = form.kind == Kind::Retyped;
  const Both<Scalar> values =
      read(places,
           for_both([&](Side side) -> unsigned { return is_retyped ? form.size[side] * 8 : width_at(places, form); }));
  Both<Term> meanings;
  for (const Side side : kSides) {
    const Scalar& value = values[side];
    leaks_[side] |= nonzero(value.unset);
    meanings[side] = form.kind == Kind::Pointer ? identity(form, value, side) : value.bits;
    if (is_retyped) meanings[side] = as_number(contract_[form.types[side]], value.bits);
    if (form.ruling.is_sign_only) meanings[side] = sign_of(is_retyped ? meanings[side] : as_number(form, value.bits));
    if (form.kind != Kind::Pointer) machines_[side].doubt_if(nonzero(value.block), "it hands back an address");
  }
  const Term same = is_renumbered(form) ? have_the_same_names(form, meanings.before, meanings.after)
                                        : equal(meanings.before, meanings.after);
  agree_ &= same | nonzero(values.before.unset) | nonzero(values.after.unset);
}

// A run would not look at these bytes. A proof asks that they are the same null or untouched pointer all the same.
void OutcomeComparison::compare_hidden(const Form& form, const Places& places) {
  if (!form.size.same()) machines_.before.doubt_if(pool_.truth(true), kIncomparable);
  for_each_word(form.size.before, [&](std::uint64_t offset, unsigned bytes) {
    const auto [a, b] = read({places.before.byte(offset), places.after.byte(offset)}, {bytes * 8, bytes * 8});
    const Term is_plain = equal(a.block, kNoBlock) | equal(a.block, kHiddenBlock);
    const Term same = is_plain & equal(a.block, b.block) & equal(a.bits, b.bits) & equal(a.unset, b.unset);
    machines_.before.doubt_if(machines_.after.here(~same), kIncomparable);
  });
}

// A term that is equal in the two versions just when the pointers mean the same to the caller.
Term OutcomeComparison::identity(const Form& form, const Scalar& pointer, Side side) {
  Machine& machine = machines_[side];
  Term meaning = concat(pointer.block, pointer.bits);
  for (const BlockId id : pointer.targets()) {
    const Term is_here = equal(pointer.block, id);
    const auto shared = std::ranges::find(inputs_.shared_blocks(), id, &SharedBlock::id);
    if (shared != inputs_.shared_blocks().end()) {
      // Where fields have moved, one offset is not one field.
      if (!is_laid_out_alike(contract_, shared->element)) machine.doubt_if(is_here, kIncomparable);
    } else if (machine.block(id).kind == Block::Kind::Constant && form.extent == Form::Extent::String) {
      meaning = ite(is_here, concat(pointer.block.like(-1), identity_of_string(pointer, id, machine)), meaning);
    } else if (id != kNoBlock && id != kHiddenBlock) {
      machine.doubt_if(is_here, kIncomparable);
    }
  }
  return meaning;
}

Term OutcomeComparison::identity_of_string(const Scalar& pointer, BlockId block, Machine& machine) {
  const llvm::ConstantRange& offsets = pointer.bits->facts.range;
  const std::uint64_t end = std::min(machine.block(block).size, kMostStringStarts);
  Term number = pointer.bits.like(0);
  Term is_string = pool_.truth(false);
  for (std::uint64_t offset = 0; offset < end; ++offset) {
    if (!offsets.contains(llvm::APInt(64, offset))) continue;
    const std::optional<std::string> text = string_at(machine, block, offset);
    if (!text) continue;
    const std::uint64_t known = strings_.try_emplace(*text, strings_.size()).first->second;
    number = ite(equal(pointer.bits, offset), number.like(known), number);
    is_string |= equal(pointer.bits, offset);
  }
  machine.doubt_if(equal(pointer.block, block) & ~is_string, kIncomparable);
  return number;
}

}  // namespace equiv::prover
