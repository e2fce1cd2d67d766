// A Shape is a type layout: what one version of a program means by a type, with typedefs and macros gone. Shapes name
// one another by index into a table, because types can be recursive.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/comment.h"
#include "core/model/container_family.h"
#include "core/model/kinds.h"

namespace equiv {

using ShapeId = std::uint32_t;

namespace layout {

struct Enumerator {
  std::string name;
  std::uint64_t value = 0;  // zero-extended from the enum's size
};

struct Field {
  std::string name;
  ShapeId shape = 0;
  std::uint64_t bit_offset = 0;
  std::uint32_t bit_width = 0;  // 0 unless it is a bit-field
  std::vector<Comment> comments;
};

struct Base {
  ShapeId shape = 0;
  std::uint64_t offset = 0;  // in bytes
};

struct Method {
  std::string name;
  std::string qualifiers;  // such as "const noexcept"
  ShapeId shape = 0;       // a Function, without its object
};

// A type that equiv cannot describe.
struct Unknown {
  bool is_signed = false;  // as __int128 is
};

struct Void {};
struct Bool {};
struct Float {};

struct Integer {
  bool is_signed = false;
  bool is_character = false;  // plain char, the stuff of C strings
};

struct Enum {
  bool is_signed = false;
  bool is_flag_set = false;  // its enumerators are meant to be combined
  std::vector<Enumerator> enumerators;
};

// A struct that is no more than its fields.
struct Record {
  std::vector<Field> fields;
  std::string home;                // the file of the project that first declares it
  std::string unit;                // what the count of a duration or a point in time is of
  bool is_called_private = false;  // its comment tells callers to leave its fields alone
};

struct Union {
  std::vector<Field> fields;
};

struct Array {
  ShapeId element = 0;
  std::uint64_t count = 0;
};

struct Pointer {
  enum class Syntax { Pointer, Reference, RvalueReference, Iterator };  // the last is a class that holds just a pointer

  ShapeId element = 0;
  Syntax syntax = Syntax::Pointer;
  bool points_to_const = false;
  std::string alias;  // the project's typedef for a pointer to char or void, which may be a handle
};

// A type of the project that only its API can build: an incomplete struct, or a class with private state.
struct Object {
  std::string home;
  std::vector<Field> fields;         // the public ones
  std::vector<Base> bases;           // all that are public and not virtual, however far up
  std::vector<Method> pure_methods;  // what a class derived from it has to define
  std::vector<ShapeId> parts;        // what iterating over it yields, if it can be iterated over
  std::optional<ShapeId> numbers;    // a Record of all its fields, if they are mere numbers
  bool is_aggregate = false;         // callers set its public fields
};

struct Function {
  std::vector<ShapeId> parts;  // its result, and then its parameters
  bool is_variadic = false;
};

// A std::function.
struct Callable {
  std::vector<ShapeId> parts;  // as of a Function
};

struct Container {
  ContainerFamily family = ContainerFamily::Vector;
  ShapeId element = 0;
  std::uint64_t count = 0;       // of a View of fixed extent
  bool points_to_const = false;  // of a View
};

struct Tuple {
  std::vector<ShapeId> parts;
};

struct Variant {
  std::vector<ShapeId> parts;
};

// FILE, or an iostream of char.
struct Stream {
  std::vector<ShapeId> parts;  // an iostream's character
};

using Kind = std::variant<Unknown, Void, Bool, Integer, Float, Enum, Record, Union, Array, Pointer, Object, Function,
                          Callable, Container, Tuple, Variant, Stream>;

}  // namespace layout

struct Shape : HasKind<Shape> {
  layout::Kind kind;
  std::string name;
  std::string spelling;    // as a driver at the end of the file can write it
  std::uint64_t size = 0;  // in bytes
  bool is_copyable = true;
  bool is_thrown = false;  // by some function of the unit

  bool is_number() const;
  // Whether the language or its library says what it is made of, although its bytes are private.
  bool is_standard() const;
  // Whether equiv cannot lay out its bytes for itself.
  bool is_opaque() const;
  // All that are opaque count as one kind.
  bool is_same_kind(const Shape& other) const;

  // Each is false or empty for the kinds that have no such thing.
  bool is_signed() const;
  bool is_character() const;
  bool is_reference() const;
  bool is_rvalue() const;
  bool is_iterator() const;
  bool points_to_const() const;
  bool is_called_private() const;
  const std::string& alias() const;
  const std::string& home() const;
  const std::string& unit() const;
  const std::vector<layout::Field>& fields() const;
  std::optional<ContainerFamily> family() const;
  std::vector<ShapeId> parts() const;  // a Container's one part is its element

  // Throws unless it is an Array, a Pointer or a Container.
  ShapeId element() const;
};

using ShapeTable = std::vector<Shape>;

// A shape together with the table in which its parts are found.
struct Type {
  std::shared_ptr<const ShapeTable> table;
  ShapeId id = 0;

  const Shape& operator*() const { return table->at(id); }
  const Shape* operator->() const { return &table->at(id); }
  Type part(ShapeId shape) const { return {table, shape}; }
  Type element() const { return part((*this)->element()); }
};

// Whether it is such a shape, or has a field or an element that is.
template <class Matches>
bool holds_any(const ShapeTable& shapes, ShapeId id, const Matches& matches) {
  const Shape& shape = shapes.at(id);
  if (matches(shape)) return true;
  if (shape.is<layout::Array>()) return holds_any(shapes, shape.element(), matches);
  return std::ranges::any_of(shape.fields(),
                             [&](const layout::Field& field) { return holds_any(shapes, field.shape, matches); });
}

}  // namespace equiv
