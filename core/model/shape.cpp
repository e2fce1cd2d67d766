#include "core/model/shape.h"

#include <stdexcept>

namespace equiv {
namespace {

using Syntax = layout::Pointer::Syntax;

Syntax syntax_of(const Shape& shape) { return or_default(EQUIV_FIND_FIELD(const Syntax, shape.kind, syntax)); }

}  // namespace

bool Shape::is_number() const { return is<layout::Bool, layout::Integer, layout::Float, layout::Enum>(); }

bool Shape::is_standard() const {
  return is<layout::Function, layout::Callable, layout::Container, layout::Tuple, layout::Variant, layout::Stream>();
}

bool Shape::is_opaque() const { return is_standard() || is<layout::Unknown, layout::Union, layout::Object>(); }

bool Shape::is_same_kind(const Shape& other) const {
  return kind.index() == other.kind.index() || (is_opaque() && other.is_opaque());
}

bool Shape::is_signed() const { return or_default(EQUIV_FIND_FIELD(const bool, kind, is_signed)); }
bool Shape::is_character() const { return or_default(get_if<layout::Integer>()).is_character; }
bool Shape::is_reference() const { return syntax_of(*this) == Syntax::Reference || is_rvalue(); }
bool Shape::is_rvalue() const { return syntax_of(*this) == Syntax::RvalueReference; }
bool Shape::is_iterator() const { return syntax_of(*this) == Syntax::Iterator; }
bool Shape::points_to_const() const { return or_default(EQUIV_FIND_FIELD(const bool, kind, points_to_const)); }
bool Shape::is_called_private() const { return or_default(get_if<layout::Record>()).is_called_private; }
const std::string& Shape::alias() const { return or_default(get_if<layout::Pointer>()).alias; }
const std::string& Shape::home() const { return or_default(EQUIV_FIND_FIELD(const std::string, kind, home)); }
const std::string& Shape::unit() const { return or_default(get_if<layout::Record>()).unit; }

const std::vector<layout::Field>& Shape::fields() const {
  return or_default(EQUIV_FIND_FIELD(const std::vector<layout::Field>, kind, fields));
}

std::optional<ContainerFamily> Shape::family() const {
  return is<layout::Container>() ? std::optional(as<layout::Container>().family) : std::nullopt;
}

std::vector<ShapeId> Shape::parts() const {
  if (is<layout::Container>()) return {element()};
  return or_default(EQUIV_FIND_FIELD(const std::vector<ShapeId>, kind, parts));
}

ShapeId Shape::element() const {
  if (const ShapeId* found = EQUIV_FIND_FIELD(const ShapeId, kind, element)) return *found;
  throw std::out_of_range(name + " has no element");
}

}  // namespace equiv
