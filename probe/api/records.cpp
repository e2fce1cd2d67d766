#include "probe/api/records.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

#include "probe/api/functions.h"

namespace equiv::probe::api {
namespace {

using llvm::dyn_cast;
using Class = clang::CXXRecordDecl;

bool is_private(const clang::Decl& member) { return member.getAccess() == clang::AS_private; }

bool is_zero(const clang::APValue& value) {
  if (value.isInt()) return value.getInt().isZero();
  return value.isFloat() ? value.getFloat().isPosZero() : value.isLValue() && value.isNullPointer();
}

// As one that holds a File, or a std::unique_ptr<File>, does.
bool runs_project_destructor(clang::QualType type, const Printer& printer) {
  const Class* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->hasTrivialDestructor()) return false;
  if (printer.is_in_project(*record)) return true;
  const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  return instance != nullptr && llvm::any_of(instance->getTemplateArgs().asArray(), [&](const auto& argument) {
           return argument.getKind() == clang::TemplateArgument::Type &&
                  runs_project_destructor(argument.getAsType(), printer);
         });
}

// As one does that is, holds or derives from a class with a default constructor of the project's.
bool runs_project_constructor(clang::QualType type, const Printer& printer) {
  const Class* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || !printer.is_in_project(*record)) return false;
  const auto runs_one = [&](clang::QualType part) { return runs_project_constructor(part, printer); };
  return record->hasUserProvidedDefaultConstructor() ||
         llvm::any_of(record->fields(), [&](const auto* field) { return runs_one(field->getType()); }) ||
         llvm::any_of(record->bases(), [&](const auto& base) { return runs_one(base.getType()); });
}

// The special members that the project writes itself. Callers compile the others.
struct Written {
  bool constructor = false;  // all of them, so that none is left that only uses the default member initialisers
  bool destructor = false;
  std::set<std::string> members;
};

Written written_in(const Class& record) {
  Written written{.constructor = record.hasUserDeclaredConstructor()};
  for (const clang::CXXMethodDecl* method : record.methods()) {
    const clang::FunctionDecl* definition = method->getDefinition();
    const bool is_written = method->isUserProvided() && (definition == nullptr || !definition->isDefaulted());
    const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(method);
    if (constructor != nullptr && constructor->isDefaultConstructor() && !is_written) written.constructor = false;
    if (!is_written) continue;
    written.destructor |= llvm::isa<clang::CXXDestructorDecl>(method);
    if (constructor != nullptr && constructor->isDefaultConstructor()) written.members.insert("default constructor");
    if (constructor != nullptr && constructor->isCopyConstructor()) written.members.insert("copy constructor");
    if (constructor != nullptr && constructor->isMoveConstructor()) written.members.insert("move constructor");
    if (method->isCopyAssignmentOperator()) written.members.insert("copy assignment");
    if (method->isMoveAssignmentOperator()) written.members.insert("move assignment");
  }
  if (written.destructor) written.members.insert("destructor");
  return written;
}

class FieldReader {
 public:
  FieldReader(const Printer& printer, const Written& written, Declaration& described)
      : printer_(printer), written_(written), described_(described) {}

  // The fields of a member whose type has no name count as the record's own.
  void read(const clang::RecordDecl& record, const std::string& prefix, std::uint64_t start, bool is_hidden) {
    const clang::ASTContext& ast = printer_.ast();
    for (const clang::FieldDecl* field : record.fields()) {
      const std::uint64_t first_bit = described_.layout ? start + ast.getFieldOffset(field) : 0;
      const std::string name = prefix + field->getNameAsString();
      const clang::RecordDecl* inner = field->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
      const bool is_unnamed = inner != nullptr && !inner->hasNameForLinkage();
      if (!field->isUnnamedBitField() && !field->isAnonymousStructOrUnion())
        described_.fields.push_back(describe(*field, name, first_bit, is_hidden || is_private(*field)));
      if (is_unnamed)
        read(*inner, field->isAnonymousStructOrUnion() ? prefix : name + '.', first_bit,
             is_hidden || is_private(*field));
    }
  }

  // A private base is constructed and destroyed as a private field is.
  void read_private_bases(const Class& record) {
    for (const clang::CXXBaseSpecifier& base : record.bases()) {
      if (base.getAccessSpecifier() != clang::AS_private || !has_visible_lifetime(base.getType())) continue;
      const std::string type = printer_.type(base.getType());
      described_.fields.push_back({.name = type,
                                   .type = type,
                                   .line = printer_.line_of(base.getBeginLoc()),
                                   .is_private = true,
                                   .has_lifetime_effects = true});
    }
  }

 private:
  // Whether a constructor or a destructor that only callers compile runs the project's code for a part of this type.
  bool has_visible_lifetime(clang::QualType type) const {
    return (!written_.destructor && runs_project_destructor(type, printer_)) ||
           (!written_.constructor && runs_project_constructor(type, printer_));
  }

  Field describe(const clang::FieldDecl& field, const std::string& name, std::uint64_t first_bit,
                 bool is_hidden) const {
    const clang::ASTContext& ast = printer_.ast();
    Field described{.name = name,
                    .type = printer_.type(field.getType()),
                    .line = printer_.line_of(field.getLocation()),
                    .is_private = is_hidden,
                    .has_lifetime_effects = has_visible_lifetime(field.getType())};
    if (!is_hidden) described_.traits[fmt::format("writes to {} in a const object", name)] = field.isMutable();
    if (field.isBitField()) described.type += " : " + printer_.code(*field.getBitWidth());
    if (const clang::Expr* initialiser = field.getInClassInitializer();
        initialiser != nullptr && !(is_hidden && written_.constructor)) {
      clang::Expr::EvalResult folded;
      const bool is_constant = !initialiser->isInstantiationDependent() && !field.getType()->isDependentType() &&
                               field.getType()->isScalarType() && initialiser->EvaluateAsRValue(folded, ast) &&
                               !folded.HasSideEffects;
      described.starts_as_zero = is_constant && is_zero(folded.Val);
      described.initialiser = is_constant ? printer_.value(folded.Val, field.getType()) : printer_.code(*initialiser);
    }
    if (described_.layout) {
      described.first_bit = first_bit;
      described.end_bit =
          first_bit + (field.isBitField() ? field.getBitWidthValue(ast) : ast.getTypeSize(field.getType()));
    }
    return described;
  }

  const Printer& printer_;
  const Written& written_;
  Declaration& described_;
};

void add_abilities(Class& record, const Written& written, clang::Sema& sema, std::set<std::string>& abilities) {
  if (!record.hasAttr<clang::FinalAttr>()) abilities.insert("subclasses");
  if (record.isAggregate()) abilities.insert(kPositionalInitialisers);
  if (!record.isAbstract()) abilities.insert("instances");
  if (!written.constructor) abilities.insert(kImplicitConstructor);
  // One that is written now takes over the calls of the compiler's, and has no old version to be judged against.
  const auto add_unless_written = [&](const char* member) {
    if (!written.members.contains(member)) abilities.insert(fmt::format("the compiler's own {}", member));
  };
  add_unless_written("destructor");
  const clang::CXXDestructorDecl* destructor = record.getDestructor();
  if (destructor == nullptr || !destructor->isDeleted()) {
    const clang::AccessSpecifier access = destructor != nullptr ? destructor->getAccess() : clang::AS_public;
    if (access == clang::AS_public) abilities.insert("destruction by callers");
    if (access != clang::AS_private) abilities.insert("destruction by subclasses");
  }
  const auto add = [&](const char* member, auto look_up) {
    if (record.isDependentType()) return add_unless_written(member);
    const clang::CXXMethodDecl* found = look_up();
    if (found == nullptr || found->isDeleted() || found->getAccess() != clang::AS_public) return;
    abilities.insert(fmt::format("a {}", member));
    add_unless_written(member);
  };
  constexpr unsigned kConst = clang::Qualifiers::Const;
  add("default constructor", [&] { return sema.LookupDefaultConstructor(&record); });
  add("copy constructor", [&] { return sema.LookupCopyingConstructor(&record, kConst); });
  add("move constructor", [&] { return sema.LookupMovingConstructor(&record, 0); });
  add("copy assignment", [&] { return sema.LookupCopyingAssignment(&record, kConst, /*RValueThis=*/false, 0); });
  add("move assignment", [&] { return sema.LookupMovingAssignment(&record, 0, /*RValueThis=*/false, 0); });
}

// A destructor or a copy that is declared, even as `= default`, turns the compiler's moves into copies. That shows only
// where a part is more than its bytes.
void describe_moves(const Class& record, const Printer& printer, Declaration& described) {
  const auto can_tell = [&](const auto& part) {
    return !part.isTriviallyCopyableType(printer.ast()) && !part->isReferenceType() && !part->isPointerType();
  };
  if (llvm::none_of(record.fields(), [&](const auto* field) { return can_tell(field->getType()); }) &&
      llvm::none_of(record.bases(), [&](const auto& base) { return can_tell(base.getType()); }))
    return;
  described.traits["move construction that does not copy"] = record.hasMoveConstructor();
  described.traits["move assignment that does not copy"] = record.hasMoveAssignment();
}

// A friend class that the headers do not define may be the callers' own.
void describe_friends(const Class& record, const Printer& printer, Declaration& described) {
  for (const clang::FriendDecl* befriended : record.friends()) {
    const clang::TypeSourceInfo* type = befriended->getFriendType();
    const auto* generic = llvm::dyn_cast_or_null<clang::ClassTemplateDecl>(befriended->getFriendDecl());
    const Class* other = type != nullptr ? type->getType()->getAsCXXRecordDecl() : nullptr;
    if (generic != nullptr) other = generic->getTemplatedDecl();
    if (other != nullptr ? other->hasDefinition() : type == nullptr) continue;
    described.abilities.insert("access by its friend " +
                               (type != nullptr ? printer.type(type->getType()) : printer.entity(*other)));
  }
}

void describe_class(const Class& record, const Printer& printer, Declaration& described) {
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    if (base.getAccessSpecifier() == clang::AS_private) continue;
    described.meaning +=
        fmt::format(" : {}{} {}", base.isVirtual() ? "virtual " : "",
                    clang::getAccessSpelling(base.getAccessSpecifier()).str(), printer.type(base.getType()));
  }
  if (record.isPolymorphic()) described.meaning += ", with virtual functions";
  // In a template, these decide which instances callers may make.
  llvm::SmallVector<const clang::Expr*> constraints;
  if (const auto* generic = record.getDescribedClassTemplate()) generic->getAssociatedConstraints(constraints);
  for (const clang::Expr* constraint : constraints) described.meaning += ", requiring " + printer.code(*constraint);
  for (const clang::Decl* member : record.decls()) {
    const auto* assertion = dyn_cast<clang::StaticAssertDecl>(member);
    if (assertion != nullptr && assertion->getAssertExpr()->isValueDependent())
      described.meaning += ", asserting " + printer.code(*assertion->getAssertExpr());
  }
  for (const clang::CXXMethodDecl* method : record.methods()) {
    if (!method->isVirtual() || method->size_overridden_methods() > 0 || method->isImplicit()) continue;
    described.virtuals.push_back(llvm::isa<clang::CXXDestructorDecl>(method)
                                     ? "the destructor"
                                     : method->getNameAsString() + signature_of(*method, printer));
  }
}

}  // namespace

void describe_record(const clang::RecordDecl& definition, clang::Sema& sema, const Printer& printer,
                     Declaration& described) {
  described.meaning = definition.isUnion() ? "union" : "struct";
  described.is_union = definition.isUnion();
  Written written;
  if (const auto* record = dyn_cast<Class>(&definition)) {
    written = written_in(*record);
    describe_class(*record, printer, described);
    describe_moves(*record, printer, described);
    describe_friends(*record, printer, described);
    // Sema declares the implicit members when it is first asked for them.
    add_abilities(*const_cast<Class*>(record), written, sema, described.abilities);
  } else {
    described.abilities.insert(kPositionalInitialisers);
  }
  if (!definition.isDependentType() &&
      llvm::none_of(definition.fields(), [](auto* field) { return is_private(*field); })) {
    const clang::ASTRecordLayout& layout = printer.ast().getASTRecordLayout(&definition);
    described.layout = {static_cast<std::uint64_t>(layout.getSize().getQuantity()),
                        static_cast<std::uint64_t>(layout.getAlignment().getQuantity())};
  }
  FieldReader reader(printer, written, described);
  if (const auto* record = dyn_cast<Class>(&definition)) reader.read_private_bases(*record);
  reader.read(definition, "", 0, /*is_hidden=*/false);
}

}  // namespace equiv::probe::api
