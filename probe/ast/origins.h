// Traces a pointer in a function's body back to the parameters and fields that it may have come from.
//
// An iterator that holds just a pointer counts as one. So does a cursor, which is a pointer to numbers or characters
// that the caller lends by its address: the `it` of `const char *&it`, and the `*at` of `const char **at`.
#pragma once

#include <map>
#include <optional>
#include <set>

#include <clang/AST/OperationKinds.h>

#include "probe/ast/context.h"

namespace equiv::probe {

struct PointerOrigin {
  enum class Level { Itself, BehindReference, BehindPointer };  // the last two are cursors

  PointerSource source;
  Level level = Level::Itself;

  auto operator<=>(const PointerOrigin&) const = default;
};

// Each origin, and whether the pointer may have moved since it was copied from there.
using Origins = std::map<PointerOrigin, bool>;

// An operator of the language, or an iterator's stand-in for one.
struct UnaryOperation {
  clang::UnaryOperatorKind opcode;
  const clang::Expr* operand;
};

struct BinaryOperation {
  clang::BinaryOperatorKind opcode;
  const clang::Expr* left;
  const clang::Expr* right;
};

struct Subscript {
  const clang::Expr* base;
  const clang::Expr* index;
};

std::optional<UnaryOperation> as_unary(const clang::Stmt& statement);
std::optional<BinaryOperation> as_binary(const clang::Stmt& statement);
std::optional<Subscript> as_subscript(const clang::Stmt& statement);
// The pointer that a call merely hands back, as std::move does, or the copying of an iterator; else null.
const clang::Expr* passed_through(const clang::Stmt& statement);

// What a pointer or an iterator points to; null for any other type.
clang::QualType element_of(clang::QualType type);
bool is_pointer(const clang::Expr* value);
// Whether the type is a reference or a pointer through which a cursor is lent.
bool lends_cursor(clang::QualType type);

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
  // Whether it names a parameter or a cursor that the body changes.
  bool moves(const clang::Expr* pointer) const;

 private:
  Origins cursors_behind(const clang::Expr* pointer) const;
  Origins returned_by(const clang::CallExpr& call) const;
  void note_copies(const clang::Stmt& statement);
  void note_change(const clang::Expr* place, const clang::Expr* value);
  void note_copy(const clang::VarDecl* variable, const clang::Expr* value, bool is_reassignment);

  std::map<const clang::VarDecl*, Origins> locals_;
  std::set<const clang::VarDecl*> moved_;
  Origins moved_cursors_;
};

}  // namespace equiv::probe
