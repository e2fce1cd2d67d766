// What the text of the project's headers does with the names of macros, in every branch. The preprocessor keeps only
// what is defined at the end, which does not show that `#ifndef CAP` lets callers choose with -DCAP=16.
#pragma once

#include <map>
#include <set>

#include "probe/api/printer.h"

namespace equiv::probe::api {

struct MacroUses {
  std::map<std::string, clang::SourceLocation> options;  // tested, and never defined without a test before
  std::set<std::string, std::less<>> expanded;           // named other than to define, undefine or look for them
};

// In the project's files that were read.
MacroUses macro_uses(const Printer& printer);

}  // namespace equiv::probe::api
