// Tells a source that was moved or renamed from one that went and another that came. Its static functions and
// variables then pair up across the move.
#pragma once

#include <map>
#include <string>

#include "probe/tree/tree.h"

namespace equiv::gate {

// The old path of each such file, by its new one.
std::map<std::string, std::string> find_renames(const Both<const probe::Tree*>& trees);

}  // namespace equiv::gate
