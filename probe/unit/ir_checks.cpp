#include "probe/unit/ir_checks.h"

#include <fmt/format.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace equiv::probe {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::Value;
using Builder = llvm::IRBuilder<>;

struct Fault {
  std::uint8_t trap = 0;     // as Clang numbers them; the prover has code run on past the first, with a wrapped value
  std::string_view handler;  // UBSan's, through which a run reports it
};

constexpr Fault kOverflow{0, "add_overflow_abort"};
constexpr Fault kBadShift{8, "shift_out_of_bounds_abort"};
constexpr Fault kBadCount{8, "invalid_builtin_abort"};

// Null stands for false.
Value* either(Builder& builder, Value* a, Value* b) {
  if (a == nullptr || b == nullptr) return a != nullptr ? a : b;
  return builder.CreateOr(a, b);
}

Value* wraps(Builder& builder, const Instruction& operation, bool is_signed) {
  namespace ids = llvm::Intrinsic;
  Value* a = operation.getOperand(0);
  const auto by = [&](ids::ID if_signed, ids::ID if_unsigned) {
    return builder.CreateExtractValue(
        builder.CreateBinaryIntrinsic(is_signed ? if_signed : if_unsigned, a, operation.getOperand(1)), 1);
  };
  switch (operation.getOpcode()) {
    case Instruction::Add: return by(ids::sadd_with_overflow, ids::uadd_with_overflow);
    case Instruction::Sub: return by(ids::ssub_with_overflow, ids::usub_with_overflow);
    case Instruction::Mul: return by(ids::smul_with_overflow, ids::umul_with_overflow);
    case Instruction::Shl: {
      Value* amount = operation.getOperand(1);
      const auto back = is_signed ? Instruction::AShr : Instruction::LShr;
      return builder.CreateICmpNE(builder.CreateBinOp(back, builder.CreateShl(a, amount), amount), a);
    }
    default:
      return builder.CreateICmpNE(
          builder.CreateIntCast(builder.CreateTrunc(a, operation.getType()), a->getType(), is_signed), a);
  }
}

// Each take_ function returns where the instruction gives poison, and leaves it one that never does.

Value* take_bad_shift(Builder& builder, Instruction& instruction) {
  if (!instruction.isShift()) return nullptr;
  Value* amount = instruction.getOperand(1);
  const unsigned width = amount->getType()->getIntegerBitWidth();
  if (llvm::computeKnownBits(amount, instruction.getDataLayout()).getMaxValue().ult(width)) return nullptr;
  Value* limit = llvm::ConstantInt::get(amount->getType(), width);
  instruction.setOperand(1, builder.CreateURem(amount, limit));
  return builder.CreateICmpUGE(amount, limit);
}

Value* take_bad_count(Builder& builder, Instruction& instruction) {
  auto* call = dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (call == nullptr || !llvm::is_contained({llvm::Intrinsic::ctlz, llvm::Intrinsic::cttz}, call->getIntrinsicID()) ||
      call->getArgOperand(1) != builder.getTrue())
    return nullptr;
  call->setArgOperand(1, builder.getFalse());
  return builder.CreateIsNull(call->getArgOperand(0));
}

// Where nsw, nuw, exact, disjoint or nneg is untrue.
Value* take_broken_promise(Builder& builder, Instruction& instruction) {
  if (auto* call = dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    if (call->getIntrinsicID() != llvm::Intrinsic::abs || call->getArgOperand(1) != builder.getTrue()) return nullptr;
    call->setArgOperand(1, builder.getFalse());
    const unsigned width = call->getType()->getIntegerBitWidth();
    return builder.CreateICmpEQ(call->getArgOperand(0), builder.getInt(llvm::APInt::getSignedMinValue(width)));
  }
  if (!instruction.hasPoisonGeneratingFlags()) return nullptr;
  Value* a = instruction.getOperand(0);
  Value* broken = nullptr;
  if (isa<llvm::OverflowingBinaryOperator, llvm::TruncInst>(instruction)) {
    if (instruction.hasNoSignedWrap()) broken = wraps(builder, instruction, /*is_signed=*/true);
    if (instruction.hasNoUnsignedWrap()) broken = either(builder, broken, wraps(builder, instruction, false));
  } else if (isa<llvm::PossiblyExactOperator>(instruction)) {
    Value* b = instruction.getOperand(1);
    Value* result = builder.CreateBinOp(llvm::cast<llvm::BinaryOperator>(instruction).getOpcode(), a, b);
    broken =
        builder.CreateICmpNE(instruction.isShift() ? builder.CreateShl(result, b) : builder.CreateMul(result, b), a);
  } else if (isa<llvm::PossiblyDisjointInst>(instruction)) {
    broken = builder.CreateIsNotNull(builder.CreateAnd(a, instruction.getOperand(1)));
  } else if (isa<llvm::PossiblyNonNegInst>(instruction)) {
    broken = builder.CreateIsNeg(a);
  }
  if (broken != nullptr) instruction.dropPoisonGeneratingFlags();
  return broken;
}

// Whether poison in that operand does its harm there, rather than flowing into a result.
bool is_harmful(const llvm::Use& use) {
  const auto& user = *llvm::cast<Instruction>(use.getUser());
  if (user.isIntDivRem()) return use.getOperandNo() == 1;
  if (isa<llvm::IntrinsicInst>(user)) return user.mayHaveSideEffects() || user.mayReadFromMemory();
  return user.isTerminator() || isa<llvm::CallBase, llvm::AllocaInst>(user) || user.mayReadOrWriteMemory();
}

bool is_surely_used(const Instruction& instruction, int depth = 0) {
  constexpr int kDeepest = 8;
  return depth < kDeepest &&
         llvm::any_of(
             instruction.uses(),
             [&](const llvm::Use& use) {
               const auto& user = *llvm::cast<Instruction>(use.getUser());
               return user.getParent() == instruction.getParent() && !isa<llvm::PHINode>(user) &&
                      (is_harmful(use) || (llvm::propagatesPoison(use) && is_surely_used(user, depth + 1)));
             });
}

std::vector<Instruction*> instructions_of(llvm::Function& function) {
  std::vector<Instruction*> instructions;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    for (Instruction& instruction : *block) instructions.push_back(&instruction);
  }
  return instructions;
}

struct Check {
  Instruction* before = nullptr;
  Value* fails = nullptr;
  Fault fault;
};

// Follows one kind of poison from where it arises to where it is used.
class Tracker {
 public:
  Tracker(Fault fault, std::vector<Check>& checks) : fault_(fault), checks_(checks) {}

  void add_source(Instruction& instruction, Value* condition) {
    if (condition == nullptr) return;
    if (is_surely_used(instruction)) {
      checks_.push_back({&instruction, condition, fault_});
    } else {
      own_[&instruction] = condition;
    }
  }

  // Each instruction comes after its operands, unless it is a phi.
  void follow(llvm::ArrayRef<Instruction*> instructions) {
    spread_taint();
    for (Instruction* instruction : instructions) {
      if (tainted_.contains(instruction)) poison_[instruction] = poison_of(*instruction);
      for (const llvm::Use& use : instruction->operands()) {
        if (Value* poison = poison_.lookup(use); poison != nullptr && is_harmful(use))
          checks_.push_back({instruction, poison, fault_});
      }
    }
    for (Instruction* instruction : instructions) {
      auto* phi = dyn_cast<llvm::PHINode>(instruction);
      if (phi == nullptr || !tainted_.contains(phi)) continue;
      for (llvm::BasicBlock* block : phi->blocks())
        llvm::cast<llvm::PHINode>(poison_[phi])->addIncoming(or_false(phi->getIncomingValueForBlock(block)), block);
    }
  }

 private:
  void spread_taint() {
    auto pending = llvm::to_vector(llvm::make_first_range(own_));
    while (!pending.empty()) {
      const Value* next = pending.pop_back_val();
      if (!tainted_.insert(next).second) continue;
      for (const llvm::Use& use : next->uses()) {
        // One truth value cannot say which lanes of a vector are poison.
        const llvm::User* user = use.getUser();
        if (!is_harmful(use) && !isa<llvm::FreezeInst>(user) && !user->getType()->isVectorTy()) pending.push_back(user);
      }
    }
  }

  Value* or_false(Value* value) const {
    Value* poison = poison_.lookup(value);
    return poison != nullptr ? poison : llvm::ConstantInt::getFalse(value->getContext());
  }

  Value* poison_of(Instruction& instruction) const {
    Builder builder(&instruction);
    if (isa<llvm::PHINode>(instruction)) return builder.CreatePHI(builder.getInt1Ty(), instruction.getNumOperands());
    if (auto* choice = dyn_cast<llvm::SelectInst>(&instruction)) {
      return either(builder, poison_.lookup(choice->getCondition()),
                    builder.CreateSelect(choice->getCondition(), or_false(choice->getTrueValue()),
                                         or_false(choice->getFalseValue())));
    }
    Value* poison = own_.lookup(&instruction);
    for (const llvm::Use& use : instruction.operands()) {
      if (!is_harmful(use)) poison = either(builder, poison, poison_.lookup(use));
    }
    return poison;
  }

  Fault fault_;
  std::vector<Check>& checks_;
  llvm::DenseMap<const Value*, Value*> own_;
  llvm::DenseSet<const Value*> tainted_;
  llvm::DenseMap<const Value*, Value*> poison_;
};

void add_trap(const Check& check) {
  Builder builder(llvm::SplitBlockAndInsertIfThen(check.fails, check.before, /*Unreachable=*/true));
  builder.CreateIntrinsic(llvm::Intrinsic::ubsantrap, {}, builder.getInt8(check.fault.trap))
      ->addFnAttr(llvm::Attribute::get(builder.getContext(), "trap-func-name",
                                       fmt::format("equiv_on_{}", check.fault.handler)));
}

// What only an optimiser writes, as a front end would have. With no poison left, that is all the same.
void spell_out(Instruction& instruction) {
  Builder builder(&instruction);
  Value* plain = nullptr;
  if (auto* extreme = dyn_cast<llvm::MinMaxIntrinsic>(&instruction)) {
    Value* a = extreme->getLHS();
    Value* b = extreme->getRHS();
    plain = builder.CreateSelect(builder.CreateICmp(extreme->getPredicate(), a, b), a, b);
  } else if (isa<llvm::FreezeInst>(instruction) && llvm::isGuaranteedNotToBeUndef(instruction.getOperand(0))) {
    plain = instruction.getOperand(0);
  }
  if (plain == nullptr) return;
  instruction.replaceAllUsesWith(plain);
  instruction.eraseFromParent();
}

}  // namespace

void make_poison_explicit(llvm::Function& function) {
  llvm::EliminateUnreachableBlocks(function);
  std::vector<Check> checks;
  Tracker overflows(kOverflow, checks);
  Tracker shifts(kBadShift, checks);
  Tracker counts(kBadCount, checks);
  for (Instruction* instruction : instructions_of(function)) {
    if (!instruction->getType()->isIntegerTy()) continue;
    Builder builder(instruction);
    shifts.add_source(*instruction, take_bad_shift(builder, *instruction));
    counts.add_source(*instruction, take_bad_count(builder, *instruction));
    overflows.add_source(*instruction, take_broken_promise(builder, *instruction));
  }
  for (Tracker* tracker : {&shifts, &counts, &overflows}) tracker->follow(instructions_of(function));
  for (const Check& check : checks) add_trap(check);
  for (Instruction* instruction : instructions_of(function)) {
    if (instruction->getType()->isIntegerTy()) spell_out(*instruction);
  }
}

std::string poison_handlers() {
  std::string source;
  for (const Fault& fault : {kOverflow, kBadShift, kBadCount}) {
    source += fmt::format(
        "void __ubsan_handle_{0}(const void *);\n"
        "void equiv_on_{0}(void) {{ static const void *nowhere[2]; __ubsan_handle_{0}(nowhere); }}\n",
        fault.handler);
  }
  return source;
}

}  // namespace equiv::probe
