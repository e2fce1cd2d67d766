#include "core/model/form.h"

#include <stdexcept>

namespace equiv {

bool Form::is_number() const {
  return is<domain::Bool, domain::Integer, domain::Float, domain::Enum, domain::Retyped>();
}

bool Form::is_c_data() const {
  return is_number() || is<domain::Hidden, domain::Record, domain::Array, domain::Pointer>();
}

bool Form::is_standard() const {
  return is<domain::Container, domain::Tuple, domain::Variant, domain::Union, domain::Interface>();
}

bool Form::is_unfilled() const { return is<domain::Hidden>() || or_default(get_if<domain::Pointer>()).is_output_only; }

bool Form::is_signed() const { return or_default(EQUIV_FIND_FIELD(const bool, kind, is_signed)); }
bool Form::is_character() const { return or_default(get_if<domain::Integer>()).is_character; }
bool Form::is_nullable() const { return or_default(EQUIV_FIND_FIELD(const bool, kind, is_nullable)); }
bool Form::is_writable() const { return or_default(EQUIV_FIND_FIELD(const bool, kind, is_writable)); }
Both<bool> Form::is_by_value() const { return or_default(EQUIV_FIND_FIELD(const Both<bool>, kind, is_by_value)); }
bool Form::is_closure() const { return or_default(get_if<domain::Callback>()).is_closure; }
bool Form::is_comparator() const { return or_default(get_if<domain::Callback>()).is_comparator(); }

bool Form::points_to(domain::PointerExtent extent) const {
  return is<domain::Pointer>() && as<domain::Pointer>().extent == extent;
}

bool Form::is_passed(domain::ObjectPassing passing) const {
  return is<domain::Object>() && as<domain::Object>().passing == passing;
}

const std::vector<domain::Member>& Form::members() const {
  return or_default(EQUIV_FIND_FIELD(const std::vector<domain::Member>, kind, members));
}

const domain::Spellings& Form::spellings() const {
  return or_default(EQUIV_FIND_FIELD(const domain::Spellings, kind, spellings));
}

std::optional<ContainerFamily> Form::family() const {
  return is<domain::Container>() ? std::optional(as<domain::Container>().family) : std::nullopt;
}

std::optional<domain::ElementSequence> Form::run() const {
  if (const auto* pointer = get_if<domain::Pointer>())
    return domain::ElementSequence{pointer->element, pointer->extent, pointer->count, pointer->is_terminated};
  if (const auto* array = get_if<domain::Array>())
    return domain::ElementSequence{array->element, domain::PointerExtent::Counted, array->count};
  if (const auto* container = get_if<domain::Container>())
    return domain::ElementSequence{container->element, container->extent, container->count};
  return std::nullopt;
}

FormId Form::element() const {
  if (const FormId* found = EQUIV_FIND_FIELD(const FormId, kind, element)) return *found;
  throw std::out_of_range(name + " has no element");
}

void Form::set_element(FormId id) {
  if (FormId* found = EQUIV_FIND_FIELD(FormId, kind, element)) *found = id;
}

void Form::set_nullable(bool can_be_null) {
  if (bool* found = EQUIV_FIND_FIELD(bool, kind, is_nullable)) *found = can_be_null;
}

}  // namespace equiv
