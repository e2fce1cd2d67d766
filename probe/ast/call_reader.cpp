#include "probe/ast/call_reader.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>

#include "core/model/libc.h"
#include "core/model/text.h"
#include "probe/ast/body.h"
#include "probe/ast/standard_calls.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

using Level = PointerOrigin::Level;

bool is_virtual(const clang::FunctionDecl& function) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr && method->isVirtual();
}

// A library may free through a global pointer, or a global struct of them, so that its user can put in an allocator.
const clang::Expr* text_freed_by_hook(const clang::Stmt& statement) {
  const auto* call = dyn_cast<clang::CallExpr>(&statement);
  if (call == nullptr || call->getDirectCallee() != nullptr || call->getNumArgs() == 0) return nullptr;
  const auto* member = dyn_cast<clang::MemberExpr>(call->getCallee()->IgnoreParenImpCasts());
  const clang::Expr* base = member != nullptr ? member->getBase() : call->getCallee();
  const auto* variable = named_by<clang::VarDecl>(base->IgnoreParenImpCasts());
  if (variable == nullptr || !variable->hasGlobalStorage()) return nullptr;
  const std::string name = member != nullptr ? member->getMemberDecl()->getNameAsString() : variable->getNameAsString();
  const clang::QualType text = call->getArg(0)->IgnoreParenCasts()->getType()->getPointeeType();
  const bool is_text = !text.isNull() && text->isCharType() && !text.isConstQualified();
  return is_text && has_word(name, "free realloc* dealloc*") ? call->getArg(0) : nullptr;
}

}  // namespace

// Any kind of call, with the arguments that match the callee's parameters.
struct CallReader::Call {
  const clang::FunctionDecl* callee = nullptr;
  llvm::ArrayRef<const Expr*> arguments;
  const Expr* object = nullptr;
};

std::optional<CallReader::Call> CallReader::as_call(const clang::Stmt& statement) {
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&statement))
    return Call{construction->getConstructor(), {construction->getArgs(), construction->getNumArgs()}};
  const auto* written = dyn_cast<clang::CallExpr>(&statement);
  if (written == nullptr) return std::nullopt;
  Call call{written->getDirectCallee(), {written->getArgs(), written->getNumArgs()}};
  const auto* method = dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  if (const auto* member = dyn_cast<clang::CXXMemberCallExpr>(written)) {
    call.object = member->getImplicitObjectArgument();
  } else if (isa<clang::CXXOperatorCallExpr>(written) && method != nullptr &&
             !method->isExplicitObjectMemberFunction()) {
    call.object = call.arguments.front();
    call.arguments = call.arguments.drop_front();
  }
  // A lambda has no definition of its own among the unit's.
  if (call.callee != nullptr && (call.callee->isDependentContext() || (method && method->getParent()->isLambda())))
    call.callee = nullptr;
  return call;
}

bool CallReader::note_if_call(const clang::Stmt& statement) {
  const std::optional<Call> call = as_call(statement);
  if (call) note(*call);
  if (const Expr* text = text_freed_by_hook(statement)) mark(origins_.of(text), Use::Freed);
  return call.has_value();
}

PointerUse& CallReader::use_of(const PointerSource& source) {
  return source.field.empty() ? definition_.function.parameters.at(source.parameter).use
                              : definition_.field_uses[source.field];
}

void CallReader::add(const PointerOrigin& origin, const PointerUse& use) {
  PointerUse seen = origin.level == Level::Itself ? use : use.after_shift();
  // On a pointer to a pointer, a bound would be taken for the number of pointers.
  if (origin.level == Level::BehindReference) seen.bounded_by = use.bounded_by;
  use_of(origin.source).merge(seen);
}

void CallReader::mark(const Origins& origins, Use use) {
  PointerUse marked;
  marked.add(use);
  for (const auto& [origin, is_shifted] : origins) add(origin, is_shifted ? marked.after_shift() : marked);
}

void CallReader::bound(const Origins& origins, const Bounds& bounds) {
  for (const auto& [origin, is_shifted] : origins) add(origin, {.bounded_by = bounds});
}

// The origins of a pointer that may be `this`.
Origins CallReader::with_receiver(const Expr* pointer) const {
  const bool is_receiver = isa<clang::CXXThisExpr>(pointer->IgnoreParenCasts()) && first_position_in(function_) > 0;
  return is_receiver ? Origins{{PointerOrigin(), false}} : origins_.of(pointer);
}

void CallReader::note_comparison(const Expr* left, const Expr* right, bool is_equality) {
  for (const auto& [one, a_is_shifted] : origins_.of(left)) {
    for (const auto& [other, b_is_shifted] : origins_.of(right)) {
      const PointerSource& a = one.source;
      const PointerSource& b = other.source;
      if (a == b || !a.field.empty() || !b.field.empty()) continue;
      const bool as_given =
          is_equality && !a_is_shifted && !b_is_shifted && !origins_.moves(left) && !origins_.moves(right);
      const auto relation = as_given ? &PointerUse::equated_with : &PointerUse::ordered_with;
      (use_of(a).*relation).insert(b.parameter);
      (use_of(b).*relation).insert(a.parameter);
    }
  }
}

void CallReader::note(const Call& call) {
  ++calls_;
  std::vector<Bounds> bounds;
  for (const Expr* argument : call.arguments) bounds.push_back(bounds_.of(argument));
  if (call.object != nullptr) note_object(call);
  note_emptiness_test(call);
  note_move(call);
  for (unsigned position = 0; position < call.arguments.size(); ++position) {
    const Expr* argument = call.arguments[position];
    // `*p` bound to a reference.
    if (argument->isGLValue() && !is_only_read(call, argument))
      mark(origins_.behind(argument, /*whole=*/true), Use::Escapes);
    if (!is_pointer(argument)) continue;
    if (const std::optional<PointerUse> known = known_use(call, position)) {
      note_known(call, argument, *known, bounds);
    } else if (can_follow(call, position)) {
      forward(call, position, bounds);
    } else {
      mark(origins_.of(argument), Use::Escapes);
    }
  }
}

void CallReader::note_move(const Call& call) {
  if (call.callee == nullptr || call.arguments.size() != 3 ||
      !is_listed(call.callee->getNameAsString(), "memmove wmemmove __builtin_memmove"))
    return;
  const auto is_parameter = [](const PointerOrigin& one) {
    return one.level == Level::Itself && one.source.field.empty();
  };
  for (const auto& [target, target_is_shifted] : origins_.of(call.arguments[0])) {
    for (const auto& [source, source_is_shifted] : origins_.of(call.arguments[1])) {
      if (target == source || !is_parameter(target) || !is_parameter(source)) continue;
      use_of(target.source).add(Use::Moved);
      use_of(source.source).add(Use::Moved);
    }
  }
}

// A smart pointer or a std::function is tested for null by a call.
void CallReader::note_emptiness_test(const Call& call) {
  const auto is_null = [](const Expr* operand) { return operand->getType()->isNullPtrType(); };
  const bool compares = call.callee != nullptr && call.callee->isOverloadedOperator() && call.object == nullptr &&
                        llvm::any_of(call.arguments, is_null);
  const bool converts =
      llvm::isa_and_nonnull<clang::CXXConversionDecl>(call.callee) && call.callee->getReturnType()->isBooleanType();
  if ((!compares && !converts) || context_.is_in_project(*call.callee)) return;
  const Expr* tested =
      converts ? call.object : call.arguments[is_null(call.arguments.front()) ? call.arguments.size() - 1 : 0];
  const auto* parameter = dyn_cast_or_null<clang::ParmVarDecl>(tested != nullptr ? local_named_by(tested) : nullptr);
  if (parameter != nullptr && parameter->getDeclContext() == &function_ &&
      !is_inside_macro(context_, tested->getExprLoc(), is_assertion_name))
    use_of({position_of(*parameter)}).add(Use::NullTested);
}

void CallReader::note_object(const Call& call) {
  const auto* method = dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  if (method == nullptr || !method->isInstance()) return;
  const bool is_arrow = call.object->getType()->isPointerType();
  if (!method->isConst()) mark(is_arrow ? origins_.of(call.object) : origins_.behind(call.object), Use::Written);
  if (!is_arrow || !context_.is_in_project(*method) || method->isTrivial()) return;
  for (const auto& [origin, is_shifted] : with_receiver(call.object)) {
    definition_.forwardings.push_back(
        {origin.source, context_.symbol_of(*method), calls_, 0, is_shifted || origin.level != Level::Itself});
  }
}

// As a number is by push_back or std::max, and anything by being copied.
bool CallReader::is_only_read(const Call& call, const Expr* place) const {
  if (call.callee == nullptr || !place->getType().isConstQualified()) return false;
  if (call.callee->isTrivial()) return true;
  return place->getType()->isArithmeticType() && is_standard(*call.callee);
}

std::optional<PointerUse> CallReader::known_use(const Call& call, unsigned position) const {
  if (call.callee == nullptr) return std::nullopt;
  if (is_standard(*call.callee)) {
    if (auto use = use_by_standard_library(*call.callee, call.arguments, position)) return use;
  }
  if (call.callee->hasBody() || isa<clang::CXXMethodDecl>(call.callee)) return std::nullopt;
  // Old C declares the library's functions for itself. Any project may have a `read` of its own.
  const std::string name = call.callee->getNameAsString();
  const bool is_systems = call.callee->getBuiltinID() != 0 ||
                          !context_.is_in_project(*call.callee->getCanonicalDecl()) ||
                          (call.callee->isExternC() && libc::is_ordinary(name));
  return is_systems ? libc::use_of_argument(name, position) : std::nullopt;
}

void CallReader::note_known(const Call& call, const Expr* argument, const PointerUse& use,
                            const std::vector<Bounds>& bounds) {
  for (const auto& [origin, is_shifted] : origins_.of(argument)) add(origin, use.seen_by_caller(is_shifted, bounds));
  if (use.has(Use::Stored)) mark(with_receiver(argument), Use::Stored);
  for (const std::uint32_t other : use.ordered_with) note_comparison(argument, call.arguments[other], false);
}

// Whether the callee's own uses, if it has a definition, cover all that can happen to the argument.
bool CallReader::can_follow(const Call& call, unsigned position) const {
  if (call.callee == nullptr || call.callee->getBuiltinID() != 0) return false;
  if (!call.arguments[position]->isGLValue())
    return context_.is_in_project(*call.callee) || !call.callee->isOverloadedOperator();
  return context_.is_in_project(*call.callee) && takes_cursor(call, position);
}

bool CallReader::takes_cursor(const Call& call, unsigned position) {
  return position < call.callee->getNumParams() && lends_cursor(call.callee->getParamDecl(position)->getType());
}

void CallReader::forward(const Call& call, unsigned position, std::vector<Bounds> bounds) {
  const Expr* pointer = call.arguments[position];
  const std::uint32_t first = first_position_in(*call.callee);
  bounds.insert(bounds.begin(), first, {});
  const auto pass = [&](const Expr* passed, bool may_shift, const std::vector<Bounds>& limits) {
    const Origins origins = origins_.of(passed);
    // An overrider may do more with it.
    if (is_virtual(*call.callee)) mark(origins, Use::Escapes);
    for (const auto& [origin, is_shifted] : origins) {
      definition_.forwardings.push_back({origin.source, context_.symbol_of(*call.callee), calls_, first + position,
                                         may_shift || is_shifted || origin.level != Level::Itself,
                                         origin.level == Level::BehindPointer ? std::vector<Bounds>() : limits});
    }
  };
  pass(pointer, origins_.moves(pointer), bounds);
  // `&p` lends p as a cursor.
  const auto address = as_unary(*pointer->IgnoreParenImpCasts());
  if (address && address->opcode == clang::UO_AddrOf && !pointer->isGLValue() && takes_cursor(call, position)) {
    lent_by_address_.insert(address->operand);
    pass(address->operand, true, {});
  }
}

}  // namespace equiv::probe
