#include <fmt/format.h>

#include "core/prover/models/models.h"
#include "core/prover/program/linked_module.h"
#include "core/prover/program/patterns.h"
#include "core/prover/smt/floats.h"
#include "core/prover/symbolic/operations.h"

namespace equiv::prover {
namespace {

namespace Intrinsic = llvm::Intrinsic;
using Arguments = llvm::ArrayRef<Scalar>;

std::uint64_t fixed_length(SymbolicState& machine, const llvm::MemIntrinsic& call, const Scalar& length) {
  if (call.isVolatile()) throw Unmodelled{"it uses volatile memory"};
  if (!length.bits.is_constant() || !length.block.is_zero() || length.bits->value.ugt(kLargestBlock)) {
    throw Unmodelled{"it copies or fills memory whose length is not a small constant"};
  }
  machine.use(length.word());
  return length.bits->value.getZExtValue();
}

void transfer(SymbolicState& machine, const llvm::MemTransferInst& call, Arguments arguments) {
  const Scalar& to = arguments[0];
  const Scalar& from = arguments[1];
  const std::uint64_t length = fixed_length(machine, call, arguments[2]);
  if (llvm::isa<llvm::MemCpyInst>(call)) {
    // Clang assigns a struct to itself with memcpy, so an exact overlap is allowed.
    const Term reach = to.bits.like(length);
    const Term is_near = unsigned_less(to.bits - from.bits, reach) | unsigned_less(from.bits - to.bits, reach);
    machine.silent_fault_if(equal(to.block, from.block) & is_near & ~equal(to.bits, from.bits),
                            "it may call memcpy on memory that overlaps");
    machine.note_copy(to, from, length);
  }
  machine.copy(to, from, length);
}

void fill(SymbolicState& machine, const llvm::MemSetInst& call, Arguments arguments) {
  const Scalar byte = arguments[1];
  machine.doubt_if(nonzero(byte.unset), "it may fill memory with an uninitialised value");
  for_each_word(fixed_length(machine, call, arguments[2]), [&](std::uint64_t offset, unsigned bytes) {
    Term word = byte.bits;
    while (word.width() < bytes * 8) word = concat(byte.bits, word);
    machine.store(arguments[0].plus(offset), computed_from(machine, byte, word));
  });
}

BlockId local_block(SymbolicState& machine, const Scalar& pointer) {
  const std::vector<BlockId> targets = pointer.targets();
  if (targets.size() != 1 || machine.block(targets[0]).kind != Block::Kind::Local) {
    throw Unmodelled{"it marks the lifetime of something that is not a local"};
  }
  return targets[0];
}

std::optional<SymbolicValue> call_pure(SymbolicState& machine, const llvm::CallBase& call, Arguments arguments) {
  switch (call.getIntrinsicID()) {
    // Its operand may be a pointer.
    case Intrinsic::expect:
    case Intrinsic::threadlocal_address: return SymbolicValue{arguments[0]};
    // The optimiser decides this one, so the proof must hold either way.
    case Intrinsic::is_constant: return SymbolicValue{Scalar::integer(machine.pool().variable("is_constant", 1))};
    default: break;
  }
  const auto is_number = [](const llvm::Value* value) {
    return value->getType()->isIntegerTy() || value->getType()->isFloatingPointTy();
  };
  if (call.arg_empty() || !llvm::all_of(call.args(), is_number)) return std::nullopt;
  std::optional<SymbolicValue> result = compute(machine, call, arguments);
  if (!result) return std::nullopt;
  const Term before = machine.error_number();
  const Term after = errno_after(call, bits_of(words_of(arguments)), before);
  if (after != before) machine.set_error_number(after);
  return result;
}

// Returns whether the callee is one of those that are called for their effect alone.
bool call_for_effect(SymbolicState& machine, const llvm::CallBase& call, const llvm::Function& callee,
                     Arguments arguments) {
  const Intrinsic::ID id = callee.getIntrinsicID();
  const llvm::StringRef name = callee.getName();
  if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call)) {
    transfer(machine, *copy, arguments);
  } else if (const auto* set = llvm::dyn_cast<llvm::MemSetInst>(&call)) {
    fill(machine, *set, arguments);
  } else if (id == Intrinsic::lifetime_start) {
    machine.start_lifetime(local_block(machine, arguments[1]));
  } else if (id == Intrinsic::lifetime_end) {
    machine.end_lifetime(local_block(machine, arguments[1]));
  } else if (id == Intrinsic::assume && !call.hasOperandBundles()) {
    machine.silent_fault_if(~arguments[0].bits | arguments[0].unset, "it assumes something that may be untrue");
  } else if (id == Intrinsic::ubsantrap || name.starts_with("_ZSt21__glibcxx_assert_fail")) {
    machine.crash_if(machine.pool().truth(true));
  } else if (name == "__assert_fail") {
    machine.fail_assert();
  } else if (name == "abort") {
    machine.abort();
  } else if (name == "exit" && arguments.size() == 1 && arguments[0].bits.width() == 32) {
    machine.exit(computed_from(machine, arguments, arguments[0].bits).bits);
  } else {
    return false;
  }
  return true;
}

}  // namespace

SymbolicValue call_library(SymbolicState& machine, const llvm::CallBase& call, const llvm::Function& callee,
                           llvm::ArrayRef<SymbolicValue> arguments) {
  if (uses_vectors(call)) throw Unmodelled{"it uses vectors"};
  const SymbolicValue scalars = flattened(arguments);
  if (auto result = call_pure(machine, call, scalars)) return *result;
  if (call_for_effect(machine, call, callee, scalars)) return {};
  const llvm::StringRef name = callee.getName();
  if (name == kUnknownOfModels) {
    const Term value = uninterpreted(name.str(), call.getType()->getIntegerBitWidth(), bits_of(words_of(scalars)));
    return {computed_from(machine, scalars, value)};
  }
  if (name == "__errno_location") return {Scalar::pointer(machine.pool(), kErrorNumberBlock)};
  for (const auto model : {call_allocator, call_on_characters, call_to_print, call_system, call_to_throw}) {
    if (auto result = model(machine, {call, name, arguments})) return *result;
  }
  throw Unmodelled{fmt::format("it calls {}, which has no model", source_name(callee))};
}

}  // namespace equiv::prover
