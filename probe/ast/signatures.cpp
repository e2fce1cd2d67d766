#include "probe/ast/signatures.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/text.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

using Role = Function::Role;

std::string value_of(const clang::Expr& expression, const clang::ASTContext& ast) {
  clang::Expr::EvalResult result;
  if (expression.EvaluateAsRValue(result, ast) && !result.HasSideEffects &&
      (result.Val.isInt() || result.Val.isFloat())) {
    if (result.Val.isFloat()) return llvm::toString(result.Val.getFloat().bitcastToAPInt(), 16, false);
    return result.Val.getAsString(ast, expression.getType());
  }
  return printed([&](auto& out) { expression.printPretty(out, nullptr, spelling_policy(ast)); });
}

Parameter parameter_of(std::string name, clang::QualType type, const clang::ASTContext& ast, ShapeReader& shapes) {
  Parameter parameter{.name = std::move(name), .shape = shapes.shape_of(type)};
  if (type->isReferenceType()) type = ast.getPointerType(type.getNonReferenceType());
  // In C++ a typedef may be out of scope at the end of the file. In C it may be a type's only name.
  parameter.spelling = (ast.getLangOpts().CPlusPlus ? type.getCanonicalType() : type).getAsString(spelling_policy(ast));
  return parameter;
}

std::uint32_t parameter_that_sizes(const clang::VariableArrayType* array) {
  const clang::Expr* size = array != nullptr ? array->getSizeExpr() : nullptr;
  const auto* parameter = size != nullptr ? named_by<clang::ParmVarDecl>(size->IgnoreParenImpCasts()) : nullptr;
  return parameter != nullptr ? parameter->getFunctionScopeIndex() : Parameter::kUnstated;
}

// No driver can write the type of `int m[r][c]`, but C converts to it from a pointer to void.
void read_dimensions(const clang::ParmVarDecl& declared, ShapeReader& shapes, Parameter& parameter) {
  const clang::ASTContext& ast = declared.getASTContext();
  if (ast.getLangOpts().CPlusPlus || !declared.getType()->isPointerType()) return;
  std::vector dimensions{parameter_that_sizes(ast.getAsVariableArrayType(declared.getOriginalType()))};
  clang::QualType element = declared.getType()->getPointeeType();
  while (const clang::VariableArrayType* row = ast.getAsVariableArrayType(element)) {
    dimensions.push_back(parameter_that_sizes(row));
    element = row->getElementType();
  }
  if (dimensions.back() == Parameter::kUnstated || element->isVariablyModifiedType() ||
      llvm::is_contained(llvm::drop_begin(dimensions), Parameter::kUnstated))
    return;
  parameter.dimensions = std::move(dimensions);
  if (parameter.dimensions.size() == 1) return;
  parameter.shape = shapes.shape_of(ast.getPointerType(element));
  parameter.spelling = "void *";
}

Parameter describe(const clang::FunctionDecl& function, unsigned position, ShapeReader& shapes) {
  const clang::ASTContext& ast = function.getASTContext();
  const clang::ParmVarDecl& declared = *function.getParamDecl(position);
  Parameter parameter = parameter_of(declared.getNameAsString(), declared.getType(), ast, shapes);
  if (const auto* array = ast.getAsConstantArrayType(declared.getOriginalType()))
    parameter.declared_count = array->getZExtSize();
  read_dimensions(declared, shapes, parameter);
  parameter.default_value = default_of(declared);
  const auto covers_it = [&](const clang::NonNullAttr* attribute) { return attribute->isNonNull(position); };
  if (declared.hasAttr<clang::NonNullAttr>() || llvm::any_of(function.specific_attrs<clang::NonNullAttr>(), covers_it))
    parameter.use.add(Use::DeclaredNonNull);
  const auto restricts_it = [&](const clang::FunctionDecl* declaration) {
    return position < declaration->getNumParams() &&
           declaration->getParamDecl(position)->getType().isRestrictQualified();
  };
  if (llvm::any_of(function.redecls(), restricts_it)) parameter.use.add(Use::DeclaredRestrict);
  return parameter;
}

// queue_create and queue_push may deal in a handle that has no type of its own. Their prefix stands in for one.
void name_void_handles(const clang::FunctionDecl& function, ShapeReader& shapes, Function& described) {
  const std::vector<std::string> words = words_of(function.getNameAsString());
  const auto is_size = [&](const clang::ParmVarDecl* parameter) {
    return parameter->getType().getCanonicalType() == function.getASTContext().getSizeType() &&
           parameter->getName().contains("size");
  };
  if (words.size() < 2 || isa<clang::CXXMethodDecl>(function) ||
      llvm::any_of(words, [](llvm::StringRef word) { return word.ends_with("alloc"); }))
    return;
  const std::string alias = "void /* " + words.front() + " */ *";
  // What queue_peek returns is the caller's own data.
  const bool gives_contents =
      !function.param_empty() && function.getParamDecl(0)->getType()->isVoidPointerType() &&
      is_listed(words.back(), "get at find lookup peek pop top front back data userdata value key");
  if (is_listed(words.back(), "create new open") || (llvm::none_of(function.parameters(), is_size) && !gives_contents))
    described.result = shapes.with_alias(described.result, alias);
  if (!described.parameters.empty())
    described.parameters.front().shape = shapes.with_alias(described.parameters.front().shape, alias);
}

bool is_open(const clang::CXXMethodDecl* method) {
  return method->getAccess() == clang::AS_public || llvm::any_of(method->overridden_methods(), is_open);
}

void read_member(const clang::CXXMethodDecl& method, ShapeReader& shapes, Function& described) {
  const clang::ASTContext& ast = method.getASTContext();
  described.is_guarded = !is_open(&method);
  if (!method.isInstance()) return;
  described.is_virtual = method.isVirtual();
  described.callee = written_name(method, /*is_qualified=*/false);
  if (isa<clang::CXXConstructorDecl>(method)) {
    described.role = Role::Constructor;
    described.result = shapes.shape_of(ast.getRecordType(method.getParent()));
    if (method.getParent()->isAbstract()) described.callee.clear();
    return;
  }
  if (isa<clang::CXXDestructorDecl>(method)) described.role = Role::Destructor;
  const clang::QualType object = method.getFunctionObjectParameterType();
  const bool is_moved = method.getRefQualifier() == clang::RQ_RValue;
  described.parameters.push_back(parameter_of(
      "this", is_moved ? ast.getRValueReferenceType(object) : ast.getLValueReferenceType(object), ast, shapes));
}

// Whether the compiler writes that special member, and for anyone to call.
template <class Matches>
bool is_supplied(const clang::CXXRecordDecl& record, bool is_implicit, Matches matches) {
  const auto declared = llvm::find_if(record.methods(), matches);
  if (declared == record.method_end()) return is_implicit;
  return declared->isDefaulted() && !declared->isUserProvided() && !declared->isDeleted() &&
         declared->getAccess() == clang::AS_public;
}

}  // namespace

std::string default_of(const clang::ParmVarDecl& parameter) {
  if (!parameter.hasDefaultArg() || parameter.hasUninstantiatedDefaultArg()) return "";
  return value_of(*parameter.getDefaultArg(), parameter.getASTContext());
}

std::string signature_of(const clang::FunctionDecl& function) {
  const clang::PrintingPolicy policy = spelling_policy(function.getASTContext());
  std::vector<std::string> types;
  for (const clang::ParmVarDecl* parameter : function.parameters())
    types.push_back(parameter->getType().getAsString(policy));
  if (function.isVariadic()) types.emplace_back("...");
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  std::string result = function.getReturnType().getAsString(policy);
  if (!result.ends_with('*') && !result.ends_with('&')) result += ' ';
  if (isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl, clang::CXXConversionDecl>(function)) result.clear();
  return result + written_name(function, /*is_qualified=*/true) + '(' + llvm::join(types, ", ") +
         (method != nullptr && method->isConst() ? ") const" : ")");
}

void read_signature(const clang::FunctionDecl& function, ShapeReader& shapes, Function& described) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  described.kind = method != nullptr && method->isInstance() ? Function::Kind::Method : Function::Kind::Free;
  described.signature = signature_of(function);
  described.is_variadic = function.isVariadic();
  described.never_returns = function.isNoReturn();
  described.result = shapes.shape_of(function.getReturnType());
  described.is_friend = llvm::all_of(function.redecls(), [](const clang::FunctionDecl* declaration) {
    return declaration->getFriendObjectKind() != clang::Decl::FOK_None;
  });
  described.callee = described.is_friend ? function.getNameAsString() : written_name(function, /*is_qualified=*/true);
  if (method != nullptr) read_member(*method, shapes, described);
  for (unsigned position = 0; position < function.getNumParams(); ++position)
    described.parameters.push_back(describe(function, position, shapes));
  name_void_handles(function, shapes, described);
  walk(function.getBody(), [&](const clang::Stmt& statement) {
    const auto* thrown = dyn_cast<clang::CXXThrowExpr>(&statement);
    if (thrown != nullptr && thrown->getSubExpr() != nullptr) shapes.mark_thrown(thrown->getSubExpr()->getType());
    const auto* taken = function.isVariadic() ? dyn_cast<clang::VAArgExpr>(&statement) : nullptr;
    if (taken != nullptr && !llvm::is_contained(described.variadic_types, shapes.shape_of(taken->getType())))
      described.variadic_types.push_back(shapes.shape_of(taken->getType()));
  });
}

std::vector<Function> supplied_members(const clang::CXXRecordDecl& record, ShapeReader& shapes,
                                       const Function& common) {
  const clang::ASTContext& ast = record.getASTContext();
  const clang::QualType type = ast.getRecordType(&record);
  const auto object = [&] { return parameter_of("this", ast.getLValueReferenceType(type), ast, shapes); };
  const auto source = [&] { return parameter_of("other", ast.getLValueReferenceType(type.withConst()), ast, shapes); };
  std::vector<Function> members;
  const auto add = [&](Role role, const std::string& name, std::vector<Parameter> parameters) {
    Function& member = members.emplace_back(common);
    member.kind = Function::Kind::Method;
    member.role = role;
    member.name += "::" + name;
    member.callee = name;
    member.result = shapes.shape_of(role == Role::Constructor ? type : clang::QualType(ast.VoidTy));
    member.symbol = member.signature =
        type.getAsString(spelling_policy(ast)) + "::" + name + '/' + std::to_string(parameters.size());
    member.parameters = std::move(parameters);
  };
  const auto constructs = [](bool (clang::CXXConstructorDecl::*is_of_kind)() const) {
    return [is_of_kind](const clang::CXXMethodDecl* method) {
      const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(method);
      return constructor != nullptr && (constructor->*is_of_kind)();
    };
  };
  const std::string name = record.getNameAsString();
  if (!record.isAbstract()) {
    if (is_supplied(record, record.needsImplicitDefaultConstructor(),
                    constructs(&clang::CXXConstructorDecl::isDefaultConstructor)))
      add(Role::Constructor, name, {});
    if (is_supplied(record, record.hasSimpleCopyConstructor(),
                    constructs(&clang::CXXConstructorDecl::isCopyConstructor)))
      add(Role::Constructor, name, {source()});
    if (is_supplied(record, record.hasSimpleCopyAssignment(),
                    std::mem_fn(&clang::CXXMethodDecl::isCopyAssignmentOperator)))
      add(Role::Ordinary, "operator=", {object(), source()});
  }
  if (!record.hasTrivialDestructor() &&
      is_supplied(record, record.hasSimpleDestructor(), llvm::IsaPred<clang::CXXDestructorDecl>))
    add(Role::Destructor, '~' + name, {object()});
  // A class that frees something and leaves copying to the compiler is one that its callers know not to copy.
  const bool frees = record.hasUserDeclaredDestructor() && record.getDestructor()->isUserProvided();
  if (frees || !shapes[shapes.shape_of(type)].is_copyable)
    std::erase_if(members,
                  [](const Function& member) { return !member.parameters.empty() && member.role != Role::Destructor; });
  return members;
}

}  // namespace equiv::probe
