#include "core/prover/unrolling/overlaps.h"

#include <fmt/format.h>

#include "core/prover/unrolling/in_place.h"

namespace equiv::prover {
namespace {

// How many bytes after the start of one block another starts.
using Shift = std::int64_t;

struct Region {
  std::string name;
  Both<BlockId> block;
  const Form* element = nullptr;  // null for a private global
  const Form* pointer = nullptr;  // null for any global
  std::uint64_t size = 0;
  Both<std::vector<const InputAccess*>> accesses;  // which lie in one vector, in the order of the run

  bool is_run() const { return pointer != nullptr && !pointer->points_to(domain::PointerExtent::One); }
};

// The inputs on which one version does each thing to a byte that the two regions share.
struct Hazards {
  Term reads_written;  // through one, after a write through the other
  Term writes_twice;
};

void add_blocks_behind(const Input& input, std::set<BlockId>& blocks) {
  for (const Input& item : input.items) {
    blocks.insert(item.block);
    add_blocks_behind(item, blocks);
  }
}

// `restrict` speaks for the pointer alone, and a rule for all that it leads to.
std::set<BlockId> blocks_kept_apart(const Inputs& inputs, const ProofProblem& problem) {
  const bool has_restrict = llvm::any_of(
      llvm::cast<llvm::Function>(problem.programs.before.root)->args(),
      [](const llvm::Argument& argument) { return argument.hasNoAliasAttr() && !argument.hasStructRetAttr(); });
  std::set<BlockId> apart;
  for (const auto& [position, member] : llvm::enumerate((*problem.contract)[problem.contract->arguments].members())) {
    if (member.aliasing != Likelihood::Impossible) continue;
    apart.insert(inputs.argument(position).block);
    if (!has_restrict) add_blocks_behind(inputs.argument(position), apart);
  }
  return apart;
}

std::vector<Region> regions_of(const Encoding& encoding, const ProofProblem& problem) {
  const std::set<BlockId> apart = blocks_kept_apart(encoding.inputs, problem);
  // A private global has another id in each version.
  std::map<std::pair<BlockId, std::string>, Region> regions;
  for (const Side side : kSides) {
    for (const InputAccess& access : encoding.machines[side].events().accesses) {
      const Block& block = encoding.machines[side].blocks()[access.block];
      if (apart.contains(access.block) || access.begin >= access.end) continue;
      Region& region = regions[{block.is_shared ? access.block : kNoBlock, block.symbol}];
      region.name = block.name;
      region.size = block.size;
      region.block[side] = access.block;
      region.accesses[side].push_back(&access);
    }
  }
  for (const SharedBlock& shared : encoding.inputs.shared_blocks()) {
    const auto found = regions.find({shared.id, ""});
    if (found == regions.end()) continue;
    found->second.block = {shared.id, shared.id};
    found->second.element = &(*problem.contract)[shared.element];
    found->second.pointer = shared.pointer;
  }
  const auto found = llvm::make_second_range(regions);
  return {found.begin(), found.end()};
}

class Pair {
 public:
  Pair(const Region& first, const Region& second, const Encoding& encoding, const ProofProblem& problem,
       const std::vector<Alias>& aliases)
      : first_(first),
        second_(second),
        encoding_(encoding),
        problem_(problem),
        contract_(*problem.contract),
        never_(encoding.machines.before.pool().truth(false)) {
    for (const Alias& alias : aliases) {
      const auto blocks =
          std::pair(encoding.inputs.argument(alias.outer).block, encoding.inputs.argument(alias.inner).block);
      for (const Side side : kSides) {
        const auto distance = static_cast<Shift>(distance_of(alias, contract_[contract_.arguments], contract_, side));
        if (blocks == std::pair(first.block[side], second.block[side])) one_object_[side].insert(distance);
        if (blocks == std::pair(second.block[side], first.block[side])) one_object_[side].insert(-distance);
      }
    }
  }

  Term may_differ() const {
    auto hazards = for_both([&](Side side) { return hazards_of(side); });
    std::set<Shift> shifts;
    for (const Side side : kSides) {
      for (const auto& [shift, found] : hazards[side]) shifts.insert(shift);
    }
    Term differs = never_;
    for (const Shift shift : shifts) {
      const Hazards& was = at(hazards.before, shift);
      const Hazards& is = at(hazards.after, shift);
      differs |= ~was.reads_written & (is.reads_written | (is.writes_twice & ~was.writes_twice));
      // Two updates of one object, the second of which saw the first.
      if (!first_.is_run() && !second_.is_run()) differs |= was.writes_twice & was.reads_written & ~is.reads_written;
    }
    return differs;
  }

 private:
  using ByShift = std::map<Shift, Hazards>;

  Hazards& at(ByShift& hazards, Shift shift) const {
    return hazards.try_emplace(shift, Hazards{never_, never_}).first->second;
  }

  ByShift hazards_of(Side side) const {
    ByShift hazards;
    for (const InputAccess* one : first_.accesses[side]) {
      give_up_if_passed(problem_.deadline);
      for (const InputAccess* other : second_.accesses[side]) {
        if (!std::min(one, other)->is_write) continue;
        for_each_shift(*one, *other, side, [&](Shift shift) {
          const bool is_idle = one < other ? changes_nothing(*one, other->block, shift, side)
                                           : changes_nothing(*other, one->block, -shift, side);
          if (is_idle) return;
          Hazards& found = at(hazards, shift);
          (std::max(one, other)->is_write ? found.writes_twice : found.reads_written) |= one->when & other->when;
        });
      }
    }
    for (const auto& [to, from] : encoding_.machines[side].events().copies) {
      const InputAccess& one = to.block == first_.block[side] ? to : from;
      const InputAccess& other = &one == &to ? from : to;
      if (one.block != first_.block[side] || other.block != second_.block[side]) continue;
      for_each_shift(one, other, side, [&](Shift shift) {
        if (one.begin != other.begin + shift) at(hazards, shift).reads_written |= one.when & other.when;
      });
    }
    return hazards;
  }

  // Whether it stores what the other block held at that place, as `*to = *from` does.
  bool changes_nothing(const InputAccess& write, BlockId other, Shift shift, Side side) const {
    const Block& block = encoding_.machines[side].blocks()[other];
    const std::uint64_t offset = write.begin - shift;
    const std::uint64_t bytes = write.end - write.begin;
    return write.stored.exists() && offset < block.size && offset + bytes <= block.size &&
           block.initial->read(offset, bytes).bits == write.stored;
  }

  // Those at which the two may touch one byte.
  void for_each_shift(const InputAccess& one, const InputAccess& other, Side side,
                      llvm::function_ref<void(Shift)> visit) const {
    for (auto shift = static_cast<Shift>(one.begin - other.end + 1); shift < static_cast<Shift>(one.end - other.begin);
         ++shift) {
      if (!one_object_[side].contains(shift) &&
          (can_start_at(second_, shift, first_, side) || can_start_at(first_, -shift, second_, side)))
        visit(shift);
    }
  }

  bool can_start_at(const Region& inner, Shift shift, const Region& outer, Side side) const {
    // A global is no part of anything else.
    if (inner.pointer == nullptr) return false;
    const auto unit = static_cast<Shift>(std::max<std::uint64_t>(inner.element->size[side], 1));
    // All that is known of a private global's type is its size.
    if (outer.element == nullptr) {
      const Shift alignment = std::min<Shift>(unit & -unit, inner.element->is<domain::Record>() ? 4 : kPointerBytes);
      return shift >= 0 && shift + unit <= static_cast<Shift>(outer.size) && shift % alignment == 0;
    }
    if (may_be_bytes_of(inner.pointer->as<domain::Pointer>(), *outer.element, contract_))
      return shift >= 0 || outer.pointer != nullptr;
    const std::uint64_t stride = std::max<std::uint64_t>(outer.element->size[side], 1);
    return shift >= 0 &&
           holds_at(*outer.element, outer.is_run() ? shift % stride : shift, *inner.element, contract_, side);
  }

  const Region& first_;
  const Region& second_;
  const Encoding& encoding_;
  const ProofProblem& problem_;
  const Contract& contract_;
  Term never_;
  Both<std::set<Shift>> one_object_;
};

}  // namespace

std::vector<Doubt> overlaps_that_matter(const Encoding& encoding, const ProofProblem& problem) {
  const std::vector<Region> regions = regions_of(encoding, problem);
  const std::vector<Alias> aliases = in_every_element(encoding, *problem.contract);
  std::vector<Doubt> doubts;
  for (const auto& [position, second] : llvm::enumerate(regions)) {
    for (const Region& first : llvm::ArrayRef(regions).take_front(position)) {
      if (first.pointer == nullptr && second.pointer == nullptr) continue;
      const Term when = Pair(first, second, encoding, problem, aliases).may_differ();
      if (!when.is_false())
        doubts.push_back({when, fmt::format("the versions may differ if {} and {} overlap", first.name, second.name)});
    }
  }
  return doubts;
}

}  // namespace equiv::prover
