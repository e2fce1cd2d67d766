// A folder's name is only a guess at whose code it holds: an audio library may keep its own in src/sample. This finds
// the files for which there is better evidence than the name.
#pragma once

#include "gate/builds/codebase.h"

namespace equiv::gate {

// The files that `tree` sets aside and that are the library's all the same:
//
//   a source that the build puts into a library, unless it is vendored
//   a vendored source that defines what a public header of the library declares
//   the code in a folder that is named for tests or examples and holds none, if that folder lies among the sources,
//   implements a public header or is named by a build that is not read
std::set<std::string> library_files_set_aside(const Codebase& as_written, const probe::Tree& tree,
                                              const probe::Build& build);

}  // namespace equiv::gate
