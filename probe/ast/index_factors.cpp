#include "probe/ast/index_factors.h"

#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>

#include "probe/ast/origins.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

using clang::Expr;

// What `x *= 2` in a loop comes to no longer matters by then.
constexpr int kMostRounds = 4;

Bounds joined(Bounds bounds, const Bounds& more) {
  merge_bounds(bounds, more);
  return bounds;
}

// The n of `n`, `n--` and `--n`.
const clang::VarDecl* counter_in(const Expr* value) {
  const auto* step = dyn_cast<clang::UnaryOperator>(value->IgnoreParenImpCasts());
  return local_named_by(step != nullptr && step->isIncrementDecrementOp() ? step->getSubExpr() : value);
}

}  // namespace

FactorTracer::FactorTracer(const clang::FunctionDecl& function) : ast_(function.getASTContext()) {
  for (const clang::ParmVarDecl* parameter : function.parameters())
    variables_[parameter].tested = {{position_of(*parameter), 1}};
  decltype(variables_) before;
  for (int round = 0; round < kMostRounds && before != variables_; ++round) {
    before = variables_;
    walk_code(function, [&](const clang::Stmt& statement) { note_flows(statement); });
  }
}

Bounds FactorTracer::of(const Expr* value) const {
  if (value == nullptr || !value->getType()->isIntegerType()) return {};
  value = value->IgnoreParenCasts();
  if (const auto found = variables_.find(counter_in(value)); found != variables_.end()) {
    Bounds bounds = found->second.tested;
    bounds.insert(found->second.assigned.begin(), found->second.assigned.end());
    return bounds;
  }
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(value))
    return joined(of(choice->getTrueExpr()), of(choice->getFalseExpr()));
  const auto* operation = dyn_cast<clang::BinaryOperator>(value);
  return operation != nullptr ? of_operation(operation->getOpcode(), operation->getLHS(), operation->getRHS())
                              : Bounds();
}

Bounds FactorTracer::of_operation(clang::BinaryOperatorKind opcode, const Expr* left, const Expr* right) const {
  if (opcode == clang::BO_Add) return joined(of(left), of(right));
  if (opcode == clang::BO_Sub) return of(left);
  if (opcode == clang::BO_Rem) return of(right);
  if (opcode == clang::BO_Mul) return joined(scaled(of(left), as_factor(right)), scaled(of(right), as_factor(left)));
  if (opcode != clang::BO_Div && opcode != clang::BO_Shl && opcode != clang::BO_Shr) return {};
  const double operand = as_factor(right);
  if (operand == kAnyFactor || operand == 0) return {};
  if (opcode == clang::BO_Div) return scaled(of(left), 1 / operand);
  return scaled(of(left), std::exp2(opcode == clang::BO_Shl ? std::min(operand, 64.0) : -operand));
}

Bounds FactorTracer::of_trips(const Expr* condition) const {
  if (condition == nullptr) return {};
  const auto* test = dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts());
  const Expr* counted = test != nullptr && test->isComparisonOp() ? test->getLHS() : condition;
  const clang::VarDecl* counter = counter_in(counted);
  return counter == nullptr || leaping_.contains(counter) ? Bounds() : of(counted);
}

double FactorTracer::as_factor(const Expr* value) const {
  Expr::EvalResult result;
  if (value->isValueDependent() || !value->EvaluateAsInt(result, ast_)) return kAnyFactor;
  return std::min(std::abs(result.Val.getInt().roundToDouble(result.Val.getInt().isSigned())), kAnyFactor);
}

void FactorTracer::note_flows(const clang::Stmt& statement) {
  for (const clang::VarDecl* variable : variables_declared_by(statement))
    merge_bounds(variables_[variable].assigned, of(variable->getInit()));
  const auto* operation = dyn_cast<clang::BinaryOperator>(&statement);
  if (operation == nullptr) return;
  const Expr* left = operation->getLHS();
  const Expr* right = operation->getRHS();
  if (operation->isComparisonOp()) {
    note_test(left, right);
    note_test(right, left);
  }
  const clang::VarDecl* variable = operation->isAssignmentOp() ? local_named_by(left) : nullptr;
  if (variable == nullptr) return;
  const auto* computed = dyn_cast<clang::BinaryOperator>(right->IgnoreParenCasts());
  const bool is_compound = operation->isCompoundAssignmentOp();
  if (is_compound || (computed != nullptr && local_named_by(computed->getLHS()) == variable)) leaping_.insert(variable);
  const Bounds result =
      is_compound ? of_operation(clang::BinaryOperator::getOpForCompoundAssignment(operation->getOpcode()), left, right)
                  : of(right);
  merge_bounds(variables_[variable].assigned, result);
}

// A test can lower what a variable was computed to be, but not raise it: a limit does not take after its counter.
void FactorTracer::note_test(const Expr* tested, const Expr* limit) {
  const clang::VarDecl* variable = counter_in(tested);
  if (variable == nullptr || isa<clang::ParmVarDecl>(variable)) return;
  for (const auto& [position, factor] : of(limit)) {
    Variable& known = variables_[variable];
    const auto assigned = known.assigned.find(position);
    if (assigned == known.assigned.end() || factor < assigned->second) merge_bounds(known.tested, {{position, factor}});
  }
}

}  // namespace equiv::probe
