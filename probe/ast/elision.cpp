// A compiler may build a returned local in the caller's place, and skip its copy and its destructor. Clang does
// wherever it can. GCC 12 does only if every return names one variable of the function's outermost block:
//
//   if (c) { Guard a; return a; }  Guard b; return b;     GCC copies both, and Clang's IR shows neither
#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

#include "probe/ast/gcc_settings.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

// What the standard library's own code does in a move, no caller sees. It may call the project's, as a pair does.
bool runs_project_code(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->isTriviallyCopyable()) return false;
  const auto is_special = [](const clang::CXXMethodDecl* method) {
    const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(method);
    return method->isUserProvided() &&
           (constructor != nullptr ? constructor->isCopyOrMoveConstructor() : isa<clang::CXXDestructorDecl>(method));
  };
  const bool is_own = !record->getASTContext().getSourceManager().isInSystemHeader(record->getLocation());
  return (is_own && llvm::any_of(record->methods(), is_special)) || has_part(*record, runs_project_code);
}

void add_returns(const clang::Stmt* statement, std::vector<const clang::ReturnStmt*>& returns) {
  if (statement == nullptr || isa<clang::LambdaExpr>(statement)) return;
  if (const auto* exit = dyn_cast<clang::ReturnStmt>(statement)) returns.push_back(exit);
  for (const clang::Stmt* child : statement->children()) add_returns(child, returns);
}

bool is_outermost(const clang::VarDecl* variable, const clang::Stmt& body) {
  return llvm::any_of(body.children(), [&](const clang::Stmt* statement) {
    const auto* declaration = dyn_cast<clang::DeclStmt>(statement);
    return declaration != nullptr && llvm::is_contained(declaration->decls(), variable);
  });
}

}  // namespace

std::size_t count_disputed_copies(const clang::FunctionDecl& function) {
  if (function.getBody() == nullptr || !runs_project_code(function.getReturnType())) return 0;
  std::vector<const clang::ReturnStmt*> returns;
  add_returns(function.getBody(), returns);
  const bool gcc_elides = llvm::all_of(returns, [&](const clang::ReturnStmt* exit) {
    return exit->getNRVOCandidate() == returns.front()->getNRVOCandidate() &&
           is_outermost(exit->getNRVOCandidate(), *function.getBody());
  });
  return llvm::count_if(returns, [&](const clang::ReturnStmt* exit) {
    return exit->getNRVOCandidate() != nullptr && exit->getNRVOCandidate()->isNRVOVariable() != gcc_elides;
  });
}

}  // namespace equiv::probe
