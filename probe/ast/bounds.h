// Traces an integer in a function's body back to the parameters that bound it. In `for (i = 0; i < n; i++) p[i]`,
// the index is bounded by n, which is the evidence that n is the length of p and not merely the number beside it.
#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "probe/ast/index_factors.h"

namespace equiv::probe {

class BoundTracer {
 public:
  explicit BoundTracer(const clang::FunctionDecl& function);

  // Of any expression, such as a loop's condition.
  Bounds of(const clang::Expr* expression) const { return with_factors(expression, false); }
  // Of an index or a size. `i % 4` and `i / 8` reach less far than i does, and so say nothing.
  Bounds of_reach(const clang::Expr* expression) const { return with_factors(expression, true); }
  const FactorTracer& factors() const { return factors_; }

 private:
  using Positions = std::set<std::uint32_t>;
  using Variables = std::set<const clang::VarDecl*>;

  static Variables variables_in(const clang::Expr* value, bool at_full_reach);
  Positions bounds_of(const Variables& variables) const;
  Bounds with_factors(const clang::Expr* expression, bool at_full_reach) const;
  void note_flows(const clang::Stmt& statement);
  void add(const Variables& variables, const clang::Expr* source);

  std::map<const clang::VarDecl*, Positions> bounds_;
  FactorTracer factors_;
};

}  // namespace equiv::probe
