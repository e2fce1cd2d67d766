// The operations that a FunctionSummary keeps whole.
#include <fmt/format.h>

#include "core/prover/program/patterns.h"
#include "core/prover/summary/function_summary.h"

namespace equiv::prover::summary {
namespace {

using llvm::Instruction;
using Operands = llvm::ArrayRef<Event::Operand>;
using Style = SymbolNotation::Style;

const ValueSort kReal{ValueSort::Kind::Float};

// Flattening has made `x > 9` into the opposite of `x < 10`. The source's own numbers tell which it was.
Term as_written(Term test, const Literals& literals) {
  if ((!test.is(Op::SLess) && !test.is(Op::ULess)) || !test[1].is_constant() || test[1].width() > 64) return test;
  const llvm::APInt& limit = test[1]->value;
  const auto is_written = [&](const llvm::APInt& number) { return literals.integers.contains(number.getSExtValue()); };
  return is_written(limit) || !is_written(limit - 1) ? test
                                                     : ~apply(test->op, test->pool->constant(limit - 1), test[0]);
}

std::string name_in_c(const llvm::CallBase& call, unsigned width) {
  const char* length = width > 32 ? "l" : "";
  switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::not_intrinsic: return call.getCalledFunction()->getName().str();
    case llvm::Intrinsic::ctpop: return fmt::format("__builtin_popcount{}", length);
    case llvm::Intrinsic::ctlz: return fmt::format("__builtin_clz{}", length);
    case llvm::Intrinsic::cttz: return fmt::format("__builtin_ctz{}", length);
    case llvm::Intrinsic::bswap: return fmt::format("__builtin_bswap{}", width);
    case llvm::Intrinsic::is_fpclass: return "__builtin_isfpclass";
    case llvm::Intrinsic::eh_typeid_for: return "type_id";
    default: return base_name(*call.getCalledFunction()).str() + (call.getType()->isFloatTy() ? "f" : "");
  }
}

}  // namespace

Term FunctionSummary::operation(Style style, const std::string& text, Operands operands, ValueSort sort,
                                unsigned width) {
  SymbolNotation meaning{style, text, sort};
  std::string name = fmt::format("{} {}", text, width);
  llvm::SmallVector<Term> terms;
  for (const Event::Operand& operand : operands) {
    meaning.operands.push_back(operand.sort);
    name += ' ' + type_name(operand.sort, operand.term.width());
    terms.push_back(operand.term);
  }
  return vocabulary_.add(uninterpreted(name, width, terms), std::move(meaning));
}

Term FunctionSummary::comparison(llvm::CmpInst::Predicate predicate, Operands operands) {
  const auto holds = [&](const char* sign) { return operation(Style::Infix, sign, operands, kTruth, 1); };
  switch (predicate) {
    case llvm::CmpInst::FCMP_OEQ: return holds("==");
    case llvm::CmpInst::FCMP_OLT: return holds("<");
    case llvm::CmpInst::FCMP_OLE: return holds("<=");
    case llvm::CmpInst::FCMP_OGT: return holds(">");
    case llvm::CmpInst::FCMP_OGE: return holds(">=");
    case llvm::CmpInst::FCMP_ONE: return holds("<") | holds(">");
    case llvm::CmpInst::FCMP_UNO: return operation(Style::Call, "isunordered", operands, kTruth, 1);
    default: return ~comparison(llvm::CmpInst::getInversePredicate(predicate), operands);
  }
}

Term FunctionSummary::pure_call(const llvm::CallBase& call, Operands operands, Term value) {
  const unsigned width = value.width();
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call)) {
    const unsigned flag = offset_in(*call.getType(), 1, call.getDataLayout());
    if (extract(value, flag, 1).is_constant()) return value;
    const ValueSort sort{.is_signed = checked->isSigned()};
    const Term overflows =
        operation(Style::Call, Instruction::getOpcodeName(checked->getBinaryOp()) + std::string("_overflows"),
                  {{operands[0].term, sort}, {operands[1].term, sort}}, kTruth, 1);
    return BitValue::set(value).with(BitValue::set(overflows), flag).bits;
  }
  if (call.getIntrinsicID() == llvm::Intrinsic::fmuladd) {
    const Term product = operation(Style::Infix, "*", operands.take_front(2), kReal, width);
    return operation(Style::Infix, "+", {{product, kReal}, operands[2]}, kReal, width);
  }
  const bool chooses = llvm::isa<llvm::MinMaxIntrinsic>(call) || call.getIntrinsicID() == llvm::Intrinsic::abs;
  if (value == operands.front().term || chooses || operands.size() > 3) return value;
  // The second operand of these two only says whether zero is allowed.
  if (llvm::is_contained({llvm::Intrinsic::ctlz, llvm::Intrinsic::cttz}, call.getIntrinsicID()))
    operands = operands.take_front();
  return operation(Style::Call, name_in_c(call, operands.front().term.width()), operands, sort_of(*call.getType()),
                   width);
}

Term FunctionSummary::computed(const Instruction& instruction, llvm::ArrayRef<Term> terms, Term value) {
  // The shifts that pack a small struct are not the source's, and have no names. They cancel as they stand.
  const bool is_packing = !instruction.hasName() && (instruction.isShift() || instruction.isBitwiseLogicOp());
  if (value.is_constant() || is_packing) return value;
  std::vector<Event::Operand> operands;
  for (const auto& [term, use] : llvm::zip(terms, instruction.operands()))
    operands.push_back({term, sort_of(*use->getType())});
  const auto infix = [&](const char* sign) { return operation(Style::Infix, sign, operands, kReal, value.width()); };
  const auto cast = [&](const ValueSort& from, const ValueSort& to) {
    return operation(Style::Prefix, '(' + type_name(to, value.width()) + ')', {{terms[0], from}}, to, value.width());
  };
  switch (instruction.getOpcode()) {
    case Instruction::ICmp: return as_written(value, subject_.literals);
    case Instruction::Or: return terms[0] | terms[1];
    case Instruction::Shl: return apply(Op::Shl, terms[0], terms[1]);
    case Instruction::LShr: return apply(Op::LShr, terms[0], terms[1]);
    case Instruction::AShr: return apply(Op::AShr, terms[0], terms[1]);
    case Instruction::FAdd: return infix("+");
    case Instruction::FSub: return infix("-");
    case Instruction::FMul: return infix("*");
    case Instruction::FDiv: return infix("/");
    case Instruction::FRem: return operation(Style::Call, "fmod", operands, kReal, value.width());
    case Instruction::FNeg: return operation(Style::Prefix, "-", operands, kReal, value.width());
    case Instruction::FCmp: return comparison(llvm::cast<llvm::FCmpInst>(instruction).getPredicate(), operands);
    case Instruction::FPExt:
    case Instruction::FPTrunc: return cast(kReal, kReal);
    case Instruction::SIToFP: return cast({.is_signed = true}, kReal);
    case Instruction::UIToFP: return cast({.is_signed = false}, kReal);
    case Instruction::FPToSI: return cast(kReal, {.is_signed = true});
    case Instruction::FPToUI: return cast(kReal, {.is_signed = false});
    case Instruction::Call: return pure_call(llvm::cast<llvm::CallBase>(instruction), operands, value);
    case Instruction::GetElementPtr:
      // What a pointer from malloc leads to shows only in how it is used.
      if (SymbolNotation* base = vocabulary_.find(terms[0]); base != nullptr && base->sort.element == nullptr)
        base->sort.element = &layouts_.of(*llvm::cast<llvm::GetElementPtrInst>(instruction).getSourceElementType());
      return value;
    default: return value;
  }
}

}  // namespace equiv::prover::summary
