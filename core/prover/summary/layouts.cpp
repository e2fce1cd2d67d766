#include "core/prover/summary/layouts.h"

#include <fmt/format.h>

namespace equiv::prover::summary {
namespace {

using Kind = ValueSort::Kind;

constexpr std::uint64_t kLargestSpelledOut = 64;

Kind kind_of(const Shape& shape) {
  if (shape.is<layout::Bool>()) return Kind::Bool;
  if (shape.is<layout::Integer, layout::Enum>()) return Kind::Integer;
  if (shape.is<layout::Float>()) return Kind::Float;
  if (shape.is<layout::Record>()) return Kind::Record;
  if (shape.is<layout::Array>()) return Kind::Array;
  return shape.is<layout::Pointer>() ? Kind::Pointer : Kind::Unknown;
}

// "ns::Ring" for LLVM's "class.ns::Ring.3".
std::string tag_of(const llvm::StructType& record) {
  return record.hasName() ? record.getName().split('.').second.split('.').first.str() : "";
}

}  // namespace

ValueSort sort_of(const llvm::Type& type) {
  if (type.isPointerTy()) return {Kind::Pointer};
  if (type.isIntegerTy(1)) return kTruth;
  return {type.isFloatingPointTy() ? Kind::Float : Kind::Integer};
}

std::string type_name(const ValueSort& sort, unsigned width) {
  if (sort.kind == Kind::Bool || width == 1) return "bool";
  if (sort.kind == Kind::Pointer)
    return (sort.element != nullptr && !sort.element->name.empty() ? sort.element->name : "void") + " *";
  if (sort.kind == Kind::Float) return width == 32 ? "float" : (width == 64 ? "double" : "long double");
  const bool is_signed = sort.is_signed.value_or(true);
  if (width == 8 || width == 16) return fmt::format("{}int{}_t", is_signed ? "" : "u", width);
  if (width <= 32) return is_signed ? "int" : "unsigned";
  return (is_signed ? "" : "unsigned ") +
         (width <= 64 ? "long" : (width <= 128 ? "__int128" : fmt::format("_BitInt({})", width)));
}

std::optional<std::vector<Layout::Field>> scalars_of(const Layout& layout) {
  if (layout.is_scalar()) return {{{.layout = &layout}}};
  if (layout.kind == Kind::Unknown || layout.has_unnamed_parts || layout.size > kLargestSpelledOut) return std::nullopt;
  std::vector<Layout::Field> parts;
  for (const Layout::Field& field : layout.fields) parts.push_back({'.' + field.name, field.offset, field.layout});
  for (std::uint64_t offset = 0; layout.kind == Kind::Array && offset < layout.size; offset += layout.element->size)
    parts.push_back({fmt::format("[{}]", parts.size()), offset, layout.element});

  std::vector<Layout::Field> scalars;
  for (const Layout::Field& part : parts) {
    const auto inner = scalars_of(*part.layout);
    if (!inner) return std::nullopt;
    for (const Layout::Field& scalar : *inner)
      scalars.push_back({part.name + scalar.name, part.offset + scalar.offset, scalar.layout});
  }
  return scalars;
}

const Layout& Layouts::of(ShapeId id) {
  const Shape& shape = subject_.shapes->at(id);
  // A shape keeps private fields to itself, but the IR has them.
  for (const char* key : {"class.", "struct."}) {
    llvm::StructType* record =
        shape.is<layout::Object>() ? llvm::StructType::getTypeByName(module_.getContext(), key + shape.name) : nullptr;
    if (record != nullptr && record->isSized()) return of(*record);
  }
  const auto [entry, is_new] = by_shape_.try_emplace(id);
  Layout& layout = entry->second;
  if (!is_new) return layout;
  layout = {{kind_of(shape), shape.is_signed()}, shape.size, shape.spelling};
  if (layout.kind == Kind::Pointer || layout.kind == Kind::Array) layout.element = &of(shape.element());
  for (const layout::Field& field : shape.fields()) {
    const bool is_plain = layout.kind == Kind::Record && field.bit_width == 0 && !field.name.empty();
    if (is_plain) layout.fields.push_back({field.name, field.bit_offset / 8, &of(field.shape)});
    layout.has_unnamed_parts |= !is_plain;
  }
  return layout;
}

const Layout& Layouts::of(llvm::Type& type) {
  auto* record = llvm::dyn_cast<llvm::StructType>(&type);
  const std::string tag = record != nullptr ? tag_of(*record) : "";
  const std::uint64_t size = type.isSized() ? module_.getDataLayout().getTypeAllocSize(&type).getFixedValue() : 0;
  for (const auto& [id, shape] : llvm::enumerate(*subject_.shapes)) {
    if (shape.is<layout::Record>() && !tag.empty() && shape.name == tag && shape.size == size) return of(id);
  }
  const auto [entry, is_new] = by_type_.try_emplace(&type);
  Layout& layout = entry->second;
  if (!is_new) return layout;
  layout = {sort_of(type), size, tag};
  if (type.isArrayTy()) {
    layout.kind = Kind::Array;
    layout.element = &of(*type.getArrayElementType());
  } else if (record != nullptr && size > 0) {
    add_fields(*record, layout);
  } else if (type.isIntOrPtrTy() || type.isFloatingPointTy()) {
    layout.name = type_name(layout, 8 * size);
  } else {
    layout.kind = Kind::Unknown;
  }
  return layout;
}

void Layouts::add_fields(llvm::StructType& record, Layout& layout) {
  layout.kind = Kind::Record;
  layout.has_unnamed_parts = true;
  // Bit-fields, and the members of a union, share their place.
  std::map<std::uint64_t, std::set<std::string>> names;
  for (const auto& unit : subject_.units) {
    for (const auto& [member, bit_offset] : unit->member_values) {
      if (member.starts_with(layout.name + '.')) names[bit_offset].insert(member.substr(layout.name.size() + 1));
    }
  }
  for (const auto& [position, type] : llvm::enumerate(record.elements())) {
    const std::uint64_t offset = module_.getDataLayout().getStructLayout(&record)->getElementOffset(position);
    const Layout& field = of(*type);
    const auto named = names.find(8 * offset);
    if (named == names.end() || named->second.size() > 1 || named->second.begin()->empty()) continue;
    if (std::next(named) == names.end() || std::next(named)->first >= 8 * (offset + field.size))
      layout.fields.push_back({*named->second.begin(), offset, &field});
  }
}

}  // namespace equiv::prover::summary
