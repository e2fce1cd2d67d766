// How a function is called: its name, its parameters and its result, whether or not it has a body.
#pragma once

#include <vector>

#include "probe/ast/shapes.h"

namespace equiv::probe {

// For people, such as "int net::parse(const char *)".
std::string signature_of(const clang::FunctionDecl& function);

// Fills in all of `described` that the declaration decides.
void read_signature(const clang::FunctionDecl& function, ShapeReader& shapes, Function& described);

// The constructors, assignment and destructor that callers can use although nobody wrote their bodies. Each is a
// completed copy of `common`, whose name is the class's.
std::vector<Function> supplied_members(const clang::CXXRecordDecl& record, ShapeReader& shapes, const Function& common);

// Its value if that is a number, else its text; empty if there is none.
std::string default_of(const clang::ParmVarDecl& parameter);

}  // namespace equiv::probe
