// A class that lies wholly in a header has no table of virtual functions until someone constructs it, and the library
// may never do so. Its callers will, so what such a table would say is read from the syntax tree.
#pragma once

#include <string>

#include "probe/ast/context.h"

namespace equiv::probe {

// Each virtual function of the class and its bases but the destructor, with the one that a call of it runs.
std::vector<std::pair<const clang::CXXMethodDecl*, const clang::CXXMethodDecl*>> overriders_in(
    const clang::CXXRecordDecl& record);

// Through which virtual calls reach the class's inline methods.
Symbol table_of_virtual_functions(const Context& context, const clang::CXXRecordDecl& record);

// What no code shows: the function that overrides each of its bases', unless a constructor shows that; and the default
// arguments of its pure ones.
std::string text_of_virtual_functions(const clang::CXXRecordDecl& record);

}  // namespace equiv::probe
