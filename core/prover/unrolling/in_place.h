// One object in two arguments is a possible input wherever the old version does in place what it does on separate
// copies. Most code cannot tell: it has read all of one argument before it writes to the other. So the versions are
// first executed on separate objects, and only the aliases that could matter get a second execution.
#pragma once

#include "core/prover/unrolling/encoding.h"

namespace equiv::prover {

// Every way in which two arguments are one object.
std::vector<Alias> in_every_element(const Encoding& encoding, const Contract& contract);

// Of an encoding without aliases. None, if the new version does in place what it does on copies, whatever the input.
std::vector<Alias> aliases_that_matter(const Encoding& encoding, const Contract& contract);

// Of an encoding with them. It may hold of more inputs than it has to, and never of fewer.
Term old_works_in_place(const Encoding& encoding, const Contract& contract, BlockId result);

}  // namespace equiv::prover
