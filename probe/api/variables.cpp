// A variable's type and linkage, and the value that callers compile into their own code.
#include <clang/AST/ExprCXX.h>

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

}  // namespace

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
