// A type layout and a value domain are each of one of many kinds. Each kind is a struct with only its own fields, and
// the member `kind` is a std::variant of them. This is how to ask for one:
//
//   if (shape.is<layout::Record, layout::Array>()) ...
//   if (const auto* array = shape.get_if<layout::Array>()) return array->count;
#pragma once

#include <type_traits>
#include <variant>

namespace equiv {

template <class Self>
struct HasKind {
  template <class... Kinds>
  bool is() const {
    return (std::holds_alternative<Kinds>(static_cast<const Self&>(*this).kind) || ...);
  }

  // Null if it is of another kind.
  template <class Kind>
  const Kind* get_if() const {
    return std::get_if<Kind>(&static_cast<const Self&>(*this).kind);
  }
  template <class Kind>
  Kind* get_if() {
    return std::get_if<Kind>(&static_cast<Self&>(*this).kind);
  }

  // Throws if it is of another kind.
  template <class Kind>
  const Kind& as() const {
    return std::get<Kind>(static_cast<const Self&>(*this).kind);
  }
  template <class Kind>
  Kind& as() {
    return std::get<Kind>(static_cast<Self&>(*this).kind);
  }
};

// The address of a field that several kinds have; null in the others.
#define EQUIV_FIND_FIELD(Type, kind, field)                       \
  std::visit(                                                     \
      [](auto& one) -> std::add_pointer_t<Type> {                 \
        if constexpr (requires { one.field; }) return &one.field; \
        return nullptr;                                           \
      },                                                          \
      kind)

// What that points to; or else false, or empty.
template <class T>
const T& or_default(const T* field) {
  static const T kDefault{};
  return field != nullptr ? *field : kDefault;
}

}  // namespace equiv
