// Each allocation is a new block. One more input says which of a run's allocations fails, if any does.
#include <cerrno>

#include "core/prover/symbolic/operations.h"
#include "core/prover/symbolic/trace.h"

namespace equiv::prover {
namespace {

using Kind = Block::Kind;
using Allocator = Block::Allocator;

constexpr const char* kSite = "memory that it allocates";
// Of an allocation whose size varies: all of it is followed if it is at most this, and else so much for each element.
constexpr std::uint64_t kSmallAllocation = 256;
constexpr std::uint64_t kBytesOfElement = 4;

Term number(SymbolicState& machine, const Scalar& size) { return computed_from(machine, size, size.bits).bits; }

BlockId allocate(SymbolicState& machine, Term size, Allocator allocator) {
  machine.assume("at most one allocation fails");
  size = machine.path.decided(size);
  const std::uint64_t most = size->facts.range.getUnsignedMax().getZExtValue();
  const bool is_followed_whole = most <= (size.is_constant() ? kLargestBlock : kSmallAllocation);
  if (!is_followed_whole && machine.unwind_limits() == nullptr)
    throw Unmodelled{"it allocates memory of no fixed size"};
  const BlockId id = machine.add_block({
      .kind = Kind::Heap,
      .name = kSite,
      .size = is_followed_whole ? most : kBytesOfElement * machine.unwind_limits()->elements(kSite),
      .extent = size.is_constant() && is_followed_whole ? Term() : size,
      .allocator = allocator,
  });
  machine.start_lifetime(id);
  return id;
}

// The result of malloc or its kin, which has made that block.
Scalar unless_it_fails(SymbolicState& machine, BlockId id, Term fails) {
  machine.contents_to_write(id).die_if(fails);
  const Term error = machine.error_number();
  machine.set_error_number(ite(fails, error.like(ENOMEM), error));
  return select(fails, Scalar::pointer(machine.pool(), kNoBlock), Scalar::pointer(machine.pool(), id));
}

void release(SymbolicState& machine, const Scalar& pointer, Allocator allocator, Term when) {
  for (const BlockId id : pointer.targets()) {
    const Term is_here = machine.path.decided(equal(pointer.block, id)) & when;
    const Block& block = machine.block(id);
    if (block.kind != Kind::Heap) {
      const Term is_null = machine.pool().truth(id == kNoBlock) & equal(pointer.bits, 0);
      machine.doubt_if(is_here & ~is_null, "it frees memory that it did not allocate");
    } else if (block.allocator != allocator) {
      machine.doubt_if(is_here, "it mixes up free, delete and delete[]");
    } else {
      machine.crash_if(is_here & (nonzero(pointer.bits) | ~machine.contents(id).is_alive()));
      machine.contents_to_write(id).die_if(is_here);
    }
  }
}

BlockId allocate_zeros(SymbolicState& machine, Term count, Term size) {
  machine.doubt_if(overflows(Op::Mul, count, size, /*is_signed=*/false), "it may allocate more than there can be");
  const BlockId id = allocate(machine, count * size, Allocator::Malloc);
  for_each_word(machine.block(id).size, [&](std::uint64_t offset, unsigned bytes) {
    machine.contents_to_write(id).write(offset, Scalar::integer(machine.pool().constant(bytes * 8, 0)));
  });
  return id;
}

Scalar reallocate(SymbolicState& machine, const Scalar& pointer, Term size) {
  machine.doubt_if(nonzero(pointer.block) & equal(size, 0), "it may call realloc with a size of zero");
  const BlockId moved = allocate(machine, size, Allocator::Malloc);
  for (const BlockId id : pointer.targets()) {
    const Block& old = machine.block(id);
    if (old.kind != Kind::Heap) continue;
    const Term is_here = equal(pointer.block, id);
    // Zeros from calloc may lie beyond the part that is followed.
    const Term followed = size.like(static_cast<std::int64_t>(old.size));
    machine.cut_if(is_here & unsigned_less(followed, machine.extent_of(id)), kSite, {machine.extent_of(id)});
    for_each_word(std::min(old.size, machine.block(moved).size), [&](std::uint64_t offset, unsigned bytes) {
      Scalar word = machine.contents(id).read(offset, bytes);
      for (unsigned byte = 0; byte < bytes; ++byte) {
        const Term is_kept = unsigned_less(size.like(static_cast<std::int64_t>(offset + byte)), machine.extent_of(id));
        const Term mask = machine.pool().constant(llvm::APInt::getBitsSet(bytes * 8, byte * 8, byte * 8 + 8));
        word.unset |= ite(is_kept, mask.like(0), mask);
      }
      BlockContents& contents = machine.contents_to_write(moved);
      contents.write(offset, select(is_here, word, contents.read(offset, bytes)));
    });
  }
  const Term fails = machine.count_allocation();
  release(machine, pointer, Allocator::Malloc, ~fails);
  return unless_it_fails(machine, moved, fails);
}

}  // namespace

std::optional<SymbolicValue> call_allocator(SymbolicState& machine, const LibraryCall& call) {
  if (llvm::any_of(call.arguments, [](const Scalar& argument) { return argument.bits.width() != 64; }))
    return std::nullopt;
  const auto size = [&](std::size_t position) { return number(machine, call.arguments[position]); };
  const auto or_null = [&](BlockId id) {
    return SymbolicValue{unless_it_fails(machine, id, machine.count_allocation())};
  };
  if (call.is("malloc", 1)) return or_null(allocate(machine, size(0), Allocator::Malloc));
  if (call.is("calloc", 2)) return or_null(allocate_zeros(machine, size(0), size(1)));
  if (call.is("realloc", 2)) return SymbolicValue{reallocate(machine, call.arguments[0], size(1))};
  if (call.is("_Znwm _Znam", 1)) {
    throw_bad_alloc_if(machine, machine.count_allocation());
    const BlockId id = allocate(machine, size(0), call.name == "_Znwm" ? Allocator::New : Allocator::NewArray);
    return SymbolicValue{Scalar::pointer(machine.pool(), id)};
  }
  const Term always = machine.pool().truth(true);
  if (call.is("free", 1)) {
    release(machine, call.arguments[0], Allocator::Malloc, always);
  } else if (call.is("_ZdlPv", 1) || call.is("_ZdlPvm", 2)) {
    release(machine, call.arguments[0], Allocator::New, always);
  } else if (call.is("_ZdaPv", 1) || call.is("_ZdaPvm", 2)) {
    release(machine, call.arguments[0], Allocator::NewArray, always);
  } else {
    return std::nullopt;
  }
  return SymbolicValue();
}

}  // namespace equiv::prover
