// The files on disk as a version. They may be edited during a run, so none is simply read from there: one that git
// finds unchanged is read as its blob, and the others are first copied to an object store of equiv's own. Git makes
// the copies, so that line ends and $Id$ are as a commit would have them.
#pragma once

#include "gate/git/listing.h"

namespace equiv::gate::git {

// Untracked files count, and ignored ones do not. A file outside a sparse checkout is as the index has it.
Listing list_working_tree(const Source& source);

// The files of the checkout that git ignores, less those that are plainly a build's output. None is read until asked
// for.
Snapshot ignored_files(const Repository& repository);

}  // namespace equiv::gate::git
