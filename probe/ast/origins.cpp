#include "probe/ast/origins.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>

#include "probe/ast/shapes.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

using clang::Expr;
using Level = PointerOrigin::Level;

Origins shifted(Origins origins) {
  for (auto& [source, is_shifted] : origins) is_shifted = true;
  return origins;
}

Origins joined(Origins origins, const Origins& more) {
  for (const auto& [source, is_shifted] : more) origins[source] |= is_shifted;
  return origins;
}

bool is_iterator(const Expr* value) { return is_pointer(value) && !value->getType()->isPointerType(); }

// Only those that the iterator's own library defines are known to mean what a pointer's do.
const clang::CXXOperatorCallExpr* as_iterator_operator(const clang::Stmt& statement) {
  const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(&statement);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee == nullptr || llvm::none_of(call->arguments(), is_iterator)) return nullptr;
  const auto* home = dyn_cast<clang::NamespaceDecl>(callee->getEnclosingNamespaceContext());
  return home != nullptr && home->getName() == "__gnu_cxx" ? call : nullptr;
}

bool is_step(clang::OverloadedOperatorKind kind) { return kind == clang::OO_PlusPlus || kind == clang::OO_MinusMinus; }

// The arguments that a call may change.
std::vector<const Expr*> lent_by(const clang::Stmt& statement) {
  std::vector<const Expr*> lent;
  if (!isa<clang::CallExpr, clang::CXXConstructExpr>(statement) || as_iterator_operator(statement) != nullptr ||
      passed_through(statement) != nullptr)
    return lent;
  for (const clang::Stmt* child : statement.children()) {
    const auto* argument = dyn_cast_or_null<Expr>(child);
    if (argument != nullptr && argument->isLValue() && is_pointer(argument) && !argument->getType().isConstQualified())
      lent.push_back(argument);
  }
  return lent;
}

}  // namespace

std::optional<UnaryOperation> as_unary(const clang::Stmt& statement) {
  if (const auto* operation = dyn_cast<clang::UnaryOperator>(&statement))
    return UnaryOperation{operation->getOpcode(), operation->getSubExpr()};
  const clang::CXXOperatorCallExpr* call = as_iterator_operator(statement);
  if (call == nullptr) return std::nullopt;
  if (!is_step(call->getOperator()) && call->getOperator() != clang::OO_Star) return std::nullopt;
  return UnaryOperation{clang::UnaryOperator::getOverloadedOpcode(call->getOperator(), call->getNumArgs() == 2),
                        call->getArg(0)};
}

std::optional<BinaryOperation> as_binary(const clang::Stmt& statement) {
  if (const auto* operation = dyn_cast<clang::BinaryOperator>(&statement))
    return BinaryOperation{operation->getOpcode(), operation->getLHS(), operation->getRHS()};
  const clang::CXXOperatorCallExpr* call = as_iterator_operator(statement);
  if (call == nullptr || !call->isInfixBinaryOp() || is_step(call->getOperator())) return std::nullopt;
  return BinaryOperation{clang::BinaryOperator::getOverloadedOpcode(call->getOperator()), call->getArg(0),
                         call->getArg(1)};
}

std::optional<Subscript> as_subscript(const clang::Stmt& statement) {
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&statement))
    return Subscript{element->getBase(), element->getIdx()};
  const clang::CXXOperatorCallExpr* call = as_iterator_operator(statement);
  if (call == nullptr || call->getOperator() != clang::OO_Subscript) return std::nullopt;
  return Subscript{call->getArg(0), call->getArg(1)};
}

const Expr* passed_through(const clang::Stmt& statement) {
  const auto* value = dyn_cast<Expr>(&statement);
  if (value == nullptr || !is_pointer(value)) return nullptr;
  if (const auto* copy = dyn_cast<clang::CXXConstructExpr>(value))
    return copy->getNumArgs() == 1 ? copy->getArg(0) : nullptr;
  if (const auto* braces = dyn_cast<clang::InitListExpr>(value))
    return braces->getNumInits() == 1 ? braces->getInit(0) : nullptr;
  if (const clang::CXXOperatorCallExpr* call = as_iterator_operator(statement))
    return call->getOperator() == clang::OO_Arrow ? call->getArg(0) : nullptr;
  // An iterator's only method with a name is base().
  if (const auto* call = dyn_cast<clang::CXXMemberCallExpr>(value)) {
    const Expr* object = call->getImplicitObjectArgument();
    return object != nullptr && is_iterator(object) ? object : nullptr;
  }
  const auto* call = dyn_cast<clang::CallExpr>(value);
  const unsigned builtin = call != nullptr ? call->getBuiltinCallee() : 0;
  return builtin == clang::Builtin::BImove || builtin == clang::Builtin::BIforward ? call->getArg(0) : nullptr;
}

clang::QualType element_of(clang::QualType type) {
  if (type.isNull()) return {};
  if (type->isPointerType()) return type->getPointeeType();
  const auto* instance = dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (instance == nullptr || instance->getName() != "__normal_iterator") return {};
  return element_of(instance->getTemplateArgs()[0].getAsType());
}

bool is_pointer(const Expr* value) { return !element_of(value->getType()).isNull(); }

bool lends_cursor(clang::QualType type) {
  if (!type->isReferenceType() && !type->isPointerType()) return false;
  const clang::QualType element = element_of(type->getPointeeType());
  return !element.isNull() && (element->isArithmeticType() || !type->getPointeeType()->isPointerType());
}

std::uint32_t first_position_in(const clang::FunctionDecl& function) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr && method->isInstance() && !isa<clang::CXXConstructorDecl>(method) ? 1 : 0;
}

std::uint32_t position_of(const clang::ParmVarDecl& parameter) {
  return first_position_in(*llvm::cast<clang::FunctionDecl>(parameter.getDeclContext())) +
         parameter.getFunctionScopeIndex();
}

const clang::VarDecl* local_named_by(const Expr* expression) {
  const auto* variable = named_by<clang::VarDecl>(expression->IgnoreParenImpCasts());
  return variable != nullptr && variable->hasLocalStorage() ? variable : nullptr;
}

OriginTracer::OriginTracer(const clang::FunctionDecl& function) {
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    const clang::QualType type = parameter->getType();
    if (!element_of(type).isNull()) {
      locals_[parameter][{{position_of(*parameter)}}] = false;
    } else if (lends_cursor(type)) {
      locals_[parameter][{{position_of(*parameter)}, Level::BehindReference}] = false;
    }
  }
  // Once more for each variable that a copy passes through against the order of the text.
  for (decltype(locals_) before; before != locals_;) {
    before = locals_;
    walk_code(function, [&](const clang::Stmt& statement) { note_copies(statement); });
  }
}

Origins OriginTracer::of(const Expr* pointer) const {
  pointer = pointer->IgnoreParenCasts();
  if (!is_pointer(pointer)) return {};
  if (const Expr* same = passed_through(*pointer)) return of(same);
  if (const auto local = locals_.find(local_named_by(pointer)); local != locals_.end()) return local->second;
  if (const auto* member = dyn_cast<clang::MemberExpr>(pointer)) {
    const auto* field = dyn_cast<clang::FieldDecl>(member->getMemberDecl());
    if (field != nullptr)
      return {{PointerOrigin{{.field = tag_name(*field->getParent()) + '.' + field->getNameAsString()}}, false}};
  }
  if (const auto operation = as_unary(*pointer)) {
    if (operation->opcode == clang::UO_AddrOf) return shifted(behind(operation->operand, /*whole=*/true));
    if (operation->opcode == clang::UO_Deref) return cursors_behind(operation->operand);
    if (clang::UnaryOperator::isIncrementDecrementOp(operation->opcode)) return shifted(of(operation->operand));
  }
  if (const auto operation = as_binary(*pointer)) {
    if (operation->opcode == clang::BO_Assign || operation->opcode == clang::BO_Comma) return of(operation->right);
    return shifted(joined(of(operation->left), of(operation->right)));
  }
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(pointer)) {
    return shifted(joined(of(choice->getTrueExpr()), of(choice->getFalseExpr())));
  }
  const auto* call = dyn_cast<clang::CallExpr>(pointer);
  return call != nullptr ? returned_by(*call) : Origins();
}

Origins OriginTracer::behind(const Expr* place, bool whole) const {
  place = place->IgnoreParenCasts();
  if (const auto element = as_subscript(*place)) return of(element->base);
  if (const auto* member = dyn_cast<clang::MemberExpr>(place); member != nullptr && !whole) {
    return member->isArrow() ? of(member->getBase()) : behind(member->getBase());
  }
  const auto operation = as_unary(*place);
  return operation && operation->opcode == clang::UO_Deref ? of(operation->operand) : Origins();
}

Origins OriginTracer::of_character(const Expr* value) const {
  value = value->IgnoreParenCasts();
  const auto* assignment = dyn_cast<clang::BinaryOperator>(value);
  if (assignment != nullptr && assignment->getOpcode() == clang::BO_Assign) return of_character(assignment->getRHS());
  if (!value->getType()->isIntegerType()) return {};
  if (const auto local = locals_.find(local_named_by(value)); local != locals_.end()) return local->second;
  return value->getType()->isAnyCharacterType() ? behind(value, /*whole=*/true) : Origins();
}

// A pointer that itself moves is going through an array of pointers.
Origins OriginTracer::cursors_behind(const Expr* pointer) const {
  Origins cursors;
  if (!lends_cursor(pointer->getType()) || moves(pointer)) return cursors;
  for (const auto& [origin, is_shifted] : of(pointer)) {
    if (!is_shifted && origin.level == Level::Itself && origin.source.field.empty())
      cursors[{origin.source, Level::BehindPointer}] = false;
  }
  return cursors;
}

// As strchr does, a function may return a pointer into an argument.
Origins OriginTracer::returned_by(const clang::CallExpr& call) const {
  const auto element = [](const Expr* pointer) {
    return element_of(pointer->getType())->getUnqualifiedDesugaredType();
  };
  Origins origins;
  for (const Expr* argument : call.arguments()) {
    if (is_pointer(argument) && element(argument) == element(&call)) origins = joined(origins, of(argument));
  }
  return shifted(origins);
}

void OriginTracer::note_copies(const clang::Stmt& statement) {
  for (const clang::VarDecl* variable : variables_declared_by(statement)) {
    if (variable->hasInit()) note_copy(variable, variable->getInit(), false);
  }
  if (const auto assignment = as_binary(statement)) {
    if (clang::BinaryOperator::isAssignmentOp(assignment->opcode)) note_change(assignment->left, assignment->right);
  } else if (const auto step = as_unary(statement)) {
    if (clang::UnaryOperator::isIncrementDecrementOp(step->opcode))
      note_change(step->operand, llvm::cast<Expr>(&statement));
  }
  for (const Expr* lent : lent_by(statement)) note_change(lent, lent);
}

void OriginTracer::note_change(const Expr* place, const Expr* value) {
  if (const clang::VarDecl* variable = local_named_by(place)) return note_copy(variable, value, true);
  const auto operation = as_unary(*place->IgnoreParenCasts());
  if (operation && operation->opcode == clang::UO_Deref) moved_cursors_.merge(cursors_behind(operation->operand));
}

void OriginTracer::note_copy(const clang::VarDecl* variable, const Expr* value, bool is_reassignment) {
  const bool holds_pointer = !element_of(variable->getType().getNonReferenceType()).isNull();
  const Origins copied = holds_pointer ? of(value) : of_character(value);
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
  pointer = pointer->IgnoreParenCasts();
  if (const Expr* same = passed_through(*pointer)) return moves(same);
  const auto operation = as_unary(*pointer);
  if (!operation || operation->opcode != clang::UO_Deref) return moved_.contains(local_named_by(pointer));
  return llvm::any_of(cursors_behind(operation->operand),
                      [&](const auto& cursor) { return moved_cursors_.contains(cursor.first); });
}

}  // namespace equiv::probe
