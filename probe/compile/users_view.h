// The project's sources include a public header after their own macros and headers, and with private flags. Its users
// have none of those, so its inline code can mean something else to them.
#pragma once

#include <string>
#include <vector>

#include "core/model/side.h"
#include "probe/compile/loader.h"

namespace equiv::probe {

// Drops the definitions and forced includes that the build keeps to its own sources. Returns whether there were any.
bool drop_private_flags(const CompileSetup& setup, Flags& flags);

// Makes a unit of the header as its users compile it, if it is whole by itself and no loaded unit has the same code
// for it. Returns whether it did.
bool load_as_users_do(const std::string& header, const Both<const CompileCommands*>& commands, Loader& loader,
                      Indexer& indexer);

}  // namespace equiv::probe
