// Users find a library by where its files are installed, and build against it with what its package tells them. No
// function changes with either:
//
//   install(FILES p.h DESTINATION include)     was include/p
//   install(EXPORT p NAMESPACE P::)            was p::
//
// So a statement that decides one of them must survive an edit word for word. It may only gain files.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/model/side.h"
#include "probe/tree.h"

namespace equiv::gate {

struct PackagingEdit {
  std::string file;
  std::uint32_t line = 0;  // in the old version; 0 for a file that is itself part of the package
};

std::vector<PackagingEdit> packaging_edits(const Both<const probe::Tree*>& trees, const std::set<std::string>& changed);

}  // namespace equiv::gate
