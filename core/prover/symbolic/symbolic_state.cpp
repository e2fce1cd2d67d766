#include "core/prover/symbolic/symbolic_state.h"

#include <fmt/format.h>

#include "core/prover/program/patterns.h"

namespace equiv::prover {
namespace {

using Kind = Block::Kind;

constexpr std::size_t kMostPlaces = 4096;
constexpr std::uint64_t kNullPageBytes = 4096;
constexpr unsigned kWidthOfCount = 16;  // of allocations
constexpr const char* kOddUseOfUnset = "it may compute with an uninitialised value";

// Neither a sanitizer's test for null nor an assert's makes null a valid argument.
bool only_checks(const llvm::ICmpInst& comparison) {
  return comparison.hasMetadata(llvm::LLVMContext::MD_nosanitize) ||
         llvm::all_of(comparison.users(), branches_to_failed_assert);
}

}  // namespace

Term Path::absorb(const Path& other, const std::vector<Block>& blocks) {
  const Term is_other = PathCondition::absorb(other);
  for (const auto& [id, contents] : other.changed) changed.try_emplace(id, blocks[id].initial);
  for (auto& [id, contents] : changed) {
    const auto theirs = other.changed.find(id);
    const std::shared_ptr<BlockContents>& rival = theirs == other.changed.end() ? blocks[id].initial : theirs->second;
    if (rival != contents)
      contents = std::make_shared<BlockContents>(BlockContents::merge(is_other, *rival, *contents));
  }
  return is_other;
}

SymbolicState::SymbolicState(TermPool& pool, const UnwindLimits* unwind_limits)
    : path(pool), pool_(&pool), unwind_limits_(unwind_limits) {
  const Term never = pool.truth(false);
  events_ = {never, never, never, never, pool.constant(32, 0), never, pool.constant(64, 0), never, pool.constant(64, 0),
             never, never, never, never};
  add_block({.kind = Kind::Nothing, .name = "an integer as an address"});
  add_block({.kind = Kind::Unknown, .name = "a pointer whose target is not described"});
  add_block({.kind = Kind::Unknown, .name = "a part of a pointer"});
  add_block({.kind = Kind::Opaque, .name = "the insides of stdout"});
  add_block({.kind = Kind::Opaque, .name = "the insides of stderr"});
  add_block({.kind = Kind::Unknown, .name = "the trace"});
  add_block({.kind = Kind::Global, .name = "errno", .size = sizeof(int), .fields = words_of_block(sizeof(int))});
  for (const BlockId id : {kNoBlock, kHiddenBlock, kOutputBlock, kErrorBlock}) blocks_[id].is_shared = true;
  blocks_[kTraceBlock].initial->write(0, Scalar::integer(pool.named("trace", 64)));
  blocks_[kTraceBlock].initial->write(kPointerBytes, Scalar::integer(pool.constant(kWidthOfCount, 0)));
  blocks_[kErrorNumberBlock].initial->write(0, Scalar::integer(pool.named("errno", 32)));
}

Term failing_allocation(TermPool& pool) { return pool.named("failing allocation", kWidthOfCount); }

Term SymbolicState::count_allocation() {
  Term count = contents(kTraceBlock).read(kPointerBytes, kWidthOfCount / 8).bits;
  count = count + count.like(1);
  contents_to_write(kTraceBlock).write(kPointerBytes, Scalar::integer(count));
  const Term fails = equal(count, failing_allocation(*pool_));
  events_.runs_out_of_memory |= here(fails);
  return fails;
}

Term SymbolicState::here(Term condition) const {
  condition = path.decided(condition);
  return condition.is_false() ? condition : path.condition() & condition & ~events_.crashes;
}

void SymbolicState::crash_if(Term condition) {
  condition = path.decided(condition);
  events_.crashes |= path.condition() & condition;
  if (condition.is_true()) path.end();
}

void SymbolicState::doubt_if(Term condition, const std::string& why) {
  if (const Term when = here(condition); !when.is_false()) events_.doubts.push_back({when, why});
}

void SymbolicState::silent_fault_if(Term condition, const std::string& why) {
  // A crash excuses it whether it comes before or after, so there is no need to say which.
  const Term when = path.condition() & path.decided(condition);
  if (!when.is_false()) events_.doubts.push_back({when, why, /*is_silent_fault=*/true});
}

void SymbolicState::use_silently(const BitValue& value) { silent_fault_if(nonzero(value.unset), kOddUseOfUnset); }

// Were the result settled all the same, there would be no fault.
void SymbolicState::spread(const BitValue& operand, bool is_factor) {
  if (operand.unset.is_zero()) return;
  const Term is_in_part = ~equal(operand.unset, operand.unset.like(-1));
  doubt_if(nonzero(operand.unset) & (is_in_part | pool_->truth(is_factor)), kOddUseOfUnset);
}

void SymbolicState::misaligned_if(Term condition) {
  silent_fault_if(condition, "it may subtract pointers that are not a whole number of elements apart");
}

void SymbolicState::cut_if(Term condition, const std::string& site, llvm::ArrayRef<Term> causes) {
  if (const Term when = here(condition); !when.is_false()) events_.cuts.push_back({when, site, causes.vec()});
  if (path.decided(condition).is_true()) path.end();
}

void SymbolicState::note_outside_call() {
  events_.last_call = ite(here(~events_.overflows), trace(), events_.last_call);
  events_.accesses.push_back({.block = kTraceBlock, .when = path.condition()});
}

void SymbolicState::note_handed_over(const Scalar& pointer) {
  events_.hands_over_null |= here(equal(pointer.block, kNoBlock));
  for (const BlockId id : pointer.targets()) {
    Block& block = blocks_[id];
    const Term is_empty = block.has_length ? equal(block.extent, 0) : pool_->truth(true);
    if (block.is_handed_empty.exists()) block.is_handed_empty |= here(equal(pointer.block, id) & is_empty);
  }
}

void SymbolicState::note_move(const Scalar& to, const Scalar& from) {
  events_.moves_between_inputs |=
      here(points_into(to, Kind::Input) & points_into(from, Kind::Input) & ~equal(to.block, from.block));
}

void SymbolicState::note_copy(const Scalar& to, const Scalar& from, std::uint64_t bytes) {
  const auto range_in = [&](BlockId id, const Scalar& pointer) {
    return access_to(id, pointer, std::min(bytes, blocks_[id].size));
  };
  for (const BlockId target : to.targets()) {
    for (const BlockId source : from.targets()) {
      if (blocks_[target].is_addressable && blocks_[source].is_addressable)
        events_.copies.push_back({range_in(target, to), range_in(source, from)});
    }
  }
}

void SymbolicState::abandon(const std::string& why) {
  doubt_if(pool_->truth(true), why);
  events_.is_abandoned |= here(pool_->truth(true));
  path.end();
}

void SymbolicState::abort() {
  events_.last_trace = ite(path.condition(), trace(), events_.last_trace);
  events_.aborts |= path.condition();
  path.end();
}

void SymbolicState::fail_assert() {
  events_.fails_assert |= path.condition();
  abort();
}

void SymbolicState::exit(Term status) {
  for (const auto& [id, contents] : path.changed) {
    if (blocks_[id].kind != Kind::Global || id == kErrorNumberBlock) continue;
    throw Unmodelled{
        fmt::format("it calls exit after changing {}, which an exit handler could read", blocks_[id].name)};
  }
  events_.exit_status = ite(path.condition(), status, events_.exit_status);
  events_.last_trace = ite(path.condition(), trace(), events_.last_trace);
  events_.exits |= path.condition();
  path.end();
}

BlockId SymbolicState::add_block(Block block) {
  block.initial = std::make_shared<BlockContents>(pool_->truth(block.kind != Kind::Local && block.kind != Kind::Heap));
  block.is_written = block.is_read_first = pool_->truth(false);
  blocks_.push_back(std::move(block));
  return blocks_.size() - 1;
}

Term SymbolicState::extent_of(BlockId id) const {
  return blocks_[id].extent.exists() ? blocks_[id].extent : pool_->constant(64, blocks_[id].size);
}

const BlockContents& SymbolicState::contents(BlockId id) const {
  const auto changed = path.changed.find(id);
  return changed == path.changed.end() ? *blocks_.at(id).initial : *changed->second;
}

BlockContents& SymbolicState::contents_to_write(BlockId id) {
  std::shared_ptr<BlockContents>& contents = path.changed.try_emplace(id, blocks_.at(id).initial).first->second;
  if (contents.use_count() > 1) contents = std::make_shared<BlockContents>(*contents);
  return *contents;
}

void SymbolicState::start_lifetime(BlockId id) {
  path.changed[id] = std::make_shared<BlockContents>(pool_->truth(true));
}

// Notes how an access to this block can go wrong, and returns whether it can also go right.
bool SymbolicState::admit(BlockId id, const Scalar& pointer, unsigned bytes, bool is_write) {
  const Block& block = blocks_[id];
  const Term is_here = equal(pointer.block, id);
  const Term offset = pointer.bits;
  if (llvm::is_contained({Kind::Nothing, Kind::Unknown, Kind::Opaque, Kind::Function, Kind::Callback}, block.kind)) {
    // Only in the page at null is a crash certain.
    const Term is_near_null = pool_->truth(id == kNoBlock) & unsigned_less(offset, offset.like(kNullPageBytes));
    doubt_if(is_here & ~is_near_null, "it uses " + block.name);
    crash_if(is_here);
    return false;
  }
  const bool is_possible = bytes <= block.size && (!is_write || block.kind != Kind::Constant);
  const Term is_followed = is_possible ? ~unsigned_less(offset.like(block.size - bytes), offset) : pool_->truth(false);
  Term fits = is_followed;
  if (block.extent.exists()) {
    const Term last = offset + offset.like(bytes - 1);
    fits = unsigned_less(offset, block.extent) & unsigned_less(last, block.extent);
    cut_if(is_here & fits & ~is_followed & contents(id).is_alive(), block.name, {offset, block.extent});
  }
  if (block.kind == Kind::Input && (!block.extent.exists() || block.reach)) {
    doubt_if(is_here & ~fits, fmt::format("it may reach outside what {} is taken to point to", block.name));
  }
  if (block.has_length) events_.overruns |= here(is_here & ~fits & nonzero(block.extent));
  crash_if(is_here & ~(fits & contents(id).is_alive()));
  if (path.decided(is_here & ~is_followed).is_true()) path.end();
  return is_possible;
}

InputAccess SymbolicState::access_to(BlockId id, const Scalar& pointer, std::uint64_t bytes) const {
  const llvm::ConstantRange& offsets = pointer.bits->facts.range;
  return {.block = id,
          .begin = offsets.getUnsignedMin().getZExtValue(),
          .end = offsets.getUnsignedMax().getLimitedValue(blocks_[id].size - bytes) + bytes,
          .when = path.condition() & equal(pointer.block, id)};
}

void SymbolicState::note_access(const InputAccess& access) {
  events_.accesses.push_back(access);
  Block& block = blocks_[access.block];
  if (block.kind != Kind::Input) return;
  const Term when = access.when;
  if (block.is_used.exists()) block.is_used |= when;
  if (access.is_write) {
    block.is_written |= when;
  } else {
    block.is_read_first |= when & ~block.is_written;
  }
}

void SymbolicState::for_each_place(const Scalar& pointer, unsigned bytes, Term stored, Visitor visit) {
  use(pointer.word());
  const TermFacts& known = pointer.bits->facts;
  std::size_t places = 0;
  for (const BlockId id : pointer.targets()) {
    if (!admit(id, pointer, bytes, stored.exists())) continue;
    InputAccess reached = access_to(id, pointer, bytes);
    reached.is_write = stored.exists();
    if (pointer.bits.is_constant()) reached.stored = stored;
    if (blocks_[id].is_addressable) note_access(reached);
    for (std::uint64_t offset = reached.begin; offset <= reached.end - bytes; ++offset) {
      if ((offset & known.bits.Zero.getZExtValue()) != 0 || (~offset & known.bits.One.getZExtValue()) != 0) continue;
      if (++places > kMostPlaces || pool_->size() > 2 * kMostTerms) {
        throw Unmodelled{fmt::format("it indexes {}, which is too large", blocks_[id].name)};
      }
      const Term is_here = equal(pointer.block, id) & equal(pointer.bits, offset);
      if (auto& reach = blocks_[id].reach) {
        reach->try_emplace(offset + bytes, pool_->truth(false)).first->second |= path.condition() & is_here;
      }
      visit(is_here, id, offset);
    }
  }
}

std::optional<std::string> SymbolicState::constant_string(const Scalar& pointer) const {
  const auto [start, unset, block] = path.decided(pointer);
  if (!start.is_constant() || !block.is_constant() || !unset.is_zero()) return std::nullopt;
  const BlockId id = block->value.getZExtValue();
  if (blocks_[id].kind != Kind::Constant) return std::nullopt;
  std::string text;
  for (std::uint64_t offset = start->value.getZExtValue(); offset < blocks_[id].size; ++offset) {
    const Scalar byte = contents(id).read(offset, 1);
    if (!byte.bits.is_constant() || !byte.block.is_zero()) break;
    if (byte.bits.is_zero()) return text;
    text.push_back(static_cast<char>(byte.bits->value.getZExtValue()));
  }
  return std::nullopt;
}

Scalar SymbolicState::load(const Scalar& pointer, unsigned bytes) {
  std::optional<Scalar> value;
  for_each_place(pointer, bytes, /*stored=*/Term(), [&](Term is_here, BlockId id, std::uint64_t offset) {
    const Scalar there = path.decided(contents(id).read(offset, bytes));
    value = value ? select(is_here, there, *value) : there;
  });
  return value ? *value : Scalar::uninitialised(*pool_, bytes * 8);
}

void SymbolicState::store(const Scalar& pointer, const Scalar& value) {
  const unsigned bytes = value.bits.width() / 8;
  for_each_place(pointer, bytes, value.bits, [&](Term is_here, BlockId id, std::uint64_t offset) {
    BlockContents& target = contents_to_write(id);
    target.write(offset, is_here.is_true() ? value : select(is_here, value, target.read(offset, bytes)));
  });
}

void SymbolicState::copy(const Scalar& to, const Scalar& from, std::uint64_t bytes) {
  std::vector<Scalar> words;
  for_each_word(bytes, [&](std::uint64_t offset, unsigned size) { words.push_back(load(from.plus(offset), size)); });
  for_each_word(bytes, [&](std::uint64_t offset, unsigned) { store(to.plus(offset), words[offset / kPointerBytes]); });
}

Scalar SymbolicState::copy_to_local(const std::string& name, const Scalar& from, std::uint64_t bytes) {
  const Scalar local = Scalar::pointer(*pool_, add_block({.kind = Kind::Local, .name = name, .size = bytes}));
  start_lifetime(blocks_.size() - 1);
  copy(local, from, bytes);
  return local;
}

Term SymbolicState::points_into(const Scalar& pointer, Kind kind) const {
  return any_holds(*pool_, pointer.targets(),
                   [&](BlockId id) { return pool_->truth(blocks_[id].kind == kind) & equal(pointer.block, id); });
}

Scalar SymbolicState::advance(const Scalar& pointer, Term bytes) {
  const Scalar moved{pointer.bits + bytes, pointer.unset, pointer.block};
  if (bytes.is_zero()) return moved;
  for (const BlockId id : pointer.targets()) {
    const Block& block = blocks_[id];
    const Term is_here = equal(pointer.block, id);
    if (block.kind == Kind::Unknown || block.kind == Kind::Opaque) {
      doubt_if(is_here, "it uses " + block.name);
    } else {
      silent_fault_if(is_here & unsigned_less(extent_of(id), moved.bits), "it may form a pointer out of bounds");
    }
  }
  return moved;
}

void SymbolicState::check_comparable(const Scalar& a, const Scalar& b, const llvm::ICmpInst& comparison) {
  for (const BlockId in_a : a.targets()) {
    for (const BlockId in_b : b.targets()) {
      const BlockId unknown = blocks_[in_a].kind == Kind::Unknown ? in_a : in_b;
      if (blocks_[unknown].kind == Kind::Unknown) {
        doubt_if(equal(a.block, in_a) & equal(b.block, in_b), "it uses " + blocks_[unknown].name);
      } else if (in_a < in_b) {
        check_distinct(a, in_a, b, in_b, comparison);
      } else if (in_b < in_a) {
        check_distinct(b, in_b, a, in_a, comparison);
      }
    }
  }
}

// `in_a` is the older block.
void SymbolicState::check_distinct(const Scalar& a, BlockId in_a, const Scalar& b, BlockId in_b,
                                   const llvm::ICmpInst& comparison) {
  const Block& first = blocks_[in_a];
  const Block& second = blocks_[in_b];
  const Term is_here = equal(a.block, in_a) & equal(b.block, in_b);
  const auto is_inside = [&](const Scalar& pointer, BlockId id) {
    return unsigned_less(pointer.bits, extent_of(id)) & contents(id).is_alive();
  };
  Term is_plainly_unequal = pool_->truth(false);
  if (first.kind == Kind::Nothing) {
    // What a search such as strchr has found is not the argument itself.
    const bool is_argument = second.is_shared && in_b > kErrorNumberBlock && second.kind != Kind::Global &&
                             b.bits.is_zero() && !llvm::is_contained(b.targets(), kNoBlock);
    if (is_argument && !second.is_nullable && !only_checks(comparison)) {
      doubt_if(is_here, fmt::format("it tests {} for null, which its callers are not taken to pass", second.name));
    }
    is_plainly_unequal = equal(a.bits, 0);
  } else if (first.kind == Kind::Function && second.kind == Kind::Function) {
    is_plainly_unequal = pool_->truth(true);
  } else if (second.kind == Kind::Local || second.kind == Kind::Heap || second.may_equal == in_a) {
    is_plainly_unequal = is_inside(a, in_a) & is_inside(b, in_b);
  }
  doubt_if(comparison.isEquality() ? is_here & ~is_plainly_unequal : is_here,
           "it compares pointers to different objects");
}

}  // namespace equiv::prover
