#include "probe/ast/pointer_uses.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>

#include "probe/ast/body.h"
#include "probe/ast/call_reader.h"
#include "probe/ast/standard_calls.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

using clang::Expr;
using Level = PointerOrigin::Level;

const Expr* condition_of(const clang::Stmt& statement) {
  if (const auto* branch = dyn_cast<clang::IfStmt>(&statement)) return branch->getCond();
  if (const auto* loop = dyn_cast<clang::WhileStmt>(&statement)) return loop->getCond();
  if (const auto* loop = dyn_cast<clang::DoStmt>(&statement)) return loop->getCond();
  if (const auto* loop = dyn_cast<clang::ForStmt>(&statement)) return loop->getCond();
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(&statement)) return choice->getCond();
  if (const auto* choice = dyn_cast<clang::BinaryConditionalOperator>(&statement)) return choice->getCommon();
  return nullptr;
}

const clang::FieldDecl* own_field_named_by(const Expr* place) {
  const auto* member = dyn_cast<clang::MemberExpr>(place->IgnoreParens());
  if (member == nullptr || !isa<clang::CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())) return nullptr;
  return dyn_cast<clang::FieldDecl>(member->getMemberDecl());
}

// Calls are for its base to read.
class UseReader : CallReader {
 public:
  UseReader(const Context& context, const clang::FunctionDecl& function, Definition& definition)
      : CallReader(context, function, definition) {}

  void read_function() {
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function_)) {
      for (const clang::CXXCtorInitializer* initialiser : constructor->inits()) {
        if (initialiser->isAnyMemberInitializer()) note_store(initialiser->getInit(), initialiser->getAnyMember());
      }
    }
    for (const clang::Stmt* part : code_of(function_)) read(part);
    pair_neighbouring_fields();
  }

 private:
  void read(const clang::Stmt* statement) {
    if (statement == nullptr || isa<clang::UnaryExprOrTypeTraitExpr>(statement)) return;
    const bool is_loop = isa<clang::WhileStmt, clang::DoStmt, clang::ForStmt>(statement);
    if (is_loop) loop_conditions_.push_back(condition_of(*statement));
    if (const Expr* condition = condition_of(*statement)) note_zero_test(condition);
    if (passed_through(*statement) == nullptr) note(*statement);
    for (const clang::Stmt* child : statement->children()) read(child);
    if (is_loop) loop_conditions_.pop_back();
  }

  void note(const clang::Stmt& statement) {
    if (const auto operation = as_unary(statement)) return note(*operation);
    if (const auto operation = as_binary(statement)) return note(*operation);
    if (const auto element = as_subscript(statement)) return note(*element);
    if (const auto* member = dyn_cast<clang::MemberExpr>(&statement)) return note(*member);
    if (const auto* cast = dyn_cast<clang::CastExpr>(&statement)) return note(*cast);
    if (const auto* deletion = dyn_cast<clang::CXXDeleteExpr>(&statement))
      return mark(with_receiver(deletion->getArgument()), Use::Freed);
    if (const auto* call = dyn_cast<clang::CallExpr>(&statement)) mark(origins_.of(call->getCallee()), Use::Followed);
    if (note_if_call(statement)) return;
    const bool keeps_children = isa<clang::InitListExpr, clang::CXXParenListInitExpr, clang::LambdaExpr, clang::AsmStmt,
                                    clang::AtomicExpr, clang::CXXNewExpr>(statement);
    for (const clang::Stmt* child : statement.children()) {
      const auto* value = dyn_cast_or_null<Expr>(child);
      if (value != nullptr && keeps_children) mark(origins_.of(value), Use::Escapes);
      // A field that is returned is as good as read by the caller.
      if (value != nullptr && isa<clang::ReturnStmt>(statement)) mark(origins_.of(value), Use::Followed);
    }
  }

  std::optional<std::int64_t> constant(const Expr* expression) const { return constant_of(context_.ast, *expression); }

  bool is_zero(const Expr* expression) const {
    return constant(expression) == 0 ||
           expression->isNullPointerConstant(context_.ast, Expr::NPC_NeverValueDependent) != Expr::NPCK_NotNull;
  }

  void note_zero_test(const Expr* value) {
    if (!loop_conditions_.empty()) mark(origins_.of_character(value), Use::Scanned);
    const Expr* condition = loop_conditions_.empty() ? nullptr : loop_conditions_.back();
    if (condition != nullptr && condition->getSourceRange().fullyContains(value->getSourceRange()) &&
        value->IgnoreParenCasts()->getType()->isPointerType())
      mark(origins_.behind(value, /*whole=*/true), Use::Listed);
    // An assertion says that null is not allowed.
    if (!is_inside_macro(context_, value->getExprLoc(), is_assertion_name)) mark(origins_.of(value), Use::NullTested);
  }

  // The factors are in elements.
  void note_bounds(const Expr* pointer, const Bounds& bounds) {
    if (!is_pointer(pointer)) return;
    const clang::QualType element = element_of(pointer->getType());
    const auto size = element->isDependentType() || element->isUndeducedType()
                          ? std::nullopt
                          : context_.ast.getTypeSizeInCharsIfKnown(element);
    mark(origins_.of(pointer), Use::Roams);
    bound(origins_.of(pointer), scaled(bounds, size ? static_cast<double>(size->getQuantity()) : kUnknownFactor));
  }

  void note_offset(const Expr* pointer, const Expr* distance, bool is_backwards = false) {
    const std::optional<std::int64_t> offset = constant(distance);
    if (offset != 0) mark(origins_.of(pointer), Use::Indexed);
    if (!offset) return note_bounds(pointer, bounds_.of_reach(distance));
    if ((is_backwards ? *offset > 0 : *offset < 0) && !origins_.moves(pointer))
      mark(origins_.of(pointer), Use::Rewound);
  }

  // Only a test of the value that the caller gave says that callers may give a negative one.
  void note_sign_test(clang::BinaryOperatorKind opcode, const Expr* number, const Expr* limit) {
    const auto* parameter = dyn_cast_or_null<clang::ParmVarDecl>(local_named_by(number));
    const bool may_be_minus_one = number->getType()->isSignedIntegerType() ||
                                  (clang::BinaryOperator::isEqualityOp(opcode) && number->getType()->isIntegerType());
    if (parameter == nullptr || parameter->getDeclContext() != &function_ || changed_.contains(parameter) ||
        !loop_conditions_.empty() || !may_be_minus_one ||
        is_inside_macro(context_, number->getExprLoc(), is_assertion_name))
      return;
    const std::int64_t at_zero = opcode == clang::BO_LT || opcode == clang::BO_GE ? 0 : -1;
    if (constant(limit) == at_zero) use_of({position_of(*parameter)}).add(Use::SignTested);
    if (constant(limit) == at_zero + 1 && clang::BinaryOperator::isRelationalOp(opcode))
      use_of({position_of(*parameter)}).add(Use::PositiveTested);
  }

  // A pointer that steps in a loop goes as far as the loop does.
  void note_step(const Expr* pointer, const Expr* distance = nullptr) {
    mark(origins_.of(pointer), Use::Indexed);
    for (const Expr* condition : loop_conditions_) note_bounds(pointer, scaled(bounds_.of(condition), kUnknownFactor));
    if (loop_conditions_.empty()) return;
    const FactorTracer& factors = bounds_.factors();
    const Bounds trips = factors.of_trips(loop_conditions_.back());
    note_bounds(pointer, scaled(trips, distance != nullptr ? factors.as_factor(distance) : 1));
    if (!trips.empty()) note_bounds(pointer, scaled(factors.of(distance), kAnyFactor));
  }

  void note(const UnaryOperation& operation) {
    const auto [opcode, operand] = operation;
    if (opcode == clang::UO_Deref) mark(origins_.of(operand), Use::Followed);
    if (opcode == clang::UO_AddrOf && !lent_by_address_.contains(operand)) mark(origins_.of(operand), Use::Escapes);
    if (opcode == clang::UO_LNot) note_zero_test(operand);
    if (opcode == clang::UO_AddrOf || clang::UnaryOperator::isIncrementDecrementOp(opcode))
      changed_.insert(local_named_by(operand));
    if (clang::UnaryOperator::isIncrementDecrementOp(opcode)) {
      note_step(operand);
      mark(origins_.behind(operand), Use::Written);
    }
  }

  void note(const BinaryOperation& operation) {
    using Operator = clang::BinaryOperator;
    const auto [opcode, left, right] = operation;
    if (Operator::isRelationalOp(opcode) || Operator::isEqualityOp(opcode)) {
      note_sign_test(opcode, left, right);
      note_sign_test(Operator::reverseComparisonOp(opcode), right, left);
    }
    if (Operator::isAssignmentOp(opcode)) {
      changed_.insert(local_named_by(left));
      mark(origins_.behind(left), Use::Written);
      if (Operator::isCompoundAssignmentOp(opcode)) {
        note_step(left, right);
        note_offset(left, right);
      } else {
        note_assignment(left, right);
      }
    } else if (is_pointer(left) && is_pointer(right) && !is_zero(left) && !is_zero(right)) {
      if (!Operator::isLogicalOp(opcode) && !Operator::isCommaOp(opcode))
        note_comparison(left, right, Operator::isEqualityOp(opcode));
    } else if (Operator::isEqualityOp(opcode)) {
      if (is_zero(right)) note_zero_test(left);
      if (is_zero(left)) note_zero_test(right);
    } else if (Operator::isAdditiveOp(opcode)) {
      note_offset(left, right, opcode == clang::BO_Sub);
      note_offset(right, left);
    }
    if (Operator::isLogicalOp(opcode)) {
      note_zero_test(left);
      note_zero_test(right);
    }
  }

  void note_assignment(const Expr* place, const Expr* value) {
    const clang::VarDecl* local = local_named_by(place);
    if (local != nullptr && !local->getType()->isReferenceType()) return;
    const Origins held = origins_.of(place);
    if (llvm::all_of(held, [](const auto& one) { return one.first.level == Level::Itself; }))
      return note_store(value, own_field_named_by(place));
    // A cursor that is moved on is handed back to the caller, who had it already.
    Origins others = origins_.of(value);
    std::erase_if(others, [](const auto& one) { return one.first.level != Level::Itself; });
    mark(others, Use::Stored);
    if (local == nullptr) mark(others, Use::Escapes);
  }

  // `field` is given when the value is the whole of one of the object's own.
  void note_store(const Expr* value, const clang::FieldDecl* field = nullptr) {
    if (field != nullptr) field_values_.emplace_back(field, value);
    mark(origins_.of(value), Use::Escapes);
    mark(with_receiver(value), Use::Stored);
    value = value->IgnoreParenCasts();
    if (const auto* list = dyn_cast<clang::InitListExpr>(value)) {
      for (const Expr* item : list->inits()) {
        if (item != nullptr) note_store(item);
      }
    }
    const auto* construction = dyn_cast<clang::CXXConstructExpr>(value);
    if (construction != nullptr && holds_its_arguments(*construction->getConstructor())) {
      for (const Expr* argument : construction->arguments()) note_store(argument);
    }
  }

  // `data_(p), size_(n)` shows that n goes with p, wherever it stands among the parameters.
  void pair_neighbouring_fields() {
    for (const auto& [field, pointer] : field_values_) {
      for (const auto& [neighbour, number] : field_values_) {
        const int distance = static_cast<int>(neighbour->getFieldIndex() - field->getFieldIndex());
        if (neighbour->getParent() == field->getParent() && std::abs(distance) == 1)
          bound(origins_.of(pointer), bounds_.of_reach(number));
      }
    }
  }

  void note(const Subscript& element) {
    mark(origins_.of(element.base), Use::Followed);
    note_offset(element.base, element.index);
  }

  void note(const clang::MemberExpr& member) {
    if (member.isArrow()) mark(origins_.of(member.getBase()), Use::Followed);
    for (const auto& [origin, is_shifted] : origins_.of(&member)) use_of(origin.source);
  }

  // To load a word from any byte, code wraps it in a packed struct or union. The bytes are then still just bytes.
  static bool is_unaligned_number(clang::QualType type) {
    const clang::RecordDecl* record = type->getAsRecordDecl()->getDefinition();
    if (record == nullptr || record->field_empty() || !record->hasAttr<clang::PackedAttr>()) return false;
    const auto is_number = [](const clang::FieldDecl* field) { return field->getType()->isArithmeticType(); };
    return llvm::all_of(record->fields(), is_number) &&
           (record->isUnion() || std::next(record->field_begin()) == record->field_end());
  }

  void note(const clang::CastExpr& cast) {
    const Expr* operand = cast.getSubExpr();
    const clang::CastKind kind = cast.getCastKind();
    if (kind == clang::CK_PointerToBoolean) note_zero_test(operand);
    if (kind == clang::CK_PointerToIntegral) mark(origins_.of(operand), Use::Escapes);
    if (kind == clang::CK_DerivedToBase || kind == clang::CK_UncheckedDerivedToBase) return;
    if (!cast.getType()->isPointerType() || !operand->getType()->isPointerType()) return;
    const clang::QualType target = cast.getType()->getPointeeType();
    if (target->isVoidType() || context_.ast.hasSameUnqualifiedType(target, operand->getType()->getPointeeType()))
      return;
    if ((target->isRecordType() && !is_unaligned_number(target)) || target->isPointerType())
      mark(origins_.of(operand), Use::Recast);
    if (!target->isCharType()) mark(origins_.of(operand), Use::Indexed);
  }

  std::vector<const Expr*> loop_conditions_;  // of the loops around the statement that is being read
  std::vector<std::pair<const clang::FieldDecl*, const Expr*>> field_values_;
  std::set<const clang::VarDecl*> changed_;  // by the statements read so far
};

}  // namespace

void read_pointer_uses(const Context& context, const clang::FunctionDecl& function, Definition& definition) {
  UseReader(context, function, definition).read_function();
}

}  // namespace equiv::probe
