#include "probe/ast/shapes.h"

#include <bit>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/AST/RecordLayout.h>

#include "core/model/contract.h"
#include "probe/ast/comments.h"
#include "probe/ast/overriders.h"
#include "probe/ast/syntax.h"
#include "probe/tree/file_kinds.h"

namespace equiv::probe {
namespace {

bool is_written_as_union(const clang::EnumConstantDecl* enumerator) {
  const clang::Expr* value = enumerator->getInitExpr();
  const auto* join = value != nullptr ? dyn_cast<clang::BinaryOperator>(value->IgnoreParenCasts()) : nullptr;
  return join != nullptr && join->getOpcode() == clang::BO_Or;
}

// {1, 2, 4} may be flags or sizes, and only its uses tell which. {0, 1, 2, 3} merely counts, unless the 3 is 1 | 2.
bool is_flag_set(const clang::EnumDecl& enumeration, const layout::Enum& described, bool is_masked) {
  const auto is_zero_or_stated_bit = [](const clang::EnumConstantDecl* enumerator) {
    const llvm::APSInt value = enumerator->getInitVal();
    return value.isZero() || (enumerator->getInitExpr() != nullptr && value != 3);
  };
  const auto is_bit = [](const layout::Enumerator& enumerator) { return std::has_single_bit(enumerator.value); };
  if (llvm::count_if(described.enumerators, is_bit) < 2) return false;
  return llvm::any_of(enumeration.enumerators(), is_written_as_union) ||
         (is_masked && llvm::all_of(enumeration.enumerators(), is_zero_or_stated_bit));
}

layout::Kind describe_enum(const clang::EnumDecl& enumeration, std::uint64_t size, bool is_signed) {
  layout::Enum described{.is_signed = is_signed};
  for (const clang::EnumConstantDecl* enumerator : enumeration.enumerators()) {
    const std::uint64_t value = enumerator->getInitVal().extOrTrunc(64).getZExtValue();
    described.enumerators.push_back({enumerator->getNameAsString(), value & low_mask(size * 8)});
  }
  // One without enumerators, such as std::byte, is an integer by another name.
  if (described.enumerators.empty()) return layout::Integer{is_signed};
  return described;
}

// With no behaviour of its own, its fields are all that there is to it.
bool is_bag_of_fields(const clang::CXXRecordDecl& record) {
  const auto is_public = [](const clang::FieldDecl* field) { return field->getAccess() == clang::AS_public; };
  const auto is_special = [](const clang::CXXMethodDecl* method) {
    return method->isImplicit() || method->isStatic() || isa<clang::CXXConstructorDecl>(method);
  };
  // Where each constructor is told every field, it has the last word on them.
  const auto leaves_some_field = [&](const clang::CXXConstructorDecl* constructor) {
    return !constructor->isCopyOrMoveConstructor() && !constructor->isDeleted() &&
           constructor->getNumParams() < std::distance(record.field_begin(), record.field_end());
  };
  const auto is_constant = [](const clang::FieldDecl* field) { return field->getType().isConstQualified(); };
  return record.isAggregate() ||
         (llvm::all_of(record.fields(), is_public) && llvm::all_of(record.methods(), is_special) &&
          llvm::none_of(record.fields(), is_constant) &&
          (record.hasDefaultConstructor() || llvm::any_of(record.ctors(), leaves_some_field)));
}

const clang::CXXMethodDecl* const_getter(const clang::CXXRecordDecl& record, std::string_view name) {
  const auto found = llvm::find_if(record.methods(), [&](const clang::CXXMethodDecl* method) {
    return method->getNameAsString() == name && method->param_empty() && method->isConst() &&
           method->getAccess() == clang::AS_public;
  });
  return found != record.method_end() ? *found : nullptr;
}

// What a range-for over a const object yields, if it is something that has an address and comes in a defined order.
clang::QualType iterated_type(const clang::CXXRecordDecl& record) {
  const clang::CXXMethodDecl* begin = const_getter(record, "begin");
  if (begin == nullptr || const_getter(record, "end") == nullptr) return {};
  if (begin->getReturnType()->isPointerType()) return begin->getReturnType()->getPointeeType();
  const clang::CXXRecordDecl* iterator = begin->getReturnType()->getAsCXXRecordDecl();
  if (iterator == nullptr || !iterator->hasDefinition() || iterator->getName().starts_with("_Node_")) return {};
  const clang::CXXMethodDecl* star = const_getter(*iterator, "operator*");
  return star != nullptr && star->getReturnType()->isLValueReferenceType() ? star->getReturnType()->getPointeeType()
                                                                           : clang::QualType();
}

bool is_copyable(const clang::CXXRecordDecl& record, int depth) {
  constexpr int kDeepest = 6;
  const auto can_copy = [&](clang::QualType type) {
    const clang::CXXRecordDecl* part = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    return part == nullptr || !part->hasDefinition() || depth == kDeepest ||
           is_copyable(*part->getDefinition(), depth + 1);
  };
  const auto is_usable = [](const clang::CXXConstructorDecl* made) {
    return made->isCopyConstructor() && !made->isDeleted() && made->getAccess() == clang::AS_public;
  };
  const auto written = llvm::find_if(record.ctors(), is_usable);
  if (written == record.ctor_end() && !record.hasSimpleCopyConstructor()) return false;
  // A container declares a copy constructor even if its elements have none.
  if (const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&record);
      instance != nullptr && record.isInStdNamespace()) {
    const clang::TemplateArgumentList& arguments = instance->getTemplateArgs();
    return record.getName().ends_with("_ptr") ||
           llvm::all_of(arguments.asArray(), [&](const clang::TemplateArgument& argument) {
             return argument.getKind() != clang::TemplateArgument::Type || can_copy(argument.getAsType());
           });
  }
  return (written != record.ctor_end() && written->isUserProvided()) || !has_part(record, std::not_fn(can_copy));
}

constexpr int kDeepestType = 2000;

Shape refuse_depth(const clang::ASTContext& ast) {
  clang::DiagnosticsEngine& diagnostics = ast.getDiagnostics();
  diagnostics.Report(diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                                 "its types lead on through more than %0 others, the limit"))
      << kDeepestType;
  return {};
}

// Whether its whole state is numbers, of which no constructor leaves one uninitialised.
bool holds_only_set_numbers(const clang::CXXRecordDecl& record) {
  const auto is_set = [&](const clang::FieldDecl* field) {
    const auto sets_it = [&](const clang::CXXConstructorDecl* declared) {
      const auto* defined = llvm::cast_or_null<clang::CXXConstructorDecl>(declared->getDefinition());
      if (declared->isDeleted() || (declared->isCopyOrMoveConstructor() && !declared->isUserProvided())) return true;
      return defined != nullptr && llvm::any_of(defined->inits(), [&](const clang::CXXCtorInitializer* initialiser) {
               return initialiser->getMember() == field;
             });
    };
    return field->hasInClassInitializer() ||
           (record.hasUserDeclaredConstructor() && llvm::all_of(record.ctors(), sets_it));
  };
  const auto is_constructor_template = [](const clang::Decl* member) {
    const auto* generic = dyn_cast<clang::FunctionTemplateDecl>(member);
    return generic != nullptr && isa<clang::CXXConstructorDecl>(generic->getTemplatedDecl());
  };
  return record.getNumBases() == 0 && !record.isPolymorphic() && !record.hasMutableFields() &&
         llvm::none_of(record.decls(), is_constructor_template) &&
         llvm::all_of(record.fields(), [&](const clang::FieldDecl* field) {
           return field->getType()->getBaseElementTypeUnsafe()->isArithmeticType() && is_set(field);
         });
}

}  // namespace

std::string tag_name(const clang::TagDecl& tag) {
  if (const clang::TypedefNameDecl* alias = tag.getTypedefNameForAnonDecl()) return alias->getQualifiedNameAsString();
  return tag.getIdentifier() != nullptr ? tag.getQualifiedNameAsString() : "(unnamed)";
}

// Only its typedef tells a handle that is a pointer to char or void from a string or a buffer.
std::string ShapeReader::handle_alias(clang::QualType type) const {
  const auto* alias = type->getAs<clang::TypedefType>();
  if (alias == nullptr || !type->isPointerType() || !context_.is_in_project(*alias->getDecl())) return "";
  const clang::QualType target = type->getPointeeType();
  const bool may_be_handle = !target.isConstQualified() && (target->isCharType() || target->isVoidType());
  return may_be_handle ? alias->getDecl()->getQualifiedNameAsString() : "";
}

ShapeId ShapeReader::shape_of(clang::QualType type) {
  const bool has_alias =
      !handle_alias(type).empty() || (type->isPointerType() && !handle_alias(type->getPointeeType()).empty());
  type = (has_alias ? type : type.getCanonicalType()).getUnqualifiedType();
  ShapeTable& table = context_.index.shapes;
  const auto [entry, is_new] = known_.try_emplace(type.getAsOpaquePtr(), table.size());
  if (is_new) {
    table.emplace_back();  // holds the place, since the type may lead back to itself
    Shape shape = ++depth_ <= kDeepestType ? describe(type) : refuse_depth(context_.ast);
    --depth_;
    table[entry->second] = std::move(shape);
  }
  return entry->second;
}

ShapeId ShapeReader::with_alias(ShapeId id, const std::string& alias) {
  ShapeTable& table = context_.index.shapes;
  if (!table[id].is<layout::Pointer>() || !table[table[id].element()].is<layout::Void>() || !table[id].alias().empty())
    return id;
  const auto [entry, is_new] = aliased_.try_emplace({id, alias}, table.size());
  if (is_new) table.emplace_back(Shape(table[id])).as<layout::Pointer>().alias = alias;
  return entry->second;
}

void ShapeReader::mark_thrown(clang::QualType type) {
  const ShapeId id = shape_of(type);
  context_.index.shapes[id].is_thrown = true;
}

void ShapeReader::mark_flag_sets() const {
  for (const auto& [type, id] : known_) {
    auto* described = context_.index.shapes[id].get_if<layout::Enum>();
    if (described == nullptr) continue;
    const clang::EnumDecl& enumeration = *clang::QualType::getFromOpaquePtr(type)->castAs<clang::EnumType>()->getDecl();
    described->is_flag_set =
        is_flag_set(enumeration, *described, context_.index.masked_enums.contains(tag_name(enumeration)));
  }
}

Shape ShapeReader::describe(clang::QualType type) {
  const clang::ASTContext& ast = context_.ast;
  Shape shape{.name = type.getCanonicalType().getAsString(without_places(ast)),
              .spelling = type.getCanonicalType().getAsString(spelling_policy(ast))};
  if (const auto* function = type->getAs<clang::FunctionProtoType>(); function != nullptr && !type->isDependentType()) {
    layout::Function signature{{shape_of(function->getReturnType())}, function->isVariadic()};
    for (const clang::QualType parameter : function->param_types()) signature.parts.push_back(shape_of(parameter));
    shape.kind = std::move(signature);
  }
  if (type->isDependentType() || type->isUndeducedType() || type->isFunctionType() || type->isSizelessType())
    return shape;
  if (!type->isIncompleteType() && type->isConstantSizeType()) shape.size = ast.getTypeSizeInChars(type).getQuantity();
  const bool is_signed = type->isSignedIntegerOrEnumerationType();

  if (type->isVoidType()) {
    shape.kind = layout::Void();
  } else if (type->isBooleanType()) {
    shape.kind = layout::Bool();
  } else if (const auto* enumeration = type->getAs<clang::EnumType>();
             enumeration != nullptr && shape.size > 0 && shape.size <= 8) {
    shape.kind = describe_enum(*enumeration->getDecl(), shape.size, is_signed);
  } else if (type->isBuiltinType() && type->isIntegerType() && shape.size <= 8) {
    shape.kind = layout::Integer{is_signed, type == ast.CharTy};
  } else if (type == ast.FloatTy || type == ast.DoubleTy) {
    shape.kind = layout::Float();
  } else if (type->isPointerType() || type->isReferenceType()) {
    using enum layout::Pointer::Syntax;
    shape.size = sizeof(void*);
    shape.kind = layout::Pointer{
        .element = shape_of(type->getPointeeType()),
        .syntax = type->isPointerType() ? Pointer : (type->isRValueReferenceType() ? RvalueReference : Reference),
        .points_to_const = type->getPointeeType().isConstant(ast),
        .alias = handle_alias(type)};
  } else if (const auto* array = ast.getAsConstantArrayType(type)) {
    shape.kind = layout::Array{shape_of(array->getElementType()), array->getZExtSize()};
  } else if (const clang::RecordDecl* record = type->getAsRecordDecl(); record != nullptr) {
    record->isUnion() ? describe_union(*record, shape) : describe_record(*record, shape);
  } else {
    shape.kind = layout::Unknown{is_signed};
  }
  return shape;
}

void ShapeReader::describe_record(const clang::RecordDecl& record, Shape& shape) {
  if (describe_library_type(context_, record, *this, shape)) return;
  const clang::RecordDecl* definition = record.getDefinition();
  const std::string home = context_.is_in_project(record)
                               ? context_.file_of((definition != nullptr ? definition : &record)->getLocation())
                               : "";
  // Instances of a template differ only in their arguments.
  if (!isa<clang::ClassTemplateSpecializationDecl>(record) && record.getIdentifier() != nullptr)
    shape.name = tag_name(record);
  const auto* with_members = dyn_cast_or_null<clang::CXXRecordDecl>(definition);
  if (with_members != nullptr) shape.is_copyable = is_copyable(*with_members, 0);
  if (definition == nullptr || !is_plain(*definition) || is_hidden_from_callers(*definition)) {
    if (home.empty()) return;
    layout::Object object{home};
    if (with_members != nullptr) describe_class(*with_members, object);
    shape.kind = std::move(object);
    return;
  }
  if (record.getIdentifier() == nullptr) shape.name = tag_name(*definition);
  if (kind_of(context_.file_of(definition->getLocation())) == FileKind::Source)
    context_.index.private_records.insert(shape.name);
  shape.kind = layout::Record{.fields = fields_of(*definition),
                              .home = home,
                              .is_called_private = !home.empty() && is_called_private(*definition)};
}

void ShapeReader::describe_class(const clang::CXXRecordDecl& definition, layout::Object& object) {
  if (definition.isInvalidDecl()) return;
  add_bases(definition, 0, object);
  if (is_hidden_from_callers(definition)) return;
  if (const clang::QualType element = iterated_type(definition); !element.isNull()) object.parts = {shape_of(element)};
  object.is_aggregate = is_bag_of_fields(definition);
  object.fields = fields_of(definition, /*only_public=*/true);
  if (definition.isAbstract()) add_pure_methods(definition, object);
  if (!holds_only_set_numbers(definition)) return;
  Shape state{.kind = layout::Record{fields_of(definition)}};
  object.numbers = context_.index.shapes.size();
  context_.index.shapes.push_back(std::move(state));
}

void ShapeReader::describe_union(const clang::RecordDecl& record, Shape& shape) {
  const clang::RecordDecl* definition = record.getDefinition();
  if (definition == nullptr || !context_.is_in_project(record) || !is_plain(*definition) ||
      is_hidden_from_callers(*definition))
    return;
  shape.kind = layout::Union{fields_of(*definition)};
}

void ShapeReader::add_pure_methods(const clang::CXXRecordDecl& definition, layout::Object& object) {
  llvm::SmallPtrSet<const clang::CXXMethodDecl*, 8> seen;
  for (const auto& [called, method] : overriders_in(definition)) {
    if (!method->isPureVirtual() || !seen.insert(method).second) continue;
    std::string qualifiers = method->getMethodQualifiers().getAsString();
    if (method->getRefQualifier() != clang::RQ_None)
      qualifiers += method->getRefQualifier() == clang::RQ_LValue ? " &" : " &&";
    object.pure_methods.push_back({method->getNameAsString(), qualifiers, shape_of(method->getType())});
  }
}

void ShapeReader::add_bases(const clang::CXXRecordDecl& definition, std::uint64_t offset, layout::Object& object) {
  for (const clang::CXXBaseSpecifier& specifier : definition.bases()) {
    const clang::CXXRecordDecl* base = specifier.getType()->getAsCXXRecordDecl();
    if (specifier.isVirtual() || specifier.getAccessSpecifier() != clang::AS_public || !context_.is_in_project(*base))
      continue;
    const std::uint64_t place =
        offset + context_.ast.getASTRecordLayout(&definition).getBaseClassOffset(base).getQuantity();
    object.bases.push_back({shape_of(specifier.getType()), place});
    add_bases(*base, place, object);
  }
}

std::vector<layout::Field> ShapeReader::fields_of(const clang::RecordDecl& definition, bool only_public) {
  std::vector<layout::Field> fields;
  const clang::ASTRecordLayout& layout = context_.ast.getASTRecordLayout(&definition);
  for (const clang::FieldDecl* field : definition.fields()) {
    if (field->isUnnamedBitField() || (only_public && field->getAccess() != clang::AS_public)) continue;
    // An anonymous member is named by its place, so that it can be paired.
    const std::string name =
        field->getName().empty() ? "#" + std::to_string(field->getFieldIndex()) : field->getName().str();
    fields.push_back({.name = name,
                      .shape = shape_of(field->getType()),
                      .bit_offset = layout.getFieldOffset(field->getFieldIndex()),
                      .bit_width = field->isBitField() ? field->getBitWidthValue(context_.ast) : 0,
                      .comments = comments_on(context_, *field)});
  }
  return fields;
}

// Whether a value of it is made by making each of its fields.
bool ShapeReader::is_plain(const clang::RecordDecl& definition) const {
  const auto* record = dyn_cast<clang::CXXRecordDecl>(&definition);
  if (definition.hasFlexibleArrayMember()) return false;
  if (record == nullptr) return true;
  const auto is_written = [](const clang::CXXMethodDecl* method) {
    return method->isUserProvided() && (isa<clang::CXXDestructorDecl>(method) || method->isCopyAssignmentOperator());
  };
  const auto is_object = [&](const clang::FieldDecl* field) {
    const clang::RecordDecl* inner = field->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
    return inner != nullptr && context_.is_in_project(*inner) && !is_plain(*inner);
  };
  return record->isAggregate() && record->getNumBases() == 0 && llvm::none_of(record->methods(), is_written) &&
         llvm::none_of(record->fields(), is_object);
}

// A header that names a struct which some other file defines is handing out an opaque handle.
bool ShapeReader::is_hidden_from_callers(const clang::RecordDecl& definition) const {
  const std::string home = context_.file_of(definition.getLocation());
  const std::string first = context_.file_of(definition.getFirstDecl()->getLocation());
  if (home.empty()) return true;  // built into the compiler, as va_list is
  // Forward declarations in C++ and in the system's headers mostly just save an include.
  const bool is_telling = !context_.ast.getLangOpts().CPlusPlus && context_.is_in_project(definition);
  return first != home && (is_telling || kind_of(home) == FileKind::Source || definition.getName().starts_with("_"));
}

}  // namespace equiv::probe
