// Variables and enums: their types and linkage, and the values that callers compile into their own code.
#include <clang/AST/ExprCXX.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/layout.h"
#include "probe/api/descriptions.h"

namespace equiv::probe::api {
namespace {

void describe_value(const clang::VarDecl& variable, const Printer& printer, Declaration& described) {
  const clang::Expr* initialiser = variable.getInit();
  described.meaning = "declared";
  // The engines report a lambda's body.
  if (initialiser == nullptr || isa<clang::LambdaExpr>(initialiser->IgnoreUnlessSpelledInSource())) return;
  const clang::QualType type = variable.getType();
  const bool is_text = isa<clang::StringLiteral>(initialiser->IgnoreParenImpCasts());
  const bool is_dependent = initialiser->isInstantiationDependent() || type->isDependentType();
  const clang::APValue* value = is_text || is_dependent ? nullptr : variable.evaluateValue();
  described.value = value != nullptr ? printer.value(*value, type) : printer.code(*initialiser->IgnoreParens());
  described.meaning = value != nullptr ? described.value : printer.type(type) + " = " + described.value;
}

// One that only counts the others may move as they grow.
bool may_be_count(const clang::EnumConstantDecl& enumerator, const clang::EnumDecl& enumeration) {
  if (enumerator.getInitExpr() != nullptr ||
      llvm::isa_and_nonnull<clang::EnumConstantDecl>(enumerator.getNextDeclInContext()))
    return false;
  // Without a value of its own it follows the one before it, so positions do for values, in a template too.
  std::vector<layout::Enumerator> all;
  for (const clang::EnumConstantDecl* one : enumeration.enumerators())
    all.push_back({one->getNameAsString(), all.size()});
  return only_counts(all.back(), all);
}

}  // namespace

void describe_enum(const clang::EnumDecl& enumeration, const Printer& printer, Declaration& described) {
  const clang::QualType type = enumeration.getIntegerType();
  described.meaning =
      fmt::format("enum{} : {}", enumeration.isScoped() ? " class" : "", type.isNull() ? "" : printer.type(type));
  described.note(enumeration.isFixed(), "fixed-type");
}

void describe_enumerator(const clang::EnumConstantDecl& enumerator, const Printer& printer, Declaration& described) {
  const auto& enumeration = *llvm::cast<clang::EnumDecl>(enumerator.getDeclContext());
  described.may_be_count = may_be_count(enumerator, enumeration);
  if (!enumeration.isDependentType()) {
    described.meaning = llvm::toString(enumerator.getInitVal(), 10);
    return;
  }
  // In a template, it is known only by how far it lies behind the last one that is given a value.
  unsigned distance = 0;
  std::string start = "0";
  for (const clang::EnumConstantDecl* earlier : enumeration.enumerators()) {
    if (earlier->getInitExpr() != nullptr)
      std::tie(start, distance) = std::pair(printer.code(*earlier->getInitExpr()), 0U);
    if (earlier == &enumerator) break;
    ++distance;
  }
  described.meaning = distance == 0 ? start : fmt::format("{} + {}", start, distance);
}

void describe_variable(const clang::VarDecl& variable, const Printer& printer, Declaration& described) {
  const clang::ASTContext& ast = printer.ast();
  clang::QualType type = variable.getType().getCanonicalType();
  if (const clang::ArrayType* array = ast.getAsArrayType(type); array != nullptr && !type->isDependentType()) {
    if (const auto* sized = dyn_cast<clang::ConstantArrayType>(array))
      described.facets["length"] = std::to_string(sized->getZExtSize());
    described.facets["array"];
    type = array->getElementType();
  }
  const bool is_const = type.isConstant(ast);
  type.removeLocalConst();
  described.facets["type"] = printer.type(type);
  described.note(is_const, "const");
  described.note(variable.isUsableInConstantExpressions(ast), "constant-expression");
  described.note(variable.getTLSKind() != clang::VarDecl::TLS_None, "thread_local");
  described.note(!is_const && !variable.isExternallyVisible(), "copy-for-each-source");
  described.note(variable.isExternallyVisible() && !variable.isInline() && !variable.isTemplated() &&
                     !variable.isWeak() && variable.hasDefinition() != clang::VarDecl::DeclarationOnly,
                 kStrongDefinition);
  describe_value(variable, printer, described);
}

}  // namespace equiv::probe::api
