// How many times a parameter an integer can come to. In `for (i = 0; i < n; i++) rgb[3 * i]` the index comes to three
// times n, which is the evidence that n counts something larger than the elements of rgb.
//
// It follows only what is plain to see: assignments, and tests of a bare variable.
#pragma once

#include <map>
#include <set>

#include "core/model/bounds.h"
#include "probe/ast/context.h"

namespace equiv::probe {

class FactorTracer {
 public:
  explicit FactorTracer(const clang::FunctionDecl& function);

  Bounds of(const clang::Expr* value) const;
  // Of the number of trips that a loop makes, if its condition tests a variable that counts them one by one.
  Bounds of_trips(const clang::Expr* condition) const;
  // The value of a constant, and kAnyFactor for anything else.
  double as_factor(const clang::Expr* value) const;

 private:
  struct Variable {
    Bounds assigned;
    Bounds tested;  // these count for more: code tests `2 * i + 1` against n before it uses it

    bool operator==(const Variable&) const = default;
  };

  Bounds of_operation(clang::BinaryOperatorKind opcode, const clang::Expr* left, const clang::Expr* right) const;
  void note_flows(const clang::Stmt& statement);
  void note_test(const clang::Expr* tested, const clang::Expr* limit);

  const clang::ASTContext& ast_;
  std::map<const clang::VarDecl*, Variable> variables_;
  std::set<const clang::VarDecl*> leaping_;  // changed by something other than ++, -- or a fresh start
};

}  // namespace equiv::probe
