// IEEE floats, as terms of their bits, in the default rounding mode.
//
// A comparison or a change of sign is plain logic on the bits. Arithmetic is a Call with a meaning, so a solver first
// sees it as an unknown function: most refactors do the same operations, and then need no theory of floats at all.
// Which NaN an operation gives is left open.
#pragma once

#include <optional>

#include "core/prover/smt/term.h"

namespace llvm {
class Instruction;
}

namespace equiv::prover {

// Of 32, 64 or 80 bits.
Term is_nan(Term real);
// As outcomes are compared: by their bits, with all NaNs alike.
Term are_the_same_float(Term a, Term b);

// The value of an instruction, an intrinsic or a function of libm on scalar floats; nothing for any other. The operands
// of a call are its arguments. libm's functions are taken to be pure, though they may set errno.
// A conversion to an integer that does not fit gives any value: the sanitizer's check comes before it.
std::optional<Term> float_operation(const llvm::Instruction& instruction, llvm::ArrayRef<Term> operands);

}  // namespace equiv::prover
