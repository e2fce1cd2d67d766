#include "probe/ast/patterns.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include "core/system/digest.h"
#include "core/system/memo.h"
#include "probe/ast/syntax.h"
#include "probe/ast/template_references.h"
#include "probe/tree/lexer.h"
#include "probe/unit/template_guesses.h"

namespace equiv::probe {
namespace {

// A function that is no pattern is known by its code. So is a variable, besides its text, if it has any.
struct Symbols {
  std::string code;
  std::string text;
};

Symbols symbols_of(const Context& context, const clang::NamedDecl& declaration) {
  const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
  const bool is_function = isa<clang::FunctionDecl>(declaration);
  if (declaration.isTemplated() || !(is_function || (variable != nullptr && variable->isExternallyVisible())))
    return {.text = pattern_symbol(declaration)};
  return {context.symbol_of(llvm::cast<clang::DeclaratorDecl>(declaration)),
          is_function ? "" : pattern_symbol(declaration)};
}

// Which arms of the `if` statements can run in some instantiation, by the place of each statement.
std::set<std::pair<clang::SourceLocation, bool>> live_arms(const std::vector<const clang::FunctionDecl*>& instances) {
  std::set<std::pair<clang::SourceLocation, bool>> live;
  for (const clang::FunctionDecl* instance : instances) {
    walk(instance->getBody(), [&](const clang::Stmt& statement) {
      const auto* choice = dyn_cast<clang::IfStmt>(&statement);
      if (choice == nullptr || choice->getCond() == nullptr || choice->getCond()->isValueDependent()) return;
      bool value = false;
      const bool is_fixed = choice->getCond()->EvaluateAsBooleanCondition(value, instance->getASTContext());
      live.emplace(choice->getIfLoc(), value);
      if (!is_fixed) live.emplace(choice->getIfLoc(), !value);
    });
  }
  return live;
}

// In a template, Clang keeps an operator as a call if it has seen any overload of it.
struct Operation {
  clang::OverloadedOperatorKind kind = clang::OO_None;
  const clang::Expr* operand = nullptr;  // the first
  bool is_unary = false;
};

Operation operation_of(const clang::Stmt* statement) {
  if (const auto* expression = dyn_cast<clang::Expr>(statement)) statement = expression->IgnoreParenImpCasts();
  if (const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(statement))
    return {call->getOperator(), call->getArg(0), call->getNumArgs() == 1};
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(statement))
    return {clang::UnaryOperator::getOverloadedOperator(unary->getOpcode()), unary->getSubExpr(), true};
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(statement))
    return {clang::BinaryOperator::getOverloadedOperator(binary->getOpcode()), binary->getLHS()};
  if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(statement))
    return {clang::OO_Subscript, subscript->getLHS()};
  return {};
}

// Whether no more than its result can depend on its arguments, and no more than their operators can decide that. A
// constant such as N or sizeof(T) can be beyond any that was tried; an effect can come before or after a copy that
// throws.
bool only_computes(const clang::FunctionDecl& function) {
  bool is_so = true;
  walk_code(function, [&](const clang::Stmt& node) {
    is_so &= !isa<clang::DeclStmt>(node);
    const auto* expression = dyn_cast<clang::Expr>(&node);
    if (expression == nullptr) return;
    const clang::OverloadedOperatorKind kind = operation_of(expression).kind;
    const bool writes =
        clang::CXXOperatorCallExpr::isAssignmentOp(kind) || kind == clang::OO_PlusPlus || kind == clang::OO_MinusMinus;
    const bool is_constant = expression->isValueDependent() && !expression->isTypeDependent();
    const auto* call = dyn_cast<clang::CallExpr>(expression);
    is_so &= !writes && !is_constant && (call == nullptr || isa<clang::CXXOperatorCallExpr>(call)) &&
             !isa<clang::CXXNewExpr, clang::CXXDeleteExpr, clang::CXXThrowExpr, clang::DependentScopeDeclRefExpr>(
                 expression);
  });
  return is_so;
}

// With its parameters and locals numbered, so that their names do not count.
std::string code_with_numbered_names(const clang::FunctionDecl& function) {
  std::map<std::string, std::size_t, std::less<>> numbers;
  const auto add = [&](const clang::NamedDecl* variable) {
    numbers.emplace(variable->getNameAsString(), numbers.size());
  };
  llvm::for_each(function.parameters(), add);
  walk_code(function, [&](const clang::Stmt& node) { llvm::for_each(variables_declared_by(node), add); });
  std::string code;
  for (const clang::Stmt* part : code_of(function)) {
    const std::string text = text_of(part, function.getASTContext());
    for (const Token& token : tokens_of(text)) {
      const bool is_member = code.ends_with(". ") || code.ends_with("- > ") || code.ends_with(": : ");
      const auto number = is_member ? numbers.end() : numbers.find(token.text);
      code += (number != numbers.end() ? '$' + std::to_string(number->second) : std::string(token.text)) + ' ';
    }
  }
  return code;
}

// What a function asks of the types that callers give it. Two bodies that agree for the types which are tried may not
// for others, if one has `a != b` for `!(a == b)`, or converts a sum to T on the way.
std::string demands_of(const clang::FunctionDecl& function) {
  std::set<std::string> uses;
  std::multiset<std::string> variables;
  const auto add_variable = [&](const char* role, clang::QualType type) {
    if (type->isDependentType() || type->isReferenceType())
      variables.insert(role + type.getCanonicalType().getUnqualifiedType().getAsString());
  };
  if (function.getReturnType()->getContainedAutoType() == nullptr) add_variable("result ", function.getReturnType());
  for (const clang::ParmVarDecl* parameter : function.parameters()) add_variable("parameter ", parameter->getType());
  if (!only_computes(function)) return code_with_numbered_names(function) + "; " + llvm::join(variables, ", ");
  walk(function.getBody(), [&](const clang::Stmt& statement) {
    if (const auto* name = dyn_cast<clang::UnresolvedLookupExpr>(&statement))
      uses.insert(name->getName().getAsString());
    if (const auto* member = dyn_cast<clang::CXXDependentScopeMemberExpr>(&statement))
      uses.insert('.' + member->getMember().getAsString());
    const auto* expression = dyn_cast<clang::Expr>(&statement);
    if (expression == nullptr || !expression->isValueDependent()) return;
    if (isa<clang::ExplicitCastExpr, clang::CXXUnresolvedConstructExpr>(expression))
      add_variable("", expression->getType());
    if (operation_of(expression).kind != clang::OO_None) uses.insert(text_of(expression, function.getASTContext()));
  });
  return llvm::join(uses, " ") + "; " + llvm::join(variables, ", ");
}

class BranchReader {
 public:
  BranchReader(const Context& context, const clang::NamedDecl& declaration)
      : context_(context), pattern_(pattern_symbol(declaration)) {}

  void read_function(const clang::FunctionDecl& function, const Instances& all) const {
    std::vector<const clang::FunctionDecl*> instances;
    llvm::append_range(instances, llvm::make_second_range(llvm::make_range(all.equal_range(&function))));
    add(text_of(function), !instances.empty());
    if (function.isTemplated())
      context_.index.branches.push_back({.pattern = pattern_,
                                         .digest = digest_of(function.getNameAsString() + ' ' + demands_of(function)),
                                         .is_of_all_arguments = true});
    for (const auto [position, parameter] : llvm::enumerate(function.parameters())) {
      if (!parameter->hasDefaultArg() || parameter->hasUninstantiatedDefaultArg()) continue;
      add(text_of(parameter->getDefaultArg(), context_.ast), llvm::any_of(instances, [&](const auto* instance) {
            return position < instance->getNumParams() &&
                   !instance->getParamDecl(position)->hasUninstantiatedDefaultArg();
          }));
    }
    const auto live = live_arms(instances);
    walk(function.getBody(), [&](const clang::Stmt& statement) {
      const auto* choice = dyn_cast<clang::IfStmt>(&statement);
      if (choice == nullptr || choice->getCond() == nullptr || !choice->getCond()->isValueDependent()) return;
      const std::string condition = text_of(choice->getCond(), context_.ast);
      add(condition + " then " + text_of(choice->getThen(), context_.ast), live.contains({choice->getIfLoc(), true}));
      add(condition + " else " + text_of(choice->getElse(), context_.ast), live.contains({choice->getIfLoc(), false}));
    });
  }

  // An argument that was not tried may lie between its old value and its new one.
  void read_constant(const clang::NamedDecl& constant) const {
    context_.index.branches.push_back(
        {.pattern = pattern_, .digest = digest_of(text_of(constant)), .is_of_all_arguments = true});
  }

  // An instantiation has all its arguments, and so shows nothing of their defaults.
  void read_defaults(const clang::TemplateParameterList& parameters) const {
    std::string text;
    llvm::raw_string_ostream out(text);
    const auto print = [&](const auto* parameter) {
      if (parameter != nullptr && parameter->hasDefaultArgument())
        parameter->getDefaultArgument().getArgument().print(context_.ast.getPrintingPolicy(), out, false);
    };
    for (const clang::NamedDecl* parameter : parameters) {
      print(dyn_cast<clang::TemplateTypeParmDecl>(parameter));
      print(dyn_cast<clang::NonTypeTemplateParmDecl>(parameter));
    }
    if (!text.empty()) add(text, false);
  }

  void read_specialisation(const clang::ClassTemplateSpecializationDecl& special) const {
    const auto is_made_from_it = [&](const clang::CXXRecordDecl* instance) {
      return instance->getTemplateInstantiationPattern() == &special;
    };
    const auto is_used = [](const clang::Decl* member) { return !member->isImplicit() && member->isReferenced(); };
    std::string text = text_of(special);
    for (const clang::Decl* member : special.decls()) {
      if (isa<clang::VarDecl, clang::TypedefNameDecl, clang::EnumDecl>(member)) text += text_of(*member);
    }
    add(text, special.isDependentContext()
                  ? llvm::any_of(special.getSpecializedTemplate()->specializations(), is_made_from_it)
                  : llvm::any_of(special.decls(), is_used));
  }

 private:
  void add(const std::string& text, bool is_compiled) const {
    context_.index.branches.push_back({pattern_, digest_of(text), is_compiled});
  }

  const Context& context_;
  std::string pattern_;
};

void add_branches(const Context& context, const clang::NamedDecl& declaration, const Instances& instances) {
  const BranchReader reader(context, declaration);
  if (const clang::TemplateDecl* generic = declaration.getDescribedTemplate())
    reader.read_defaults(*generic->getTemplateParameters());
  if (const auto* special = dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration))
    reader.read_specialisation(*special);
  if (isa<clang::VarDecl, clang::EnumDecl, clang::TypedefNameDecl>(declaration)) reader.read_constant(declaration);
  const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
  if (function != nullptr && function->doesThisDeclarationHaveABody()) reader.read_function(*function, instances);
}

// Reads how one template names and uses its own parameters.
class ParameterReader {
 public:
  ParameterReader(const clang::TemplateParameterList& list, const clang::Decl& templated) : depth_(list.getDepth()) {
    for (const clang::NamedDecl* declared : list) parameters_.push_back(describe(*declared));
    read(templated);
  }

  std::vector<TemplateParameter> parameters() && { return std::move(parameters_); }

 private:
  static TemplateParameter describe(const clang::NamedDecl& declared) {
    TemplateParameter parameter{.name = declared.getNameAsString(), .is_pack = declared.isParameterPack()};
    if (const auto* type = dyn_cast<clang::TemplateTypeParmDecl>(&declared)) {
      parameter.is_type = true;
      parameter.has_default = type->hasDefaultArgument();
    } else if (const auto* value = dyn_cast<clang::NonTypeTemplateParmDecl>(&declared)) {
      parameter.has_default = value->hasDefaultArgument();
      parameter.values = values_of(value->getType());
    } else {
      parameter.has_default = llvm::cast<clang::TemplateTemplateParmDecl>(declared).hasDefaultArgument();
    }
    return parameter;
  }

  static std::vector<std::string> values_of(clang::QualType type) {
    if (type->isBooleanType()) return {"true", "false"};
    const auto* enumeration = type->getAs<clang::EnumType>();
    if (enumeration == nullptr) return {"4", "10"};
    std::vector<std::string> names;
    for (const auto* enumerator : enumeration->getDecl()->enumerators())
      names.push_back(enumerator->getQualifiedNameAsString());
    return names;
  }

  void read(const clang::Decl& declaration) {
    if (const auto* record = dyn_cast<clang::CXXRecordDecl>(&declaration)) {
      for (const clang::Decl* member : record->decls()) read(*member);
    } else if (const clang::FunctionDecl* function = declaration.getAsFunction()) {
      for (const clang::ParmVarDecl* parameter : function->parameters()) read(*parameter);
      walk(function->getBody(), [&](const clang::Stmt& statement) { read(statement); });
    } else if (const auto* variable = dyn_cast<clang::DeclaratorDecl>(&declaration)) {
      parameter_of(variable->getType()).variables.insert(variable->getNameAsString());
    }
  }

  void read(const clang::Stmt& statement) {
    const auto is_dereference = [](const Operation& one) { return one.kind == clang::OO_Star && one.is_unary; };
    const Operation operation = operation_of(&statement);
    if (is_dereference(operation)) parameter_of(operation.operand).is_dereferenced = true;
    if (operation.kind == clang::OO_Subscript) parameter_of(operation.operand).is_indexed = true;
    if (operation.kind == clang::OO_Equal && is_dereference(operation_of(operation.operand)))
      parameter_of(operation_of(operation.operand).operand).is_written_through = true;
    if (const auto* call = dyn_cast<clang::CallExpr>(&statement)) {
      parameter_of(call->getCallee()).arity = call->getNumArgs();
      const auto* callee = dyn_cast<clang::UnresolvedLookupExpr>(call->getCallee());
      if (callee != nullptr && call->getNumArgs() == 1 && callee->getName().getAsString() == "move")
        parameter_of(call->getArg(0)).may_be_a_class = true;
    }
    if (operation.kind == clang::OO_Plus || operation.kind == clang::OO_PlusEqual) {
      for (const clang::Stmt* child : statement.children()) {
        const auto* name = dyn_cast<clang::DeclRefExpr>(child);
        if (name != nullptr && name->getDecl()->getType()->isReferenceType()) parameter_of(name).may_be_a_class = true;
      }
    }
    if (const auto* loop = dyn_cast<clang::CXXForRangeStmt>(&statement))
      parameter_of(loop->getRangeInit()).has_members = true;
    const auto* member = dyn_cast<clang::CXXDependentScopeMemberExpr>(&statement);
    if (member != nullptr && !member->isImplicitAccess()) parameter_of(member->getBase()).has_members = true;
  }

  TemplateParameter& parameter_of(const clang::Expr* expression) {
    const Operation step = operation_of(expression);
    if (step.kind == clang::OO_PlusPlus || step.kind == clang::OO_MinusMinus) return parameter_of(step.operand);
    return parameter_of(expression->IgnoreParenImpCasts()->getType());
  }

  TemplateParameter& parameter_of(clang::QualType type) {
    const auto* named = type.isNull() ? nullptr : type.getNonReferenceType()->getAs<clang::TemplateTypeParmType>();
    const bool is_own = named != nullptr && named->getDepth() == depth_ && named->getIndex() < parameters_.size();
    return is_own ? parameters_[named->getIndex()] : any_other_;
  }

  unsigned depth_;
  std::vector<TemplateParameter> parameters_;
  TemplateParameter any_other_;
};

// Of a partial specialisation, the primary template, whose arguments are the ones that callers write.
const clang::TemplateDecl* template_of(const clang::Decl& declaration) {
  const auto* partial = dyn_cast<clang::ClassTemplatePartialSpecializationDecl>(&declaration);
  return partial != nullptr ? partial->getSpecializedTemplate() : declaration.getDescribedTemplate();
}

}  // namespace

const clang::CXXRecordDecl* dependent_class_of(const clang::Decl& declaration) {
  const auto* host = dyn_cast<clang::CXXRecordDecl>(declaration.getDeclContext());
  if (host == nullptr) host = dyn_cast<clang::CXXRecordDecl>(declaration.getLexicalDeclContext());
  return host != nullptr && host->isDependentContext() ? host : nullptr;
}

const clang::NamedDecl& template_around(const clang::FunctionDecl& pattern) {
  const clang::NamedDecl* level = &pattern;
  while (template_of(*level) == nullptr && dependent_class_of(*level) != nullptr) level = dependent_class_of(*level);
  return *level;
}

std::vector<Alternatives> guess_arguments_for(const clang::FunctionDecl& pattern) {
  std::vector<std::vector<TemplateParameter>> levels;
  for (const clang::Decl* level = &pattern; level != nullptr; level = dependent_class_of(*level)) {
    if (const clang::TemplateDecl* generic = template_of(*level))
      levels.insert(levels.begin(), ParameterReader(*generic->getTemplateParameters(), *level).parameters());
  }
  return guess_arguments(levels);
}

std::string pattern_symbol(const clang::NamedDecl& declaration) {
  const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
  return "text of " + qualified_name_of(declaration) + (function != nullptr ? function->getType().getAsString() : "");
}

void add_pattern_symbols(const Context& context, const std::vector<const clang::NamedDecl*>& patterns,
                         const std::vector<const clang::NamedDecl*>& declarations, const Instances& instances) {
  if (patterns.empty()) return;
  TemplateReferences mentions(declarations);

  // Declarations that share a name, such as partial specialisations, share a symbol.
  std::map<std::string, std::pair<std::string, std::set<std::string_view>>> texts_and_references;
  std::map<const clang::NamedDecl*, Symbols> symbols;
  llvm::SetVector<const clang::NamedDecl*> pending(patterns.begin(), patterns.end());
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const clang::NamedDecl& declaration = *pending[next];
    const std::string text = qualified_name_of(declaration) + ' ' + text_of(declaration);
    auto& [all_text, references] = texts_and_references[pattern_symbol(declaration)];
    all_text += text;
    add_branches(context, declaration, instances);
    for (const clang::NamedDecl* mentioned : mentions.in(declaration)) {
      const auto& [code_symbol, text_symbol] =
          memoised(symbols, mentioned, [&] { return symbols_of(context, *mentioned); });
      if (!code_symbol.empty()) references.insert(code_symbol);
      if (text_symbol.empty()) continue;
      references.insert(text_symbol);
      pending.insert(mentioned);
    }
  }

  for (const auto& [name, parts] : texts_and_references) {
    Symbol& symbol = context.index.symbols.emplace_back(Symbol{.name = name, .digest = digest_of(parts.first)});
    for (const std::string_view reference : parts.second) symbol.references.push_back({std::string(reference)});
  }
}

}  // namespace equiv::probe
