// A Subject is one version of a function together with everything that it reaches. The probe makes it; the prover
// and the harness need nothing else to do their work.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/function.h"
#include "core/model/obstacle.h"
#include "core/model/side.h"

namespace equiv {

enum class Language { C, Cxx };

// One translation unit, and how it is compiled.
struct Unit {
  std::filesystem::path root;  // the compiler's working directory; paths and flags are relative to it
  std::string path;
  std::string label;  // the same for the two versions of a unit; it qualifies the names of private globals
  Language language = Language::C;
  std::vector<std::string> flags;
  std::string appendix;  // source that is compiled after its own: the user's ways to make and observe types
  std::vector<std::string> link_flags;  // the system libraries that its build names
  // Why the flags may not mean what the project's own do. Nothing that needs such a unit gets a verdict.
  std::optional<Obstacle> doubt;
  std::map<std::string, std::string> sources;  // each file of the project that it reads, and its SHA-256
  std::set<std::string> outside_headers;       // those that it reads from neither the project nor /usr
  std::vector<std::string> inline_only;        // C inline functions, of which an unoptimised build makes no code
  // Where each of the project's fields lies and what each enumerator is worth, by "type.member".
  std::map<std::string, std::uint64_t> member_values;
  // LLVM IR that no pass has touched, with the checks of fault_check_flags() as calls to llvm.ubsantrap.
  std::string bitcode;
};

// A mutable global that other files can name, and so both an input and part of the outcome.
struct PublicGlobal {
  std::string name;
  std::string symbol;
  Type type;
};

// A function that is called and defined nowhere.
struct Import {
  Function function;
  std::shared_ptr<const ShapeTable> shapes;
  std::shared_ptr<const Unit> unit;  // one that declares it
  bool may_have_code = false;        // in a file that equiv cannot compile; then only the user's word allows a stub
};

// For each symbol that the project defines for other files, a unit that does.
using Suppliers = std::unordered_map<std::string, std::shared_ptr<const Unit>>;

// The part of Subject::unnamed_code that is not the same in the other version.
struct ChangedUnnamedCode {
  struct Entry {
    std::string symbol;
    std::shared_ptr<const Unit> unit;
  };

  std::vector<Entry> entries;  // in the same order in both versions; none if they cannot be paired or trusted
  std::vector<std::shared_ptr<const Unit>> units;  // all that they reach
};

struct Subject {
  Function function;  // its parameters' uses include what callees do with them
  std::shared_ptr<const ShapeTable> shapes;
  std::vector<std::shared_ptr<const Unit>> units;  // the one that defines it comes first

  std::map<std::string, PointerUse> field_uses;  // by "record.field"; a pointer field that is absent is never touched
  std::set<std::string> library_built;           // types that the library allocates and takes back as arguments
  std::set<std::string> destroyed;               // the classes whose destructors it may run
  std::set<std::string> members_named;           // fields and enumerators, as in Unit::member_values
  std::set<std::string> open_enums;              // by spelling: those for whose unnamed values it has code
  std::vector<PublicGlobal> public_globals;
  std::set<std::string> system_symbols;     // defined by the C or C++ library, by their linker names
  std::set<std::string> undefined_symbols;  // defined nowhere
  std::set<std::string> ambiguous_symbols;  // defined differently in several files
  std::vector<Import> imports;              // those of the undefined that a stub may stand in for
  std::shared_ptr<const Suppliers> suppliers;
  Literals literals;

  // A digest of the code that can run without being named: the targets of its indirect calls, and static
  // initialisers that touch its globals. Where this differs, equal code does not mean equal behaviour.
  std::string unnamed_code;
  ChangedUnnamedCode changed_unnamed_code;

  bool has_mutable_globals = false;
  bool has_private_state = false;  // mutable globals that are not public
  bool has_assembly = false;
  bool sets_errno = false;
  bool has_folded_fault = false;  // Clang folded undefined arithmetic on constants, which leaves no trace in the IR
  bool depends_on_line = false;   // it uses __LINE__ in a file that does not compile with that macro pinned

  Type type(ShapeId id) const { return {shapes, id}; }
};

// Another public function, which a caller might use to make, change or look at what the judged one works on.
struct ApiFunction {
  std::shared_ptr<const Both<Subject>> subjects;
  bool is_affected = false;
  bool shares_state = false;  // it reaches private globals that the judged one does
};

}  // namespace equiv
