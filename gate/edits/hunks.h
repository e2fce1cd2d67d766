// The part of a diff that a report shows.
#pragma once

#include <vector>

#include "gate/git/diff.h"
#include "gate/results/edit.h"

namespace equiv::gate {

// The rows at these ascending positions, with three lines around each.
std::vector<Hunk> hunks_around(const std::vector<git::DiffRow>& rows, const std::vector<std::size_t>& positions);

}  // namespace equiv::gate
