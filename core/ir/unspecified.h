// Clang's IR shows the choices that Clang made, and the project may ship with GCC. So the probe attaches to each
// function, as metadata, what its IR hides:
//
//   join(next(p), next(p))           operands that may be evaluated in any order; GCC begins with the last argument
//   #pragma GCC optimize ("Ofast")   settings that only GCC reads
//   #ifdef __clang__                 source that another build reads otherwise
//   isless(a, b)                     a comparison that, unlike `a < b`, raises no flag on a NaN
//   *(unsigned *)&real               hazards: code that works unoptimised, and that an optimiser may break
//
// Whether the order of two operands matters depends on their callees, which may be in other units. The prover decides.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class Function;
class GlobalValue;
}  // namespace llvm

namespace equiv::ir {

// Something that code can read or change.
struct MemoryPlace {
  enum class Kind {
    Owned,           // no other operand can reach it, nor anything that it points to
    Temporary,       // no other operand can reach it
    Local,           // a variable whose address is never taken
    SharedLocal,     // one whose address is
    Global,          // a variable that other functions can name
    Argument,        // what a function's argument points to
    BeyondArgument,  // whatever the pointers in there lead to
    Anywhere,        // whatever a pointer can lead to
    World,           // files, clocks and other threads
    ErrorNumber,     // code that names errno writes this; the C library, which may overwrite errno, reads it
    Exception,       // a throw writes this
  };

  Kind kind = Kind::Anywhere;
  std::uint32_t index = 0;  // tells one local, global or argument from another

  bool is_reachable_by_others() const { return kind != Kind::Owned && kind != Kind::Temporary; }
  bool is_memory() const { return kind != Kind::World && kind != Kind::ErrorNumber && kind != Kind::Exception; }
  auto operator<=>(const MemoryPlace&) const = default;
};

struct MemoryAccess {
  MemoryPlace place;
  bool is_write = false;
  std::uint32_t size = 0;               // of a scalar, in bytes; 0 for anything else
  std::optional<std::uint32_t> offset;  // of a field, within its own struct

  auto operator<=>(const MemoryAccess&) const = default;
};

struct Call {
  std::optional<std::uint32_t> callee;  // none if it goes through a pointer
  std::vector<MemoryPlace> arguments;   // what each points to, `this` first

  auto operator<=>(const Call&) const = default;
};

// All that evaluating an expression may do.
struct Operand {
  std::set<MemoryAccess> accesses;
  std::set<Call> calls;
};

struct UnsequencedOperands {
  struct Expression {
    std::string what;  // such as "the arguments of a call"
    std::vector<Operand> operands;
    std::uint32_t earlier_calls = 0;  // of its callees, further up in its function: it tells where it stands
  };

  std::vector<Expression> expressions;
  std::vector<const llvm::GlobalValue*> globals;  // which the indexes of globals and of callees stand for
};

void set_unordered(llvm::Function& function, const UnsequencedOperands& unordered);
UnsequencedOperands unordered_in(const llvm::Function& function);
// It holds no name, so that renaming changes nothing.
std::string_view text_of_unordered(const llvm::Function& function);

void set_gcc_settings(llvm::Function& function, std::string_view settings);
std::string_view gcc_settings_of(const llvm::Function& function);

// A digest of its source as each build reads it; empty if all read it alike. Its IR is then only one of several.
void set_other_readings(llvm::Function& function, std::string_view digest);
std::string_view other_readings_of(const llvm::Function& function);

// Each is a phrase, such as "a cast from float * to int *".
void set_hazards(llvm::Function& function, const std::set<std::string>& hazards);
// One to a line.
std::string_view hazards_of(const llvm::Function& function);

// A letter for each ordering of floats in its source, which says whether it is quiet; empty if none is.
void set_quiet_comparisons(llvm::Function& function, std::string_view letters);
std::string_view quiet_comparisons_of(const llvm::Function& function);

// Whether the function or intrinsic of that name reads or sets the rounding mode or the flags of floats.
bool is_of_float_environment(std::string_view symbol);

// Whether a setting for floats can bear on it. None does on one that only moves them.
bool computes_with_floats(const llvm::Function& function);

}  // namespace equiv::ir
