#include "core/prover/smt/floats.h"

#include <cerrno>
#include <cmath>

#include <fmt/format.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/TargetParser/Triple.h>

#include "core/ir/unspecified.h"
#include "core/model/libc.h"
#include "core/model/text.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover {
namespace {

using llvm::APFloat;
using llvm::APInt;
using llvm::Instruction;
using Values = std::span<const APInt>;

constexpr auto kToNearest = llvm::RoundingMode::NearestTiesToEven;

// Each also comes with an f and an l on the end.
constexpr std::string_view kPureFunctions =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim floor "
    "fma fmax fmin fmod hypot ilogb j0 j1 jn ldexp llrint llround log log10 log1p log2 logb lrint lround nearbyint "
    "nextafter pow remainder rint round scalbn sin sinh sqrt tan tanh tgamma trunc y0 y1 yn";

// Other formats are moved about, and every operation on them is an unknown function.
bool is_ieee(unsigned width) { return width == 32 || width == 64; }

const llvm::fltSemantics& format_of(unsigned width) {
  return width == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

APFloat real_of(const APInt& bits) { return {format_of(bits.getBitWidth()), bits}; }
Term term_like(Term real, double value) {
  APFloat number(value);
  bool is_inexact = false;
  number.convert(format_of(real.width()), kToNearest, &is_inexact);
  return real->pool->constant(number.bitcastToAPInt());
}

const char* to_fp(unsigned width) { return width == 32 ? "(_ to_fp 8 24)" : "(_ to_fp 11 53)"; }
// Operand `position` of a Symbol's formula, as a float.
std::string slot(unsigned position, unsigned width) { return fmt::format("({} {{{}}})", to_fp(width), position); }
std::string gives(unsigned width, const std::string& value) { return fmt::format("(= {} {})", slot(0, width), value); }

Term sign_bit(Term real) { return real->pool->constant(APInt::getSignMask(real.width())); }
Term magnitude(Term real) { return real & ~sign_bit(real); }
Term negated(Term real) { return real ^ sign_bit(real); }

// Floats other than NaN are in the order of these signed integers, with both zeros at 0.
Term rank(Term real) { return ite(extract(real, real.width() - 1, 1), real.like(0) - magnitude(real), real); }

Term compare(llvm::CmpInst::Predicate predicate, Term a, Term b) {
  if (!is_ieee(a.width())) return uninterpreted("fcmp." + llvm::CmpInst::getPredicateName(predicate).str(), 1, {a, b});
  // LLVM numbers its predicates by the cases in which they hold.
  const auto holds_if = [&](llvm::CmpInst::Predicate part) { return a->pool->truth((predicate & part) != 0); };
  const Term if_ordered = (holds_if(llvm::CmpInst::FCMP_OEQ) & equal(rank(a), rank(b))) |
                          (holds_if(llvm::CmpInst::FCMP_OGT) & signed_less(rank(b), rank(a))) |
                          (holds_if(llvm::CmpInst::FCMP_OLT) & signed_less(rank(a), rank(b)));
  return ite(is_nan(a) | is_nan(b), holds_if(llvm::CmpInst::FCMP_UNO), if_ordered);
}

using Arithmetic = APFloat::opStatus (APFloat::*)(const APFloat&, APFloat::roundingMode);

Term arithmetic(const char* name, Arithmetic operation, Term a, Term b) {
  const unsigned width = a.width();
  Symbol symbol{.name = fmt::format("{}.{}", name, width), .commutes = is_listed(name, "fp.add fp.mul")};
  if (is_ieee(width)) {
    symbol.formula = gives(width, fmt::format("({} RNE {} {})", name, slot(1, width), slot(2, width)));
    symbol.compute = [operation](Values operands) {
      APFloat result = real_of(operands[0]);
      (result.*operation)(real_of(operands[1]), kToNearest);
      return result.bitcastToAPInt();
    };
  }
  return call(symbol, width, {a, b});
}

Term sum(Term a, Term b) { return arithmetic("fp.add", &APFloat::add, a, b); }

Term product(Term a, Term b) {
  if (a.is_constant()) std::swap(a, b);
  if (is_ieee(a.width()) && b == term_like(b, 1)) return a;
  if (is_ieee(a.width()) && b == term_like(b, 2)) return sum(a, a);
  return arithmetic("fp.mul", &APFloat::multiply, a, b);
}

Term difference(Term a, Term b) {
  return b.is_constant() ? sum(a, negated(b)) : arithmetic("fp.sub", &APFloat::subtract, a, b);
}

Term quotient(Term a, Term b) {
  APFloat inverse(0.0);
  if (is_ieee(b.width()) && b.is_constant() && real_of(b->value).getExactInverse(&inverse))
    return product(a, a->pool->constant(inverse.bitcastToAPInt()));
  return arithmetic("fp.div", &APFloat::divide, a, b);
}

Term resized(Term a, unsigned width) {
  Symbol symbol{.name = fmt::format("fp.resize.{}.{}", a.width(), width)};
  if (is_ieee(a.width()) && is_ieee(width)) {
    symbol.formula = gives(width, fmt::format("({} RNE {})", to_fp(width), slot(1, a.width())));
    symbol.compute = [width](Values operands) {
      APFloat result = real_of(operands[0]);
      bool is_inexact = false;
      result.convert(format_of(width), kToNearest, &is_inexact);
      return result.bitcastToAPInt();
    };
  }
  return call(symbol, width, {a});
}

Term from_integer(Term a, bool is_signed, unsigned width) {
  Symbol symbol{.name = fmt::format("fp.from_{}.{}", is_signed ? "signed" : "unsigned", width)};
  if (is_ieee(width)) {
    const char* from_unsigned = width == 32 ? "(_ to_fp_unsigned 8 24)" : "(_ to_fp_unsigned 11 53)";
    symbol.formula = gives(width, fmt::format("({} RNE {{1}})", is_signed ? to_fp(width) : from_unsigned));
    symbol.compute = [width, is_signed](Values operands) {
      APFloat result(format_of(width));
      result.convertFromAPInt(operands[0], is_signed, kToNearest);
      return result.bitcastToAPInt();
    };
  }
  return call(symbol, width, {a});
}

Term to_integer(Term a, bool is_signed, unsigned width) {
  Symbol symbol{.name = fmt::format("fp.to_{}.{}.{}", is_signed ? "signed" : "unsigned", a.width(), width)};
  if (is_ieee(a.width())) {
    symbol.formula =
        fmt::format("(= {{0}} ((_ fp.to_{}bv {}) RTZ {}))", is_signed ? 's' : 'u', width, slot(1, a.width()));
    symbol.compute = [width, is_signed](Values operands) -> APInt {
      llvm::APSInt result(width, !is_signed);
      bool is_exact = false;
      real_of(operands[0]).convertToInteger(result, llvm::RoundingMode::TowardZero, &is_exact);
      return result;
    };
  }
  return call(symbol, width, {a});
}

Term is_infinite(Term real) { return equal(magnitude(real), term_like(real, INFINITY)); }

// Shipped code runs on with whatever the processor or the optimiser makes of a float that does not fit.
Term converted(Term a, bool is_signed, unsigned width) {
  const Term value = to_integer(a, is_signed, width);
  if (!is_ieee(a.width())) return value;
  const double end = std::ldexp(1, static_cast<int>(width) - (is_signed ? 1 : 0));
  const double least = is_signed ? -end : 0;
  const Term fits = compare(llvm::CmpInst::FCMP_OLT, a, term_like(a, end)) &
                    (compare(llvm::CmpInst::FCMP_OGT, a, term_like(a, least - 1)) | equal(a, term_like(a, least)));
  return ite(fits, value, uninterpreted(is_signed ? "signed out of range" : "unsigned out of range", width, a));
}

// The same for a function of libm and for its intrinsic.
std::string pure_name(const llvm::Function& callee) {
  if (!callee.isDeclaration()) return {};
  llvm::StringRef name = base_name(callee);
  if (is_listed(name, kPureFunctions) || (callee.isIntrinsic() && is_listed(name, "fmuladd maxnum minnum powi")))
    return name.str();
  const bool has_suffix = name.consume_back("f") || name.consume_back("l");
  return has_suffix && is_listed(name, kPureFunctions) ? name.str() : "";
}

std::optional<Term> called(const llvm::CallBase& site, llvm::ArrayRef<Term> operands, unsigned width) {
  const llvm::Function* callee = site.getCalledFunction();
  const auto is_float = [](const llvm::Value* value) { return value->getType()->isFloatingPointTy(); };
  const auto is_number = [&](const llvm::Value* value) { return is_float(value) || value->getType()->isIntegerTy(); };
  if (callee == nullptr || !is_number(&site) || !llvm::all_of(site.args(), is_number) ||
      llvm::none_of(site.args(), is_float))
    return std::nullopt;
  if (callee->getIntrinsicID() == llvm::Intrinsic::is_fpclass) {
    if (operands[1]->value == llvm::fcNan) return is_nan(operands[0]);
    if (operands[1]->value == llvm::fcInf && is_ieee(operands[0].width())) return is_infinite(operands[0]);
    return uninterpreted("fp.class", 1, operands);
  }
  const std::string name = pure_name(*callee);
  if (name.empty()) return std::nullopt;
  if (callee->isIntrinsic()) {
    if (name == "fabs") return magnitude(operands[0]);
    if (name == "copysign") return magnitude(operands[0]) | (operands[1] & sign_bit(operands[1]));
    // Clang leaves it to the machine whether a * b + c is rounded once or twice.
    if (name == "fmuladd" && !may_fuse(*site.getFunction())) return sum(product(operands[0], operands[1]), operands[2]);
  }
  return uninterpreted(name, width, operands);
}

}  // namespace

Term is_nan(Term real) {
  if (!is_ieee(real.width())) return compare(llvm::CmpInst::FCMP_UNO, real, real);
  return unsigned_less(term_like(real, INFINITY), magnitude(real));
}

Term are_the_same_float(Term a, Term b) { return equal(a, b) | (is_nan(a) & is_nan(b)); }

bool has_fast_math(const llvm::Function& function) {
  const auto is_on = [&](const char* setting) { return function.getFnAttribute(setting).getValueAsBool(); };
  return llvm::any_of(std::array{"no-nans-fp-math", "no-infs-fp-math", "no-signed-zeros-fp-math", "unsafe-fp-math"},
                      is_on);
}

bool may_fuse(const llvm::Function& function) {
  return !llvm::Triple(function.getParent()->getTargetTriple()).isX86() ||
         function.getFnAttribute("target-features").getValueAsString().contains("+fma");
}

Term errno_after(const llvm::CallBase& call, llvm::ArrayRef<Term> arguments, Term before) {
  using enum libc::MathError;
  const llvm::Function& callee = *call.getCalledFunction();
  const libc::MathError error = libc::math_error_of(callee.getName());
  // Under -fno-math-errno it is declared to touch no memory.
  if (error == None || call.doesNotAccessMemory()) return before;
  const std::string name = pure_name(callee);
  const Term x = arguments.front();
  Term fails = uninterpreted(name + " fails", 1, arguments);
  if (is_ieee(x.width()) && name == "sqrt") fails = compare(llvm::CmpInst::FCMP_OLT, x, term_like(x, 0));
  if (is_ieee(x.width()) && is_listed(name, "sin cos tan")) fails = is_infinite(x);
  const Term is_domain_error =
      error == Either ? uninterpreted(name + " has no value", 1, arguments) : x->pool->truth(error == Domain);
  return ite(fails, ite(is_domain_error, before.like(EDOM), before.like(ERANGE)), before);
}

std::optional<Term> float_operation(const Instruction& instruction, llvm::ArrayRef<Term> operands) {
  // Two formats of 16 bits could not be told apart by their widths.
  const auto is_half = [](const llvm::Value* value) { return value->getType()->is16bitFPTy(); };
  if (uses_vectors(instruction) || is_half(&instruction) || llvm::any_of(instruction.operand_values(), is_half))
    return std::nullopt;
  // Under -ffast-math the optimiser decides what the code computes.
  if (llvm::isa<llvm::FPMathOperator>(instruction) && instruction.getFastMathFlags().any()) return std::nullopt;
  const llvm::Function& function = *instruction.getFunction();
  if (has_fast_math(function) || !ir::gcc_settings_of(function).empty()) return std::nullopt;
  const unsigned width = instruction.getType()->getScalarSizeInBits();
  switch (instruction.getOpcode()) {
    case Instruction::FNeg: return negated(operands[0]);
    case Instruction::FAdd: return sum(operands[0], operands[1]);
    case Instruction::FSub: return difference(operands[0], operands[1]);
    case Instruction::FMul: return product(operands[0], operands[1]);
    case Instruction::FDiv: return quotient(operands[0], operands[1]);
    case Instruction::FRem: return uninterpreted("fmod", width, operands);
    case Instruction::FCmp:
      return compare(llvm::cast<llvm::FCmpInst>(instruction).getPredicate(), operands[0], operands[1]);
    case Instruction::FPExt:
    case Instruction::FPTrunc: return resized(operands[0], width);
    case Instruction::SIToFP:
    case Instruction::UIToFP: return from_integer(operands[0], instruction.getOpcode() == Instruction::SIToFP, width);
    case Instruction::FPToSI:
    case Instruction::FPToUI: return converted(operands[0], instruction.getOpcode() == Instruction::FPToSI, width);
    case Instruction::Call: return called(llvm::cast<llvm::CallBase>(instruction), operands, width);
    default: return std::nullopt;
  }
}

}  // namespace equiv::prover
