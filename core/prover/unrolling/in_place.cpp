#include "core/prover/unrolling/in_place.h"

#include <llvm/ADT/BitVector.h>

#include "core/prover/lockstep/substitution.h"
#include "core/prover/smt/floats.h"

namespace equiv::prover {
namespace {

constexpr std::size_t kMostAliases = 256;

// Whether a byte that is written through one of the two may then be read or written through the other.
bool can_tell(const Encoding& encoding, const Contract& contract, const Alias& alias, Side side) {
  const SymbolicState& machine = encoding.machines[side];
  const Input& inner = encoding.inputs.argument(alias.inner);
  const Input& outer = encoding.inputs.argument(alias.outer);
  if (!machine.events().last_call.is_zero() && (inner.form->is_writable() || outer.form->is_writable())) return true;
  const std::uint64_t start = distance_of(alias, contract[contract.arguments], contract, side);
  const std::uint64_t size = std::max(machine.blocks()[outer.block].size, start + machine.blocks()[inner.block].size);
  std::array written{llvm::BitVector(size), llvm::BitVector(size)};
  for (const auto& [block, begin, end, is_write, when, stored] : machine.events().accesses) {
    if ((block != inner.block && block != outer.block) || begin >= end) continue;
    const bool is_inner_pointer = block == inner.block;
    const std::uint64_t shift = is_inner_pointer ? start : 0;
    if (written[is_inner_pointer ? 0 : 1].find_first_in(begin + shift, end + shift) >= 0) return true;
    if (is_write) written[is_inner_pointer ? 1 : 0].set(begin + shift, end + shift);
  }
  return false;
}

// Nothing says which fields are floats, whose NaNs are all alike. To take any for one only keeps more inputs.
Term may_be_alike(Term a, Term b) {
  return a.width() == 32 || a.width() == 64 ? are_the_same_float(a, b) : equal(a, b);
}

class Comparison {
 public:
  Comparison(const Encoding& encoding, const Contract& contract)
      : contract_(contract), inputs_(encoding.inputs), machine_(encoding.machines.before) {
    for (const AliasChoice& choice : inputs_.aliases()) apart_.assign(choice.is_chosen, choice.is_chosen.like(0));
  }

  // What the term would be with each inner pointer in its own block, which holds a copy.
  Term on_copies(Term term) { return apart_(term); }

  // Each field must end as it does in any copy that changed it, or else stay as it was.
  Term leaves_the_same(BlockId id) {
    Term same = machine_.pool().truth(true);
    for (const Field& field : machine_.blocks()[id].fields) {
      if (field.is_pointer) continue;
      const Term initial = read_bits(*machine_.blocks()[id].initial, field.bit_offset, field.width).bits;
      const Term in_place = final_value(id, field);
      Term is_kept = machine_.pool().truth(true);
      for (const Term copy : copies_of(id, field, initial)) {
        same &= may_be_alike(copy, initial) | may_be_alike(copy, in_place);
        is_kept &= may_be_alike(copy, initial);
      }
      same &= ~is_kept | may_be_alike(in_place, initial);
    }
    for (const AliasChoice& choice : inputs_.aliases()) {
      if (inputs_.argument(choice.alias.inner).block == id) same |= choice.is_chosen;
    }
    return same;
  }

 private:
  Term final_value(BlockId id, const Field& field) const {
    return read_bits(machine_.contents(id), field.bit_offset, field.width).bits;
  }

  std::vector<Term> copies_of(BlockId id, const Field& field, Term initial) {
    std::vector copies{on_copies(final_value(id, field))};
    for (const auto& [alias, is_chosen, is_copied] : inputs_.aliases()) {
      const BlockId inner = inputs_.argument(alias.inner).block;
      const std::uint64_t start = 8 * distance_of(alias, contract_[contract_.arguments], contract_, Side::Old);
      if (inputs_.argument(alias.outer).block != id || field.bit_offset < start ||
          field.bit_offset + field.width > start + 8 * machine_.blocks()[inner].size)
        continue;
      copies.push_back(ite(is_chosen, on_copies(final_value(inner, {field.bit_offset - start, field.width})), initial));
    }
    return copies;
  }

  const Contract& contract_;
  const Inputs& inputs_;
  const SymbolicState& machine_;
  lockstep::Substitution apart_;
};

}  // namespace

std::vector<Alias> in_every_element(const Encoding& encoding, const Contract& contract) {
  std::vector<Alias> all;
  const Form& arguments = contract[contract.arguments];
  for (Alias alias : aliases_among(arguments, contract)) {
    const Input& outer = encoding.inputs.argument(alias.outer);
    if (outer.block == kNoBlock || encoding.inputs.argument(alias.inner).block == kNoBlock) continue;
    const std::size_t elements = has_any_element(alias, arguments, contract) ? outer.items.size() : 1;
    for (; alias.element < elements; ++alias.element) all.push_back(alias);
  }
  return all;
}

std::vector<Alias> aliases_that_matter(const Encoding& encoding, const Contract& contract) {
  std::vector<Alias> aliases = in_every_element(encoding, contract);
  const auto shows_in = [&](Side side) {
    return [&, side](const Alias& alias) { return can_tell(encoding, contract, alias, side); };
  };
  if (std::ranges::none_of(aliases, shows_in(Side::New))) return {};
  // Three arguments are one object only if two that are merely read can be.
  std::erase_if(aliases, [&](const Alias& alias) {
    return (alias.element > 0 || !alias.field.empty()) &&
           std::ranges::none_of(kSides, [&](Side side) { return shows_in(side)(alias); });
  });
  if (aliases.size() > kMostAliases) give_up("its arguments can be one object in too many ways");
  return aliases;
}

Term old_works_in_place(const Encoding& encoding, const Contract& contract, BlockId result) {
  const Summary& old = encoding.summaries.before;
  const SymbolicState& machine = encoding.machines.before;
  Comparison comparison(encoding, contract);
  const auto is_kept = [&](Term term) { return may_be_alike(term, comparison.on_copies(term)); };

  Term same_values = machine.pool().truth(true);
  for (const SharedBlock& block : encoding.inputs.shared_blocks()) same_values &= comparison.leaves_the_same(block.id);
  if (const Form& form = contract[contract.result]; form.is_number() && !form.is<domain::Retyped>())
    same_values &= is_kept(machine.contents(result).read(0, form.size.before).bits);

  // What outside code would do to a copy is anyone's guess.
  const Term is_unknown = old.events.is_abandoned | encoding.is_cut | nonzero(old.events.last_call);
  Term is_beyond_telling =
      ~encoding.inputs.has_alias() | is_unknown | comparison.on_copies(is_unknown | old.is_doubted);
  for (const AliasChoice& choice : encoding.inputs.aliases()) {
    if (!choice.is_copied) is_beyond_telling |= choice.is_chosen;
  }
  return is_beyond_telling |
         (is_kept(old.faults) & (old.faults | (is_kept(old.returns) & (~old.returns | same_values))));
}

}  // namespace equiv::prover
