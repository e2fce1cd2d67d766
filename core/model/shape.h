// A Shape is what one version of a program means by a type: its kind and its layout, with typedefs and macros gone.
// Shapes name one another by index into a table, because types can be recursive.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace equiv {

using ShapeId = std::uint32_t;

struct Shape {
  // Opaque is any type whose contents callers cannot see or equiv cannot describe: an incomplete struct, a class
  // with private state, a union, a function.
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
  };

  Kind kind = Kind::Opaque;
  std::string name;
  std::uint64_t size = 0;  // in bytes
  bool is_signed = false;
  bool is_character = false;  // plain char, the stuff of C strings
  bool is_flag_set = false;   // an enum whose enumerators are meant to be combined
  bool is_object = false;     // an Opaque that only an API can build, as against one that equiv cannot describe
  std::vector<Enumerator> enumerators;
  std::vector<Field> fields;
  ShapeId element = 0;  // of an Array or a Pointer
  std::uint64_t count = 0;
  bool points_to_const = false;
  bool is_reference = false;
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

}  // namespace equiv
