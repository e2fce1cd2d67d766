// What a header gives to those who include it, as plain data that two versions can be compared by.
//
// Declarations are listed under each name by which callers can write them, so
//
//   namespace v1 { struct Size { int w; }; }  using v1::Size;
//
// gives v1::Size and Size, with one entity. A description says all that the declaration does, whether or not it
// matters: what may differ is for harmless.h to say. Function bodies are left to the engines.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace equiv::probe::api {

struct Field {
  std::string name;
  std::string type;
  std::string initialiser;
  std::uint32_t line = 0;
  std::uint64_t first_bit = 0;  // both are 0 unless its record has a Layout
  std::uint64_t end_bit = 0;
  bool is_private = false;
  bool starts_as_zero = false;
  bool has_lifetime_effects = false;  // by the project's code, in an order that only callers compile
  bool hides_inherited = false;
};

// Only of a record whose fields are all public.
struct Layout {
  std::uint64_t size = 0;
  std::uint64_t alignment = 0;

  bool operator==(const Layout&) const = default;
};

// Such as "noexcept", or "parameter 1" with the value "char *". A name's first word says what sort of facet it is.
using Facets = std::map<std::string, std::string>;

// The facets that a comparison looks at for their own sake.
inline constexpr const char* kAggregate = "aggregate";
inline constexpr const char* kBody = "body";  // a digest
inline constexpr const char* kCondition = "condition";
inline constexpr const char* kCLinkage = "extern-C";
inline constexpr const char* kDeleted = "deleted";
inline constexpr const char* kImplicitConstructor = "implicit-constructor";
inline constexpr const char* kPure = "pure";
inline constexpr const char* kStrongDefinition = "defined-in-each-includer";
inline constexpr const char* kVirtual = "virtual";
inline constexpr const char* kWritten = "written ";  // before the name of a special member

// An Option is a macro that callers may define. A Use is an expression that was asked about. An Include is one of the
// system's headers. Whatever has no kind of its own is Other, and is known by its text.
enum class Kind {
  Macro,
  Constant,
  Enumerator,
  Enum,
  Record,
  Alias,
  Using,
  Function,
  Concept,
  Pragma,
  Option,
  Use,
  Include,
  Other
};
// What is Indirect is not for callers to name, but a public declaration leads to it. It may go, but not change.
enum class Exposure { Public, Indirect, Private };

struct Declaration {
  Kind kind = Kind::Macro;
  Exposure exposure = Exposure::Public;
  std::string name;       // as callers write it
  std::string signature;  // tells it from the others of that name
  std::string entity;     // its own name in full
  std::string file;
  std::uint32_t line = 0;

  std::string meaning;              // any change to this reaches callers
  Facets facets;                    // all else that it says
  std::vector<std::string> uses;    // of a function: expressions that call it, and may have compiled without it
  std::set<std::string> symbols;    // of a function
  std::string type;                 // of a function whose address can be taken
  std::set<std::string> callbacks;  // the types of the functions that it can point to, take or hold
  std::string effect;               // what it does to callers who never name it; or empty
  std::string value;                // of a constant, or of a macro that was asked about; or empty
  std::string specialises;          // the template, if this takes over some of its instances

  std::optional<std::size_t> arity;          // of a macro that takes arguments
  bool is_variadic = false;                  // of a macro
  std::optional<std::string> expansion;      // of a macro that was asked about
  std::optional<std::string> captured_call;  // of an overload that was asked about; empty if it captures none
  bool may_be_count = false;                 // an enumerator that is placed and named as the count of the others
  bool may_go = false;               // callers see it, but its name or that of its header says that it is not for them
  bool has_outer_overloads = false;  // the system's, or in a namespace around its own
  bool is_special = false;           // a member that the compiler may supply instead
  bool needs_object = false;         // a method that is not static
  bool is_union = false;
  std::vector<Field> fields;
  std::optional<Layout> layout;
  std::vector<std::string> virtuals;  // those that a class introduces, in order
  // What its default constructor and its destructor do, where that is no more than to initialise its parts.
  std::map<std::string, std::string> plain_members;

  bool has(const std::string& facet) const { return facets.contains(facet); }
  void note(bool is_so, const std::string& facet, const std::string& detail = "") {
    if (is_so) facets[facet] = detail;
  }
};

using Api = std::vector<Declaration>;

// What costs too much to find out of every declaration, and is asked only where the versions differ.
struct DeferredQueries {
  std::map<std::string, std::optional<std::size_t>> macros;  // to expand, each with its arity
  std::set<std::string> new_overloads;                       // each as name and signature
  std::set<std::string> uses;                                // of new functions
  std::set<std::string> new_types;                           // which no old call can have passed

  bool is_empty() const { return macros.empty() && new_overloads.empty() && uses.empty(); }
  bool mentions_new_type(const std::string& text) const;
};

std::string serialise(const Api& api);
std::string serialise(const DeferredQueries& questions);
Api deserialise(const std::string& bytes);

}  // namespace equiv::probe::api
