// All that the probe learns from compiling one translation unit. It names nothing outside the unit but by symbol,
// so it can be cached, and shared between two versions in which the unit is the same.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/subject.h"
#include "probe/unit/generics.h"

namespace equiv::probe {

// Something defined in the unit's IR: a function, a variable, a string literal, a table of virtual functions.
// Declarations that make no code, such as templates, are symbols too, digested from their text.
struct Symbol {
  enum class Linkage { Private, Inline, Weak, Strong };

  struct Reference {
    std::string name;
    bool is_only_called = true;
  };

  struct IndirectCall {
    enum class Kind { Plain, Virtual, Either };  // a pointer to a member makes either kind

    Kind kind = Kind::Either;
    std::string type;
    std::string slot;  // of a virtual call: the class, and the place in its table

    auto operator<=>(const IndirectCall&) const = default;
  };

  std::string name;
  Linkage linkage = Linkage::Private;
  std::string digest;  // of its own code or data, without what it refers to
  std::vector<Reference> references;
  std::string call_type;  // of a function
  std::set<IndirectCall> indirect_calls;
  std::map<std::string, std::set<std::string>> slots;  // of a virtual table: those that each function fills
  std::string section;  // where the source puts it, for code that walks from __start_NAME to __stop_NAME
  bool is_mutable = false;
  bool is_explicit_instantiation = false;
  bool is_anonymous = false;  // a literal, whose address means nothing
  bool has_assembly = false;

  // Whether other units can count on this definition. Each that uses an inline one has its own copy.
  bool serves_other_units() const { return linkage == Linkage::Weak || linkage == Linkage::Strong; }
  // Whether the linker takes this definition rather than the other. Neither is private.
  bool outranks(const Symbol& other) const {
    return linkage != other.linkage && (linkage == Linkage::Strong || other.linkage == Linkage::Inline);
  }
};

// The symbol that stands for all the code that a unit runs before and after main.
inline constexpr const char* kStartUpSymbol = "static initialisation";
// How the symbol starts that stands for which virtual functions a class overrides.
inline constexpr const char* kVirtualFunctionsOf = "the virtual functions of ";

// A pointer whose uses are of interest: a parameter, by position, or a field, as "record.field".
struct PointerSource {
  std::uint32_t parameter = 0;
  std::string field;

  auto operator<=>(const PointerSource&) const = default;
};

// A pointer handed to another function, whose uses of it are then uses of the source.
struct ForwardedPointer {
  PointerSource source;
  std::string callee;
  std::uint32_t call = 0;  // tells one call in the body from another
  std::uint32_t position = 0;
  bool is_shifted = false;     // it may point elsewhere in the same memory
  std::vector<Bounds> bounds;  // for each argument of the call, the parameters that bound it
};

struct Definition {
  Function function;
  std::string base_variant;  // the symbol by which a derived class runs this constructor or destructor
  std::map<std::string, PointerUse> field_uses;
  std::set<std::string> members_named;
  std::set<std::string> open_enums;
  std::vector<ForwardedPointer> forwardings;
  Literals literals;
  std::set<std::string> ingredients;  // keys of UnitIndex::ingredients
  bool sets_errno = false;
  bool has_folded_fault = false;
  bool uses_line = false;
  bool is_exported = false;     // an attribute or a system header says that code outside the project may call it
  bool is_demoted = false;      // it is internal only because no public header declares it: see entry_points.h
  Instantiation instantiation;  // of a public one
  EmissionReason demand = EmissionReason::Library;
};

struct UnitIndex {
  Unit unit;
  std::string error;  // the compiler's first; only the files that were read are known then
  ShapeTable shapes;
  std::vector<Definition> definitions;  // those written in the project
  // What can be called although the unit has no code for it: pure virtual functions, the special members that the
  // compiler supplies, and the functions of declared_by_project.
  std::vector<Function> bodiless;
  std::vector<Symbol> symbols;
  std::set<std::string> declared_by_project;  // symbols that no system header declares
  // How callers name what the unit declares, for the unit that defines it: by public header, then by symbol.
  std::map<std::string, std::map<std::string, std::string>> declared_names;
  std::set<std::string> masked_enums;     // those whose values are tested with & or joined with |
  std::set<std::string> private_records;  // defined in a source file rather than a header
  std::map<std::string, std::set<std::uint32_t>> inactive_lines;  // by file
  std::map<std::string, std::string> system_headers;              // each with its stamp
  std::map<std::string, bool> lookups;  // each relative path that the compiler tried, and whether it was there
  // What leaves no name in the IR, such as "macro MAX", "type size_type" or "constant kLimit", each with its meaning.
  std::map<std::string, std::string> ingredients;
  bool is_line_pinned = true;
  std::vector<std::uint32_t> words;  // hashes of the names that the preprocessor looked up; empty if they are not known
  std::set<std::size_t> targets;     // the positions of the build's targets that it is linked into; not cached

  std::vector<UninstantiatedTemplate> generics;
  std::vector<Branch> branches;                   // of those, and of the templates that they lead to
  std::map<Instantiation, std::string> refusals;  // the requests that do not compile, each with its error
  std::vector<Instantiation> uses;                // all that is learnt from a test
  std::string api;  // all that is learnt from a header as its callers see it, serialised: see api/api.h

  void add_word(std::string_view name);
  // Whether a -D or a -U for that name could have given the unit other tokens.
  bool may_depend_on(std::string_view macro) const;
};

using UnitIndexes = std::vector<std::shared_ptr<const UnitIndex>>;

std::vector<const Unit*> units_of(const UnitIndexes& indexes);

std::string serialise(const UnitIndex& index);
std::optional<UnitIndex> deserialise(const std::string& bytes);

}  // namespace equiv::probe
