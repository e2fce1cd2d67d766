// A Function is one definition in one version of the source, as the probe (the Clang front end in probe/) saw it.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "core/model/bounds.h"
#include "core/model/shape.h"

namespace equiv {

// What code does with a pointer. The type says little about what callers must pass; this says most of the rest.
enum class Use : std::uint32_t {
  Followed = 1U << 0,    // something is read or written through it
  Written = 1U << 1,     // something is written through it
  Indexed = 1U << 2,     // it reaches past its first element
  Scanned = 1U << 3,     // it is read up to a terminator
  NullTested = 1U << 4,  // outside an assert
  Rewound = 1U << 5,     // it reaches a fixed distance before its first element, as a handle with a header does
  Recast = 1U << 6,      // it is taken for a pointer to some other struct, or to a pointer
  Freed = 1U << 7,
  Escapes = 1U << 8,  // it goes where the probe cannot follow
  Roams = 1U << 9,    // how far it reaches is not a constant
  DeclaredNonNull = 1U << 10,
  Stored = 1U << 11,    // it is put in a field, an element or a global, and so outlives the call
  Listed = 1U << 12,    // it leads to pointers, which are read up to a null one
  Measured = 1U << 15,  // it is read up to a terminator with no limit, as by strlen
  // These are about the function itself, and not about its callees.
  Moved = 1U << 13,           // memmove copies between it and another parameter
  SignTested = 1U << 14,      // an integer that is tested for being negative or -1, outside an assert
  PositiveTested = 1U << 16,  // a signed one that is tested for being more than zero, outside an assert or a loop
  DeclaredRestrict = 1U << 17,
};

struct PointerUse {
  std::uint32_t bits = 0;
  std::set<std::uint32_t> equated_with;  // parameters that it is tested against with == or !=
  std::set<std::uint32_t> ordered_with;  // parameters that it is ordered against or subtracted from
  Bounds bounded_by;                     // integer parameters that decide how far it reaches

  bool has(Use use) const { return (bits & static_cast<std::uint32_t>(use)) != 0; }
  void add(Use use) { bits |= static_cast<std::uint32_t>(use); }
  void remove(Use use) { bits &= ~static_cast<std::uint32_t>(use); }
  // What these uses say about another pointer into the same memory.
  PointerUse after_shift() const;
  // What a callee's uses say about the pointer that it was given. `bounds` has those of each argument of the call.
  PointerUse seen_by_caller(bool is_shifted, const std::vector<Bounds>& bounds) const;
  void merge(const PointerUse& more);
  bool operator==(const PointerUse&) const = default;
};

struct Parameter {
  static constexpr std::uint32_t kUnstated = ~0U;

  std::string name;
  std::string spelling;  // of its type, as a driver in the same file can write it; a reference is spelled as a pointer
  ShapeId shape = 0;
  std::uint64_t declared_count = 0;  // the 4 of `int v[4]`
  // The positions of r and c in `int m[r][c]`, whose shape is then a pointer to int. The first may be kUnstated.
  std::vector<std::uint32_t> dimensions;
  std::string default_value;
  PointerUse use;
  std::vector<Comment> comments;  // at the typedef of its type
};

struct Literals {
  std::set<std::uint64_t> integers;  // sign-extended
  std::set<std::uint64_t> reals;     // the bits of doubles
  std::set<std::string> strings;
};

struct Function {
  enum class Kind {
    Free,         // callable without an object; static member functions too
    Method,       // needs an object: member functions, constructors and destructors
    Template,     // a pattern, which has no code of its own
    Variable,     // a global that other files can name; its initial value is its behaviour
    Initialiser,  // code that runs before main or after it
  };

  // A Method has its object as its first parameter, except a constructor, which has it as its result.
  enum class Role { Ordinary, Constructor, Destructor };

  Kind kind = Kind::Free;
  Role role = Role::Ordinary;
  std::string name;       // qualified, without parameters or template arguments
  std::string signature;  // for people
  std::string symbol;     // the linker's name
  std::string callee;     // what names it at the end of its file, or after its object's dot; empty if nothing does
  std::string path;       // how code outside the library names it; empty when it cannot
  std::string header;     // the public header through which it does
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t last_line = 0;
  bool is_public = false;
  bool is_variadic = false;
  bool is_instantiation = false;
  bool is_virtual = false;
  bool is_guarded = false;  // private or protected, and not to be called through a base either
  bool is_friend = false;   // found only through its arguments
  bool never_returns = false;
  std::vector<Parameter> parameters;
  std::vector<ShapeId> variadic_types;  // those that its own body takes with va_arg
  ShapeId result = 0;                   // a Variable's own shape
  std::vector<Comment> comments;

  bool has_receiver() const { return kind == Kind::Method && role != Role::Constructor; }
  // Of a Method.
  const Shape& class_in(const ShapeTable& shapes) const;
};

}  // namespace equiv
