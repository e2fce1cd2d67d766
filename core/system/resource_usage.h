// How much a running child has taken. The kernel's own limits are for one process or one file, so these count.
#pragma once

#include <sys/types.h>

#include <cstdint>

#include "core/system/files.h"

namespace equiv {

std::uint64_t resident_bytes(pid_t process);

// Each member counts for some megabytes at least, so that a limit on memory is one on processes too.
std::uint64_t resident_bytes_of_group(pid_t group);

// Whether the folder, and the nameless files that the process has open, hold more than `limit` bytes. Each entry
// counts for a block at least, and folders that nest absurdly deep count as too much.
bool stores_more_than(std::uint64_t limit, pid_t process, const fs::path& folder);

}  // namespace equiv
