// How a runner gets its answers to equiv. They go to the folder that it started in, wherever the code under test
// has since moved, and whichever descriptors that has closed.
#pragma once

#include <string>

#include "harness/protocol/job.h"

namespace equiv::harness {

void name_answer(std::string name);

// Both are written whole or not at all.
void leave_answer(const std::string& bytes);
void leave_file(const std::string& name, const std::string& bytes);

Progress& map_progress();

}  // namespace equiv::harness
