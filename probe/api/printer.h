// Types, values and expressions as text that is the same for two spellings of one thing: aliases are resolved,
// constants are folded, parentheses follow the tree, and parameters go by position.
#pragma once

#include <string>

#include <clang/AST/ASTContext.h>

#include "probe/api/api.h"
#include "probe/ast/syntax.h"

namespace equiv::probe::api {

class Printer {
 public:
  explicit Printer(const clang::ASTContext& ast);

  std::string type(clang::QualType type) const;
  std::string code(const clang::Stmt& statement) const;
  std::string arguments(llvm::ArrayRef<clang::TemplateArgument> arguments) const;
  // A number with its type, such as "5 (unsigned int)"; an unscoped enum counts as the type that it is promoted to.
  std::string value(const clang::APValue& value, clang::QualType type) const;
  // With every scope, the inline namespaces too.
  std::string entity(const clang::NamedDecl& declaration) const;

  // Each under its name, such as "@aligned", with its arguments. Those of all the declarations of an entity count.
  Facets attributes(const clang::Decl& declaration) const;
  std::string text(const clang::Decl& declaration) const;
  std::string digest(const clang::Stmt& body) const;

  // Relative to the root; empty if it is not in one of the project's files.
  std::string file_of(clang::SourceLocation location) const;
  std::uint32_t line_of(clang::SourceLocation location) const;
  bool is_in_project(const clang::Decl& declaration) const { return !file_of(declaration.getLocation()).empty(); }
  // By its path. Whatever a header includes is a header too, such as a table in codes.def.
  bool is_in_public_header(clang::SourceLocation location) const;

  const clang::ASTContext& ast() const { return ast_; }

 private:
  const clang::ASTContext& ast_;
  clang::PrintingPolicy policy_;
};

}  // namespace equiv::probe::api
