#include "probe/ast/shapes.h"

#include <bit>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>
#include <clang/AST/RecordLayout.h>

#include "core/model/contract.h"
#include "probe/tree.h"

namespace equiv::probe {
namespace {

using Kind = Shape::Kind;

bool is_written_as_union(const clang::EnumConstantDecl* enumerator) {
  const clang::Expr* value = enumerator->getInitExpr();
  const auto* join = value != nullptr ? llvm::dyn_cast<clang::BinaryOperator>(value->IgnoreParenCasts()) : nullptr;
  return join != nullptr && join->getOpcode() == clang::BO_Or;
}

// {1, 2, 4} may be flags or sizes, and only its uses tell which. {0, 1, 2, 3} merely counts, unless the 3 is 1 | 2.
bool is_flag_set(const clang::EnumDecl& enumeration, const Shape& shape, bool is_masked) {
  const auto is_zero_or_stated_bit = [](const clang::EnumConstantDecl* enumerator) {
    const llvm::APSInt value = enumerator->getInitVal();
    return value.isZero() || (enumerator->getInitExpr() != nullptr && value != 3);
  };
  const auto is_bit = [](const Shape::Enumerator& enumerator) { return std::has_single_bit(enumerator.value); };
  if (llvm::count_if(shape.enumerators, is_bit) < 2) return false;
  return llvm::any_of(enumeration.enumerators(), is_written_as_union) ||
         (is_masked && llvm::all_of(enumeration.enumerators(), is_zero_or_stated_bit));
}

void describe_enum(const clang::EnumDecl& enumeration, Shape& shape) {
  for (const clang::EnumConstantDecl* enumerator : enumeration.enumerators()) {
    const std::uint64_t value = enumerator->getInitVal().extOrTrunc(64).getZExtValue();
    shape.enumerators.push_back({enumerator->getNameAsString(), value & low_mask(shape.size * 8)});
  }
  // One without enumerators, such as std::byte, is an integer by another name.
  shape.kind = shape.enumerators.empty() ? Kind::Integer : Kind::Enum;
}

bool is_plain(const clang::RecordDecl& record) {
  const auto* with_members = llvm::dyn_cast<clang::CXXRecordDecl>(&record);
  return !record.hasFlexibleArrayMember() &&
         (with_members == nullptr ||
          (with_members->isAggregate() && with_members->isTriviallyCopyable() && with_members->getNumBases() == 0));
}

}  // namespace

std::string tag_name(const clang::TagDecl& tag) {
  if (const clang::TypedefNameDecl* alias = tag.getTypedefNameForAnonDecl()) return alias->getQualifiedNameAsString();
  return tag.getIdentifier() != nullptr ? tag.getQualifiedNameAsString() : "(unnamed)";
}

ShapeId ShapeReader::shape_of(clang::QualType type) {
  type = type.getCanonicalType().getUnqualifiedType();
  ShapeTable& table = context_.index.shapes;
  const auto [entry, is_new] = known_.try_emplace(type.getAsOpaquePtr(), table.size());
  if (is_new) {
    table.emplace_back();  // holds the place, since the type may lead back to itself
    Shape shape = describe(type);
    table[entry->second] = std::move(shape);
  }
  return entry->second;
}

void ShapeReader::mark_flag_sets() const {
  for (const auto& [type, id] : known_) {
    Shape& shape = context_.index.shapes[id];
    if (shape.kind != Kind::Enum) continue;
    const clang::EnumDecl& enumeration = *clang::QualType::getFromOpaquePtr(type)->castAs<clang::EnumType>()->getDecl();
    shape.is_flag_set = is_flag_set(enumeration, shape, context_.index.masked_enums.contains(tag_name(enumeration)));
  }
}

Shape ShapeReader::describe(clang::QualType type) {
  const clang::ASTContext& ast = context_.ast;
  clang::PrintingPolicy policy = ast.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  Shape shape{.name = type.getAsString(policy)};
  if (type->isDependentType() || type->isUndeducedType() || type->isFunctionType() || type->isSizelessType())
    return shape;
  if (!type->isIncompleteType() && type->isConstantSizeType()) shape.size = ast.getTypeSizeInChars(type).getQuantity();
  shape.is_signed = type->isSignedIntegerOrEnumerationType();

  if (type->isVoidType()) {
    shape.kind = Kind::Void;
  } else if (type->isBooleanType()) {
    shape.kind = Kind::Bool;
  } else if (const auto* enumeration = type->getAs<clang::EnumType>();
             enumeration != nullptr && shape.size > 0 && shape.size <= 8) {
    describe_enum(*enumeration->getDecl(), shape);
  } else if (type->isBuiltinType() && type->isIntegerType() && shape.size <= 8) {
    shape.kind = Kind::Integer;
    shape.is_character = type == ast.CharTy;
  } else if (type == ast.FloatTy || type == ast.DoubleTy) {
    shape.kind = Kind::Float;
  } else if (type->isPointerType() || type->isLValueReferenceType()) {
    shape.kind = Kind::Pointer;
    shape.size = sizeof(void*);
    shape.is_reference = type->isReferenceType();
    shape.points_to_const = type->getPointeeType().isConstant(ast);
    shape.element = shape_of(type->getPointeeType());
  } else if (const auto* array = ast.getAsConstantArrayType(type)) {
    shape.kind = Kind::Array;
    shape.count = array->getZExtSize();
    shape.element = shape_of(array->getElementType());
  } else if (const clang::RecordDecl* record = type->getAsRecordDecl(); record != nullptr && !record->isUnion()) {
    describe_record(*record, shape);
  }
  return shape;
}

void ShapeReader::describe_record(const clang::RecordDecl& record, Shape& shape) {
  const clang::RecordDecl* definition = record.getDefinition();
  if (definition == nullptr || !is_plain(*definition) || is_hidden_from_callers(*definition)) {
    shape.is_object = context_.is_in_project(record);
    return;
  }
  shape.kind = Kind::Record;
  shape.name = tag_name(*definition);
  if (kind_of(context_.file_of(definition->getLocation())) == FileKind::Source)
    context_.index.private_records.insert(shape.name);
  const clang::ASTRecordLayout& layout = context_.ast.getASTRecordLayout(definition);
  for (const clang::FieldDecl* field : definition->fields()) {
    if (field->isUnnamedBitField()) continue;
    // An anonymous member is named by its place, so that it can be paired.
    const std::string name =
        field->getName().empty() ? "#" + std::to_string(field->getFieldIndex()) : field->getName().str();
    shape.fields.push_back({.name = name,
                            .shape = shape_of(field->getType()),
                            .bit_offset = layout.getFieldOffset(field->getFieldIndex()),
                            .bit_width = field->isBitField() ? field->getBitWidthValue(context_.ast) : 0});
  }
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
