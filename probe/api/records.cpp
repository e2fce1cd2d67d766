// A struct, a class or a union: its bases, fields and virtual functions, and what the compiler supplies for it.
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

#include "core/model/text.h"
#include "probe/api/descriptions.h"
#include "probe/api/effects.h"
#include "probe/ast/naming.h"

namespace equiv::probe::api {
namespace {

using Class = clang::CXXRecordDecl;

bool is_private(const clang::Decl& member) { return member.getAccess() == clang::AS_private; }

bool is_zero(const clang::APValue& value) {
  if (value.isInt()) return value.getInt().isZero();
  return value.isFloat() ? value.getFloat().isPosZero() : value.isLValue() && value.isNullPointer();
}

// Folded if it can be, so that `n = 0`, `n{}` and `n(0)` come out alike.
std::pair<std::string, bool> text_and_zeroness(const clang::Expr& initialiser, clang::QualType type,
                                               const Printer& printer) {
  clang::Expr::EvalResult folded;
  if (!initialiser.isInstantiationDependent() && !type->isDependentType() && type->isScalarType() &&
      initialiser.EvaluateAsRValue(folded, printer.ast()) && !folded.HasSideEffects)
    return {printer.value(folded.Val, type), is_zero(folded.Val)};
  return {printer.code(initialiser), false};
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
    written.destructor |= isa<clang::CXXDestructorDecl>(method);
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
      const bool hides = is_hidden || is_private(*field);
      if (!field->isUnnamedBitField() && !field->isAnonymousStructOrUnion())
        described_.fields.push_back(describe(*field, name, first_bit, hides));
      if (is_unnamed) read(*inner, field->isAnonymousStructOrUnion() ? prefix : name + '.', first_bit, hides);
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
    described.hides_inherited = !outer_namesakes(field, printer_).empty();
    described_.note(!is_hidden && field.isMutable(), "mutable " + name);
    if (field.isBitField()) described.type += " : " + printer_.code(*field.getBitWidth());
    for (const auto& [attribute, arguments] : is_hidden ? Facets() : printer_.attributes(field))
      described_.facets[attribute + " on " + name] = arguments;
    if (const clang::Expr* initialiser = field.getInClassInitializer();
        initialiser != nullptr && !(is_hidden && written_.constructor)) {
      std::tie(described.initialiser, described.starts_as_zero) =
          text_and_zeroness(*initialiser, field.getType(), printer_);
      described.has_lifetime_effects |= !written_.constructor && runs_code(*initialiser, printer_);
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

// A standard container declares a copy constructor whatever it holds, and fails only when that is instantiated.
bool fails_to_copy(clang::QualType type, clang::Sema& sema, std::set<const Class*>& seen) {
  Class* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !seen.insert(record).second || !sema.isCompleteType(record->getLocation(), type))
    return false;
  const auto* copy = sema.LookupCopyingConstructor(record->getDefinition(), clang::Qualifiers::Const);
  if (copy == nullptr || copy->isDeleted()) return true;
  const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  if (instance != nullptr && record->isInStdNamespace() &&
      !is_listed(record->getName(), "shared_ptr weak_ptr span reference_wrapper")) {
    return llvm::any_of(instance->getTemplateArgs().asArray(), [&](const clang::TemplateArgument& argument) {
      return argument.getKind() == clang::TemplateArgument::Type && fails_to_copy(argument.getAsType(), sema, seen);
    });
  }
  return !copy->isUserProvided() && llvm::any_of(record->fields(), [&](const clang::FieldDecl* field) {
    return fails_to_copy(field->getType(), sema, seen);
  });
}

// What callers get from the compiler, or can ask it about, follows from the private parts too.
void describe_properties(Class& record, const Written& written, clang::Sema& sema, Declaration& described) {
  described.note(record.isAggregate(), kAggregate);
  described.note(record.isAbstract(), "abstract");
  described.note(!written.constructor, kImplicitConstructor);
  for (const std::string& member : written.members) described.facets[kWritten + member];
  const auto note = [&](const std::string& member, const clang::CXXMethodDecl* found) {
    if (found != nullptr && found->isDeleted()) return;
    const clang::AccessSpecifier access = found != nullptr ? found->getAccess() : clang::AS_public;
    described.note(access != clang::AS_private, "has " + member + " for subclasses");
    described.note(access == clang::AS_public, "has " + member);
    if (found == nullptr || access != clang::AS_public || record.isDependentType()) return;
    described.note(!clang::ExplicitSpecifier::getFromDecl(found).isExplicit(),
                   "has " + member + " that is not explicit");
    const auto* type =
        sema.ResolveExceptionSpec(found->getLocation(), found->getType()->castAs<clang::FunctionProtoType>());
    described.note(type != nullptr && type->isNothrow(), "non-throwing " + member);
  };
  if (record.isDependentType()) {
    note("destructor", record.getDestructor());
    // The compiler supplies what is not declared, unless another member stands in the way.
    const auto note_declared = [&](const std::string& member, bool is_supplied, auto is_it) {
      const auto found = llvm::find_if(record.methods(), is_it);
      if (found != record.method_end() || is_supplied) note(member, found != record.method_end() ? *found : nullptr);
    };
    const bool copies = !record.hasUserDeclaredMoveOperation();
    note_declared("default constructor", !record.hasUserDeclaredConstructor(), [](const auto* method) {
      return isa<clang::CXXConstructorDecl>(method) && method->getMinRequiredArguments() == 0;
    });
    note_declared("copy constructor", copies, [](const auto* method) {
      return isa<clang::CXXConstructorDecl>(method) &&
             llvm::cast<clang::CXXConstructorDecl>(method)->isCopyConstructor();
    });
    note_declared("copy assignment", copies, [](const auto* method) { return method->isCopyAssignmentOperator(); });
    return;
  }
  constexpr unsigned kConst = clang::Qualifiers::Const;
  for (const auto& [member, found] : std::initializer_list<std::pair<const char*, const clang::CXXMethodDecl*>>{
           {"destructor", sema.LookupDestructor(&record)},
           {"default constructor", sema.LookupDefaultConstructor(&record)},
           {"copy constructor", sema.LookupCopyingConstructor(&record, kConst)},
           {"move constructor", sema.LookupMovingConstructor(&record, 0)},
           {"copy assignment", sema.LookupCopyingAssignment(&record, kConst, /*RValueThis=*/false, 0)},
           {"move assignment", sema.LookupMovingAssignment(&record, 0, /*RValueThis=*/false, 0)}}) {
    if (found != nullptr) note(member, found);
  }
  std::set<const Class*> seen;
  described.note(!fails_to_copy(sema.getASTContext().getRecordType(&record), sema, seen), "has copies that compile");
  const std::int64_t alignment = sema.getASTContext().getTypeAlignInChars(record.getTypeForDecl()).getQuantity();
  described.note(alignment > std::int64_t{alignof(void*)}, "alignment", std::to_string(alignment));
  described.note(record.isLiteral(), "literal type");
  described.note(record.isTriviallyCopyable(), "trivial copies");
  described.note(record.hasTrivialDefaultConstructor(), "trivial default constructor");
  described.note(record.hasTrivialDestructor(), "trivial destructor");
}

// Whether the compiler writes it, or it is written with nothing in its body.
bool is_plain(const clang::FunctionDecl* member) {
  if (member != nullptr && member->getDefinition() != nullptr) member = member->getDefinition();
  if (member == nullptr || member->isDefaulted()) return member == nullptr || !member->isDeleted();
  const auto* body = dyn_cast_or_null<clang::CompoundStmt>(member->getBody());
  return body != nullptr && body->body_empty() && member->getNumParams() == 0;
}

// Whether `T part;` may leave some of it without a value.
bool lacks_value(clang::QualType type) {
  const clang::Type* element = type->getBaseElementTypeUnsafe();
  if (const auto* generic = element->getAs<clang::TemplateSpecializationType>();
      generic != nullptr && generic->isDependentType()) {
    const clang::TemplateDecl* named = generic->getTemplateName().getAsTemplateDecl();
    return named == nullptr || !named->isInStdNamespace() || is_listed(named->getName(), "array atomic");
  }
  const Class* part = element->getAsCXXRecordDecl();
  if (part == nullptr || !part->hasDefinition()) return true;
  if (part->hasUserProvidedDefaultConstructor()) return false;
  return llvm::any_of(part->bases(), [](const auto& base) { return lacks_value(base.getType()); }) ||
         llvm::any_of(part->fields(), [](const auto* field) {
           return !field->hasInClassInitializer() && lacks_value(field->getType());
         });
}

void describe_plain_members(const Class& record, const Printer& printer, Declaration& described) {
  // Such a class is passed and returned as its bytes, where any other keeps its address.
  const bool is_copied = record.isDependentType() ? record.hasTrivialDestructor() : record.canPassInRegisters();
  if (is_plain(record.getDestructor())) described.plain_members["destructor"] = is_copied ? "as bytes" : "by address";
  const auto found = llvm::find_if(record.ctors(), [](const auto* one) { return one->isDefaultConstructor(); });
  const clang::CXXConstructorDecl* constructor = found != record.ctor_end() ? *found : nullptr;
  if (!is_plain(constructor) || (constructor == nullptr && record.hasUserDeclaredConstructor())) return;
  std::map<const clang::FieldDecl*, const clang::Expr*> given;
  if (constructor != nullptr && constructor->getDefinition() != nullptr) {
    for (const clang::CXXCtorInitializer* one :
         llvm::cast<clang::CXXConstructorDecl>(constructor->getDefinition())->inits()) {
      if (!one->isWritten()) continue;
      if (!one->isMemberInitializer()) return;
      given[one->getMember()] = one->getInit();
    }
  }
  // `S s{}` zeroes what the compiler's constructor leaves alone, and not what the project's does.
  const auto left_alone = [&](clang::QualType type) {
    return !lacks_value(type) ? "" : constructor != nullptr && constructor->isUserProvided() ? "unset" : "zeroed";
  };
  std::string& text = described.plain_members["default constructor"];
  for (const clang::CXXBaseSpecifier& base : record.bases()) text += left_alone(base.getType());
  for (const clang::FieldDecl* field : record.fields()) {
    const clang::Expr* start = given.contains(field) ? given.at(field) : field->getInClassInitializer();
    text += (start != nullptr ? '=' + text_and_zeroness(*start, field->getType(), printer).first
                              : left_alone(field->getType())) +
            ';';
  }
}

// A destructor or a copy that is declared, even as `= default`, turns the compiler's moves into copies. That shows only
// where a part is more than its bytes.
void describe_moves(const Class& record, const Printer& printer, Declaration& described) {
  const auto can_tell = [&](clang::QualType part) {
    return !part.isTriviallyCopyableType(printer.ast()) && !part->isReferenceType() && !part->isPointerType();
  };
  described.note(has_part(record, can_tell), "movable-parts");
  described.note(!record.hasMoveConstructor(), "copies in place of move construction");
  described.note(!record.hasMoveAssignment(), "copies in place of move assignment");
}

// A friend class that the headers do not define may be the callers' own.
void describe_friends(const Class& record, const Printer& printer, Declaration& described) {
  for (const clang::FriendDecl* befriended : record.friends()) {
    const clang::TypeSourceInfo* type = befriended->getFriendType();
    const auto* generic = dyn_cast_or_null<clang::ClassTemplateDecl>(befriended->getFriendDecl());
    const Class* other = type != nullptr ? type->getType()->getAsCXXRecordDecl() : nullptr;
    if (generic != nullptr) other = generic->getTemplatedDecl();
    if (other != nullptr ? other->hasDefinition() : type == nullptr) continue;
    described.facets["friend " + (type != nullptr ? printer.type(type->getType()) : printer.entity(*other))];
  }
}

// `open` stops at a template that derives from another instance of itself.
void add_member_names(const Class* record, std::vector<const Class*> open, std::set<std::string>& names) {
  if (record == nullptr || llvm::is_contained(open, record)) return;
  open.push_back(record);
  for (const clang::Decl* member : record->decls()) {
    const auto* named = dyn_cast<clang::NamedDecl>(member);
    if (named != nullptr && named->getIdentifier() != nullptr) names.insert(named->getNameAsString());
  }
  for (const clang::CXXBaseSpecifier& base : record->bases()) add_member_names(class_of(base.getType()), open, names);
}

// Lookup ignores access, so a private member of one base spoils the name for another.
void describe_ambiguities(const Class& record, Declaration& described) {
  std::set<std::string> seen;
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    std::set<std::string> names;
    add_member_names(class_of(base.getType()), {&record}, names);
    for (const std::string& name : names) described.note(!seen.insert(name).second, "two bases with " + name);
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
  for (const clang::Decl* member : record.decls()) {
    const auto* assertion = dyn_cast<clang::StaticAssertDecl>(member);
    if (assertion != nullptr && assertion->getAssertExpr()->isValueDependent())
      described.facets["assertion " + printer.code(*assertion->getAssertExpr())];
  }
  for (const clang::CXXMethodDecl* method : record.methods()) {
    if (!method->isVirtual() || method->size_overridden_methods() > 0 || method->isImplicit()) continue;
    described.virtuals.push_back(isa<clang::CXXDestructorDecl>(method)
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
    describe_ambiguities(*record, described);
    describe_moves(*record, printer, described);
    describe_friends(*record, printer, described);
    // Sema declares the implicit members when it is first asked for them.
    describe_properties(*const_cast<Class*>(record), written, sema, described);
    describe_plain_members(*record, printer, described);
  } else {
    described.facets[kAggregate];
  }
  if (!definition.isDependentType() &&
      llvm::none_of(definition.fields(), [](auto* field) { return is_private(*field); })) {
    const clang::ASTRecordLayout& layout = printer.ast().getASTRecordLayout(&definition);
    described.layout = {static_cast<std::uint64_t>(layout.getSize().getQuantity()),
                        static_cast<std::uint64_t>(layout.getAlignment().getQuantity())};
  }
  if (const auto* packing = definition.getAttr<clang::MaxFieldAlignmentAttr>(); packing != nullptr && !described.layout)
    described.facets["packed"] = fmt::format("to {} bits", packing->getAlignment());
  FieldReader reader(printer, written, described);
  if (const auto* record = dyn_cast<Class>(&definition)) reader.read_private_bases(*record);
  reader.read(definition, "", 0, /*is_hidden=*/false);
}

}  // namespace equiv::probe::api
