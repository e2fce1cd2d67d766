// The disk as the compiler sees it when it reads sources that a certificate recorded: those files, each under the path
// that it had, and the system's headers. Nothing is written anywhere, and no other file of the user's can be read,
// whatever the sources and the flags name.
#pragma once

#include <map>
#include <string>

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include "core/model/flags.h"
#include "core/system/files.h"

namespace llvm::vfs {
class FileSystem;
}  // namespace llvm::vfs

namespace equiv::probe {

// Contents by path, which is absolute or relative to the root. It may lead out of the root.
using RecordedFiles = std::map<std::string, std::string>;

// Whether it comes with the machine, and so is not recorded.
bool is_system_path(const fs::path& path);

// The files must outlive it. Each include folder among the flags is there, even if nothing in it was read.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> recorded_disk(const RecordedFiles& files, const Flags& flags);

}  // namespace equiv::probe
