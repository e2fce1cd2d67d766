// IEEE floats, as terms of their bits, in the default rounding mode.
//
// A comparison or a change of sign is plain logic on the bits. Arithmetic is a Call with a meaning, so a solver first
// sees it as an unknown function: most refactors do the same operations, and then need no theory of floats at all.
// Which NaN an operation gives is left open.
#pragma once

#include <optional>

#include "core/prover/smt/term.h"

namespace llvm {
class CallBase;
class Function;
class Instruction;
}  // namespace llvm

namespace equiv::prover {

// Of 32, 64 or 80 bits.
Term is_nan(Term real);
// As outcomes are compared: by their bits, with all NaNs alike.
Term are_the_same_float(Term a, Term b);

// The value of an instruction, an intrinsic or a function of libm on scalar floats; nothing for any other. The operands
// of a call are its arguments. A conversion to an integer that does not fit gives an unknown function of the float.
std::optional<Term> float_operation(const llvm::Instruction& instruction, llvm::ArrayRef<Term> operands);

// What errno holds after a call that float_operation() takes.
Term errno_after(const llvm::CallBase& call, llvm::ArrayRef<Term> arguments, Term before);

// Whether -ffast-math, or a part of it, frees the compiler from IEEE's rules in the function.
bool has_fast_math(const llvm::Function& function);
// Whether its processor can multiply and add with one rounding.
bool may_fuse(const llvm::Function& function);

}  // namespace equiv::prover
