// How a declaration relates to a template: as its instance, as its specialisation, or as its pattern.
#include <clang/AST/DeclTemplate.h>
#include <fmt/format.h>

#include "core/model/text.h"
#include "probe/api/descriptions.h"

namespace equiv::probe::api {
namespace {

// No old caller used the instance that a specialisation of these supplies.
bool needs_specialising(const clang::NamedDecl& primary) {
  const auto* record = dyn_cast<clang::CXXRecordDecl>(&primary);
  return record != nullptr && (!record->hasDefinition() || is_listed(record->getName(), "hash formatter"));
}

// After `extern template`, callers link to an instance in place of making their own.
void describe_instances(const clang::TemplateDecl& generic, const Printer& printer, Declaration& described) {
  const auto note = [&](const auto* instance) {
    const clang::TemplateSpecializationKind kind = instance->getTemplateSpecializationKind();
    if (kind == clang::TSK_ExplicitInstantiationDeclaration)
      described.facets["extern template " + printer.entity(*instance)];
    if (kind == clang::TSK_ExplicitInstantiationDefinition) described.facets["instance " + printer.entity(*instance)];
  };
  if (const auto* function = dyn_cast<clang::FunctionTemplateDecl>(&generic))
    llvm::for_each(function->specializations(), note);
  if (const auto* variable = dyn_cast<clang::VarTemplateDecl>(&generic))
    llvm::for_each(variable->specializations(), note);
  const auto* record = dyn_cast<clang::ClassTemplateDecl>(&generic);
  if (record == nullptr) return;
  for (const clang::ClassTemplateSpecializationDecl* instance : record->specializations()) {
    note(instance);
    if (instance->getSpecializationKind() == clang::TSK_ImplicitInstantiation)
      llvm::for_each(instance->methods(), note);
  }
}

void describe_head(const clang::TemplateParameterList& head, const Printer& printer, Declaration& described) {
  for (const auto& [index, parameter] : llvm::enumerate(head)) {
    const auto note = [&, position = index + 1](const auto& one, const std::string& sort) {
      described.facets[fmt::format("template-parameter {}", position)] = sort + (one.isParameterPack() ? "..." : "");
      if (one.hasDefaultArgument())
        described.facets[fmt::format("template-default {}", position)] =
            printer.arguments(one.getDefaultArgument().getArgument());
    };
    if (const auto* type = dyn_cast<clang::TemplateTypeParmDecl>(parameter)) note(*type, "class");
    if (const auto* number = dyn_cast<clang::NonTypeTemplateParmDecl>(parameter))
      note(*number, printer.type(number->getType()));
    if (const auto* inner = dyn_cast<clang::TemplateTemplateParmDecl>(parameter)) {
      const clang::TemplateParameterList& list = *inner->getTemplateParameters();
      note(*inner, fmt::format("template of {}{}", list.size(), list.hasParameterPack() ? " or more" : ""));
    }
  }
  llvm::SmallVector<const clang::Expr*> constraints;
  head.getAssociatedConstraints(constraints);
  for (const clang::Expr* constraint : constraints) described.facets["requires"] += printer.code(*constraint) + ' ';
}

}  // namespace

const clang::NamedDecl* primary_of(const clang::NamedDecl& named) {
  if (const auto* record = dyn_cast<clang::ClassTemplateSpecializationDecl>(&named))
    return record->getSpecializedTemplate()->getTemplatedDecl();
  if (const auto* variable = dyn_cast<clang::VarTemplateSpecializationDecl>(&named))
    return variable->getSpecializedTemplate()->getTemplatedDecl();
  const auto* function = dyn_cast<clang::FunctionDecl>(&named);
  if (function == nullptr || function->getTemplateSpecializationKind() != clang::TSK_ExplicitSpecialization)
    return nullptr;
  return function->getPrimaryTemplate() != nullptr ? function->getPrimaryTemplate()->getTemplatedDecl()
                                                   : function->getInstantiatedFromMemberFunction();
}

bool is_instantiation(const clang::Decl& declaration) {
  const auto* record = dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration);
  const auto* variable = dyn_cast<clang::VarTemplateSpecializationDecl>(&declaration);
  return (record != nullptr && !record->isExplicitSpecialization()) ||
         (variable != nullptr && !variable->isExplicitSpecialization());
}

void describe_template(const clang::NamedDecl& named, const Printer& printer, Declaration& described) {
  if (const clang::NamedDecl* primary = primary_of(named); primary != nullptr && !needs_specialising(*primary))
    described.specialises = printer.is_in_project(*primary) ? printer.entity(*primary) : "std";
  const auto* generic =
      isa<clang::TemplateDecl>(named) ? llvm::cast<clang::TemplateDecl>(&named) : named.getDescribedTemplate();
  const clang::TemplateParameterList* head =
      generic != nullptr ? llvm::cast<clang::TemplateDecl>(generic->getMostRecentDecl())->getTemplateParameters()
                         : named.getDescribedTemplateParams();
  if (head != nullptr) describe_head(*head, printer, described);
  if (generic != nullptr) describe_instances(*generic, printer, described);
}

}  // namespace equiv::probe::api
