// Lists the fields and enumerators on whose offsets and values a function's body depends. Its IR has only the numbers,
// which may stay the same while their meanings change; see core/model/layout.h.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <llvm/Support/xxhash.h>

#include "probe/ast/body.h"
#include "probe/ast/shapes.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

using clang::Expr;

// The unit of a duration counts as a member beside the field, which moves when it changes.
constexpr const char* kUnitOf = "the unit of ";

class MemberReader {
 public:
  MemberReader(const Context& context, Definition& definition) : context_(context), definition_(definition) {}

  // Parents come first.
  void read(const clang::Stmt& statement) {
    if (const auto* access = dyn_cast<clang::MemberExpr>(&statement)) note(*access->getMemberDecl());
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(&statement)) note(*name->getDecl());
    if (const auto* list = dyn_cast<clang::InitListExpr>(&statement); list != nullptr && !list->getType().isNull())
      note_all(list->getType()->getAsRecordDecl());
    if (const auto* choice = dyn_cast<clang::SwitchStmt>(&statement)) note_switch(*choice);
    if (const auto* operation = dyn_cast<clang::BinaryOperator>(&statement)) note_operation(*operation);
    if (const auto* cast = dyn_cast<clang::CastExpr>(&statement)) note_conversion(*cast);
    // An index needs no conversion.
    if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&statement)) note_as_number(element->getIdx());
  }

 private:
  void note(const clang::ValueDecl& member) {
    const auto* type = dyn_cast<clang::TagDecl>(member.getDeclContext());
    if (type == nullptr || !isa<clang::FieldDecl, clang::EnumConstantDecl>(member) || !context_.is_in_project(member) ||
        type->isDependentContext())
      return;
    const auto name_of = [&](const clang::ValueDecl& one) { return tag_name(*type) + '.' + one.getNameAsString(); };
    definition_.members_named.insert(name_of(member));
    if (!unit_of(member.getType()).empty()) definition_.members_named.insert(kUnitOf + name_of(member));
    auto& values = context_.index.unit.member_values;
    if (values.contains(name_of(member))) return;
    for (const clang::Decl* sibling : type->decls()) {
      if (const auto* field = dyn_cast<clang::FieldDecl>(sibling)) {
        values.emplace(name_of(*field), context_.ast.getFieldOffset(field));
        if (const std::string unit = unit_of(field->getType()); !unit.empty())
          values.emplace(kUnitOf + name_of(*field), llvm::xxHash64(unit));
      }
      if (const auto* constant = dyn_cast<clang::EnumConstantDecl>(sibling))
        values.emplace(name_of(*constant), constant->getInitVal().extOrTrunc(64).getZExtValue());
    }
  }

  // A positional initialiser names every field, by its place; and a number every enumerator, by its value.
  void note_all(const clang::TagDecl* type) {
    if (type == nullptr || !noted_.insert(type).second) return;
    for (const clang::Decl* member : type->decls()) {
      if (const auto* value = dyn_cast<clang::ValueDecl>(member)) note(*value);
    }
  }

  void note_switch(const clang::SwitchStmt& choice) {
    for (const clang::SwitchCase* label = choice.getSwitchCaseList(); label != nullptr;
         label = label->getNextSwitchCase()) {
      const auto* one = dyn_cast<clang::CaseStmt>(label);
      if (one != nullptr && (one->getRHS() != nullptr || enum_of(one->getLHS()) != enum_of(choice.getCond()))) return;
    }
    by_name_.insert(choice.getCond()->IgnoreParenCasts());
  }

  void note_operation(const clang::BinaryOperator& operation) {
    if (operation.isAdditiveOp() || operation.isRelationalOp()) {
      note_as_number(operation.getLHS());
      note_as_number(operation.getRHS());
    }
    if ((!operation.isEqualityOp() && !operation.isBitwiseOp()) ||
        enum_of(operation.getLHS()) != enum_of(operation.getRHS()))
      return;
    by_name_.insert({operation.getLHS()->IgnoreParenCasts(), operation.getRHS()->IgnoreParenCasts()});
  }

  void note_conversion(const clang::CastExpr& cast) {
    if (cast.getCastKind() != clang::CK_IntegralCast && cast.getCastKind() != clang::CK_IntegralToFloating) return;
    const Expr* operand = cast.getSubExpr()->IgnoreParenCasts();
    const clang::TagDecl* target = cast.getType()->getAsTagDecl();
    if (target != nullptr && target == enum_of(operand)) return;
    note_all(target);
    note_as_number(operand);
  }

  void note_as_number(const Expr* operand) {
    operand = operand->IgnoreParenCasts();
    const bool is_enumerator = named_by<clang::EnumConstantDecl>(operand) != nullptr;
    if (operand->getType()->isEnumeralType() && !is_enumerator && !by_name_.contains(operand))
      note_all(operand->getType()->getAsTagDecl());
  }

  const Context& context_;
  Definition& definition_;
  std::set<const Expr*> by_name_;  // values that meet only their own enum's, so that their numbers do not matter
  std::set<const clang::TagDecl*> noted_;
};

}  // namespace

void note_members(const Context& context, const clang::Stmt* body, Definition& definition) {
  MemberReader reader(context, definition);
  walk(body, [&](const clang::Stmt& statement) { reader.read(statement); });
}

const clang::TagDecl* enum_of(const Expr* operand) {
  operand = operand->IgnoreParenCasts();
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(operand)) {
    const clang::TagDecl* first = enum_of(choice->getTrueExpr());
    return first == enum_of(choice->getFalseExpr()) ? first : nullptr;
  }
  if (const auto* enumerator = named_by<clang::EnumConstantDecl>(operand))
    return llvm::cast<clang::EnumDecl>(enumerator->getDeclContext());
  return operand->getType()->getAsTagDecl();
}

}  // namespace equiv::probe
