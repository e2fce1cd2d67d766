// A cached index holds only while all that its parse read, or looked for in vain, stays as it was. These record that in
// the index: files, paths that were tried, and the names that a -D or a -U could have changed.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "probe/ast/context.h"
#include "probe/tree/tree.h"

namespace equiv::probe {

using Disk = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

// Gives `parse` the disk as seen from the tree's root. It must leave its error, if any, in the index.
void parse_in_tree(const Tree& tree, UnitIndex& index, llvm::function_ref<void(Disk)> parse);

// Call the first before the preprocessor starts, and the second once it has ended.
void watch_files(clang::Preprocessor& preprocessor, UnitIndex& index);
void add_words(const clang::Preprocessor& preprocessor, UnitIndex& index);

}  // namespace equiv::probe
