#include "probe/ast/origins.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>

#include "probe/ast/shapes.h"
#include "probe/ast/walk.h"

namespace equiv::probe {
namespace {

using clang::Expr;
using llvm::dyn_cast;
using llvm::isa;

Origins shifted(Origins origins) {
  for (auto& [source, is_shifted] : origins) is_shifted = true;
  return origins;
}

Origins joined(Origins origins, const Origins& more) {
  for (const auto& [source, is_shifted] : more) origins[source] |= is_shifted;
  return origins;
}

}  // namespace

std::uint32_t first_position_in(const clang::FunctionDecl& function) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr && method->isInstance() && !isa<clang::CXXConstructorDecl>(method) ? 1 : 0;
}

std::uint32_t position_of(const clang::ParmVarDecl& parameter) {
  return first_position_in(*llvm::cast<clang::FunctionDecl>(parameter.getDeclContext())) +
         parameter.getFunctionScopeIndex();
}

const clang::VarDecl* local_named_by(const Expr* expression) {
  const auto* name = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
  const auto* variable = name != nullptr ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  return variable != nullptr && variable->hasLocalStorage() ? variable : nullptr;
}

OriginTracer::OriginTracer(const clang::FunctionDecl& function) {
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    if (parameter->getType()->isPointerType()) locals_[parameter][{position_of(*parameter)}] = false;
  }
  // Once more for each variable that a copy passes through against the order of the text.
  for (decltype(locals_) before; before != locals_;) {
    before = locals_;
    walk(function.getBody(), [&](const clang::Stmt& statement) { note_copies(statement); });
  }
}

Origins OriginTracer::of(const Expr* pointer) const {
  pointer = pointer->IgnoreParenCasts();
  if (!pointer->getType()->isPointerType()) return {};
  if (const auto local = locals_.find(local_named_by(pointer)); local != locals_.end()) return local->second;
  if (const auto* member = dyn_cast<clang::MemberExpr>(pointer)) {
    const auto* field = dyn_cast<clang::FieldDecl>(member->getMemberDecl());
    if (field != nullptr) return {{{.field = tag_name(*field->getParent()) + '.' + field->getNameAsString()}, false}};
  }
  if (const auto* operation = dyn_cast<clang::UnaryOperator>(pointer)) {
    if (operation->getOpcode() == clang::UO_AddrOf) return shifted(behind(operation->getSubExpr(), /*whole=*/true));
    if (operation->isIncrementDecrementOp()) return shifted(of(operation->getSubExpr()));
  }
  if (const auto* operation = dyn_cast<clang::BinaryOperator>(pointer)) {
    if (operation->getOpcode() == clang::BO_Assign || operation->isCommaOp()) return of(operation->getRHS());
    return shifted(joined(of(operation->getLHS()), of(operation->getRHS())));
  }
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(pointer)) {
    return shifted(joined(of(choice->getTrueExpr()), of(choice->getFalseExpr())));
  }
  const auto* call = dyn_cast<clang::CallExpr>(pointer);
  return call != nullptr ? returned_by(*call) : Origins();
}

Origins OriginTracer::behind(const Expr* place, bool whole) const {
  place = place->IgnoreParenCasts();
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(place)) return of(element->getBase());
  if (const auto* member = dyn_cast<clang::MemberExpr>(place); member != nullptr && !whole) {
    return member->isArrow() ? of(member->getBase()) : behind(member->getBase());
  }
  const auto* operation = dyn_cast<clang::UnaryOperator>(place);
  return operation != nullptr && operation->getOpcode() == clang::UO_Deref ? of(operation->getSubExpr()) : Origins();
}

Origins OriginTracer::of_character(const Expr* value) const {
  value = value->IgnoreParenCasts();
  const auto* assignment = dyn_cast<clang::BinaryOperator>(value);
  if (assignment != nullptr && assignment->getOpcode() == clang::BO_Assign) return of_character(assignment->getRHS());
  if (!value->getType()->isIntegerType()) return {};
  if (const auto local = locals_.find(local_named_by(value)); local != locals_.end()) return local->second;
  return value->getType()->isCharType() ? behind(value, /*whole=*/true) : Origins();
}

// As strchr does, a function may return a pointer into an argument.
Origins OriginTracer::returned_by(const clang::CallExpr& call) const {
  const auto pointee = [](const Expr* pointer) {
    return pointer->getType()->getPointeeType()->getUnqualifiedDesugaredType();
  };
  Origins origins;
  for (const Expr* argument : call.arguments()) {
    if (argument->getType()->isPointerType() && pointee(argument) == pointee(&call))
      origins = joined(origins, of(argument));
  }
  return shifted(origins);
}

void OriginTracer::note_copies(const clang::Stmt& statement) {
  if (const auto* declarations = dyn_cast<clang::DeclStmt>(&statement)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      const auto* variable = dyn_cast<clang::VarDecl>(declaration);
      if (variable != nullptr && variable->hasInit()) note_copy(variable, variable->getInit(), false);
    }
  } else if (const auto* assignment = dyn_cast<clang::BinaryOperator>(&statement);
             assignment != nullptr && assignment->isAssignmentOp()) {
    note_copy(local_named_by(assignment->getLHS()), assignment->getRHS(), true);
  } else if (const auto* step = dyn_cast<clang::UnaryOperator>(&statement);
             step != nullptr && step->isIncrementDecrementOp()) {
    note_copy(local_named_by(step->getSubExpr()), step, true);
  }
}

void OriginTracer::note_copy(const clang::VarDecl* variable, const Expr* value, bool is_reassignment) {
  if (variable == nullptr) return;
  const Origins copied = variable->getType()->isPointerType() ? of(value) : of_character(value);
  Origins& origins = locals_[variable];
  // A parameter keeps its own entry as it is, since the tests that matter come before it moves.
  if (isa<clang::ParmVarDecl>(variable)) {
    moved_.insert(variable);
    origins.merge(shifted(copied));
  } else {
    origins = is_reassignment ? shifted(joined(origins, copied)) : joined(origins, copied);
  }
}

bool OriginTracer::moves(const Expr* pointer) const {
  return moved_.contains(local_named_by(pointer->IgnoreParenCasts()));
}

}  // namespace equiv::probe
