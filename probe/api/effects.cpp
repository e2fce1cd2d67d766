#include "probe/api/effects.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include "probe/api/descriptions.h"
#include "probe/ast/naming.h"

namespace equiv::probe::api {
namespace {

using Class = clang::CXXRecordDecl;
using Found = std::vector<const clang::NamedDecl*>;

// `seen` stops at a template that derives from another instance of itself.
void look_in_bases(const Class& record, clang::DeclarationName name, std::vector<const Class*> seen, Found& found) {
  seen.push_back(&record);
  for (const clang::CXXBaseSpecifier& specifier : record.bases()) {
    const Class* base = class_of(specifier.getType());
    if (base == nullptr || specifier.getAccessSpecifier() == clang::AS_private || llvm::is_contained(seen, base))
      continue;
    for (const clang::NamedDecl* member : base->lookup(name)) {
      if (member->getAccess() != clang::AS_private) found.push_back(member);
    }
    look_in_bases(*base, name, seen, found);
  }
}

bool is_same_type(const clang::NamedDecl& one, const clang::NamedDecl& other) {
  const auto* first = dyn_cast<clang::TypeDecl>(one.getUnderlyingDecl());
  const auto* second = dyn_cast<clang::TypeDecl>(other.getUnderlyingDecl());
  const clang::ASTContext& ast = one.getASTContext();
  return first != nullptr && second != nullptr &&
         ast.hasSameType(ast.getTypeDeclType(first), ast.getTypeDeclType(second));
}

}  // namespace

Found outer_namesakes(const clang::NamedDecl& named, const Printer& printer) {
  const clang::DeclarationName name = named.getDeclName();
  const clang::DeclContext* home = named.getDeclContext()->getRedeclContext();
  Found found;
  if (named.getIdentifier() == nullptr || !printer.ast().getLangOpts().CPlusPlus) return found;
  if (const auto* record = dyn_cast<Class>(home)) {
    if (!llvm::any_of(record->lookup(name), llvm::IsaPred<clang::UsingDecl, clang::UnresolvedUsingValueDecl>))
      look_in_bases(*record, name, {}, found);
    return found;
  }
  std::vector<const clang::DeclContext*> scopes;
  for (const clang::DeclContext* scope = home; scope != nullptr && scope->isFileContext();
       scope = scope->isTranslationUnit() ? nullptr : scope->getParent()->getRedeclContext())
    scopes.push_back(scope);
  // Callers write `using namespace std`.
  const auto* standard = find_in<clang::NamespaceDecl>(*printer.ast().getTranslationUnitDecl(), "std");
  if (standard != nullptr && !scopes.empty()) scopes.push_back(standard);
  for (const clang::DeclContext* scope : scopes) {
    for (const clang::NamedDecl* other : scope->lookup(name)) {
      const bool is_beside_it =
          other->getDeclContext()->getRedeclContext()->Equals(home) && printer.is_in_project(*other);
      if (!is_beside_it && !other->isImplicit() && !is_same_type(named, *other) &&
          other->getUnderlyingDecl()->getCanonicalDecl() != named.getUnderlyingDecl()->getCanonicalDecl())
        found.push_back(other);
    }
  }
  return found;
}

bool runs_code(const clang::Expr& initialiser, const Printer& printer) {
  bool runs = false;
  walk(&initialiser, [&](const clang::Stmt& part) {
    if (const auto* call = dyn_cast<clang::CallExpr>(&part))
      runs |= call->getDirectCallee() == nullptr || !call->getDirectCallee()->isConstexpr();
    if (const auto* creation = dyn_cast<clang::CXXConstructExpr>(&part)) {
      const clang::CXXConstructorDecl& constructor = *creation->getConstructor();
      runs |= constructor.isUserProvided() && !constructor.isConstexpr() && printer.is_in_project(constructor);
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(&part)) runs |= unary->isIncrementDecrementOp();
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(&part)) runs |= binary->isAssignmentOp();
  });
  return runs;
}

bool runs_project_constructor(clang::QualType type, const Printer& printer) {
  const Class* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || !printer.is_in_project(*record)) return false;
  return record->hasUserProvidedDefaultConstructor() ||
         has_part(*record, [&](clang::QualType part) { return runs_project_constructor(part, printer); });
}

// As for a File, or a std::unique_ptr<File>.
bool runs_project_destructor(clang::QualType type, const Printer& printer, std::vector<const Class*> open) {
  if (type->getBaseElementTypeUnsafe()->isTemplateTypeParmType()) return true;  // the caller's own
  const Class* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->hasTrivialDestructor() ||
      llvm::is_contained(open, record))
    return false;
  open.push_back(record);
  if (printer.is_in_project(*record)) {
    const clang::CXXDestructorDecl* destructor = record->getDestructor();
    return record->isPolymorphic() || (destructor != nullptr && destructor->isUserProvided()) ||
           has_part(*record, [&](clang::QualType part) { return runs_project_destructor(part, printer, open); });
  }
  const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  return instance != nullptr && llvm::any_of(instance->getTemplateArgs().asArray(), [&](const auto& argument) {
           if (argument.getKind() != clang::TemplateArgument::Type) return false;
           const Class* part = argument.getAsType()->getAsCXXRecordDecl();
           const bool is_deleter = instance->getName() == "unique_ptr" &&
                                   &argument != &instance->getTemplateArgs()[0] &&
                                   (part == nullptr || !part->isInStdNamespace());
           return is_deleter || runs_project_destructor(argument.getAsType(), printer, open);
         });
}

bool runs_by_itself(const clang::NamedDecl& named, const Printer& printer) {
  if (named.hasAttr<clang::ConstructorAttr>() || named.hasAttr<clang::DestructorAttr>()) return true;
  const auto* variable = dyn_cast<clang::VarDecl>(&named);
  if (variable == nullptr || variable->isTemplated() || !variable->hasInit()) return false;
  return (!variable->hasConstantInitialization() && runs_code(*variable->getInit(), printer)) ||
         (!variable->isConstexpr() && runs_project_destructor(variable->getType(), printer));
}

}  // namespace equiv::probe::api
