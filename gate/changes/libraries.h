// A library is linked with code that equiv never sees: its user's. Where a definition stands, and whether it is static,
// decides what that link makes of it.
//
//   a shared library calls an exported name through the loader, so a user's definition of that name replaces its own
//   a definition of one of the C library's names replaces that for the whole program
//   of two libraries that define one name, a user who links both gets the strong definition, or else the first
//   an archive is taken one member at a time, so a user gets, and has to satisfy, all that a member holds
#pragma once

#include <vector>

#include "gate/changes/analysis.h"
#include "gate/results/report.h"

namespace equiv::gate {

std::vector<ChangedDeclaration> edits_to_users_links(const Analysis& analysis);

}  // namespace equiv::gate
