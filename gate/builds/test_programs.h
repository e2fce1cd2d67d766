// Many projects keep their tests beside the library's sources. The build knows which programs those go into.
#pragma once

#include "gate/builds/codebase.h"

namespace equiv::gate {

// The sources that go into nothing but test programs and look like tests, and the headers of tests that only they
// include. A source that merely has no other target may be one that users compile for themselves, so it is left out.
std::set<std::string> files_of_test_programs(const Codebase& as_written, const probe::Tree& tree,
                                             const probe::Build& build);

}  // namespace equiv::gate
