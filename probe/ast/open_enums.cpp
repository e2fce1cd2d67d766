// Most code takes an enum for one of its enumerators. Some expects other values too, as from a wire or as an id:
//
//   switch (op) { case GET: ...; case PUT: ...; default: return -1; }   // GET and PUT are all that there is
//   if (static_cast<int>(port) < 1024)                                  // true of every enumerator
//
// Such an enum is open, and a value with no name is then a likely input. An assert says the opposite.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include "core/model/layout.h"
#include "probe/ast/body.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

const clang::EnumDecl* enum_of_variable(const clang::ASTContext& ast, const clang::Expr& value) {
  return value.isValueDependent() || constant_of(ast, value) ? nullptr
                                                             : dyn_cast_or_null<clang::EnumDecl>(enum_of(&value));
}

std::set<std::int64_t> values_in_use(const clang::EnumDecl& enumeration) {
  std::vector<layout::Enumerator> all;
  for (const clang::EnumConstantDecl* enumerator : enumeration.enumerators())
    all.push_back({enumerator->getNameAsString(), enumerator->getInitVal().extOrTrunc(64).getZExtValue()});
  std::set<std::int64_t> values;
  for (const layout::Enumerator& enumerator : all) {
    if (!only_counts(enumerator, all)) values.insert(static_cast<std::int64_t>(enumerator.value));
  }
  return values;
}

bool gives_up(const Context& context, const clang::Stmt& code) {
  return any_node(&code, [&](const clang::Stmt& statement) {
    const clang::FunctionDecl* callee = callee_of(statement);
    return (callee != nullptr && callee->isNoReturn()) ||
           is_inside_macro(context, statement.getBeginLoc(), is_assertion_name);
  });
}

const clang::EnumDecl* opened_by(const Context& context, const clang::SwitchStmt& choice) {
  const clang::EnumDecl* enumeration = enum_of_variable(context.ast, *choice.getCond());
  if (enumeration == nullptr) return nullptr;
  std::set<std::int64_t> left = values_in_use(*enumeration);
  const clang::Stmt* otherwise = nullptr;
  for (const clang::SwitchCase* label = choice.getSwitchCaseList(); label != nullptr;
       label = label->getNextSwitchCase()) {
    const auto* one = dyn_cast<clang::CaseStmt>(label);
    if (one == nullptr) otherwise = label->getSubStmt();
    // `case A: default:` has no code of its own for other values.
    if (one != nullptr && isa<clang::DefaultStmt>(one->getSubStmt())) return nullptr;
    if (const auto value = one != nullptr ? constant_of(context.ast, *one->getLHS()) : std::nullopt) left.erase(*value);
  }
  const bool has_code = otherwise != nullptr && !isa<clang::CaseStmt, clang::BreakStmt, clang::NullStmt>(otherwise) &&
                        !gives_up(context, *otherwise);
  return left.empty() && has_code ? enumeration : nullptr;
}

const clang::EnumDecl* opened_by(const Context& context, clang::BinaryOperatorKind opcode, const clang::Expr& value,
                                 const clang::Expr& limit) {
  const clang::EnumDecl* enumeration = enum_of_variable(context.ast, value);
  const std::optional<std::int64_t> bound = enumeration != nullptr ? constant_of(context.ast, limit) : std::nullopt;
  if (!bound) return nullptr;
  std::set<bool> answers;
  for (const std::int64_t number : values_in_use(*enumeration))
    answers.insert(opcode == clang::BO_LT || opcode == clang::BO_GE ? number < *bound : number <= *bound);
  return answers.size() == 1 ? enumeration : nullptr;
}

void note_tests(const Context& context, const clang::Expr* condition,
                llvm::function_ref<void(const clang::EnumDecl*)> note) {
  walk(condition, [&](const clang::Stmt& statement) {
    const auto* test = dyn_cast<clang::BinaryOperator>(&statement);
    if (test == nullptr || !test->isRelationalOp() || is_inside_macro(context, test->getExprLoc(), is_assertion_name))
      return;
    note(opened_by(context, test->getOpcode(), *test->getLHS(), *test->getRHS()));
    note(opened_by(context, clang::BinaryOperator::reverseComparisonOp(test->getOpcode()), *test->getRHS(),
                   *test->getLHS()));
  });
}

}  // namespace

void note_open_enums(const Context& context, const clang::Stmt* body, Definition& definition) {
  const auto note = [&](const clang::EnumDecl* enumeration) {
    if (enumeration != nullptr)
      definition.open_enums.insert(context.ast.getEnumType(enumeration).getAsString(spelling_policy(context.ast)));
  };
  walk(body, [&](const clang::Stmt& statement) {
    if (const auto* choice = dyn_cast<clang::SwitchStmt>(&statement)) note(opened_by(context, *choice));
    // A loop over the enumerators tests its own variable, and not what a caller passed.
    const auto* branch = dyn_cast<clang::IfStmt>(&statement);
    const auto* choice = dyn_cast<clang::ConditionalOperator>(&statement);
    if (branch != nullptr && !gives_up(context, *branch->getThen())) note_tests(context, branch->getCond(), note);
    if (choice != nullptr && !gives_up(context, *choice)) note_tests(context, choice->getCond(), note);
    if (const auto* end = dyn_cast<clang::ReturnStmt>(&statement)) note_tests(context, end->getRetValue(), note);
  });
}

}  // namespace equiv::probe
