#include "probe/ast/body.h"

#include <bit>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Lex/Lexer.h>

#include "core/system/toolchain.h"
#include "probe/ast/macro_and_type_uses.h"
#include "probe/ast/shapes.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

// A table of thousands of entries would drown the literals that decide branches.
constexpr std::size_t kMostLiterals = 256;

void note_number(const clang::ASTContext& ast, const clang::Expr& expression, Literals& literals) {
  const bool may_fold = isa<clang::IntegerLiteral, clang::CharacterLiteral, clang::FloatingLiteral, clang::DeclRefExpr,
                            clang::BinaryOperator, clang::UnaryOperator, clang::UnaryExprOrTypeTraitExpr>(expression);
  if (!may_fold || expression.isValueDependent() || literals.integers.size() + literals.reals.size() >= kMostLiterals)
    return;
  clang::Expr::EvalResult result;
  if (!expression.getType()->isArithmeticType() || !expression.EvaluateAsRValue(result, ast)) return;
  if (result.Val.isInt()) literals.integers.insert(result.Val.getInt().extOrTrunc(64).getZExtValue());
  if (result.Val.isFloat()) {
    llvm::APFloat real = result.Val.getFloat();
    bool is_inexact = false;
    real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &is_inexact);
    literals.reals.insert(std::bit_cast<std::uint64_t>(real.convertToDouble()));
  }
}

// `{0x89, 'P', 'N', 'G'}` is a string in all but spelling.
void note_byte_list(const clang::ASTContext& ast, const clang::InitListExpr& list, Literals& literals) {
  constexpr unsigned kLongest = 32;
  std::string bytes;
  for (const clang::Expr* item : list.inits()) {
    clang::Expr::EvalResult result;
    if (list.getNumInits() > kLongest || item == nullptr || item->isValueDependent() ||
        !item->getType()->isCharType() || !item->EvaluateAsInt(result, ast)) {
      return;
    }
    bytes += static_cast<char>(result.Val.getInt().getExtValue());
  }
  if (!bytes.empty()) literals.strings.insert(bytes);
}

// `x & READ` and `READ | WRITE` treat an enum as flags. `length << 2 | KIND` does not.
void note_masked_enums(const Context& context, const clang::BinaryOperator& operation) {
  const std::array operands{enum_of(operation.getLHS()), enum_of(operation.getRHS())};
  const bool joins = operation.getOpcode() == clang::BO_Or || operation.getOpcode() == clang::BO_OrAssign;
  if (operation.getOpcode() != clang::BO_And && !(joins && operands[0] == operands[1])) return;
  for (const clang::TagDecl* tag : operands) {
    if (tag != nullptr) context.index.masked_enums.insert(tag_name(*tag));
  }
}

// Such a declaration is in no scope that the reader of definitions walks.
void note_if_declared_in_block(const Context& context, const clang::Stmt& statement) {
  const auto* named = named_by<clang::DeclaratorDecl>(&statement);
  if (named == nullptr || !named->isLocalExternDecl() || named->isImplicit() ||
      !context.is_in_project(*named->getCanonicalDecl()))
    return;
  const std::string symbol = context.symbol_of(*named);
  if (!toolchain::is_in_c_library(symbol)) context.index.declared_by_project.insert(symbol);
}

// `errno = 0` only clears the way for a library call, and is no report to the caller.
bool reports_through_errno(const clang::BinaryOperator& assignment) {
  const auto* place = dyn_cast<clang::UnaryOperator>(assignment.getLHS()->IgnoreParens());
  const clang::FunctionDecl* callee =
      place != nullptr ? callee_of(*place->getSubExpr()->IgnoreParenImpCasts()) : nullptr;
  const auto* literal = dyn_cast<clang::IntegerLiteral>(assignment.getRHS()->IgnoreParenImpCasts());
  return callee != nullptr && callee->getNameAsString() == "__errno_location" &&
         (literal == nullptr || literal->getValue() != 0);
}

bool uses_line(const Context& context, const clang::Stmt& statement) {
  if (isa<clang::SourceLocExpr>(statement)) return true;
  return !context.index.is_line_pinned && isa<clang::IntegerLiteral, clang::StringLiteral>(statement) &&
         context.ast.getSourceManager().isWrittenInScratchSpace(
             context.ast.getSourceManager().getSpellingLoc(statement.getBeginLoc())) &&
         !is_inside_macro(context, statement.getBeginLoc(), is_assertion_name);
}

}  // namespace

bool is_assertion_name(std::string_view name) {
  return llvm::StringRef(name).contains_insensitive("assert") && !llvm::StringRef(name).contains_insensitive("return");
}

bool is_inside_macro(const Context& context, clang::SourceLocation location, bool (*is_wanted)(std::string_view)) {
  if (!location.isMacroID()) return false;
  const clang::SourceManager& sources = context.ast.getSourceManager();
  if (is_wanted(clang::Lexer::getImmediateMacroName(location, sources, context.ast.getLangOpts()))) return true;
  return is_inside_macro(context, sources.getImmediateExpansionRange(location).getBegin(), is_wanted);
}

void read_body(const Context& context, const clang::FunctionDecl& function, Definition& definition) {
  for (const clang::Stmt* part : code_of(function)) read_body(context, part, definition);
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function))
    definition.base_variant = context.generator.GetMangledName({constructor, clang::Ctor_Base});
  if (const auto* destructor = dyn_cast<clang::CXXDestructorDecl>(&function))
    definition.base_variant = context.generator.GetMangledName({destructor, clang::Dtor_Base});
}

void read_body(const Context& context, const clang::Stmt* body, Definition& definition) {
  note_members(context, body, definition);
  note_open_enums(context, body, definition);
  Literals& literals = definition.literals;
  walk(body, [&](const clang::Stmt& statement) {
    definition.uses_line |= uses_line(context, statement);
    note_ingredients(context, statement, definition);
    if (const auto* expression = dyn_cast<clang::Expr>(&statement)) note_number(context.ast, *expression, literals);
    if (const auto* list = dyn_cast<clang::InitListExpr>(&statement)) note_byte_list(context.ast, *list, literals);
    if (const auto* text = dyn_cast<clang::StringLiteral>(&statement);
        text != nullptr && literals.strings.size() < kMostLiterals) {
      literals.strings.insert(text->getBytes().str());
    }
    if (const auto* operation = dyn_cast<clang::BinaryOperator>(&statement)) {
      definition.sets_errno |= operation->isAssignmentOp() && reports_through_errno(*operation);
      note_masked_enums(context, *operation);
    }
    note_if_declared_in_block(context, statement);
    // Old C calls functions that nothing declares, with types that may well be wrong.
    const clang::FunctionDecl* callee = callee_of(statement);
    if (callee != nullptr && callee->isImplicit() && !callee->hasPrototype() && callee->getBuiltinID() == 0 &&
        !toolchain::is_in_c_library(callee->getNameAsString())) {
      context.index.declared_by_project.insert(callee->getNameAsString());
    }
  });
}

}  // namespace equiv::probe
