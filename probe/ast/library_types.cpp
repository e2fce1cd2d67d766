#include "probe/ast/library_types.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

#include "core/model/text.h"

namespace equiv::probe {
namespace {

using Instance = clang::ClassTemplateSpecializationDecl;

Family family_of(std::string_view name) {
  static constexpr std::array<std::pair<Family, std::string_view>, 12> kMembers{{
      {Family::Text, "basic_string"},
      {Family::Vector, "vector"},
      {Family::View, "basic_string_view span initializer_list"},
      {Family::Nodes, "deque list forward_list set multiset map multimap"},
      {Family::Hashed, "unordered_set unordered_multiset unordered_map unordered_multimap"},
      {Family::Optional, "optional"},
      {Family::Owner, "unique_ptr"},
      {Family::Sharer, "shared_ptr"},
      {Family::Variant, "variant"},
      {Family::Tuple, "tuple"},
      {Family::Callable, "function"},
      {Family::Stream,
       "basic_istream basic_ostream basic_iostream basic_istringstream basic_ostringstream basic_stringstream"},
  }};
  const auto* found = std::ranges::find_if(kMembers, [&](const auto& entry) { return is_listed(name, entry.second); });
  return found != kMembers.end() ? found->first : Family::None;
}

// A function that only passes a container on does not make the compiler lay it out. A failure is not the unit's.
bool complete(const Context& context, const Instance& instance) {
  clang::DiagnosticsEngine& diagnostics = context.sema.getDiagnostics();
  diagnostics.setSuppressAllDiagnostics(true);
  const bool is_complete = context.sema.isCompleteType(instance.getLocation(), context.ast.getRecordType(&instance));
  diagnostics.setSuppressAllDiagnostics(false);
  return is_complete && !instance.isInvalidDecl();
}

clang::QualType member_type(const Instance& instance, llvm::StringRef name) {
  const auto* alias = instance.lookup(&instance.getASTContext().Idents.get(name)).find_first<clang::TypedefNameDecl>();
  return alias != nullptr ? alias->getUnderlyingType() : clang::QualType();
}

// Empty if it is of a variety that equiv does not know.
std::vector<clang::QualType> parts_of(const Instance& instance, Family family) {
  const clang::TemplateArgumentList& arguments = instance.getTemplateArgs();
  if (family == Family::Variant || family == Family::Tuple) {
    std::vector<clang::QualType> parts;
    for (const clang::TemplateArgument& argument : arguments[0].pack_elements()) parts.push_back(argument.getAsType());
    return parts;
  }
  const clang::QualType first = arguments[0].getAsType();
  if (family == Family::Stream) return first->isCharType() ? std::vector{first} : std::vector<clang::QualType>();
  if (family == Family::Owner || family == Family::Sharer)
    return first->isArrayType() ? std::vector<clang::QualType>() : std::vector{first};
  const clang::QualType value =
      family == Family::View || family == Family::Callable ? first : member_type(instance, "value_type");
  return {value.isNull() ? first : value};
}

bool describe_iterator(const Instance& instance, ShapeReader& reader, Shape& shape) {
  const bool appends = instance.isInStdNamespace() && instance.getName() == "back_insert_iterator";
  if (!appends && instance.getName() != "__normal_iterator") return false;
  const clang::QualType first = instance.getTemplateArgs()[0].getAsType();
  if (!appends && !first->isPointerType()) return false;
  const clang::QualType target = appends ? first : first->getPointeeType();
  shape.kind = Shape::Kind::Pointer;
  shape.size = sizeof(void*);
  shape.is_iterator = true;
  shape.points_to_const = target.isConstQualified();
  shape.element = reader.shape_of(target);
  return true;
}

}  // namespace

std::string unit_of(clang::QualType type) {
  const auto* instance = llvm::dyn_cast_or_null<Instance>(type->getAsRecordDecl());
  if (instance == nullptr || !is_listed(instance->getName(), "duration time_point") ||
      !instance->getQualifiedNameAsString().starts_with("std::chrono::"))
    return "";
  const clang::TemplateArgumentList& arguments = instance->getTemplateArgs();
  const clang::QualType second = arguments[1].getAsType();
  return instance->getName() == "duration" ? second.getAsString()
                                           : arguments[0].getAsType().getAsString() + unit_of(second);
}

bool describe_library_type(const Context& context, const clang::RecordDecl& record, ShapeReader& reader, Shape& shape) {
  if (record.getName() == "_IO_FILE") {
    shape.family = Family::Stream;
    shape.name = "FILE";
    return true;
  }
  const auto* instance = llvm::dyn_cast<Instance>(&record);
  if (instance == nullptr || context.is_in_project(record)) return false;
  if (describe_iterator(*instance, reader, shape)) return true;
  if (!instance->isInStdNamespace() && !instance->getQualifiedNameAsString().starts_with("std::chrono::")) return false;
  const Family family = family_of(instance->getName());
  const bool is_its_fields = is_listed(instance->getName(), "pair duration time_point array");
  if ((family == Family::None && !is_its_fields) || !complete(context, *instance)) return false;
  shape.size = context.ast.getTypeSizeInChars(context.ast.getRecordType(instance)).getQuantity();
  if (is_its_fields) {
    shape.kind = Shape::Kind::Record;
    shape.unit = unit_of(context.ast.getRecordType(instance));
    shape.fields = reader.fields_of(*instance->getDefinition());
    return true;
  }

  for (const clang::QualType part : parts_of(*instance, family)) shape.parts.push_back(reader.shape_of(part));
  if (shape.parts.empty()) return false;
  shape.family = family;
  if (family == Family::Callable) shape.parts = context.index.shapes[shape.parts.front()].parts;
  if (family == Family::View) {
    const clang::TemplateArgumentList& arguments = instance->getTemplateArgs();
    const bool is_span = instance->getName() == "span";
    shape.points_to_const = !is_span || arguments[0].getAsType().isConstQualified();
    if (is_span && !arguments[1].getAsIntegral().isAllOnes()) shape.count = arguments[1].getAsIntegral().getZExtValue();
  }
  return true;
}

}  // namespace equiv::probe
