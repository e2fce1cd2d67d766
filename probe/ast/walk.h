// Visits a statement and all that it holds, parents first. Clang's RecursiveASTVisitor does more than the probe
// needs, and takes far longer to compile.
#pragma once

#include <clang/AST/Stmt.h>

namespace equiv::probe {

template <class Visit>
void walk(const clang::Stmt* statement, const Visit& visit) {
  if (statement == nullptr) return;
  visit(*statement);
  for (const clang::Stmt* child : statement->children()) walk(child, visit);
}

}  // namespace equiv::probe
