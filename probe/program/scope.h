// Finds the part of two versions that a change can reach, so that cost follows the change and not the project.
//
// It starts from the units that read a changed file or have other flags, and grows until nothing is left to follow:
//
//   upward     to the files that name something whose fingerprint has changed, since they may call it
//   downward   to the files that define what the changed code needs, so that it can be run and proved
//   sideways   to the files that make or use its arguments' types, or that may set its globals before main;
//              and to those that may define a new inline function or class a second time
//
// A changed function whose address is kept can be called from anywhere, so then everything is compiled.
#pragma once

#include <string>
#include <vector>

#include "core/model/side.h"
#include "probe/compile/loader.h"

namespace equiv::probe {

// The loader's first version is the old one. Whatever `named` names is loaded too, changed or not.
void load_scope(const Both<const CompileCommands*>& commands, const std::vector<std::string>& named,
                const IdentifierIndex& identifiers, Loader& loader);

}  // namespace equiv::probe
