// Parses a loop invariant that the user proposes, such as `new.j == 5 * old.i + c`.
//
// It is a C expression over integers. Names are variables of the two loops, and parameters. All are widened, with their
// signs, to the widest among them; arithmetic wraps round there, and comparisons are signed.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/prover/smt/term.h"

namespace equiv::prover::lockstep {

// Gives the term for a name such as "old.i" or "n", or one that does not exist.
using Scope = std::function<Term(const std::string& name)>;

// Nothing if a name is not in scope. Throws ObstacleError if the text is no such expression.
std::optional<Term> relation_in(const std::string& text, const Scope& scope);

std::vector<std::string> names_in(const std::string& text);

}  // namespace equiv::prover::lockstep
