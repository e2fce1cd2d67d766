// A Form is a value domain: the values that one argument, result or part of either can take. Where a Shape describes
// a type in one version, a Form describes a value in both: fields and enumerators are paired by name, and each pointer
// has a meaning. For `int sum(const int *v, size_t n)`:
//
//   arguments = Record{ v: Pointer(Sized) to Integer,  n: Integer, the Length of member 0 }
//
// A kind's fields have the names under which json.cpp stores them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/applied_rules.h"
#include "core/model/container_family.h"
#include "core/model/fact.h"
#include "core/model/kinds.h"
#include "core/model/side.h"

namespace equiv {

using FormId = std::uint32_t;
using ClassId = std::uint32_t;

// Whether callers pass some unusual kind of input. A proof covers it unless it is Impossible.
enum class Likelihood { Impossible, Doubtful, Likely };

namespace domain {

// What a Callback does in earnest. How often memory is asked for, or two things are compared, is no behaviour, so
// such calls are not recorded.
enum class CallbackPurpose {
  None,
  Allocates,
  AllocatesZeroed,
  Resizes,
  Frees,
  // These are comparators, of the two members that are not Hidden.
  Compares,  // as strcmp does
  Precedes,  // as < does
  Equates,
};

// What becomes of an Object.
enum class ObjectPassing {
  Lent,      // an argument that stays the caller's; a result that may or may not be
  Kept,      // an argument that another may come to own, so it has to be the caller's until then
  Held,      // an argument that the first object has to hold already
  Spent,     // an argument that is freed, destroyed or moved from
  Blank,     // zeroed memory, which the call initialises
  Received,  // a pointer to a pointer, which the call sets
  Given,     // a result that is the caller's
  Shared,    // a result or an argument that a smart pointer counts
  Copied,    // an element of a container, which gets a copy of it
};

// How much lies behind a pointer.
enum class PointerExtent {
  One,      // a single element
  Counted,  // exactly `count` elements
  String,   // a C string, and not a byte more
  Sized,    // as many elements as a Length or End member says
  Guessed,  // nobody says: it is given generous room, and running past that is not the function's fault
  Handle,   // only in an outcome: what is behind it is not compared, only whether it is null or an argument
};

struct Enumerator {
  std::string name;
  Both<std::uint64_t> value;
  bool only_counts = false;  // it is the number of the others, and no more likely than a value with no name
};

struct Member {
  enum class Role {
    Free,
    Length,    // the number of elements of its partner
    End,       // the pointer just past its partner's elements
    MayAlias,  // free, or else equal to its partner, which comes before it
    Added,     // a parameter that only the new version has, and that takes its default
  };

  std::string name;
  FormId form = 0;
  Both<std::uint64_t> bit_offset;
  std::uint32_t bit_width = 0;  // 0 unless it is a bit-field
  Role role = Role::Free;
  std::uint32_t partner = 0;
  Both<std::uint64_t> default_bits;  // of a parameter that a call leaves out
  bool is_as_long = false;           // a Free buffer that has as many elements as its partner
  bool may_be_negative = false;      // a Length, which then says nothing of its partner
  // Of a parameter that is one object with another: see aliases.h. If Doubtful, the old version's runs decide.
  Likelihood aliasing = Likelihood::Doubtful;
  // A contract with either of these is not plain.
  bool may_overlap = false;               // a Free buffer that may share memory with its partner
  std::vector<std::uint32_t> dimensions;  // the members whose product is the number of this buffer's elements

  bool has_own_value() const { return role == Role::Free || role == Role::MayAlias; }
};

// Neither filled (it is all zero bits) nor compared: void, or a pointer that the function never follows.
struct Hidden {};

struct Bool {};
struct Float {};

struct Integer {
  bool is_signed = false;
  bool is_character = false;
};

struct Enum {
  bool is_signed = false;
  bool is_flag_set = false;  // any union of the enumerators is valid
  std::vector<Enumerator> enumerators;
  Likelihood unnamed_values = Likelihood::Doubtful;
};

// A number whose type has changed. As an input it is a value of the old type, converted for the new version as C would
// convert it; in an outcome the two are compared as numbers.
struct Retyped {
  Both<FormId> types;          // each version's own, paired with itself
  bool is_restricted = false;  // only the values that both of those can hold are likely
};

// A struct, or the arguments of a call.
struct Record {
  std::vector<Member> members;
  std::uint64_t count = 0;  // the most arguments that a call is tried without; none unless a default has changed
};

struct Array {
  FormId element = 0;
  std::uint64_t count = 0;
};

struct Pointer {
  FormId element = 0;
  PointerExtent extent = PointerExtent::One;
  // Of a Counted one; the most that a Sized one's Length can say. For a result, the position of its length, from 1.
  std::uint64_t count = 0;
  bool is_extent_guessed = false;  // from names or from the new version, so a proof may not rest on it
  bool is_terminated = false;      // a zero follows the elements, which hold none themselves
  bool is_nullable = false;        // null is likely
  bool is_never_null = false;      // by its type, an attribute or a rule
  bool is_writable = false;
  bool is_output_only = false;  // a field that the function may set but never reads, so it starts null
  bool is_spent = false;        // what it leads to may be moved from, and is not compared
  Both<bool> is_by_value;       // this version takes the One element itself, and the other a const reference to it
};

// How the driver writes a type. It is the type itself, unless the kind says otherwise.
using Spellings = Both<std::vector<std::string>>;

struct Container {
  ContainerFamily family = ContainerFamily::Vector;
  FormId element = 0;
  PointerExtent extent = PointerExtent::Sized;
  std::uint64_t count = 0;   // as of a Pointer
  bool is_writable = false;  // of a View
  Spellings spellings;
};

struct Tuple {
  std::vector<Member> members;
  Spellings spellings;
};

struct Variant {
  std::vector<Member> members;
  Spellings spellings;
};

// It is set through one of its members.
struct Union {
  std::vector<Member> members;
};

// It is made and compared only by calls.
struct Object {
  ClassId class_id = 0;
  ObjectPassing passing = ObjectPassing::Lent;
  bool is_nullable = false;
  bool is_writable = false;
  Both<bool> is_by_value;
};

// A function that the caller supplies, or a stub.
struct Callback {
  std::vector<Member> members;  // its parameters
  FormId element = 0;           // one answer: a Record of its result, and of what it puts behind each output parameter
  CallbackPurpose service = CallbackPurpose::None;
  bool is_closure = false;  // a std::function
  bool is_nullable = false;
  bool never_returns = false;
  Spellings spellings;  // unless it is a closure, its result and its parameters

  bool is_comparator() const {
    return service == CallbackPurpose::Compares || service == CallbackPurpose::Precedes ||
           service == CallbackPurpose::Equates;
  }
  bool allocates() const {
    return service == CallbackPurpose::Allocates || service == CallbackPurpose::AllocatesZeroed ||
           service == CallbackPurpose::Resizes;
  }
};

// A pointer to an abstract class that the caller implements.
struct Interface {
  std::vector<Member> members;  // a Callback for each pure method
  bool is_nullable = false;
  Spellings spellings;  // the class, and then the qualifiers of each method
};

struct Stream {
  FormId element = 0;  // a Pointer to its contents
  bool is_nullable = false;
};

// The last named argument of a variadic function, with those that follow it.
struct Variadic {
  FormId element = 0;           // a format or a count
  std::vector<Member> members;  // the kinds of further argument, each named for its conversion
};

using Kind = std::variant<Hidden, Bool, Integer, Float, Enum, Retyped, Record, Array, Pointer, Container, Tuple,
                          Variant, Union, Object, Callback, Interface, Stream, Variadic>;

// What an Array, a Pointer and a Container have in common.
struct ElementSequence {
  FormId element = 0;
  PointerExtent extent = PointerExtent::One;
  std::uint64_t count = 0;
  bool is_terminated = false;

  bool varies_in_length() const {
    return extent == PointerExtent::String || extent == PointerExtent::Sized || extent == PointerExtent::Guessed;
  }
};

}  // namespace domain

struct Form : HasKind<Form> {
  domain::Kind kind;
  std::string name;
  Both<std::uint64_t> size;  // in bytes
  // It has to be made, and in a way that plain C data does not; so a proof may not take it for that.
  bool is_input = false;
  AppliedRules rules;
  std::vector<InputFact> facts;  // about the members of a Record, or each call of a Callback

  bool is_number() const;
  // Whether it is one of C's own kinds of data.
  bool is_c_data() const;
  // Whether it is a Container, a Tuple, a Variant, a Union or an Interface.
  bool is_standard() const;
  // Whether no input sets it, so that it starts as zero bits.
  bool is_unfilled() const;
  bool is_same_kind(const Form& other) const { return kind.index() == other.kind.index(); }

  // Each is false or empty for the kinds that have no such thing.
  bool is_signed() const;
  bool is_character() const;
  bool is_nullable() const;
  bool is_writable() const;
  Both<bool> is_by_value() const;
  bool is_closure() const;
  bool is_comparator() const;
  bool points_to(domain::PointerExtent extent) const;
  bool is_passed(domain::ObjectPassing passing) const;
  bool is_made_by_call() const {
    return is_passed(domain::ObjectPassing::Blank) || is_passed(domain::ObjectPassing::Received);
  }
  const std::vector<domain::Member>& members() const;
  const domain::Spellings& spellings() const;
  std::optional<ContainerFamily> family() const;
  std::optional<domain::ElementSequence> run() const;

  // Throws std::out_of_range for a kind that has none.
  FormId element() const;
  void set_element(FormId id);
  // Does nothing to a kind that has no null.
  void set_nullable(bool can_be_null);
};

}  // namespace equiv
