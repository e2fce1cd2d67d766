#include "probe/api/functions.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "probe/ast/walk.h"

namespace equiv::probe::api {
namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;

// The expression of a body that is one return statement.
const clang::Expr* sole_result_of(const clang::FunctionDecl& function) {
  const auto* body = dyn_cast_or_null<clang::CompoundStmt>(function.getBody());
  const auto* exit = body != nullptr && body->size() == 1 ? dyn_cast<clang::ReturnStmt>(body->body_front()) : nullptr;
  return exit != nullptr ? exit->getRetValue() : nullptr;
}

// Projects wrap std::is_constant_evaluated() in a function of their own.
bool asks_for_phase(const clang::Stmt& statement, int wrappers = 2) {
  const auto* call = dyn_cast<clang::CallExpr>(&statement);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee == nullptr || callee->getIdentifier() == nullptr) return false;
  if (callee->getName().ends_with("is_constant_evaluated")) return true;
  const clang::Expr* result = wrappers > 0 ? sole_result_of(*callee) : nullptr;
  return result != nullptr && asks_for_phase(*result->IgnoreParenImpCasts(), wrappers - 1);
}

bool depends_on_phase(const clang::Stmt& body) {
  bool depends = false;
  walk(&body, [&](const clang::Stmt& part) {
    const auto* branch = dyn_cast<clang::IfStmt>(&part);
    depends |= asks_for_phase(part) || (branch != nullptr && branch->isConsteval());
  });
  return depends;
}

// What is left of a statement at compile time; null if nothing.
const clang::Stmt* at_compile_time(const clang::Stmt& statement) {
  const auto* branch = dyn_cast<clang::IfStmt>(&statement);
  if (branch == nullptr) return &statement;
  if (branch->isConsteval()) return branch->isNegatedConsteval() ? branch->getElse() : branch->getThen();
  if (branch->isConstexpr() || branch->hasInitStorage()) return &statement;
  const clang::Expr* condition = branch->getCond()->IgnoreParenImpCasts();
  if (asks_for_phase(*condition)) return branch->getThen();
  const auto* negation = dyn_cast<clang::UnaryOperator>(condition);
  const bool is_for_run_time = negation != nullptr && negation->getOpcode() == clang::UO_LNot &&
                               asks_for_phase(*negation->getSubExpr()->IgnoreParenImpCasts());
  return is_for_run_time ? branch->getElse() : &statement;
}

// Adds those that run at compile time, and returns whether they end in a return.
bool add_statements(const clang::Stmt* statement, std::vector<const clang::Stmt*>& statements) {
  if (statement == nullptr) return false;
  if (const auto* block = dyn_cast<clang::CompoundStmt>(statement))
    return llvm::any_of(block->body(), [&](const clang::Stmt* part) { return add_statements(part, statements); });
  if (const clang::Stmt* left = at_compile_time(*statement); left != statement) return add_statements(left, statements);
  statements.push_back(statement);
  return isa<clang::ReturnStmt>(statement);
}

// The code that a function reaches and that no compiled version of it holds, so that no engine sees it.
class CompileTimeCode {
 public:
  explicit CompileTimeCode(const Printer& printer) : printer_(printer) {}

  std::string of(const clang::FunctionDecl& function) && {
    visit(&function, /*is_unseen=*/false);
    return llvm::join(bodies_, " and ");
  }

 private:
  void visit(const clang::FunctionDecl* function, bool is_unseen) {
    if (function == nullptr || !function->isConstexpr() || !function->hasBody(function) ||
        function->getBody() == nullptr || !printer_.is_in_project(*function) ||
        !visited_.emplace(function, is_unseen).second)
      return;
    is_unseen = is_unseen || function->isConsteval() || depends_on_phase(*function->getBody());
    std::vector<const clang::Stmt*> statements;
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(function)) {
      for (const clang::CXXCtorInitializer* member : constructor->inits()) statements.push_back(member->getInit());
    }
    add_statements(function->getBody(), statements);
    std::string text;
    for (const clang::Stmt* statement : statements) {
      if (is_unseen) text += llvm::StringRef(printer_.code(*statement)).trim().str() + ' ';
      walk(statement, [&](const clang::Stmt& part) { visit_callees(part, is_unseen); });
    }
    if (is_unseen) bodies_.insert("{ " + text + '}');
  }

  void visit_callees(const clang::Stmt& part, bool is_unseen) {
    if (const auto* call = dyn_cast<clang::CallExpr>(&part); call != nullptr && !asks_for_phase(part))
      visit(call->getDirectCallee(), is_unseen);
    if (const auto* creation = dyn_cast<clang::CXXConstructExpr>(&part)) visit(creation->getConstructor(), is_unseen);
    if (const auto* overloads = dyn_cast<clang::OverloadExpr>(&part)) {
      for (const clang::NamedDecl* candidate : overloads->decls())
        visit(candidate->getUnderlyingDecl()->getAsFunction(), is_unseen);
    }
  }

  const Printer& printer_;
  std::set<std::pair<const clang::FunctionDecl*, bool>> visited_;
  std::set<std::string> bodies_;
};

std::set<std::string> abilities_of(const clang::FunctionDecl& function) {
  if (function.isDeleted()) return {};
  std::set<std::string> abilities{kCalls};
  const auto add = [&](bool is_so, const std::string& ability) {
    if (is_so) abilities.insert(ability);
  };
  const auto* type = function.getType()->getAs<clang::FunctionProtoType>();
  const bool is_noexcept = type != nullptr && !clang::isUnresolvedExceptionSpec(type->getExceptionSpecType()) &&
                           type->isNothrow(/*ResultIfDependent=*/true);
  add(is_noexcept || function.isDefaulted(), "use as noexcept");
  add(function.isConstexpr() && !function.isDefaulted(), "constant expressions");
  add(!function.hasAttr<clang::ConstAttr>() && !function.hasAttr<clang::PureAttr>(), "calls that are never merged");
  add(!function.hasAttr<clang::RestrictAttr>(), "results that point into other objects");
  add(!function.hasAttr<clang::ReturnsNonNullAttr>(), "tests of its result for null");
  add(!function.isNoReturn(), "code after a call");
  // `f() - 1 < 0` and `f() / 2` mean something else with another kind of number, although its value is the same.
  const clang::QualType result = function.getReturnType().getNonReferenceType();
  const bool is_whole = !result->isDependentType() && result->isIntegralOrUnscopedEnumerationType();
  const bool stays_unsigned = is_whole && !result->isEnumeralType() && result->isUnsignedIntegerType() &&
                              !function.getASTContext().isPromotableIntegerType(result);
  add(is_whole, stays_unsigned ? "unsigned arithmetic on its result" : "signed arithmetic on its result");
  add(result->isRealFloatingType(), "floating-point arithmetic on its result");
  add(!function.isConsteval(), "calls at run time");
  add(isa<clang::CXXConstructorDecl, clang::CXXConversionDecl>(function) &&
          !clang::ExplicitSpecifier::getFromDecl(&function).isExplicit(),
      "implicit conversion");
  for (unsigned count = function.getMinRequiredArguments(); count < function.getNumParams(); ++count)
    abilities.insert(fmt::format("calls with {} of its arguments", count));
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(&function)) {
    const bool is_overridable = method->isVirtual() && !method->hasAttr<clang::FinalAttr>() &&
                                !method->getParent()->hasAttr<clang::FinalAttr>();
    add(method->isStatic(), "calls without an object");
    add(is_overridable, kOverriding);
    add(is_overridable && !is_noexcept, "overriders that throw");
    add(is_overridable && !method->isPureVirtual(), kNotOverriding);
  }
  return abilities;
}

// The engines compare a result's value. In C++ its type also chooses overloads and gives `auto` its meaning.
void describe_result(const clang::FunctionDecl& function, const Printer& printer, Declaration& described) {
  const clang::QualType type = function.getReturnType().getNonReferenceType().getCanonicalType().getUnqualifiedType();
  if (type->isDependentType() || !type->isBuiltinType() || !type->isArithmeticType()) return;
  if (printer.ast().getLangOpts().CPlusPlus) {
    described.abilities.insert("a result of type " + printer.type(type));
  } else {
    described.traits["arithmetic of 64 bits on its result"] = printer.ast().getTypeSize(type) >= 64;
  }
}

// What a call is linked to, where the header has no body for it.
void describe_symbol(const clang::FunctionDecl& function, Declaration& described) {
  const auto* label = function.getAttr<clang::AsmLabelAttr>();
  described.abilities.insert(label != nullptr ? "linking to " + label->getLabel().str() : "linking by its name");
  if (function.isDefined() || function.isPureVirtual() || function.isTemplated() || !function.isExternallyVisible())
    return;
  described.traits[kCLinkage] = function.isExternC();
  const clang::LinkageInfo linkage = function.getLinkageAndVisibility();
  const bool is_visible = linkage.getVisibility() != clang::HiddenVisibility;
  described.traits["calls from outside its shared library"] = is_visible;
  described.traits["calls into a library that is built with -fvisibility=hidden"] =
      is_visible && linkage.isVisibilityExplicit();
}

void describe_calls(const clang::FunctionDecl& function, const Printer& printer, Declaration& described) {
  const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function);
  const bool copies = (constructor != nullptr && constructor->isCopyOrMoveConstructor()) ||
                      function.getOverloadedOperator() == clang::OO_Equal;
  described.is_guard = function.isDeleted() && !copies && function.getNumParams() > 0;
  const bool converts =
      isa<clang::CXXConversionDecl>(function) ||
      (constructor != nullptr && !copies && constructor->isConvertingConstructor(/*AllowExplicit=*/true) &&
       function.getNumParams() > 0 && function.getMinRequiredArguments() <= 1);
  if (converts)
    described.traits["overloads that it does not compete for"] =
        clang::ExplicitSpecifier::getFromDecl(&function).isExplicit();
  // The engines judge the defaults of a function that has a body here.
  if (function.isDefined() && !function.isPureVirtual()) return;
  for (const clang::ParmVarDecl* parameter : function.getMostRecentDecl()->parameters()) {
    if (parameter->hasDefaultArg() && !parameter->hasUnparsedDefaultArg() && !parameter->hasUninstantiatedDefaultArg())
      described.fields.push_back({.name = fmt::format("argument {}", parameter->getFunctionScopeIndex() + 1),
                                  .initialiser = printer.code(*parameter->getDefaultArg())});
  }
}

// Qualifiers decide which calls compile, and leave no trace in the code that the engines compare.
void describe_qualifiers(const clang::FunctionDecl& function, Declaration& described) {
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
      method != nullptr && !method->isExplicitObjectMemberFunction()) {
    const clang::RefQualifierKind reference = method->getRefQualifier();
    described.traits["calls on a const object"] = method->isConst() || method->isStatic();
    described.traits["calls on a temporary"] = reference != clang::RQ_LValue || method->isConst();
    described.traits["calls on an lvalue"] = reference != clang::RQ_RValue;
  }
  std::string writes = "writes through its result";
  for (clang::QualType target = function.getReturnType()->getPointeeType(); !target.isNull();
       target = target->getPointeeType(), writes += " and a pointer")
    described.traits[writes] = !target.isConstQualified();
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    const auto note = [&](const std::string& what, bool is_taken) {
      described.traits[fmt::format("{} as argument {}", what, parameter->getFunctionScopeIndex() + 1)] = is_taken;
    };
    const clang::QualType type = parameter->getType().getCanonicalType();
    clang::QualType value = type.getNonReferenceType();
    const bool is_forwarded = type->isRValueReferenceType() && value->isTemplateTypeParmType();
    const bool is_read_only = !type->isReferenceType() || value.isConstQualified();
    note("a const object", is_read_only || value->isTemplateTypeParmType());
    note("a temporary", is_read_only || type->isRValueReferenceType());
    note("an lvalue", is_forwarded || !type->isRValueReferenceType());
    for (std::string pointer = "a pointer to "; value->isPointerType(); pointer += "a pointer to ") {
      value = value->getPointeeType();
      note(pointer + "const", value.isConstQualified() || value->isTemplateTypeParmType());
    }
  }
}

}  // namespace

std::string signature_of(const clang::FunctionDecl& function, const Printer& printer) {
  std::vector<std::string> parts;
  for (const clang::ParmVarDecl* parameter : function.parameters())
    parts.push_back(printer.type(parameter->getType().getCanonicalType().getUnqualifiedType()));
  if (function.isVariadic()) parts.emplace_back("...");
  std::string signature = '(' + llvm::join(parts, ", ") + ')';
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(&function)) {
    if (method->isConst()) signature += " const";
    if (method->getRefQualifier() != clang::RQ_None)
      signature += method->getRefQualifier() == clang::RQ_LValue ? " &" : " &&";
  }
  if (const clang::FunctionTemplateDecl* generic = function.getDescribedFunctionTemplate()) {
    signature += " -> " + printer.type(function.getReturnType());
    for (const clang::NamedDecl* parameter : *generic->getTemplateParameters()) {
      if (const auto* number = dyn_cast<clang::NonTypeTemplateParmDecl>(parameter))
        signature += " with " + printer.type(number->getType());
    }
    llvm::SmallVector<const clang::Expr*> constraints;
    generic->getAssociatedConstraints(constraints);
    for (const clang::Expr* constraint : constraints) signature += " requires " + printer.code(*constraint);
  }
  return signature;
}

void describe_function(const clang::FunctionDecl& function, const Printer& printer, Declaration& described) {
  described.abilities.merge(abilities_of(*function.getMostRecentDecl()));
  describe_calls(function, printer, described);
  if (!function.isDeleted()) {
    describe_qualifiers(function, described);
    describe_result(function, printer, described);
    describe_symbol(*function.getMostRecentDecl(), described);
  }
  std::vector<std::string> facts;
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  described.is_virtual = method != nullptr && method->isVirtual();
  described.is_special =
      isa<clang::CXXConstructorDecl>(function) || function.getOverloadedOperator() == clang::OO_Equal;
  if (described.is_virtual) facts.push_back("virtual, returning " + printer.type(function.getReturnType()));
  if (isa<clang::CXXDeductionGuideDecl>(function)) facts.push_back("deduces " + printer.type(function.getReturnType()));
  if (const std::string code = CompileTimeCode(printer).of(function); !code.empty())
    facts.push_back("at compile time " + code);
  described.meaning = llvm::join(facts, "; ");

  // These let it take a macro's place.
  described.parameters.emplace();
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    const clang::QualType type = parameter->getType().getNonReferenceType().getUnqualifiedType();
    described.parameters->push_back(type->isDependentType() ? "" : type.getAsString(printer.ast().getPrintingPolicy()));
  }
  if (const clang::Expr* result = method == nullptr ? sole_result_of(function) : nullptr) {
    result = result->IgnoreParenImpCasts();
    if (result->isTypeDependent() || printer.ast().hasSameUnqualifiedType(result->getType(), function.getReturnType()))
      described.value = printer.code(*result);
  }
}

}  // namespace equiv::probe::api
