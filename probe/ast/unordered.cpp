#include "probe/ast/unordered.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/UniqueVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "core/ir/unspecified.h"
#include "core/model/text.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

using clang::Expr;
using clang::Stmt;
using ir::MemoryPlace;
using ir::Operand;
using Kind = MemoryPlace::Kind;

// What an expression reads or writes, apart from what its operands do.
struct Use {
  const Expr* object = nullptr;
  bool is_write = false;
};

Use use_by(const Stmt& statement) {
  if (const auto* cast = dyn_cast<clang::CastExpr>(&statement);
      cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue)
    return {cast->getSubExpr()};
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(&statement); binary != nullptr && binary->isAssignmentOp())
    return {binary->getLHS(), true};
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(&statement);
      unary != nullptr && unary->isIncrementDecrementOp())
    return {unary->getSubExpr(), true};
  if (const auto* argument = dyn_cast<clang::VAArgExpr>(&statement)) return {argument->getSubExpr(), true};
  return {};
}

// The `a` of `a.b[i].c`.
const Expr& whole_of(const Expr& part) {
  const Expr& bare = *part.IgnoreParens();
  if (const auto* cast = dyn_cast<clang::CastExpr>(&bare); cast != nullptr && cast->isGLValue())
    return whole_of(*cast->getSubExpr());
  if (const auto* member = dyn_cast<clang::MemberExpr>(&bare); member != nullptr && !member->isArrow()) {
    const auto* field = dyn_cast<clang::FieldDecl>(member->getMemberDecl());
    if (field != nullptr && !field->getType()->isReferenceType()) return whole_of(*member->getBase());
  }
  const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&bare);
  const Expr* array = element != nullptr ? element->getBase()->IgnoreParenImpCasts() : nullptr;
  return array != nullptr && array->getType()->isArrayType() ? whole_of(*array) : bare;
}

// Whether all that an object of the type points to is its own.
bool owns_its_memory(clang::QualType type) {
  const auto* record = dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (record == nullptr || !record->isInStdNamespace() || !is_listed(record->getName(), "basic_string vector"))
    return false;
  const clang::QualType element = record->getTemplateArgs()[0].getAsType();
  return element->isArithmeticType() || owns_its_memory(element);
}

// What is evaluated when it is.
llvm::SmallVector<const Stmt*> operands_of(const Stmt& statement) {
  if (isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr, clang::ConstantExpr>(statement)) return {};
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&statement))
    return {lambda->capture_init_begin(), lambda->capture_init_end()};
  if (const auto* choice = dyn_cast<clang::GenericSelectionExpr>(&statement)) return {choice->getResultExpr()};
  if (const auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(&statement)) return {argument->getExpr()};
  if (const auto* initialiser = dyn_cast<clang::CXXDefaultInitExpr>(&statement)) return {initialiser->getExpr()};
  return {statement.child_begin(), statement.child_end()};
}

struct Freedom {
  std::string what;       // empty if the order is fixed
  std::size_t first = 0;  // the operands before this one do come first
};

Freedom freedom_of_operator(const std::string& sign, const clang::LangOptions& language) {
  const bool is_assignment = sign.ends_with('=') && !is_listed(sign, "== != <= >=");
  const bool is_fixed_by_cxx17 =
      is_assignment || llvm::is_contained({"<<", ">>", "[]", ".*", "->*", "&&", "||", ","}, sign);
  return is_fixed_by_cxx17 && language.CPlusPlus17 ? Freedom() : Freedom{"the operands of " + sign};
}

Freedom freedom_in(const Stmt& statement, const clang::LangOptions& language) {
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(&statement)) {
    if (binary->isLogicalOp() || binary->isCommaOp()) return {};
    return freedom_of_operator(binary->getOpcodeStr().str(), language);
  }
  if (isa<clang::ArraySubscriptExpr>(statement)) return freedom_of_operator("[]", language);
  if (const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(&statement))
    return freedom_of_operator(clang::getOperatorSpelling(call->getOperator()), language);
  if (isa<clang::CallExpr>(statement)) return {"the arguments of a call", language.CPlusPlus17 ? 1U : 0U};
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&statement))
    return {construction->isListInitialization() ? "" : "the arguments of a call"};
  if (isa<clang::LambdaExpr>(statement)) return {"the captures of a lambda"};
  return {isa<clang::InitListExpr>(statement) && !language.CPlusPlus ? "the items of an initialiser list" : ""};
}

class Reader {
 public:
  Reader(const Context& context, const clang::FunctionDecl& function, const llvm::Function& code)
      : context_(context), module_(*code.getParent()) {
    for (const llvm::Instruction& instruction : llvm::instructions(code)) {
      for (const llvm::Value* operand : instruction.operand_values()) {
        if (isa<llvm::Constant>(operand)) named_.insert(operand->stripInBoundsOffsets());
      }
    }
    for (const Stmt* part : code_of(function)) find_shared_locals(part);
    for (const Stmt* part : code_of(function)) read(part);
  }

  ir::UnsequencedOperands result() && { return {std::move(expressions_), {globals_.begin(), globals_.end()}}; }

 private:
  void find_shared_locals(const Stmt* code) {
    llvm::DenseSet<const Stmt*> only_used;
    walk(code, [&](const Stmt& statement) {
      if (const Use use = use_by(statement); use.object != nullptr) only_used.insert(&whole_of(*use.object));
      const auto* name = dyn_cast<clang::DeclRefExpr>(&statement);
      if (name != nullptr && !only_used.contains(name)) shared_.insert(name->getDecl());
    });
  }

  Operand read(const Stmt* statement) {
    if (statement == nullptr) return {};
    const std::size_t earlier = callees_.size();
    std::vector<Operand> operands;
    for (const Stmt* operand : operands_of(*statement)) operands.push_back(read(operand));
    if (Freedom freedom = freedom_in(*statement, context_.ast.getLangOpts()); !freedom.what.empty())
      note(std::move(freedom.what), llvm::ArrayRef(operands).drop_front(freedom.first), earlier);
    Operand whole;
    for (Operand& operand : operands) {
      whole.accesses.merge(operand.accesses);
      whole.calls.merge(operand.calls);
    }
    add_own_effects(*statement, whole);
    return whole;
  }

  void note(std::string what, llvm::ArrayRef<Operand> operands, std::size_t earlier) {
    std::set<MemoryPlace> written;
    for (const Operand& operand : operands) {
      for (const ir::MemoryAccess& access : operand.accesses) {
        if (access.is_write) written.insert(access.place);
      }
    }
    if (written.empty() && llvm::all_of(operands, [](const Operand& operand) { return operand.calls.empty(); })) return;
    ir::UnsequencedOperands::Expression expression{.what = std::move(what)};
    const llvm::ArrayRef callees(callees_);
    expression.earlier_calls = llvm::count_if(callees.take_front(earlier), [&](const auto& callee) {
      return llvm::is_contained(callees.drop_front(earlier), callee);
    });
    for (Operand operand : operands) {
      std::erase_if(operand.accesses, [&](const ir::MemoryAccess& access) {
        return access.place.kind == Kind::Local && !written.contains(access.place);
      });
      if (!operand.accesses.empty() || !operand.calls.empty()) expression.operands.push_back(std::move(operand));
    }
    if (expression.operands.size() > 1) expressions_.push_back(std::move(expression));
  }

  void add_own_effects(const Stmt& statement, Operand& effects) {
    if (const Use use = use_by(statement); use.object != nullptr) add_use(use, effects);
    if (isa<clang::CXXThrowExpr>(statement)) effects.accesses.insert({{Kind::Exception}, true});
    if (isa<clang::AtomicExpr, clang::AsmStmt>(statement)) effects.calls.emplace();
    if (const auto* call = dyn_cast<clang::CallExpr>(&statement)) {
      std::vector<MemoryPlace> arguments;
      const auto* method = dyn_cast<clang::CXXMemberCallExpr>(call);
      if (const Expr* object = method != nullptr ? method->getImplicitObjectArgument() : nullptr)
        arguments.push_back(target_of(*object));
      for (const Expr* argument : call->arguments()) arguments.push_back(target_of(*argument));
      add_call(call->getDirectCallee(), std::move(arguments), effects);
    } else if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&statement)) {
      std::vector<MemoryPlace> arguments{{Kind::Owned}};
      for (const Expr* argument : construction->arguments()) arguments.push_back(target_of(*argument));
      add_call(construction->getConstructor(), std::move(arguments), effects);
    } else if (const auto* temporary = dyn_cast<clang::CXXBindTemporaryExpr>(&statement)) {
      // Temporaries are destroyed in the reverse of the order in which they were made.
      add_call(temporary->getTemporary()->getDestructor(), {{Kind::Owned}}, effects);
    }
  }

  void add_use(const Use& use, Operand& effects) {
    const clang::QualType type = use.object->getType();
    if (type.isVolatileQualified() || type->isAtomicType()) effects.accesses.insert({{Kind::World}, true});
    ir::MemoryAccess access{.place = place_of(*use.object), .is_write = use.is_write};
    if (type->isScalarType() && !use.object->refersToBitField()) {
      access.size = context_.ast.getTypeSizeInChars(type).getQuantity();
      const auto* member = dyn_cast<clang::MemberExpr>(use.object->IgnoreParens());
      const auto* field = member != nullptr ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
      if (field != nullptr && !field->getParent()->isUnion() && !field->getType()->isReferenceType())
        access.offset = context_.ast.getFieldOffset(field) / 8;
    }
    if (access.place.is_reachable_by_others()) effects.accesses.insert(access);
  }

  void add_call(const clang::FunctionDecl* callee, std::vector<MemoryPlace> arguments, Operand& effects) {
    const auto* method = dyn_cast_or_null<clang::CXXMethodDecl>(callee);
    if (const std::optional<std::uint32_t> index = callee != nullptr ? index_of(*callee) : std::nullopt) {
      effects.calls.insert({index, std::move(arguments)});
      callees_.push_back(index);
    } else if (callee == nullptr || (method != nullptr && method->isVirtual())) {
      effects.calls.emplace();
      callees_.emplace_back();
    } else if ((callee->isTrivial() || callee->getBuiltinID() != 0) && !callee->hasAttr<clang::ConstAttr>()) {
      // Clang has put code in the call's place. Like memcpy, such functions write only through their first argument.
      const bool writes = !callee->hasAttr<clang::PureAttr>();
      for (const auto& [position, place] : llvm::enumerate(arguments)) {
        if (place.is_reachable_by_others()) effects.accesses.insert({place, writes && position == 0});
      }
    }
  }

  // None if the IR does not name it, since Clang has folded it or found it dead.
  std::optional<std::uint32_t> index_of(const clang::DeclaratorDecl& declaration) {
    const llvm::GlobalValue* global = module_.getNamedValue(context_.symbol_of(declaration));
    return named_.contains(global) ? std::optional(globals_.insert(global) - 1) : std::nullopt;
  }

  // What an argument lets the callee reach.
  MemoryPlace target_of(const Expr& argument) {
    if (argument.isGLValue()) return place_of(argument);
    if (argument.getType()->isArithmeticType() || owns_its_memory(argument.getType())) return {Kind::Owned};
    const Expr& bare = *argument.IgnoreParenCasts();
    if (bare.getType()->isArrayType()) return place_of(bare);
    const Expr* object = operand_of(clang::UO_AddrOf, &bare);
    return object != nullptr ? place_of(*object) : MemoryPlace();
  }

  MemoryPlace place_of(const Expr& object) {
    const Expr& whole = whole_of(object);
    if (isa<clang::StringLiteral, clang::PredefinedExpr>(whole)) return {Kind::Owned};
    if (isa<clang::MaterializeTemporaryExpr, clang::CompoundLiteralExpr>(whole))
      return {owns_its_memory(whole.getType()) ? Kind::Owned : Kind::Temporary};
    const auto* name = dyn_cast<clang::DeclRefExpr>(&whole);
    const auto* variable = name != nullptr ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    if (variable == nullptr || variable->getType()->isReferenceType() || name->refersToEnclosingVariableOrCapture())
      return {};
    if (variable->hasLocalStorage() || variable->isStaticLocal()) {
      const bool is_shared = shared_.contains(variable) || variable->isStaticLocal();
      return {is_shared ? Kind::SharedLocal : Kind::Local, locals_.insert(variable)};
    }
    const std::optional<std::uint32_t> index = index_of(*variable);
    return index ? MemoryPlace{Kind::Global, *index} : MemoryPlace{Kind::Temporary};
  }

  const Context& context_;
  const llvm::Module& module_;
  llvm::DenseSet<const llvm::Value*> named_;
  llvm::DenseSet<const clang::Decl*> shared_;
  llvm::UniqueVector<const clang::Decl*> locals_;
  llvm::UniqueVector<const llvm::GlobalValue*> globals_;
  std::vector<std::optional<std::uint32_t>> callees_;  // of each call so far
  std::vector<ir::UnsequencedOperands::Expression> expressions_;
};

}  // namespace

void note_unordered(const Context& context, const clang::FunctionDecl& function, llvm::Function& code) {
  const ir::UnsequencedOperands unordered = Reader(context, function, code).result();
  if (!unordered.expressions.empty()) ir::set_unordered(code, unordered);
}

}  // namespace equiv::probe
