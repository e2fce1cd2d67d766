// A function's declaration, and the part of its body that only runs while its callers are compiled.
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "probe/api/descriptions.h"

namespace equiv::probe::api {
namespace {

// The expression of a body that is one return statement.
const clang::Expr* sole_result_of(const clang::FunctionDecl& function) {
  const auto* body = dyn_cast_or_null<clang::CompoundStmt>(function.getBody());
  const auto* exit = body != nullptr && body->size() == 1 ? dyn_cast<clang::ReturnStmt>(body->body_front()) : nullptr;
  return exit != nullptr ? exit->getRetValue() : nullptr;
}

// Projects wrap std::is_constant_evaluated() in a function of their own.
bool asks_for_phase(const clang::Stmt& statement, int wrappers = 2) {
  const clang::FunctionDecl* callee = callee_of(statement);
  if (callee == nullptr || callee->getIdentifier() == nullptr) return false;
  if (callee->getName().ends_with("is_constant_evaluated")) return true;
  const clang::Expr* result = wrappers > 0 ? sole_result_of(*callee) : nullptr;
  return result != nullptr && asks_for_phase(*result->IgnoreParenImpCasts(), wrappers - 1);
}

bool depends_on_phase(const clang::Stmt& body) {
  return any_node(&body, [](const clang::Stmt& part) {
    const auto* branch = dyn_cast<clang::IfStmt>(&part);
    return asks_for_phase(part) || (branch != nullptr && branch->isConsteval());
  });
}

// What is left of a statement at compile time; null if nothing.
const clang::Stmt* at_compile_time(const clang::Stmt& statement) {
  const auto* branch = dyn_cast<clang::IfStmt>(&statement);
  if (branch == nullptr) return &statement;
  if (branch->isConsteval()) return branch->isNegatedConsteval() ? branch->getElse() : branch->getThen();
  if (branch->isConstexpr() || branch->hasInitStorage()) return &statement;
  const clang::Expr* condition = branch->getCond()->IgnoreParenImpCasts();
  if (asks_for_phase(*condition)) return branch->getThen();
  const clang::Expr* negated = operand_of(clang::UO_LNot, condition);
  return negated != nullptr && asks_for_phase(*negated->IgnoreParenImpCasts()) ? branch->getElse() : &statement;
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
    if (!asks_for_phase(part)) visit(callee_of(part), is_unseen);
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

void describe_specifiers(const clang::FunctionDecl& function, const Printer& printer, Declaration& described) {
  described.note(function.isDeleted(), kDeleted);
  described.note(function.isConstexpr(), "constexpr");
  described.note(function.isConsteval(), "consteval");
  described.note(function.isNoReturn(), "noreturn");
  described.note(function.isVariadic(), "variadic");
  described.note(function.isPureVirtual(), kPure);
  const auto* type = function.getType()->castAs<clang::FunctionType>();
  described.note(type->getCallConv() != clang::CC_C, "convention",
                 clang::FunctionType::getNameForCallConv(type->getCallConv()).str());
  if (const auto* prototype = dyn_cast<clang::FunctionProtoType>(type)) {
    if (prototype->getExceptionSpecType() == clang::EST_DependentNoexcept) {
      described.facets["noexcept"] = printer.code(*prototype->getNoexceptExpr());
    } else {
      described.note(clang::isUnresolvedExceptionSpec(prototype->getExceptionSpecType()) || prototype->isNothrow() ||
                         (isa<clang::CXXDestructorDecl>(function) && !prototype->hasExceptionSpec()),
                     "noexcept");
      for (const clang::QualType thrown : prototype->exceptions())
        described.facets["throws"] += printer.type(thrown) + ' ';
    }
  }
  if (const clang::Expr* constraint = function.getTrailingRequiresClause())
    described.facets["requires"] += printer.code(*constraint);
  // A conversion that is no longer explicit competes for old calls.
  if (const auto specifier = clang::ExplicitSpecifier::getFromDecl(&function); specifier.isExplicit()) {
    const bool converts = isa<clang::CXXConversionDecl>(function) ||
                          (function.getNumParams() > 0 && function.getMinRequiredArguments() <= 1);
    described.facets[converts ? "explicit-conversion" : "explicit"];
  } else if (specifier.getKind() == clang::ExplicitSpecKind::Unresolved) {
    described.facets["explicit-conversion"] = printer.code(*specifier.getExpr());
  }
  described.note(llvm::all_of(function.redecls(), [](const auto* one) { return one->getFriendObjectKind() != 0; }),
                 "hidden-friend");
}

void describe_object(const clang::CXXMethodDecl& method, Declaration& described) {
  described.note(method.isStatic(), "static");
  described.note(method.isVirtual(), kVirtual);
  const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&method);
  described.is_special =
      isa<clang::CXXDestructorDecl>(method) || method.isCopyAssignmentOperator() || method.isMoveAssignmentOperator() ||
      (constructor != nullptr && (constructor->getNumParams() == 0 || constructor->isCopyOrMoveConstructor()));
  if (!method.isImplicitObjectMemberFunction()) return;
  described.needs_object = true;
  const clang::RefQualifierKind reference = method.getRefQualifier();
  described.note(!method.isConst(), "refuses a const object");
  described.note(!method.isVolatile(), "refuses a volatile object");
  described.note(reference == clang::RQ_LValue && !method.isConst(), "refuses a temporary object");
  described.note(reference == clang::RQ_RValue, "refuses an lvalue object");
}

// Which types its argument may have. A class of the standard library converts from many, and the engines tell which.
void describe_conversions(clang::QualType value, const Printer& printer, const auto& note) {
  const clang::CXXRecordDecl* record = value->getAsCXXRecordDecl();
  if (record != nullptr && record->isInStdNamespace()) return;
  const bool is_pointer = value->isPointerType();
  const clang::QualType core = (is_pointer ? value->getPointeeType() : value).getUnqualifiedType();
  note(true, is_pointer ? "refuses a number as argument" : "refuses a pointer as argument");
  note(is_pointer ? !core->isVoidType() : !core->isBuiltinType(), "refuses all but one type as argument",
       printer.type(core));
}

void describe_parameter(const clang::ParmVarDecl& parameter, const Printer& printer, Declaration& described) {
  const unsigned position = parameter.getFunctionScopeIndex() + 1;
  const auto note = [&](bool is_so, const std::string& facet, const std::string& detail = "") {
    described.note(is_so, fmt::format("{} {}", facet, position), detail);
  };
  const clang::QualType type = parameter.getType().getCanonicalType();
  note(true, "parameter", printer.type(type.getUnqualifiedType()));
  note(type.isRestrictQualified(), "restrict parameter");
  const clang::ArrayType* array = printer.ast().getAsArrayType(parameter.getOriginalType());
  if (array != nullptr && array->getSizeModifier() == clang::ArraySizeModifier::Static)
    note(true, "at-least its length in parameter", printer.type(parameter.getOriginalType()));
  for (const auto& [attribute, arguments] : printer.attributes(parameter))
    note(true, attribute + " parameter", arguments);
  if (parameter.hasDefaultArg() && !parameter.hasUnparsedDefaultArg())
    note(true, "default-argument",
         printer.code(parameter.hasUninstantiatedDefaultArg() ? *parameter.getUninstantiatedDefaultArg()
                                                              : *parameter.getDefaultArg()));

  // Qualifiers decide which calls compile, and leave no trace in the code that the engines compare.
  clang::QualType value = type.getNonReferenceType();
  describe_conversions(value, printer, note);
  const bool is_writable = type->isReferenceType() && !value.isConstQualified();
  note(is_writable && !value->isTemplateTypeParmType(), "refuses a const object as argument");
  note(is_writable && type->isLValueReferenceType(), "refuses a temporary as argument");
  note(type->isRValueReferenceType() && !value->isTemplateTypeParmType(), "refuses an lvalue as argument");
  for (std::string pointer = "refuses a pointer to "; value->isPointerType(); pointer += "a pointer to ") {
    value = value->getPointeeType();
    note(!value.isConstQualified() && !value->isTemplateTypeParmType(), pointer + "const as argument");
  }
}

// Without `noexcept`, which a pointer need not have. `owner` is the class of a method.
std::string text_of_type(clang::QualType function, const clang::Type* owner, const Printer& printer) {
  const clang::ASTContext& ast = printer.ast();
  if (function->isFunctionProtoType()) function = ast.getFunctionTypeWithExceptionSpec(function, {});
  return printer.type(owner != nullptr ? ast.getMemberPointerType(function, owner) : function);
}

// What a call is linked to.
void describe_symbol(const clang::FunctionDecl& function, const Printer& printer, Declaration& described) {
  const clang::FunctionDecl* definition = function.getDefinition();
  if (definition != nullptr && definition->getBody() != nullptr && !definition->isDefaulted()) {
    described.facets[kBody] = printer.digest(*definition->getBody());
    const bool is_shared = function.isExternallyVisible();
    described.note(is_shared && !definition->isInlined() && !function.isTemplated() && !function.isWeak(),
                   kStrongDefinition);
    for (const clang::Decl* local : definition->decls()) {
      const auto* variable = dyn_cast<clang::VarDecl>(local);
      described.note(!is_shared && variable != nullptr && variable->isStaticLocal() &&
                         !variable->getType().isConstant(printer.ast()),
                     "copy-for-each-source");
    }
  }
  if (definition != nullptr || function.isTemplated() || isa<clang::CXXDeductionGuideDecl>(function)) return;
  described.note(function.isExternC(), kCLinkage);
  clang::ASTNameGenerator names(function.getASTContext());
  described.symbols.insert(names.getName(&function));
  if (isa<clang::CXXConstructorDecl>(function)) {
    for (const std::string& variant : names.getAllManglings(&function)) described.symbols.insert(variant);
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
    if (method->isVolatile()) signature += " volatile";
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
  const clang::FunctionDecl& latest = *function.getMostRecentDecl();
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  described.facets["result"] = printer.type(function.getReturnType().getCanonicalType().getUnqualifiedType());
  describe_specifiers(latest, printer, described);
  if (method != nullptr) describe_object(*method, described);
  for (const clang::ParmVarDecl* parameter : latest.parameters()) describe_parameter(*parameter, printer, described);
  describe_symbol(latest, printer, described);
  if (!isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(function))
    described.type = text_of_type(function.getType().getCanonicalType(),
                                  described.needs_object ? method->getParent()->getTypeForDecl() : nullptr, printer);
  if (const std::string code = CompileTimeCode(printer).of(function); !code.empty())
    described.meaning = "at compile time " + code;
}

void describe_callbacks(const clang::NamedDecl& named, const Printer& printer, Declaration& described) {
  std::vector<clang::QualType> pending;
  if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(&named)) pending.push_back(alias->getUnderlyingType());
  if (const auto* variable = dyn_cast<clang::VarDecl>(&named)) pending.push_back(variable->getType());
  if (const auto* record = dyn_cast<clang::RecordDecl>(&named)) {
    for (const clang::FieldDecl* field : record->fields()) pending.push_back(field->getType());
  }
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&named)) {
    for (const clang::ParmVarDecl* parameter : function->parameters()) pending.push_back(parameter->getType());
  }
  for (clang::QualType type : pending) {
    const clang::Type* owner = nullptr;
    for (type = type.getCanonicalType(); !type.isNull() && !type->isFunctionType();) {
      if (const auto* member = type->getAs<clang::MemberPointerType>()) owner = member->getClass();
      type = type->isArrayType() ? printer.ast().getBaseElementType(type) : type->getPointeeType();
    }
    if (!type.isNull()) described.callbacks.insert(text_of_type(type, owner, printer));
  }
}

}  // namespace equiv::probe::api
