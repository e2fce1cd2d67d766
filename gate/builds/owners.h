// A name is only a guess at whose code a file is: an audio library may keep its own in src/sample, and its tests beside
// its sources. The targets of the build know better. To take the library's code for a test's would let a change pass,
// so what ships outranks any sign of a test.
#pragma once

#include "gate/builds/codebase.h"

namespace equiv::gate {

// The files that `tree` sets aside and that are the library's all the same:
//
//   a source of a library, of an installed target or of a program whose main is the library's, unless it is vendored
//   a vendored source that defines what a public header of the library declares
//   the code in a folder that is named for tests or examples and holds none, if that folder lies among the sources,
//   implements a public header or is named by a build that is not read
std::set<std::string> library_files_set_aside(const Codebase& as_written, const probe::Tree& tree,
                                              const probe::Build& build);

// The sources that go into nothing but test programs and look like tests, and the headers of tests that only they
// include. A source that merely has no other target may be one that users compile for themselves, so it is left out.
std::set<std::string> files_of_test_programs(const Codebase& as_written, const probe::Tree& tree,
                                             const probe::Build& build);

}  // namespace equiv::gate
