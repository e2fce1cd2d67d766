// What a header gives to those who include it, as plain data that two versions can be compared by.
//
// Declarations are listed under each name by which callers can write them, so
//
//   namespace v1 { struct Size { int w; }; }  using v1::Size;
//
// gives v1::Size and Size, with one entity. Function bodies are left out, since the engines judge those.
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
};

// Only of a record whose fields are all public.
struct Layout {
  std::uint64_t size = 0;
  std::uint64_t alignment = 0;

  bool operator==(const Layout&) const = default;
};

// The abilities that a comparison looks at for their own sake. The rest are only compared and shown.
inline constexpr const char* kCalls = "calls";
inline constexpr const char* kOverriding = "overriding";
inline constexpr const char* kNotOverriding = "subclasses that do not override it";
inline constexpr const char* kPositionalInitialisers = "aggregate initialisation";
inline constexpr const char* kImplicitConstructor = "construction from the defaults of its fields";
inline constexpr const char* kCLinkage = "linking as a C function";

struct Declaration {
  // An Option is a macro that callers may define. A Use is an expression that was asked about.
  enum class Kind { Macro, Constant, Enumerator, Enum, Record, Alias, Using, Function, Concept, Pragma, Option, Use };
  // What is Indirect is not for callers to name, but a public declaration leads to it. It may go, but not change.
  enum class Exposure { Public, Indirect, Private };

  Kind kind = Kind::Macro;
  Exposure exposure = Exposure::Public;
  std::string name;       // as callers write it
  std::string signature;  // tells it from the others of that name
  std::string entity;     // its own name in full
  std::string file;
  std::uint32_t line = 0;

  std::string meaning;                 // any change to this reaches callers
  std::set<std::string> abilities;     // what callers may rely on; to gain one is harmless
  std::map<std::string, bool> traits;  // like abilities, but lost only where the question arises in both versions
  std::vector<std::string> uses;       // of a function: expressions that call it, and may have compiled without it
  std::string hides;                   // of a macro: what it changes in the system's headers; or empty
  std::string value;                   // what a declaration of another kind must have to stand in for it; or empty
  std::string specialises;             // the template, if this takes over some of its instances

  std::optional<std::vector<std::string>> parameters;  // a function's types; as many empty ones for a macro
  bool is_variadic = false;                            // of a macro
  std::optional<std::string> expansion;                // of a macro that was asked about
  std::optional<std::string> captured_call;            // of an overload that was asked about; empty if it captures none
  bool may_be_count = false;  // an enumerator that is placed and named as the count of the others
  bool may_go = false;        // callers see it, but its name or that of its header says that it is not for them
  bool is_guard = false;      // a deleted overload, which keeps calls from the others
  bool is_virtual = false;
  bool is_special = false;  // a constructor or an assignment, which the compiler may supply instead
  bool is_union = false;
  std::vector<Field> fields;
  std::optional<Layout> layout;
  std::vector<std::string> virtuals;  // those that a class introduces, in order
};

using Api = std::vector<Declaration>;

// What costs too much to find out of every declaration, and is asked only where the versions differ.
struct Questions {
  // The macros to expand, each with the types of the arguments to give it, if it takes any.
  std::map<std::string, std::optional<std::vector<std::string>>> macros;
  std::set<std::string> new_overloads;  // each as name and signature
  std::set<std::string> uses;           // of new functions
  std::set<std::string> new_types;      // which no old call can have passed

  bool is_empty() const { return macros.empty() && new_overloads.empty() && uses.empty(); }
  bool mentions_new_type(const std::string& text) const;
};

std::string serialise(const Api& api);
std::string serialise(const Questions& questions);
Api deserialise(const std::string& bytes);

}  // namespace equiv::probe::api
