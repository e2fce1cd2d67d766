// What calls do to the TraceBuilder.
#include <fmt/format.h>
#include <llvm/IR/InlineAsm.h>

#include "core/model/text.h"
#include "core/prover/lockstep/library.h"
#include "core/prover/lockstep/trace_builder.h"
#include "core/prover/models/models.h"
#include "core/prover/passes/passes.h"
#include "core/prover/program/patterns.h"
#include "core/prover/smt/floats.h"

namespace equiv::prover::lockstep {
namespace {

using llvm::dyn_cast;

// Of the functions that the library declares const, these take any integer. Others may trap, as div does.
constexpr std::string_view kNeverTrap = "htonl htons ntohl ntohs ffs ffsl ffsll pthread_equal gnu_dev_*";

// What sets an instruction apart from others of its kind, besides its operands.
std::string manner_of(const llvm::Instruction& instruction) {
  const llvm::DataLayout& layout = instruction.getDataLayout();
  if (const auto* call = dyn_cast<llvm::CallBase>(&instruction)) {
    std::string text = convention_of(*call->getFunctionType(), call->getAttributes(), call->getCallingConv(), layout);
    // Those beyond a variadic function's own are passed by their types.
    for (const llvm::Use& argument : call->args()) text += ' ' + ir::call_type(*argument->getType());
    const auto* assembly = dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
    if (assembly == nullptr) return text;
    return fmt::format("{} {} {} {}", text, static_cast<int>(assembly->getDialect()), assembly->getConstraintString(),
                       assembly->getAsmString());
  }
  const auto with = [&](auto... details) {
    return fmt::format("{} {} {} {}", instruction.getOpcodeName(), ir::call_type(*instruction.getType()),
                       instruction.isVolatile(), fmt::join(std::array{static_cast<std::uint64_t>(details)...}, " "));
  };
  if (const auto* slot = dyn_cast<llvm::AllocaInst>(&instruction))
    return with(layout.getTypeAllocSize(slot->getAllocatedType()).getFixedValue(),
                std::max(slot->getAlign().value(), kAlignmentOfTheStack));
  if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction))
    return with(load->getOrdering(), load->getSyncScopeID());
  if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction))
    return with(store->getOrdering(), store->getSyncScopeID());
  if (const auto* fence = dyn_cast<llvm::FenceInst>(&instruction))
    return with(fence->getOrdering(), fence->getSyncScopeID());
  if (const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return with(update->getOperation(), update->getOrdering(), update->getSyncScopeID());
  const auto& swap = llvm::cast<llvm::AtomicCmpXchgInst>(instruction);
  return with(swap.isWeak(), swap.getSuccessOrdering(), swap.getFailureOrdering(), swap.getSyncScopeID());
}

}  // namespace

bool sets_errno_though_pure(const llvm::Function& function) {
  return is_listed(function.getName(), "atoi atol atoll atof");
}

void TraceBuilder::record_effect(const llvm::Instruction& instruction, Checkpoint checkpoint,
                                 llvm::ArrayRef<BitValue> operands) {
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function* callee = callee_of(instruction);
  checkpoint.label += ' ' + manner_of(instruction);
  for (const BitValue& operand : operands) {
    checkpoint.label += fmt::format(" {}", operand.bits.width());
    checkpoint.values.insert(checkpoint.values.end(), {operand.bits, operand.unset});
  }
  checkpoint.memory = state.shared;
  add_checkpoint(std::move(checkpoint));
  report_unset();
  const Term told = listener() ? listener()->effect(instruction, state.condition(), bits_of(operands)) : Term();

  state.clock = uninterpreted("tick", kAddressWidth, state.clock);
  if (callee != nullptr && is_printer(*callee)) return;
  state.epoch = state.clock;
  state.shared.bytes = uninterpreted("memory after", kAddressWidth, state.clock);
  if (!premises_.memory_is_set) state.shared.unset = uninterpreted("unset memory after", kAddressWidth, state.clock);
  if (instruction.getType()->isVoidTy()) return;
  const unsigned width = width_of(*instruction.getType(), layout_);
  const bool is_set = llvm::isa<llvm::AllocaInst>(instruction) ||
                      (call != nullptr && call->hasRetAttr(llvm::Attribute::NoUndef)) ||
                      (callee != nullptr && callee->isDeclaration() && !instruction.getType()->isAggregateType());
  BitValue result = BitValue::set(uninterpreted("result", width, state.clock));
  if (!is_set) result.unset = uninterpreted("unset result", width, state.clock);
  define(instruction, told.exists() ? BitValue::set(told) : result);
}

// Returns whether the call is one that only says something about the function's own state.
bool TraceBuilder::mark(const llvm::CallBase& call) {
  if (passes::is_use_marker(call)) {
    state.faults.use(value_of(*call.getArgOperand(0)));
  } else if (passes::is_check_marker(call)) {
    const BitValue is_ok = value_of(*call.getArgOperand(0));
    const SanitizerCheck check{.kind = llvm::cast<llvm::ConstantInt>(call.getArgOperand(1))};
    if (check.kind->equalsInt(SanitizerCheck::kNullRange)) {
      state.faults.has_passed_null |= ~is_ok.bits & ~state.faults.has_overflowed;
      return true;
    }
    state.faults.use(is_ok);
    (check.is_for_overflow() ? state.faults.has_overflowed : state.faults.has_crashed) |= ~is_ok.bits;
    report_unset();
    if (listener()) listener()->fault(state.condition(), ~is_ok.bits, check.kind);
  } else if (passes::is_unset_marker(call)) {
    define(call, BitValue::uninitialised(pool_, width_of(*call.getType(), layout_)));
  } else if (call.getIntrinsicID() == llvm::Intrinsic::assume && !call.hasOperandBundles()) {
    state.faults.has_overflowed |= ~value_of(*call.getArgOperand(0)).bits;
  } else if (call.getIntrinsicID() == llvm::Intrinsic::ubsantrap ||
             calls_library(call, "_ZSt21__glibcxx_assert_fail*")) {
    if (listener()) listener()->effect(call, state.condition(), {});
    state.end();
  } else if (const auto own = llvm::isa<llvm::LifetimeIntrinsic>(call)
                                  ? private_positions_.find(origin_of(*call.getArgOperand(1)))
                                  : private_positions_.end();
             own != private_positions_.end()) {
    state.privates[own->second] = {Memory::filled(BitValue::uninitialised(pool_, 8)),
                                   pool_.truth(call.getIntrinsicID() == llvm::Intrinsic::lifetime_start)};
  } else {
    return listener() && llvm::isa<llvm::LifetimeIntrinsic>(call);
  }
  return true;
}

std::optional<BitValue> TraceBuilder::value_of_call(const llvm::CallBase& call, llvm::ArrayRef<BitValue> arguments) {
  if (std::optional<BitValue> value = evaluate(call, arguments, state.faults)) {
    // A listener hears of the sanitizer's check for a count of the zeros in zero.
    if (listener() && call.getType()->isIntegerTy()) value = computed_from(arguments, value->bits, state.faults);
    return value;
  }
  // An intrinsic on integers that has no model is still a function of its arguments.
  if (!llvm::isa<llvm::IntrinsicInst>(call) || !call.doesNotAccessMemory() || arguments.empty() || uses_vectors(call) ||
      call.getType()->isVoidTy() || call.getType()->isFloatingPointTy())
    return std::nullopt;
  const llvm::Function& callee = *call.getCalledFunction();
  if (!callee.isSpeculatable() &&
      !llvm::is_contained({llvm::Intrinsic::eh_typeid_for, llvm::Intrinsic::is_constant}, call.getIntrinsicID()))
    return std::nullopt;
  const Term value = uninterpreted(callee.getName().str(), width_of(*call.getType(), layout_), bits_of(arguments));
  return computed_from(arguments, value, state.faults);
}

// Returns whether the callee is one of the system's that only look, as strlen does. Such a call may move or go.
bool TraceBuilder::call_read_only(const llvm::CallBase& call, llvm::ArrayRef<BitValue> arguments) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee != nullptr && callee->getName() == kUnknownOfModels) {
    const unsigned width = width_of(*call.getType(), layout_);
    define(call, BitValue::set(uninterpreted(kUnknownOfModels.str(), width, bits_of(arguments))));
    return true;
  }
  if (!calls_library(call) || !setting_.system_symbols.contains(callee->getName().str()) || !call.onlyReadsMemory() ||
      !call.doesNotThrow() || call.getType()->isVoidTy() || call.hasByValArgument())
    return false;
  if (setting_.may_read_errno && sets_errno_though_pure(*callee)) return false;
  const std::string name = callee->getName().str() + ' ' + manner_of(call);
  llvm::SmallVector<Term> operands = bits_of(arguments);
  operands.insert(operands.begin(), call.doesNotAccessMemory() ? pool_.truth(false) : state.shared.bytes);
  define(call, BitValue::set(uninterpreted(name, width_of(*call.getType(), layout_), operands)));
  if (call.doesNotAccessMemory()) {
    const auto is_integer = [](const llvm::Use& argument) { return argument->getType()->isIntegerTy(); };
    if (llvm::any_of(call.args(), is_integer) && !is_listed(callee->getName(), kNeverTrap))
      state.faults.has_crashed |= uninterpreted("trap in " + name, 1, operands);
    return true;
  }
  const auto happens = [&](const char* fault, Term cause) {
    llvm::SmallVector<Term> causes = operands;
    causes.push_back(cause);
    return uninterpreted(fault + name, 1, causes);
  };
  state.faults.has_crashed |= happens("crash in ", state.epoch);
  if (!premises_.memory_is_set) state.faults.has_used_unset |= happens("unset in ", state.shared.unset);
  return true;
}

Term TraceBuilder::perform_call(const llvm::CallBase& call) {
  const Term never = pool_.truth(false);
  if (mark(call)) return never;
  if (passes::is_rethrow_marker(call)) {
    state.exception = extract(value_of(*call.getArgOperand(0)).bits, 0, kAddressWidth);
    return ~never;
  }
  if (calls_library(call, "abort __assert_fail")) {
    add_checkpoint({.label = "abort", .difference = "when they abort"});
    if (listener()) listener()->effect(call, state.condition(), {});
    state.end();
    return never;
  }
  if (const auto* intrinsic = dyn_cast<llvm::MemIntrinsic>(&call);
      intrinsic != nullptr && !intrinsic->isVolatile() && !listener()) {
    transfer(*intrinsic);
    return never;
  }
  if (call.hasFnAttr(llvm::Attribute::ReturnsTwice) || call.hasOperandBundles() || llvm::isa<llvm::CallBrInst>(call))
    give_up("it makes a call that has no model");

  std::vector<BitValue> operands = values_of(call.args());
  for (const auto& [position, argument] : llvm::enumerate(operands)) {
    if (!call.paramHasAttr(position, llvm::Attribute::NoUndef)) continue;
    state.faults.use(argument);
    argument = BitValue::set(argument.bits);
  }
  if (llvm::isa<llvm::IntrinsicInst>(call) || !setting_.may_read_errno) {
    if (const std::optional<BitValue> value = value_of_call(call, operands)) {
      define_computed(call, operands, *value);
      state.math_error = errno_after(call, bits_of(operands), state.math_error);
      return never;
    }
  }
  if (!listener() && call_read_only(call, operands)) return never;

  Checkpoint checkpoint{.difference = "their calls through pointers, or their assembly"};
  if (const auto* callee = dyn_cast<llvm::Function>(call.getCalledOperand())) {
    checkpoint.label = setting_.counterparts.identity(*callee);
    checkpoint.difference = is_printer(*callee) ? "what they print" : "their calls to " + source_name(*callee);
    if (llvm::isa<llvm::LifetimeIntrinsic>(call)) checkpoint.difference = "the locals whose addresses they pass on";
  } else if (!call.isInlineAsm()) {
    operands.push_back(value_of(*call.getCalledOperand()));
  }
  record_effect(call, std::move(checkpoint), operands);
  if (call.doesNotThrow()) return never;
  if (listener()) {
    state.exception = pool_.named("exception", kAddressWidth);
    return listener()->throws(call);
  }
  state.exception = uninterpreted("exception", kAddressWidth, state.clock);
  return uninterpreted("throws", 1, state.clock);
}

// Which handler is chosen depends on the exception and on the handlers that there are.
void TraceBuilder::catch_exception(const llvm::LandingPadInst& pad) {
  std::string name = "selector";
  llvm::SmallVector<Term> operands{state.exception};
  for (unsigned index = 0; index < pad.getNumClauses(); ++index) {
    const llvm::Constant& clause = *pad.getClause(index);
    name += pad.isCatch(index) ? " catch" : " filter";
    if (!clause.getType()->isEmptyTy()) operands.push_back(value_of(clause).bits);
  }
  const BitValue whole = BitValue::set(state.exception).resized(width_of(*pad.getType(), layout_));
  define(pad, whole.with(BitValue::set(uninterpreted(name, 32, operands)), kAddressWidth));
}

}  // namespace equiv::prover::lockstep
