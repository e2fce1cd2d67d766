// A Value is an input, or part of an outcome, free of addresses, padding and layout, so that it means the same to
// both versions. Its Form (form.h) says which members are in use:
//
//   Bool, Integer, Float   bits, zero-extended
//   Enum                   bits, in the old version's numbering
//   Retyped                in an input, bits as for the old type; in an outcome, the magnitude in bits and the sign in
//                          bytes, or the bits of a double
//   Record                 items, one for each member; that of a Length, End or Added member is ignored;
//                          of the arguments, bits says how many of the last are left to their defaults;
//                          the item of a member that may be negative or overlap says in its bits how, or 0 for not;
//                          for that of an argument which is one object with another, see aliases.h
//   Array, Pointer         its elements: packed little-endian in bytes if is_packed(element), else in items;
//                          a string's terminator is left out
//   Container              its elements, as for an Array
//   Tuple, Variant, Union  items, one for each member that it holds; bits says which is the first
//   Object                 in an input, bits is the label of the step that made it
//   Callback               in an input, items holds what it returns, call by call
//   Stream                 bytes is its contents; in an outcome, bits is its state and its position
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace equiv {

struct Value {
  enum class State : std::uint8_t {
    Present,
    Absent,  // a null pointer, or a global left as the program starts it
    Alias,   // in an input, a pointer equal to the member that it may alias; in an outcome, the place that bytes names
    Unseen,  // in an outcome, something that could not be looked at; it differs from nothing but a null pointer
    Near,    // in an outcome, a double that another may miss by a tolerance: see make_near()
  };

  State state = State::Present;
  std::uint64_t bits = 0;
  std::string bytes;
  std::vector<Value> items;

  // Empties it but for its items, whose storage the next input or outcome will reuse.
  void reset(State fresh) {
    state = fresh;
    bits = 0;
    bytes.clear();
  }
  bool operator==(const Value&) const = default;
};

// Two floats agree if they are within either of these of each other.
struct Tolerance {
  double relative = 0;  // to the larger magnitude
  double absolute = 0;

  bool is_set() const { return relative > 0 || absolute > 0; }
};

void make_near(double real, const Tolerance& tolerance, Value& value);

// Whether two observed values are provably different.
bool differ(const Value& a, const Value& b);

// Appends a compact encoding to `out`.
void encode(const Value& value, std::string& out);
std::string encoding_of(const Value& value);

// Reuses the storage of `value`. Returns false, leaving it unspecified, if `encoded` is not one whole value.
bool decode(std::string_view encoded, Value& value);

}  // namespace equiv
