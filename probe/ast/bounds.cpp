#include "probe/ast/bounds.h"

#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>

#include "probe/ast/origins.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {

BoundTracer::BoundTracer(const clang::FunctionDecl& function) : factors_(function) {
  for (const clang::ParmVarDecl* parameter : function.parameters()) bounds_[parameter] = {position_of(*parameter)};
  for (decltype(bounds_) before; before != bounds_;) {
    before = bounds_;
    walk_code(function, [&](const clang::Stmt& statement) { note_flows(statement); });
  }
}

BoundTracer::Variables BoundTracer::variables_in(const clang::Expr* value, bool at_full_reach) {
  // What is read from memory is data, whatever its index was.
  if (value == nullptr || !value->getType()->isIntegerType() || isa<clang::ArraySubscriptExpr>(value)) return {};
  if (const clang::VarDecl* variable = local_named_by(value)) return {variable};
  if (const auto* operation = dyn_cast<clang::BinaryOperator>(value); operation != nullptr && at_full_reach) {
    if (operation->getOpcode() == clang::BO_Rem) return variables_in(operation->getRHS(), true);
    if (llvm::is_contained({clang::BO_Div, clang::BO_Shr, clang::BO_And}, operation->getOpcode())) return {};
  }
  Variables variables;
  for (const clang::Stmt* child : value->children())
    variables.merge(variables_in(dyn_cast_or_null<clang::Expr>(child), at_full_reach));
  return variables;
}

BoundTracer::Positions BoundTracer::bounds_of(const Variables& variables) const {
  Positions positions;
  for (const clang::VarDecl* variable : variables) {
    if (const auto found = bounds_.find(variable); found != bounds_.end())
      positions.insert(found->second.begin(), found->second.end());
  }
  return positions;
}

Bounds BoundTracer::with_factors(const clang::Expr* expression, bool at_full_reach) const {
  Bounds factors = factors_.of(expression);
  Bounds bounds;
  for (const std::uint32_t position : bounds_of(variables_in(expression, at_full_reach)))
    bounds[position] = factors[position];
  return bounds;
}

void BoundTracer::note_flows(const clang::Stmt& statement) {
  for (const clang::VarDecl* variable : variables_declared_by(statement)) add({variable}, variable->getInit());
  const auto* operation = dyn_cast<clang::BinaryOperator>(&statement);
  if (operation == nullptr) return;
  if (operation->isAssignmentOp() || operation->isComparisonOp())
    add(variables_in(operation->getLHS(), false), operation->getRHS());
  if (operation->isComparisonOp()) add(variables_in(operation->getRHS(), false), operation->getLHS());
}

void BoundTracer::add(const Variables& variables, const clang::Expr* source) {
  for (const clang::VarDecl* variable : variables) bounds_[variable].merge(bounds_of(variables_in(source, false)));
}

}  // namespace equiv::probe
