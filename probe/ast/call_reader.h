// The half of pointer_uses.h that is about calls: what a library function is known to do with a pointer, and which
// pointers are handed on to functions of the project. It also keeps the uses that either half finds.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "probe/ast/bounds.h"
#include "probe/ast/origins.h"

namespace equiv::probe {

class CallReader {
 protected:
  using Expr = clang::Expr;

  CallReader(const Context& context, const clang::FunctionDecl& function, Definition& definition)
      : context_(context), function_(function), origins_(function), bounds_(function), definition_(definition) {}

  // Returns whether it is one.
  bool note_if_call(const clang::Stmt& statement);

  PointerUse& use_of(const PointerSource& source);
  void add(const PointerOrigin& origin, const PointerUse& use);
  void mark(const Origins& origins, Use use);
  void bound(const Origins& origins, const Bounds& bounds);
  Origins with_receiver(const Expr* pointer) const;
  void note_comparison(const Expr* left, const Expr* right, bool is_equality);

  const Context& context_;
  const clang::FunctionDecl& function_;
  const OriginTracer origins_;
  const BoundTracer bounds_;
  std::set<const Expr*> lent_by_address_;  // the cursors whose addresses go no further than a call

 private:
  struct Call;

  static std::optional<Call> as_call(const clang::Stmt& statement);
  void note(const Call& call);
  void note_move(const Call& call);
  void note_emptiness_test(const Call& call);
  void note_object(const Call& call);
  bool is_only_read(const Call& call, const Expr* place) const;
  std::optional<PointerUse> known_use(const Call& call, unsigned position) const;
  void note_known(const Call& call, const Expr* argument, const PointerUse& use, const std::vector<Bounds>& bounds);
  bool can_follow(const Call& call, unsigned position) const;
  static bool takes_cursor(const Call& call, unsigned position);
  void forward(const Call& call, unsigned position, std::vector<Bounds> bounds);

  Definition& definition_;
  std::uint32_t calls_ = 0;
};

}  // namespace equiv::probe
