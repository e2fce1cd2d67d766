// Traces a pointer in a function's body back to the parameters and fields that it may have come from.
#pragma once

#include <map>
#include <set>

#include "probe/ast/context.h"

namespace equiv::probe {

// Each source, and whether the pointer may have moved since it was copied from there.
using Origins = std::map<PointerSource, bool>;

// Places among Function::parameters, where a method's object comes first.
std::uint32_t first_position_in(const clang::FunctionDecl& function);
std::uint32_t position_of(const clang::ParmVarDecl& parameter);

// The parameter or local variable that the expression names, if that is all that it does.
const clang::VarDecl* local_named_by(const clang::Expr* expression);

class OriginTracer {
 public:
  explicit OriginTracer(const clang::FunctionDecl& function);

  // Of a pointer's value.
  Origins of(const clang::Expr* pointer) const;
  // Of the pointer through which a place is reached. With `whole`, the place must be an entire element.
  Origins behind(const clang::Expr* place, bool whole = false) const;
  // Of the pointer through which a character was read.
  Origins of_character(const clang::Expr* value) const;
  // Whether it names a parameter that the body changes.
  bool moves(const clang::Expr* pointer) const;

 private:
  Origins returned_by(const clang::CallExpr& call) const;
  void note_copies(const clang::Stmt& statement);
  void note_copy(const clang::VarDecl* variable, const clang::Expr* value, bool is_reassignment);

  std::map<const clang::VarDecl*, Origins> locals_;
  std::set<const clang::VarDecl*> moved_;
};

}  // namespace equiv::probe
