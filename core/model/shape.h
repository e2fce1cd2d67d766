// A Shape is what one version of a program means by a type: its kind and its layout, with typedefs and macros gone.
// Shapes name one another by index into a table, because types can be recursive.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/model/comment.h"

namespace equiv {

using ShapeId = std::uint32_t;

// What an Opaque type is, where the language or its library says. Each is made of parts.
enum class Family {
  None,
  Function,  // its parts are its result and then its parameters
  Callable,  // std::function, with the same parts
  Text,      // std::string and its wide kin
  Vector,
  View,    // string_view, span, initializer_list: its parts lie elsewhere
  Nodes,   // deque, list, set, map
  Hashed,  // unordered_set, unordered_map
  Optional,
  Owner,   // unique_ptr
  Sharer,  // shared_ptr
  Variant,
  Tuple,
  Stream,  // FILE, and the iostreams of char
  // Only a Form is of these two.
  Union,      // it is set through one of its members
  Interface,  // an abstract class that the caller implements, with a Callback among its members for each pure method
};

struct Shape {
  // Opaque is any type whose bytes equiv cannot lay out for itself: an incomplete struct, a class with private state,
  // a container, a union, a function.
  enum class Kind { Opaque, Void, Bool, Integer, Float, Enum, Record, Array, Pointer };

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

  Kind kind = Kind::Opaque;
  Family family = Family::None;
  std::string name;
  std::string spelling;    // as a driver at the end of the file can write it
  std::string alias;       // the project's typedef for a pointer to char or void, which may be a handle
  std::string home;        // the file that first declares a record or a class
  std::string unit;        // what the count of a duration or a point in time is of
  std::uint64_t size = 0;  // in bytes
  bool is_signed = false;
  bool is_character = false;  // plain char, the stuff of C strings
  bool is_flag_set = false;   // an enum whose enumerators are meant to be combined
  bool is_object = false;     // an Opaque that only an API can build, as against one that equiv cannot describe
  bool is_aggregate = false;  // an object whose public fields callers set
  bool is_copyable = true;
  bool is_called_private = false;  // a Record whose comment tells callers to leave its fields alone
  bool is_union = false;           // an Opaque whose fields are public, and overlap
  bool is_thrown = false;          // by some function of the unit
  std::vector<Enumerator> enumerators;
  std::vector<Field> fields;         // of an object, the public ones
  std::vector<Base> bases;           // all that are public and not virtual, however far up
  std::vector<ShapeId> parts;        // see Family; of an object, what iterating over it yields
  std::vector<Method> pure_methods;  // what a class derived from it has to define
  ShapeId element = 0;               // of an Array or a Pointer; of an object of mere numbers, a Record of them
  std::uint64_t count = 0;           // of an Array, or a View of fixed extent
  bool points_to_const = false;
  bool is_reference = false;
  bool is_rvalue = false;    // a reference whose target may be moved from
  bool is_iterator = false;  // a class that holds just such a pointer
  bool is_variadic = false;
};

using ShapeTable = std::vector<Shape>;

// A shape together with the table in which its parts are found.
struct Type {
  std::shared_ptr<const ShapeTable> table;
  ShapeId id = 0;

  const Shape* operator->() const { return &table->at(id); }
  Type part(ShapeId shape) const { return {table, shape}; }
  Type element() const { return part((*this)->element); }
};

// Whether it is such a shape, or has a field or an element that is.
template <class Matches>
bool holds_any(const ShapeTable& shapes, ShapeId id, const Matches& matches) {
  const Shape& shape = shapes.at(id);
  if (matches(shape)) return true;
  if (shape.kind == Shape::Kind::Array) return holds_any(shapes, shape.element, matches);
  return std::ranges::any_of(shape.fields,
                             [&](const Shape::Field& field) { return holds_any(shapes, field.shape, matches); });
}

}  // namespace equiv
