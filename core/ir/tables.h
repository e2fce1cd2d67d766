// Which entries of a table an edit has changed. Chance does not find one index among a million.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "core/model/side.h"

namespace equiv::ir {

// The first few positions, in any dimension, at which the initial values of a variable differ. Nothing unless it is
// an array or a struct in both modules.
std::optional<std::set<std::uint64_t>> differing_entries(const Both<std::string_view>& bitcode,
                                                         const std::string& name);

}  // namespace equiv::ir
