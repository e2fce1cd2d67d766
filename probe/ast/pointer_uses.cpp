#include "probe/ast/pointer_uses.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>

#include "core/model/libc.h"
#include "probe/ast/body.h"
#include "probe/ast/bounds.h"
#include "probe/ast/origins.h"

namespace equiv::probe {
namespace {

using clang::Expr;
using llvm::dyn_cast;
using llvm::isa;

const Expr* condition_of(const clang::Stmt& statement) {
  if (const auto* branch = dyn_cast<clang::IfStmt>(&statement)) return branch->getCond();
  if (const auto* loop = dyn_cast<clang::WhileStmt>(&statement)) return loop->getCond();
  if (const auto* loop = dyn_cast<clang::DoStmt>(&statement)) return loop->getCond();
  if (const auto* loop = dyn_cast<clang::ForStmt>(&statement)) return loop->getCond();
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(&statement)) return choice->getCond();
  if (const auto* choice = dyn_cast<clang::BinaryConditionalOperator>(&statement)) return choice->getCommon();
  return nullptr;
}

class UseReader {
 public:
  UseReader(const Context& context, const clang::FunctionDecl& function, Definition& definition)
      : context_(context), origins_(function), bounds_(function), definition_(definition) {}

  void read(const clang::Stmt* statement) {
    if (statement == nullptr || isa<clang::UnaryExprOrTypeTraitExpr>(statement)) return;
    const bool is_loop = isa<clang::WhileStmt, clang::DoStmt, clang::ForStmt>(statement);
    if (is_loop) loop_conditions_.push_back(condition_of(*statement));
    if (const Expr* condition = condition_of(*statement)) note_zero_test(condition);
    if (const auto* operation = dyn_cast<clang::UnaryOperator>(statement)) note(*operation);
    if (const auto* operation = dyn_cast<clang::BinaryOperator>(statement)) note(*operation);
    if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(statement)) note(*element);
    if (const auto* member = dyn_cast<clang::MemberExpr>(statement)) note(*member);
    if (const auto* cast = dyn_cast<clang::CastExpr>(statement)) note(*cast);
    if (const auto* call = dyn_cast<clang::CallExpr>(statement)) note(*call);
    const bool keeps_children = isa<clang::InitListExpr, clang::CXXConstructExpr, clang::LambdaExpr, clang::AsmStmt,
                                    clang::AtomicExpr, clang::CXXDeleteExpr, clang::CXXNewExpr>(statement);
    for (const clang::Stmt* child : statement->children()) {
      if (const auto* value = llvm::dyn_cast_or_null<Expr>(child)) {
        if (keeps_children) mark(origins_.of(value), Use::Escapes);
        // A field that is returned is as good as read by the caller.
        if (isa<clang::ReturnStmt>(statement)) mark(origins_.of(value), Use::Followed);
      }
      read(child);
    }
    if (is_loop) loop_conditions_.pop_back();
  }

 private:
  PointerUse& use_of(const PointerSource& source) {
    return source.field.empty() ? definition_.function.parameters.at(source.parameter).use
                                : definition_.field_uses[source.field];
  }

  void mark(const Origins& origins, Use use) {
    PointerUse marked;
    marked.add(use);
    for (const auto& [source, is_shifted] : origins) use_of(source).merge(is_shifted ? marked.after_shift() : marked);
  }

  std::optional<std::int64_t> constant(const Expr* expression) const {
    Expr::EvalResult result;
    if (expression->isValueDependent() || !expression->EvaluateAsInt(result, context_.ast)) return std::nullopt;
    return result.Val.getInt().extOrTrunc(64).getSExtValue();
  }

  bool is_zero(const Expr* expression) const {
    return constant(expression) == 0 ||
           expression->isNullPointerConstant(context_.ast, Expr::NPC_NeverValueDependent) != Expr::NPCK_NotNull;
  }

  void note_zero_test(const Expr* value) {
    if (!loop_conditions_.empty()) mark(origins_.of_character(value), Use::Scanned);
    // An assertion says that null is not allowed.
    if (!is_inside_macro(context_, value->getExprLoc(), is_assertion_name)) mark(origins_.of(value), Use::NullTested);
  }

  void note_bounds(const Expr* pointer, const Positions& bounds) {
    mark(origins_.of(pointer), Use::Roams);
    for (const auto& [source, is_shifted] : origins_.of(pointer))
      use_of(source).bounded_by.insert(bounds.begin(), bounds.end());
  }

  void note_offset(const Expr* pointer, const Expr* distance, bool is_backwards = false) {
    const std::optional<std::int64_t> offset = constant(distance);
    if (offset != 0) mark(origins_.of(pointer), Use::Indexed);
    if (!offset) return note_bounds(pointer, bounds_.of_reach(distance));
    if ((is_backwards ? *offset > 0 : *offset < 0) && !origins_.moves(pointer))
      mark(origins_.of(pointer), Use::Rewound);
  }

  // A pointer that steps in a loop goes as far as the loop does.
  void note_step(const Expr* pointer) {
    mark(origins_.of(pointer), Use::Indexed);
    for (const Expr* condition : loop_conditions_) note_bounds(pointer, bounds_.of(condition));
  }

  void note(const clang::UnaryOperator& operation) {
    const Expr* operand = operation.getSubExpr();
    if (operation.getOpcode() == clang::UO_Deref) mark(origins_.of(operand), Use::Followed);
    if (operation.getOpcode() == clang::UO_AddrOf) mark(origins_.of(operand), Use::Escapes);
    if (operation.getOpcode() == clang::UO_LNot) note_zero_test(operand);
    if (operation.isIncrementDecrementOp()) {
      note_step(operand);
      mark(origins_.behind(operand), Use::Written);
    }
  }

  void note(const clang::BinaryOperator& operation) {
    const Expr* left = operation.getLHS();
    const Expr* right = operation.getRHS();
    if (operation.isAssignmentOp()) {
      mark(origins_.behind(left), Use::Written);
      if (operation.isCompoundAssignmentOp()) {
        note_step(left);
        note_offset(left, right);
      }
      if (local_named_by(left) != nullptr) return;
      mark(origins_.of(right), Use::Escapes);
      mark(origins_.of(right), Use::Stored);
    } else if (left->getType()->isPointerType() && right->getType()->isPointerType() && !is_zero(left) &&
               !is_zero(right)) {
      if (!operation.isLogicalOp() && !operation.isCommaOp()) note_comparison(left, right, operation.isEqualityOp());
    } else if (operation.isEqualityOp()) {
      if (is_zero(right)) note_zero_test(left);
      if (is_zero(left)) note_zero_test(right);
    } else if (operation.isAdditiveOp()) {
      note_offset(left, right, operation.getOpcode() == clang::BO_Sub);
      note_offset(right, left);
    }
    if (operation.isLogicalOp()) {
      note_zero_test(left);
      note_zero_test(right);
    }
  }

  void note_comparison(const Expr* left, const Expr* right, bool is_equality) {
    for (const auto& [a, a_is_shifted] : origins_.of(left)) {
      for (const auto& [b, b_is_shifted] : origins_.of(right)) {
        if (a == b || !a.field.empty() || !b.field.empty()) continue;
        const bool as_given =
            is_equality && !a_is_shifted && !b_is_shifted && !origins_.moves(left) && !origins_.moves(right);
        const auto relation = as_given ? &PointerUse::equated_with : &PointerUse::ordered_with;
        (use_of(a).*relation).insert(b.parameter);
        (use_of(b).*relation).insert(a.parameter);
      }
    }
  }

  void note(const clang::ArraySubscriptExpr& element) {
    mark(origins_.of(element.getBase()), Use::Followed);
    note_offset(element.getBase(), element.getIdx());
  }

  void note(const clang::MemberExpr& member) {
    if (member.isArrow()) mark(origins_.of(member.getBase()), Use::Followed);
    for (const auto& [source, is_shifted] : origins_.of(&member)) use_of(source);
  }

  void note(const clang::CastExpr& cast) {
    const Expr* operand = cast.getSubExpr();
    if (cast.getCastKind() == clang::CK_PointerToBoolean) note_zero_test(operand);
    if (cast.getCastKind() == clang::CK_PointerToIntegral) mark(origins_.of(operand), Use::Escapes);
    if (!cast.getType()->isPointerType() || !operand->getType()->isPointerType()) return;
    const clang::QualType target = cast.getType()->getPointeeType();
    if (target->isVoidType() || context_.ast.hasSameUnqualifiedType(target, operand->getType()->getPointeeType()))
      return;
    if (target->isRecordType() || target->isPointerType()) mark(origins_.of(operand), Use::Recast);
    if (!target->isCharType()) mark(origins_.of(operand), Use::Indexed);
  }

  void note(const clang::CallExpr& call) {
    mark(origins_.of(call.getCallee()), Use::Followed);
    const clang::FunctionDecl* callee = call.getDirectCallee();
    const bool is_plain_call =
        callee != nullptr && !isa<clang::CXXOperatorCallExpr>(call) && !callee->isDependentContext();
    ++calls_;
    const std::uint32_t first = is_plain_call ? first_position_in(*callee) : 0;
    std::vector<Positions> bounds(first);
    for (const Expr* argument : call.arguments()) bounds.push_back(bounds_.of(argument));
    for (unsigned position = 0; position < call.getNumArgs(); ++position) {
      const Expr* argument = call.getArg(position);
      // `*p` bound to a reference.
      if (argument->isGLValue()) mark(origins_.behind(argument, /*whole=*/true), Use::Escapes);
      for (const auto& [source, is_shifted] : origins_.of(argument)) {
        const auto known = is_plain_call && !callee->hasBody()
                               ? libc::use_of_argument(callee->getNameAsString(), position)
                               : std::nullopt;
        if (known) {
          use_of(source).merge(known->seen_by_caller(is_shifted, bounds));
        } else if (is_plain_call && callee->getBuiltinID() == 0 && !argument->isGLValue()) {
          definition_.forwardings.push_back({source, context_.symbol_of(*callee), calls_, first + position,
                                             is_shifted || origins_.moves(argument), bounds});
        } else {
          use_of(source).add(Use::Escapes);
        }
      }
    }
  }

  const Context& context_;
  const OriginTracer origins_;
  const BoundTracer bounds_;
  std::vector<const Expr*> loop_conditions_;  // of the loops around the statement that is being read
  Definition& definition_;
  std::uint32_t calls_ = 0;
};

}  // namespace

void read_pointer_uses(const Context& context, const clang::FunctionDecl& function, Definition& definition) {
  UseReader(context, function, definition).read(function.getBody());
}

}  // namespace equiv::probe
