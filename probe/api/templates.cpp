#include "probe/api/templates.h"

#include <clang/AST/DeclTemplate.h>
#include <fmt/format.h>

#include "core/model/text.h"

namespace equiv::probe::api {
namespace {

using llvm::dyn_cast;

// No old caller used the instance that a specialisation of these supplies.
bool needs_specialising(const clang::NamedDecl& primary) {
  const auto* record = dyn_cast<clang::CXXRecordDecl>(&primary);
  return record != nullptr && (!record->hasDefinition() || is_listed(record->getName(), "hash formatter"));
}

void add_default_arguments(const clang::TemplateDecl& generic, const Printer& printer, Declaration& described) {
  const auto& latest = *llvm::cast<clang::TemplateDecl>(generic.getMostRecentDecl());
  unsigned position = 0;
  const auto note = [&](const auto* parameter) {
    if (parameter != nullptr && parameter->hasDefaultArgument())
      described.abilities.insert(fmt::format("{} as the default of template argument {}",
                                             printer.arguments(parameter->getDefaultArgument().getArgument()),
                                             position));
  };
  for (const clang::NamedDecl* parameter : *latest.getTemplateParameters()) {
    ++position;
    note(dyn_cast<clang::TemplateTypeParmDecl>(parameter));
    note(dyn_cast<clang::NonTypeTemplateParmDecl>(parameter));
    note(dyn_cast<clang::TemplateTemplateParmDecl>(parameter));
  }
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
  if (const clang::TemplateDecl* generic = named.getDescribedTemplate()) {
    add_default_arguments(*generic, printer, described);
    described.traits["template arguments that meet no constraint"] = !generic->hasAssociatedConstraints();
  }
}

}  // namespace equiv::probe::api
