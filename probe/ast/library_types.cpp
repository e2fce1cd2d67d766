// The types of the C and C++ libraries that equiv can make and compare although their insides are private.
#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

#include "core/model/text.h"
#include "probe/ast/shapes.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

using Instance = clang::ClassTemplateSpecializationDecl;

std::optional<ContainerFamily> family_of(std::string_view name) {
  static constexpr std::pair<ContainerFamily, std::string_view> kMembers[] = {
      {ContainerFamily::Text, "basic_string"},
      {ContainerFamily::Vector, "vector"},
      {ContainerFamily::View, "basic_string_view span initializer_list"},
      {ContainerFamily::Nodes, "deque list forward_list set multiset map multimap"},
      {ContainerFamily::Hashed, "unordered_set unordered_multiset unordered_map unordered_multimap"},
      {ContainerFamily::Optional, "optional"},
      {ContainerFamily::Owner, "unique_ptr"},
      {ContainerFamily::Sharer, "shared_ptr"},
  };
  const auto* found = std::ranges::find_if(kMembers, [&](const auto& entry) { return is_listed(name, entry.second); });
  return found != std::end(kMembers) ? std::optional(found->first) : std::nullopt;
}

// A record that is no more than its fields, and the kinds that are no containers.
constexpr std::string_view kRecords = "pair duration time_point array";
constexpr std::string_view kOtherKinds =
    "tuple variant function basic_istream basic_ostream basic_iostream basic_istringstream basic_ostringstream "
    "basic_stringstream";

// A function that only passes a container on does not make the compiler lay it out. A failure is not the unit's.
bool complete(const Context& context, const Instance& instance) {
  clang::DiagnosticsEngine& diagnostics = context.sema.getDiagnostics();
  diagnostics.setSuppressAllDiagnostics(true);
  const bool is_complete = context.sema.isCompleteType(instance.getLocation(), context.ast.getRecordType(&instance));
  diagnostics.setSuppressAllDiagnostics(false);
  return is_complete && !instance.isInvalidDecl();
}

clang::QualType member_type(const Instance& instance, llvm::StringRef name) {
  const auto* alias = find_in<clang::TypedefNameDecl>(instance, name);
  return alias != nullptr ? alias->getUnderlyingType() : clang::QualType();
}

layout::Kind container_of(const Instance& instance, ContainerFamily family, ShapeReader& reader) {
  const clang::TemplateArgumentList& arguments = instance.getTemplateArgs();
  const clang::QualType first = arguments[0].getAsType();
  if (is_smart_pointer(family) && first->isArrayType()) return layout::Unknown();
  const clang::QualType value =
      is_smart_pointer(family) || family == ContainerFamily::View ? first : member_type(instance, "value_type");
  layout::Container container{family, reader.shape_of(value.isNull() ? first : value)};
  const bool is_span = instance.getName() == "span";
  container.points_to_const = family == ContainerFamily::View && (!is_span || first.isConstQualified());
  if (is_span && !arguments[1].getAsIntegral().isAllOnes())
    container.count = arguments[1].getAsIntegral().getZExtValue();
  return container;
}

// Unknown, if it is of a variety that equiv does not know.
layout::Kind kind_of(const Instance& instance, ShapeReader& reader) {
  const std::string_view name = instance.getName();
  if (const std::optional<ContainerFamily> family = family_of(name)) return container_of(instance, *family, reader);
  if (is_listed(name, kRecords)) {
    return layout::Record{.fields = reader.fields_of(*instance.getDefinition()),
                          .unit = unit_of(instance.getASTContext().getRecordType(&instance))};
  }
  const clang::TemplateArgument& first = instance.getTemplateArgs()[0];
  if (name == "tuple" || name == "variant") {
    std::vector<ShapeId> parts;
    for (const clang::TemplateArgument& part : first.pack_elements())
      parts.push_back(reader.shape_of(part.getAsType()));
    if (parts.empty()) return layout::Unknown();
    return name == "tuple" ? layout::Kind(layout::Tuple{parts}) : layout::Variant{parts};
  }
  if (name == "function") return layout::Callable{reader[reader.shape_of(first.getAsType())].parts()};
  if (!first.getAsType()->isCharType()) return layout::Unknown();
  return layout::Stream{{reader.shape_of(first.getAsType())}};
}

bool describe_iterator(const Instance& instance, ShapeReader& reader, Shape& shape) {
  const bool appends = instance.isInStdNamespace() && instance.getName() == "back_insert_iterator";
  if (!appends && instance.getName() != "__normal_iterator") return false;
  const clang::QualType first = instance.getTemplateArgs()[0].getAsType();
  if (!appends && !first->isPointerType()) return false;
  const clang::QualType target = appends ? first : first->getPointeeType();
  shape.kind = layout::Pointer{reader.shape_of(target), layout::Pointer::Syntax::Iterator, target.isConstQualified()};
  shape.size = sizeof(void*);
  return true;
}

}  // namespace

std::string unit_of(clang::QualType type) {
  const auto* instance = dyn_cast_or_null<Instance>(type->getAsRecordDecl());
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
    shape.kind = layout::Stream();
    shape.name = "FILE";
    return true;
  }
  const auto* instance = dyn_cast<Instance>(&record);
  if (instance == nullptr || context.is_in_project(record)) return false;
  if (describe_iterator(*instance, reader, shape)) return true;
  if (!instance->isInStdNamespace() && !instance->getQualifiedNameAsString().starts_with("std::chrono::")) return false;
  const std::string_view name = instance->getName();
  if ((!family_of(name) && !is_listed(name, kRecords) && !is_listed(name, kOtherKinds)) ||
      !complete(context, *instance))
    return false;
  shape.size = context.ast.getTypeSizeInChars(context.ast.getRecordType(instance)).getQuantity();
  shape.kind = kind_of(*instance, reader);
  return !shape.is<layout::Unknown>();
}

}  // namespace equiv::probe
