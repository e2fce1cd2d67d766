// The small questions that every reader of Clang's syntax tree asks of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>

namespace equiv::probe {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;

// Visits a statement and all that it holds, parents first. Clang's RecursiveASTVisitor does more than the probe
// needs, and takes far longer to compile.
void walk(const clang::Stmt* statement, const auto& visit) {
  if (statement == nullptr) return;
  visit(*statement);
  for (const clang::Stmt* child : statement->children()) walk(child, visit);
}

// A constructor's initialisers, and then the body.
inline std::vector<const clang::Stmt*> code_of(const clang::FunctionDecl& function) {
  std::vector<const clang::Stmt*> code;
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function)) {
    for (const clang::CXXCtorInitializer* initialiser : constructor->inits()) code.push_back(initialiser->getInit());
  }
  code.push_back(function.getBody());
  return code;
}

void walk_code(const clang::FunctionDecl& function, const auto& visit) {
  for (const clang::Stmt* part : code_of(function)) walk(part, visit);
}

// Whether the test holds of the statement, or of anything in it.
bool any_node(const clang::Stmt* statement, const auto& test) {
  bool is_so = false;
  walk(statement, [&](const clang::Stmt& node) { is_so = is_so || test(node); });
  return is_so;
}

// Whether the test holds of the type of one of its fields or bases.
bool has_part(const clang::CXXRecordDecl& record, const auto& test) {
  return llvm::any_of(record.fields(), [&](const auto* field) { return test(field->getType()); }) ||
         llvm::any_of(record.bases(), [&](const auto& base) { return test(base.getType()); });
}

// These four find nothing in a node of another kind. They do not look through parentheses or casts.
inline const clang::FunctionDecl* callee_of(const clang::Stmt& node) {
  const auto* call = dyn_cast<clang::CallExpr>(&node);
  return call != nullptr ? call->getDirectCallee() : nullptr;
}

template <class Decl>
const Decl* named_by(const clang::Stmt* node) {
  const auto* name = dyn_cast<clang::DeclRefExpr>(node);
  return name != nullptr ? dyn_cast<Decl>(name->getDecl()) : nullptr;
}

inline const clang::Expr* operand_of(clang::UnaryOperatorKind opcode, const clang::Stmt* node) {
  const auto* operation = dyn_cast<clang::UnaryOperator>(node);
  return operation != nullptr && operation->getOpcode() == opcode ? operation->getSubExpr() : nullptr;
}

inline std::vector<const clang::VarDecl*> variables_declared_by(const clang::Stmt& node) {
  std::vector<const clang::VarDecl*> variables;
  if (const auto* declarations = dyn_cast<clang::DeclStmt>(&node)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) variables.push_back(variable);
    }
  }
  return variables;
}

inline std::optional<std::int64_t> constant_of(const clang::ASTContext& ast, const clang::Expr& expression) {
  clang::Expr::EvalResult result;
  if (expression.isValueDependent() || !expression.EvaluateAsInt(result, ast)) return std::nullopt;
  return result.Val.getInt().extOrTrunc(64).getSExtValue();
}

template <class Decl>
const Decl* find_in(const clang::DeclContext& scope, llvm::StringRef name) {
  return scope.lookup(&scope.getParentASTContext().Idents.get(name)).find_first<Decl>();
}

// What `print` writes to the stream that it is given.
std::string printed(const auto& print) {
  std::string text;
  llvm::raw_string_ostream out(text);
  print(out);
  return text;
}

// Prints text that stays the same when lines move.
inline clang::PrintingPolicy without_places(const clang::ASTContext& ast) {
  clang::PrintingPolicy policy = ast.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  return policy;
}

// Prints types and names as code at the end of the file can write them.
inline clang::PrintingPolicy spelling_policy(const clang::ASTContext& ast) {
  clang::PrintingPolicy policy = without_places(ast);
  policy.SuppressUnwrittenScope = true;
  return policy;
}

// In that manner, with its template arguments.
inline std::string written_name(const clang::NamedDecl& named, bool is_qualified) {
  const clang::PrintingPolicy policy = spelling_policy(named.getASTContext());
  return printed([&](auto& out) { named.getNameForDiagnostic(out, policy, is_qualified); });
}

}  // namespace equiv::probe
