#include "probe/ast/instances.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Overload.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>
#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

#include "probe/ast/patterns.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

clang::Decl* unwrap_friend(clang::Decl* declaration) {
  auto* friendship = dyn_cast<clang::FriendDecl>(declaration);
  return friendship != nullptr ? friendship->getFriendDecl() : declaration;
}

// The project's, with their patterns and their instantiations.
std::vector<clang::FunctionDecl*> functions_in(const clang::ASTContext& ast) {
  const clang::SourceManager& sources = ast.getSourceManager();
  llvm::SetVector<clang::Decl*> met;
  const auto meet = [&](const auto& declarations) {
    for (clang::Decl* member : declarations) {
      clang::Decl* declaration = unwrap_friend(member);
      if (declaration == nullptr || declaration->isImplicit()) continue;
      const clang::SourceLocation place = sources.getExpansionLoc(declaration->getLocation());
      if (!sources.isInSystemHeader(place) || !sources.getFilename(place).starts_with("/")) met.insert(declaration);
    }
  };
  meet(ast.getTranslationUnitDecl()->decls());
  std::vector<clang::FunctionDecl*> functions;
  for (std::size_t next = 0; next < met.size(); ++next) {
    clang::Decl* declaration = met[next];
    if (auto* function = dyn_cast<clang::FunctionDecl>(declaration)) {
      functions.push_back(function);
    } else if (auto* scope = dyn_cast<clang::DeclContext>(declaration)) {
      meet(scope->decls());
    } else if (auto* generic = dyn_cast<clang::FunctionTemplateDecl>(declaration)) {
      met.insert(generic->getTemplatedDecl());
      meet(generic->specializations());
    } else if (auto* generic = dyn_cast<clang::ClassTemplateDecl>(declaration)) {
      met.insert(generic->getTemplatedDecl());
      meet(generic->specializations());
    }
  }
  return functions;
}

// What a class's instantiation has made of one of the members of its pattern.
clang::Decl* counterpart_in(const clang::CXXRecordDecl& instance, const clang::Decl& member) {
  for (clang::Decl* wrapped : instance.decls()) {
    clang::Decl* candidate = unwrap_friend(wrapped);
    if (candidate == nullptr || candidate->isImplicit() || candidate->getKind() != member.getKind()) continue;
    const auto is_its_source = [&](const clang::Decl* one) { return one->getLocation() == candidate->getLocation(); };
    if (llvm::any_of(member.redecls(), is_its_source)) return candidate;
  }
  return nullptr;
}

}  // namespace

// At one request.
class Instantiator::Attempt {
 public:
  Attempt(Instantiator& owner, const Instantiation& request)
      : owner_(owner), sema_(*owner.sema_), lists_(request.arguments) {
    const clang::SourceManager& sources = sema_.getSourceManager();
    place_ = sources.getLocForEndOfFile(sources.getMainFileID());
  }

  // Null if it fails.
  clang::FunctionDecl* instantiate(clang::FunctionDecl& pattern) {
    clang::Decl* declared = within_its_class(pattern, pattern.getDescribedFunctionTemplate());
    auto* generic = dyn_cast_or_null<clang::FunctionTemplateDecl>(declared);
    auto* function = generic != nullptr ? specialise(*generic) : dyn_cast_or_null<clang::FunctionDecl>(declared);
    if (!is_sound(function) || !lists_.empty() || !meets_constraints(*function)) return nullptr;
    sema_.MarkFunctionReferenced(place_, function);
    sema_.InstantiateFunctionDefinition(place_, function, /*Recursive=*/true);
    for (clang::ParmVarDecl* parameter : function->parameters()) {
      if (parameter->hasUninstantiatedDefaultArg()) sema_.CheckCXXDefaultArgExpr(place_, function, parameter);
    }
    do {
      sema_.PerformPendingInstantiations();
    } while (sema_.DefineUsedVTables());
    return is_sound(function) && function->isDefined() ? function : nullptr;
  }

 private:
  bool is_sound(clang::Decl* declaration) {
    if (const auto broken = owner_.broken_.find(declaration); broken != owner_.broken_.end() && owner_.error_.empty())
      owner_.error_ = broken->second;
    return declaration != nullptr && !declaration->isInvalidDecl() && owner_.error_.empty();
  }

  // The declaration, or its template if it has one, as it is once the classes around it are instantiated.
  clang::Decl* within_its_class(clang::Decl& declaration, clang::Decl* generic) {
    clang::Decl* wanted = generic != nullptr ? generic : &declaration;
    const clang::CXXRecordDecl* host = dependent_class_of(declaration);
    if (host == nullptr) return wanted;
    const clang::CXXRecordDecl* instance = instantiate(const_cast<clang::CXXRecordDecl&>(*host));
    return instance != nullptr ? counterpart_in(*instance, *wanted) : nullptr;
  }

  clang::CXXRecordDecl* instantiate(clang::CXXRecordDecl& pattern) {
    const auto* partial = dyn_cast<clang::ClassTemplatePartialSpecializationDecl>(&pattern);
    clang::Decl* declared = within_its_class(
        pattern, partial != nullptr ? partial->getSpecializedTemplate() : pattern.getDescribedClassTemplate());
    clang::QualType type;
    if (auto* generic = dyn_cast_or_null<clang::ClassTemplateDecl>(declared)) {
      if (auto arguments = next_arguments())
        type = sema_.CheckTemplateIdType(clang::TemplateName(generic), place_, *arguments);
    } else if (const auto* nested = dyn_cast_or_null<clang::CXXRecordDecl>(declared)) {
      type = sema_.Context.getRecordType(nested);
    }
    if (type.isNull() || !sema_.isCompleteType(place_, type)) return nullptr;
    return is_sound(type->getAsCXXRecordDecl()) ? type->getAsCXXRecordDecl() : nullptr;
  }

  clang::FunctionDecl* specialise(clang::FunctionTemplateDecl& generic) {
    std::optional<clang::TemplateArgumentListInfo> arguments = next_arguments();
    // No caller can write the arguments that follow a pack.
    const auto is_pack = [](const clang::NamedDecl* parameter) { return parameter->isParameterPack(); };
    if (!arguments || llvm::any_of(generic.getTemplateParameters()->asArray().drop_back(), is_pack)) return nullptr;
    clang::FunctionDecl* function = nullptr;
    clang::sema::TemplateDeductionInfo deduction(place_);
    const auto result = sema_.DeduceTemplateArguments(&generic, &*arguments, function, deduction);
    return result == clang::TemplateDeductionResult::Success && wins_its_call(*function, *arguments) ? function
                                                                                                     : nullptr;
  }

  // A driver calls it by name, with arguments of its parameters' types, and must not get an overload instead.
  bool wins_its_call(clang::FunctionDecl& function, clang::TemplateArgumentListInfo& arguments) {
    std::vector<clang::Expr*> operands;
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
      const clang::QualType type = parameter->getType();
      operands.push_back(new (sema_.Context) clang::OpaqueValueExpr(
          place_, type.getNonReferenceType(), type->isRValueReferenceType() ? clang::VK_XValue : clang::VK_LValue));
    }
    const auto object_of = [](const clang::FunctionDecl& one) {
      const auto* type = one.getType()->castAs<clang::FunctionProtoType>();
      return std::pair(type->getMethodQuals(), type->getRefQualifier());
    };
    clang::OverloadCandidateSet candidates(place_, clang::OverloadCandidateSet::CSK_Normal);
    for (clang::NamedDecl* found : function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
      auto* rival = dyn_cast<clang::FunctionTemplateDecl>(found->getUnderlyingDecl());
      if (rival == nullptr || object_of(*rival->getTemplatedDecl()) != object_of(function)) continue;
      sema_.AddTemplateOverloadCandidate(rival, clang::DeclAccessPair::make(found, clang::AS_public), &arguments,
                                         operands, candidates);
    }
    clang::OverloadCandidateSet::iterator best = nullptr;
    return candidates.size() < 2 || (candidates.BestViableFunction(sema_, place_, best) == clang::OR_Success &&
                                     clang::declaresSameEntity(best->Function, &function));
  }

  bool meets_constraints(const clang::FunctionDecl& function) {
    clang::ConstraintSatisfaction satisfaction;
    return function.getTrailingRequiresClause() == nullptr ||
           (!sema_.CheckFunctionConstraints(&function, satisfaction) && satisfaction.IsSatisfied);
  }

  // As the epilogue has them.
  std::optional<clang::TemplateArgumentListInfo> next_arguments() {
    if (lists_.empty()) return std::nullopt;
    const std::string& list = lists_.front();
    lists_ = lists_.drop_front();
    if (const auto error = owner_.list_errors_.find(list); error != owner_.list_errors_.end()) {
      owner_.error_ = error->second;
      return std::nullopt;
    }
    const std::string name = fmt::format("equiv_list_{}", llvm::find(owner_.lists_, list) - owner_.lists_.begin());
    const auto* holder = find_in<clang::ClassTemplateDecl>(*sema_.Context.getTranslationUnitDecl(), name);
    if (holder == nullptr) return std::nullopt;
    const auto* alias = find_in<clang::TypedefDecl>(*holder->getTemplatedDecl(), "equiv_type");
    if (alias == nullptr) return std::nullopt;
    const auto written =
        alias->getTypeSourceInfo()->getTypeLoc().getAs<clang::DependentTemplateSpecializationTypeLoc>();
    if (!written) return std::nullopt;
    clang::TemplateArgumentListInfo arguments(place_, place_);
    for (unsigned i = 0; i < written.getNumArgs(); ++i) arguments.addArgument(written.getArgLoc(i));
    return arguments;
  }

  Instantiator& owner_;
  clang::Sema& sema_;
  llvm::ArrayRef<std::string> lists_;  // those that are still to be used
  clang::SourceLocation place_;
};

Instantiator::Instantiator(std::vector<Instantiation> requests, Deadline deadline)
    : requests_(std::move(requests)), deadline_(std::move(deadline)) {
  for (const Instantiation& request : requests_) {
    for (const std::string& list : request.arguments) {
      if (!llvm::is_contained(lists_, list)) lists_.push_back(list);
    }
  }
}

std::string Instantiator::epilogue() const {
  if (requests_.empty()) return "";
  // A header that is a unit may come to include itself.
  std::string text = fmt::format("\n\n#if __INCLUDE_LEVEL__ == 0\n#line 1 \"{}\"\n", kEpilogueName);
  for (std::size_t i = 0; i < lists_.size(); ++i) {
    text += fmt::format(
        "template <class equiv_any> struct equiv_list_{} "
        "{{ typedef typename equiv_any::template equiv_of< {} > equiv_type; }};\n",
        i, lists_[i]);
  }
  return text + "#endif\n";
}

void Instantiator::note_error(const std::string& message, std::optional<std::uint32_t> epilogue_line) {
  if (sema_ == nullptr) {
    if (epilogue_line && *epilogue_line <= lists_.size()) list_errors_.emplace(lists_[*epilogue_line - 1], message);
    return;
  }
  if (error_.empty()) error_ = message;
  for (const clang::Sema::CodeSynthesisContext& step : sema_->CodeSynthesisContexts) {
    if (step.Kind == clang::Sema::CodeSynthesisContext::TemplateInstantiation) broken_.emplace(step.Entity, message);
  }
}

void Instantiator::note_definition(const clang::Decl& declaration) {
  if (sema_ != nullptr) demands_.emplace(&declaration, EmissionReason::Consequence);
}

void Instantiator::run(const Context& context) {
  if (requests_.empty()) return;
  const llvm::SaveAndRestore running(sema_, &context.sema);
  // Clang forgets the global scope when the unit ends, but declares its builtins there on their first use.
  const llvm::SaveAndRestore scope(sema_->TUScope, sema_->getCurScope());
  std::multimap<std::string, clang::FunctionDecl*> patterns;
  for (clang::FunctionDecl* function : functions_in(context.ast)) {
    if (function->isTemplated() && function->doesThisDeclarationHaveABody())
      patterns.emplace(pattern_symbol(*function), function);
  }
  clang::DiagnosticsEngine& diagnostics = sema_->getDiagnostics();
  for (const Instantiation& request : requests_) {
    if (deadline_.passed()) return;
    const clang::FunctionDecl* made = nullptr;
    error_.clear();
    for (auto [pattern, end] = patterns.equal_range(request.pattern); pattern != end && made == nullptr; ++pattern)
      made = Attempt(*this, request).instantiate(*pattern->second);
    if (made != nullptr) {
      demands_[made] = EmissionReason::Request;
      continue;
    }
    context.index.refusals[request] = error_.empty() ? "the arguments do not fit the template" : error_;
    for (const auto& [declaration, error] : broken_) {
      if (isa<clang::FunctionDecl>(declaration) && !declaration->hasAttr<clang::UnavailableAttr>())
        declaration->addAttr(clang::UnavailableAttr::CreateImplicit(context.ast, error));
    }
    // Endless recursion is fatal, which would end all instantiation. A plain error still holds the generator back.
    if (diagnostics.hasFatalErrorOccurred()) {
      diagnostics.Reset(/*soft=*/true);
      diagnostics.Report(diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "an instantiation failed"));
    }
  }
}

std::optional<Instantiation> instantiation_of(const clang::FunctionDecl& function) {
  const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  if (pattern == nullptr || function.isTemplated()) return std::nullopt;
  Instantiation instantiation{.pattern = pattern_symbol(*pattern)};
  const auto prepend = [&](const clang::TemplateArgumentList& arguments) {
    const clang::PrintingPolicy policy = spelling_policy(function.getASTContext());
    const std::string text =
        printed([&](auto& out) { clang::printTemplateArgumentList(out, arguments.asArray(), policy); });
    instantiation.arguments.emplace(instantiation.arguments.begin(),
                                    llvm::StringRef(text).drop_front().drop_back().trim());
  };
  if (const auto* own = function.getTemplateSpecializationArgs()) prepend(*own);
  const clang::DeclContext* scope = function.getFriendObjectKind() != clang::Decl::FOK_None
                                        ? function.getLexicalDeclContext()
                                        : function.getDeclContext();
  for (; scope != nullptr; scope = scope->getParent()) {
    const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(scope);
    if (instance != nullptr && !instance->isExplicitSpecialization()) prepend(instance->getTemplateArgs());
  }
  return instantiation;
}

std::vector<Instantiation> instantiations_in(const clang::ASTContext& ast) {
  std::vector<Instantiation> used;
  for (const clang::FunctionDecl* function : functions_in(ast)) {
    if (!function->isReferenced()) continue;
    if (std::optional<Instantiation> instantiation = instantiation_of(*function))
      used.push_back(std::move(*instantiation));
  }
  return used;
}

}  // namespace equiv::probe
