// Which lines of the new version some inputs never reach. They are run again in an unoptimised build, where a line's
// code lies in the blocks that it was written in; so fuzzing itself pays nothing for this.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/execution/executor.h"

namespace equiv::harness {

using Lines = std::map<std::string, std::set<std::uint32_t>>;  // by file

// Those that have code, of which none ran. Empty if that cannot be told.
Lines lines_missed_by(std::vector<Value> inputs, Executor& executor, const Deadline& deadline);

}  // namespace equiv::harness
