// What the text of the project's headers says to the preprocessor, in every branch. The preprocessor keeps only what is
// defined at the end, which does not show that `#ifndef CAP` lets callers choose with -DCAP=16.
#pragma once

#include <map>
#include <set>

#include "probe/api/printer.h"
#include "probe/ast/context.h"

namespace equiv::probe::api {

struct Directives {
  std::map<std::string, clang::SourceLocation> options;  // tested, and never defined without a test before
  std::set<std::string, std::less<>> expanded;           // named other than to define, undefine or look for them
  Api others;  // the system's headers that were read, and each directive that nothing else describes
  // By file, and by the line from which they hold.
  std::map<std::string, std::map<std::uint32_t, std::vector<std::string>>> conditions;
  std::map<std::string, std::string> include_conditions;  // by file: those around the #include that first led to it

  // Under which callers get it, less include guards.
  std::string condition_of(const Declaration& declaration) const;
  void add_conditions(Api& api) const;
};

// What a header leaves in force packs the callers' own structs.
Declaration packing_after(const clang::Sema& sema, const Printer& printer);

// In the project's files that were read.
Directives read_directives(const Printer& printer);

// Has the project's headers see GCC's predefined macros from now on. The system's still see Clang's, as they must to
// compile.
void use_gcc_macros(clang::Preprocessor& preprocessor);

}  // namespace equiv::probe::api
