#include "probe/ast/dependencies.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <llvm/ADT/SetVector.h>

#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

class Dependencies {
 public:
  std::vector<const clang::Decl*> of(const clang::FunctionDecl& function) && {
    add_type(function.getReturnType());
    for (const clang::ParmVarDecl* parameter : function.parameters()) add_type(parameter->getType());
    for (const clang::Stmt* part : code_of(function)) add_code(part);
    for (std::size_t next = 0; next < found_.size();) expand(*found_[next++]);
    return {found_.begin(), found_.end()};
  }

 private:
  void add(const clang::Decl* declaration) {
    if (declaration != nullptr && !isa<clang::FunctionDecl>(declaration)) found_.insert(declaration);
  }

  void add_arguments(llvm::ArrayRef<clang::TemplateArgument> arguments) {
    for (const clang::TemplateArgument& argument : arguments) {
      if (argument.getKind() == clang::TemplateArgument::Type) add_type(argument.getAsType());
      if (argument.getKind() == clang::TemplateArgument::Expression) add_code(argument.getAsExpr());
      if (argument.getKind() == clang::TemplateArgument::Pack) add_arguments(argument.pack_elements());
    }
  }

  void add_type(clang::QualType written) {
    const clang::Type* type = written.getTypePtrOrNull();
    if (type == nullptr || !types_.insert(type).second) return;
    if (const auto* alias = dyn_cast<clang::TypedefType>(type)) add(alias->getDecl());
    if (const auto* tag = dyn_cast<clang::TagType>(type)) add(tag->getDecl());
    if (const auto* array = dyn_cast<clang::ArrayType>(type)) add_type(array->getElementType());
    if (const auto* atomic = dyn_cast<clang::AtomicType>(type)) add_type(atomic->getValueType());
    if (const auto* same = dyn_cast<clang::DecltypeType>(type)) add_code(same->getUnderlyingExpr());
    if (const auto* same = dyn_cast<clang::TypeOfExprType>(type)) add_code(same->getUnderlyingExpr());
    if (const auto* instance = dyn_cast<clang::TemplateSpecializationType>(type)) {
      if (instance->isTypeAlias()) add(instance->getTemplateName().getAsTemplateDecl());
      add_arguments(instance->template_arguments());
    }
    add_type(type->getLocallyUnqualifiedSingleStepDesugaredType());
  }

  // Only the type as written still has the expressions for its lengths.
  void add_type(const clang::TypeSourceInfo* written) {
    if (written == nullptr) return;
    add_type(written->getType());
    for (clang::TypeLoc part = written->getTypeLoc(); !part.isNull(); part = part.getNextTypeLoc()) {
      if (const auto array = part.getAs<clang::ArrayTypeLoc>()) add_code(array.getSizeExpr());
    }
  }

  void add_code(const clang::Stmt* code) {
    walk(code, [&](const clang::Stmt& node) { add_node(node); });
  }

  void add_node(const clang::Stmt& node) {
    if (const auto* value = dyn_cast<clang::Expr>(&node); value != nullptr && !value->getType().isNull()) {
      add_type(value->getType());
      add_type(value->getType()->getPointeeType());
    }
    for (const clang::VarDecl* variable : variables_declared_by(node)) add(variable);
    if (const auto* member = dyn_cast<clang::MemberExpr>(&node)) add(member->getMemberDecl());
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(&node)) {
      add(name->getDecl());
      for (const clang::TemplateArgumentLoc& argument : name->template_arguments())
        add_arguments(argument.getArgument());
      if (const clang::NestedNameSpecifier* scope = name->getQualifier())
        add_type(clang::QualType(scope->getAsType(), 0));
    }
    if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&node); size != nullptr && size->isArgumentType())
      add_type(size->getArgumentTypeInfo());
    if (const auto* offset = dyn_cast<clang::OffsetOfExpr>(&node)) add_type(offset->getTypeSourceInfo());
    if (const auto* trait = dyn_cast<clang::TypeTraitExpr>(&node)) {
      for (const clang::TypeSourceInfo* operand : trait->getArgs()) add_type(operand);
    }
    if (const auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(&node)) add(argument->getParam());
    if (const auto* initialiser = dyn_cast<clang::CXXDefaultInitExpr>(&node)) add(initialiser->getField());
  }

  void expand(const clang::Decl& declaration) {
    for (const auto* aligned : declaration.specific_attrs<clang::AlignedAttr>()) {
      if (aligned->isAlignmentExpr()) {
        add_code(aligned->getAlignmentExpr());
      } else {
        add_type(aligned->getAlignmentType());
      }
    }
    if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(&declaration)) add_type(alias->getTypeSourceInfo());
    if (const auto* declarator = dyn_cast<clang::DeclaratorDecl>(&declaration)) {
      add_type(declarator->getType());
      add_type(declarator->getTypeSourceInfo());
    }
    if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) {
      add(variable->getDefinition());
      add_code(variable->getInit());
    } else if (const auto* enumerator = dyn_cast<clang::EnumConstantDecl>(&declaration)) {
      add_code(enumerator->getInitExpr());
      // Its value may count on from an earlier one's.
      add(llvm::cast<clang::EnumDecl>(enumerator->getDeclContext()));
    } else if (const auto* enumeration = dyn_cast<clang::EnumDecl>(&declaration)) {
      add_type(enumeration->getIntegerTypeSourceInfo());
      for (const clang::EnumConstantDecl* value : enumeration->enumerators()) add(value);
    } else if (const auto* field = dyn_cast<clang::FieldDecl>(&declaration)) {
      add(field->getParent());
      add_code(field->getBitWidth());
      add_code(field->getInClassInitializer());
    } else if (const auto* record = dyn_cast<clang::RecordDecl>(&declaration)) {
      expand_record(*record);
    }
  }

  void expand_record(const clang::RecordDecl& record) {
    for (const clang::FieldDecl* field : record.fields()) add(field);
    if (const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&record))
      add_arguments(instance->getTemplateArgs().asArray());
    if (const auto* derived = dyn_cast<clang::CXXRecordDecl>(&record); derived != nullptr && derived->hasDefinition()) {
      for (const clang::CXXBaseSpecifier& base : derived->bases()) add_type(base.getType());
    }
  }

  llvm::SetVector<const clang::Decl*> found_;
  llvm::DenseSet<const clang::Type*> types_;
};

}  // namespace

std::vector<const clang::Decl*> declarations_behind(const clang::FunctionDecl& function) {
  return Dependencies().of(function);
}

}  // namespace equiv::probe
