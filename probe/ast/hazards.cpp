#include "probe/ast/hazards.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <fmt/format.h>

#include "probe/ast/body.h"
#include "probe/ast/walk.h"

namespace equiv::probe {
namespace {

using clang::QualType;
using llvm::dyn_cast;

QualType pointee_of(const clang::ASTContext& ast, QualType pointer) {
  return ast.getBaseElementType(pointer->isArrayType() ? pointer : pointer->getPointeeType());
}

bool may_alias(QualType type) {
  for (const auto* alias = type->getAs<clang::TypedefType>(); alias != nullptr;
       alias = alias->desugar()->getAs<clang::TypedefType>()) {
    if (alias->getDecl()->hasAttr<clang::MayAliasAttr>()) return true;
  }
  return type->isCharType() || type->isStdByteType() || type->isVectorType();
}

// All that matters of a type here, so that a rename or another sign changes nothing.
std::string in_words(const clang::ASTContext& ast, QualType type) {
  if (type->isRecordType()) return fmt::format("a struct aligned to {}", ast.getTypeAlignInChars(type).getQuantity());
  const std::string_view kind = type->isPointerType() ? "pointer" : (type->isFloatingType() ? "float" : "integer");
  return fmt::format("a {}-byte {}", ast.getTypeSizeInChars(type).getQuantity(), kind);
}

std::string hazard_of_cast(const clang::ASTContext& ast, const clang::CastExpr& cast) {
  const bool is_of_reference = cast.getCastKind() == clang::CK_LValueBitCast;
  if (!is_of_reference && (cast.getCastKind() != clang::CK_BitCast || !cast.getType()->isPointerType())) return "";
  // A detour through void * hides nothing.
  const QualType source = cast.getSubExpr()->IgnoreParenCasts()->getType();
  if (!is_of_reference && !source->isPointerType() && !source->isArrayType()) return "";
  const QualType from = is_of_reference ? source : pointee_of(ast, source);
  const QualType to = is_of_reference ? cast.getType() : pointee_of(ast, cast.getType());
  const auto is_known = [](QualType type) { return !type->isIncompleteType() && !type->isFunctionType(); };
  if (!is_known(from) || !is_known(to) || to->isVectorType()) return "";
  const bool is_punned = !to->isRecordType() && !may_alias(to) && in_words(ast, from) != in_words(ast, to);
  if (!is_punned && ast.getTypeAlign(to) <= ast.getTypeAlign(from)) return "";
  return fmt::format("a cast that {} {} as {}", is_punned ? "reads" : "aligns", in_words(ast, from), in_words(ast, to));
}

bool is_address_of_literal(const clang::Expr& value) {
  const clang::Expr* bare = value.IgnoreParenCasts();
  const auto* address = dyn_cast<clang::UnaryOperator>(bare);
  return value.getType()->isPointerType() &&
         (address != nullptr && address->getOpcode() == clang::UO_AddrOf
              ? llvm::isa<clang::CompoundLiteralExpr>(address->getSubExpr()->IgnoreParens())
              : llvm::isa<clang::CompoundLiteralExpr>(bare) && bare->getType()->isArrayType());
}

bool is_wide_bit_field(const clang::ASTContext& ast, const clang::Expr& operand) {
  const clang::FieldDecl* field = operand.IgnoreParenImpCasts()->getSourceBitField();
  return field != nullptr && field->getBitWidthValue(ast) > ast.getIntWidth(ast.IntTy) &&
         field->getBitWidthValue(ast) < ast.getIntWidth(field->getType());
}

std::string hazard_of_operation(const clang::ASTContext& ast, const clang::BinaryOperator& operation) {
  if (ast.getLangOpts().CPlusPlus) return "";
  if (operation.getOpcode() == clang::BO_Assign && is_address_of_literal(*operation.getRHS()))
    return "a pointer that is set to a compound literal";
  const bool can_carry =
      operation.isAdditiveOp() || llvm::is_contained({clang::BO_Mul, clang::BO_Shl}, operation.getOpcode());
  return can_carry && (is_wide_bit_field(ast, *operation.getLHS()) || is_wide_bit_field(ast, *operation.getRHS()))
             ? "arithmetic on a bit-field that is wider than an int"
             : "";
}

}  // namespace

std::set<std::string> hazards_in(const clang::FunctionDecl& function) {
  const clang::ASTContext& ast = function.getASTContext();
  std::set<std::string> hazards;
  for (const clang::Stmt* part : code_of(function)) {
    walk(part, [&](const clang::Stmt& statement) {
      const auto* expression = dyn_cast<clang::Expr>(&statement);
      if (expression == nullptr || expression->isInstantiationDependent()) return;
      if (const auto* cast = dyn_cast<clang::CastExpr>(expression)) hazards.insert(hazard_of_cast(ast, *cast));
      if (const auto* operation = dyn_cast<clang::BinaryOperator>(expression))
        hazards.insert(hazard_of_operation(ast, *operation));
    });
  }
  hazards.erase("");
  return hazards;
}

}  // namespace equiv::probe
