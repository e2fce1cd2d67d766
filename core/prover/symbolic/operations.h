// What each instruction does, apart from those that transfer control. Each takes the values of its operands, notes
// in the SymbolicState how it can go wrong, and throws Unmodelled if it is not one that the prover knows.
#pragma once

#include <llvm/IR/Instructions.h>

#include "core/model/text.h"
#include "core/prover/symbolic/symbolic_value.h"

namespace equiv::prover {

// arithmetic.cpp
// What evaluate() takes; nothing for anything else. No operand may be a pointer, but in a difference.
std::optional<SymbolicValue> compute(SymbolicState& machine, const llvm::Instruction& instruction,
                                     llvm::ArrayRef<Scalar> operands);
Scalar comparison(SymbolicState& machine, const llvm::ICmpInst& instruction, const Scalar& a, const Scalar& b);
// Its value alone.
Term compare_values(const llvm::ICmpInst& instruction, const Scalar& a, const Scalar& b);
// Whether an index or an offset is so far beyond any block that the address might wrap round.
Term is_far(Term index, std::uint64_t stride = 1);
// `bits`, as the result of a computation in which every bit of every operand may matter.
Scalar computed_from(SymbolicState& machine, llvm::ArrayRef<Scalar> operands, Term bits);

// instructions.cpp
SymbolicValue perform(SymbolicState& machine, const llvm::Instruction& instruction,
                      llvm::ArrayRef<SymbolicValue> operands);

// A call of a function that has no body.
struct LibraryCall {
  const llvm::CallBase& site;
  llvm::StringRef name;
  llvm::ArrayRef<SymbolicValue> values;
  SymbolicValue arguments = flattened(values);

  bool is(std::string_view names, std::size_t count) const {
    return is_listed(name, names) && arguments.size() == count;
  }
};

// The models of the library. Each gives nothing for a function that is not of its kind.
// heap.cpp: malloc, free, new, delete and their kin.
std::optional<SymbolicValue> call_allocator(SymbolicState& machine, const LibraryCall& call);
// characters.cpp: isalpha, tolower and their kin.
std::optional<SymbolicValue> call_on_characters(SymbolicState& machine, const LibraryCall& call);
// output.cpp: printf and its kin, on stdout and stderr.
std::optional<SymbolicValue> call_to_print(SymbolicState& machine, const LibraryCall& call);
// trace.cpp: clocks, random numbers and the like, which touch no memory.
std::optional<SymbolicValue> call_system(SymbolicState& machine, const LibraryCall& call);
// trace.cpp: one of the steps in throwing a number or a standard exception, which must be one that nothing catches.
std::optional<SymbolicValue> call_to_throw(SymbolicState& machine, const LibraryCall& call);

// library.cpp: intrinsics, and the functions of the C and C++ libraries that have a model.
SymbolicValue call_library(SymbolicState& machine, const llvm::CallBase& call, const llvm::Function& callee,
                           llvm::ArrayRef<SymbolicValue> arguments);

}  // namespace equiv::prover
