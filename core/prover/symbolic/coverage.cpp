#include "core/prover/symbolic/coverage.h"

#include <fmt/format.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "core/prover/smt/floats.h"
#include "core/prover/symbolic/operations.h"

namespace equiv::prover {
namespace {

using llvm::ConstantRange;
using llvm::dyn_cast;
using llvm::Instruction;

constexpr unsigned kDeepestExpression = 8;
constexpr std::int64_t kLargestStep = 16;
constexpr unsigned kWordWidth = 64;

// What a variable holds that is assigned only once.
const llvm::Value* only_value_of(const llvm::LoadInst& load) {
  const auto* slot = dyn_cast<llvm::AllocaInst>(load.getPointerOperand());
  if (slot == nullptr) return nullptr;
  const llvm::Value* value = nullptr;
  for (const llvm::User* user : slot->users()) {
    if (llvm::isa<llvm::LoadInst, llvm::LifetimeIntrinsic>(user)) continue;
    const auto* store = dyn_cast<llvm::StoreInst>(user);
    if (store == nullptr || value != nullptr || store->getValueOperand()->getType() != load.getType()) return nullptr;
    value = store->getValueOperand();
  }
  return value;
}

// What the code alone says of an integer, however long its loops run.
ConstantRange range_of(const llvm::Value& value, unsigned depth = kDeepestExpression) {
  if (const auto* constant = dyn_cast<llvm::ConstantInt>(&value)) return {constant->getValue()};
  const unsigned width = value.getType()->getIntegerBitWidth();
  const auto* instruction = dyn_cast<Instruction>(&value);
  if (instruction == nullptr || depth == 0) return ConstantRange::getFull(width);
  const auto part = [&](const llvm::User& user, unsigned position) {
    return range_of(*user.getOperand(position), depth - 1);
  };
  if (const auto* load = dyn_cast<llvm::LoadInst>(instruction)) {
    if (const llvm::Value* stored = only_value_of(*load)) return range_of(*stored, depth - 1);
  } else if (const auto* member = dyn_cast<llvm::ExtractValueInst>(instruction)) {
    const auto* checked = dyn_cast<llvm::WithOverflowInst>(member->getAggregateOperand());
    if (checked != nullptr && width > 1) return part(*checked, 0).binaryOp(checked->getBinaryOp(), part(*checked, 1));
  } else if (const auto* binary = dyn_cast<llvm::BinaryOperator>(instruction)) {
    return part(*binary, 0).binaryOp(binary->getOpcode(), part(*binary, 1));
  } else if (llvm::isa<llvm::ZExtInst, llvm::SExtInst, llvm::TruncInst>(instruction)) {
    return part(*instruction, 0).castOp(llvm::cast<llvm::CastInst>(instruction)->getOpcode(), width);
  } else if (llvm::isa<llvm::SelectInst>(instruction)) {
    return part(*instruction, 1).unionWith(part(*instruction, 2));
  }
  return ConstantRange::getFull(width);
}

bool is_small_step(const ConstantRange& range) {
  return range.getSignedMin().sge(-kLargestStep) && range.getSignedMax().sle(kLargestStep);
}

bool may_wrap(Op op, const ConstantRange& a, const ConstantRange& b) {
  const unsigned width = a.getBitWidth();
  const ConstantRange wide_a = a.signExtend(2 * width);
  const ConstantRange wide_b = b.signExtend(2 * width);
  return (op == Op::Add ? wide_a.add(wide_b) : wide_a.multiply(wide_b)).getMinSignedBits() > width;
}

// The library's own checks hold for every valid use, and its models treat all lengths alike unless given a limit.
bool has_turns_of_its_own(const llvm::Function& function) {
  if (function.getName().starts_with("model:")) return function.getName().starts_with("model:strn");
  const llvm::Function* failure = function.getParent()->getFunction("_ZSt21__glibcxx_assert_failPKciS0_S0_");
  return failure == nullptr || llvm::none_of(failure->users(), [&](const llvm::User* user) {
           return llvm::isa<Instruction>(user) && llvm::cast<Instruction>(user)->getFunction() == &function;
         });
}

}  // namespace

// Of one execution of one instruction.
class Coverage::Observer {
 public:
  Observer(Coverage& coverage, const SymbolicState& machine, const Instruction& instruction,
           llvm::ArrayRef<SymbolicValue> operands)
      : coverage_(coverage), machine_(machine), instruction_(instruction), operands_(operands) {}

  void observe() {
    if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction_)) {
      observe_access(operands_[1].front(), *store->getValueOperand()->getType());
    } else if (llvm::isa<llvm::LoadInst>(instruction_)) {
      if (bits(0).is_constant()) observe_access(operands_[0].front(), *instruction_.getType());
    } else if (instruction_.getType()->isVectorTy() || !has_turns_of_its_own(*instruction_.getFunction())) {
      return;
    } else if (const auto* checked = dyn_cast<llvm::WithOverflowInst>(&instruction_)) {
      observe_arithmetic(checked->getBinaryOp(), checked->isSigned());
    } else if (!instruction_.hasMetadata(llvm::LLVMContext::MD_nosanitize)) {
      observe_users_code();
    }
  }

 private:
  Term bits(unsigned position) const { return machine_.path.decided(operands_[position].front().bits); }
  ConstantRange range(unsigned position) const { return range_of(*instruction_.getOperand(position)); }

  CoveragePoint& add(CoveragePoint::Kind kind, std::uint64_t which, std::string operation, Term happens,
                     std::vector<Term> operands) {
    CoveragePoint& turn = coverage_.turns_[{&instruction_, which}];
    if (turn.executions++ == 0) turn = {kind, &instruction_, std::move(operation), happens.like(0), {}, 0, {}, 1};
    turn.when |= machine_.path.condition() & happens;
    turn.follows_cut |= !machine_.events().cuts.empty();
    turn.has_constant_operands &= std::ranges::all_of(operands, &Term::is_constant);
    std::vector<std::uint32_t> ids;
    for (const Term operand : operands) ids.push_back(operand->id);
    turn.operands.insert(std::move(ids));
    return turn;
  }

  void add_number(std::string_view operation, Term happens, std::vector<Term> operands) {
    add(CoveragePoint::Kind::Number, 0, std::string(operation), happens, std::move(operands));
  }

  void observe_users_code() {
    if (const auto* comparison = dyn_cast<llvm::CmpInst>(&instruction_)) {
      observe_comparison(*comparison);
    } else if (const auto* choice = dyn_cast<llvm::SwitchInst>(&instruction_)) {
      observe_switch(*choice);
    } else if (const auto* binary = dyn_cast<llvm::BinaryOperator>(&instruction_)) {
      observe_arithmetic(binary->getOpcode(), /*is_signed=*/false);
    } else if (llvm::isa<llvm::TruncInst>(instruction_)) {
      const unsigned width = instruction_.getType()->getIntegerBitWidth();
      if (width == 1 || range(0).getActiveBits() <= width || range(0).getMinSignedBits() <= width) return;
      const Term kept = extract(bits(0), 0, width);
      add_number(fmt::format("trunc {}", width), ~equal(sign_extend(kept, bits(0).width()), bits(0)), {bits(0)});
    }
  }

  void observe_comparison(const llvm::CmpInst& comparison) {
    const auto* of_integers = dyn_cast<llvm::ICmpInst>(&comparison);
    const Term holds = of_integers != nullptr
                           ? compare_values(*of_integers, operands_[0].front(), operands_[1].front())
                           : float_operation(comparison, {bits(0), bits(1)}).value_or(machine_.pool().truth(false));
    const auto* branch = comparison.hasOneUse() ? dyn_cast<llvm::BranchInst>(comparison.user_back()) : nullptr;
    for (const unsigned fails : {0, 1}) {
      const auto predicate = fails != 0 ? comparison.getInversePredicate() : comparison.getPredicate();
      const bool is_ruled_out = comparison.getOperand(0)->getType()->isIntegerTy() &&
                                range(0).icmp(llvm::CmpInst::getInversePredicate(predicate), range(1));
      if (is_ruled_out) continue;
      add(CoveragePoint::Kind::Branch, fails, llvm::CmpInst::getPredicateName(predicate).str(),
          fails != 0 ? ~holds : holds, {bits(0), bits(1)})
          .leads_to = branch != nullptr ? branch->getSuccessor(fails) : nullptr;
    }
  }

  void observe_switch(const llvm::SwitchInst& choice) {
    // Clang's way out of a scope, which only repeats a choice that the user's code has made.
    if (choice.getCondition()->getName().starts_with("cleanup.dest")) return;
    Term is_other = machine_.pool().truth(true);
    for (const auto& entry : choice.cases()) {
      const Term value = machine_.pool().constant(entry.getCaseValue()->getValue());
      is_other &= ~equal(bits(0), value);
      add(CoveragePoint::Kind::Branch, entry.getSuccessorIndex(), "eq", equal(bits(0), value), {bits(0), value})
          .leads_to = entry.getCaseSuccessor();
    }
    if (range(0).isSizeLargerThan(choice.getNumCases())) {
      add(CoveragePoint::Kind::Branch, 0, "default", is_other, {bits(0)}).leads_to = choice.getDefaultDest();
    }
  }

  void observe_arithmetic(unsigned opcode, bool is_signed) {
    const Term a = bits(0);
    const Term b = bits(1);
    const auto magnitude = [](Term x) { return ite(signed_less(x, x.like(0)), x.like(0) - x, x); };
    const auto add_own = [&](Term happens) { add_number(Instruction::getOpcodeName(opcode), happens, {a, b}); };
    switch (opcode) {
      case Instruction::Add: return observe_growth(Op::Add, a, b, range(1), is_signed);
      case Instruction::Mul: return observe_growth(Op::Mul, a, b, range(1), is_signed);
      case Instruction::Shl:
        return observe_growth(Op::Mul, a, apply(Op::Shl, b.like(1), b), ConstantRange(b.like(1)->value).shl(range(1)),
                              is_signed);
      case Instruction::UDiv:
      case Instruction::URem: return add_own(~unsigned_less(a, b));
      case Instruction::SDiv:
      case Instruction::SRem: return add_own(~unsigned_less(magnitude(a), magnitude(b)));
      case Instruction::LShr:
      case Instruction::AShr: return add_own(nonzero(apply(Op::LShr, a, b)));
      case Instruction::And: return observe_mask(a, b);
      // Rounding sets in late where only the trips feed a float.
      case Instruction::FAdd:
      case Instruction::FSub:
      case Instruction::FMul: return add_own(machine_.pool().truth(!a.is_constant() || !b.is_constant()));
      default: return;
    }
  }

  void observe_mask(Term a, Term mask) {
    if (!llvm::isa<llvm::ConstantInt>(instruction_.getOperand(1)) || mask.is_zero()) return;
    if (!mask->value.isMask()) {
      add_number("and", nonzero(a & mask), {a, mask});
    } else if (range(0).getUnsignedMax().ugt(mask->value)) {
      add_number("urem", nonzero(a & ~mask), {a, mask + mask.like(1)});
    }
  }

  void observe_growth(Op op, Term a, Term b, const ConstantRange& of_b, bool is_signed) {
    const ConstantRange of_a = range(0);
    if (!may_wrap(op, of_a, of_b)) return;
    // No run is long enough for a sum to outgrow a word, nor any object so large that its size in bytes does.
    const bool scales = op == Op::Mul && of_b.isSingleElement() && of_b.getSingleElement()->isPowerOf2();
    if (a.width() >= kWordWidth && (op == Op::Add || scales)) return;
    // Without a check, the IR does not say whether they have signs.
    const Term wraps = overflows(op, a, b, /*is_signed=*/true) & overflows(op, a, b, is_signed);
    if (a->id > b->id) std::swap(a, b);
    const bool counts = op == Op::Add && a.width() >= 32 && (is_small_step(of_a) || is_small_step(of_b));
    add(counts ? CoveragePoint::Kind::Counter : CoveragePoint::Kind::Number, 0, op == Op::Add ? "add" : "mul", wraps,
        {a, b})
        .value_bits = a.width() - (is_signed ? 1 : 0);
  }

  void observe_access(const Scalar& pointer, llvm::Type& type) {
    if (llvm::isa<llvm::AllocaInst>(llvm::getLoadStorePointerOperand(&instruction_))) return;
    const std::uint64_t bytes = instruction_.getDataLayout().getTypeStoreSize(&type);
    for (const BlockId id : pointer.targets()) {
      const Block& block = machine_.blocks()[id];
      if (block.extent.exists() || block.size <= bytes) continue;
      // A terminator may follow the last element.
      const Term is_last =
          ~unsigned_less(pointer.bits, pointer.bits.like(block.size - std::min(block.size, 2 * bytes)));
      add(CoveragePoint::Kind::Array, block.size, fmt::format("array {}", block.size),
          equal(pointer.block, id) & is_last, {pointer.bits});
    }
  }

  Coverage& coverage_;
  const SymbolicState& machine_;
  const Instruction& instruction_;
  llvm::ArrayRef<SymbolicValue> operands_;
};

void Coverage::note(const SymbolicState& machine, const Instruction& instruction,
                    llvm::ArrayRef<SymbolicValue> operands) {
  blocks_.insert(instruction.getParent());
  Observer(*this, machine, instruction, operands).observe();
}

}  // namespace equiv::prover
