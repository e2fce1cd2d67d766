// A declaration that is added is harmless only if callers who never name it cannot tell that it is there. They can if
// it hides a name that they use, or if it runs code.
#pragma once

#include "probe/api/printer.h"

namespace equiv::probe::api {

// The declarations that its name led to without it: in its bases, in the namespaces around it, or in the system's.
std::vector<const clang::NamedDecl*> outer_namesakes(const clang::NamedDecl& named, const Printer& printer);

// Whether an initialiser calls a function, or a constructor of the project's, when the program runs.
bool runs_code(const clang::Expr& initialiser, const Printer& printer);

// Whether it runs the project's code to make an object of the type by default.
bool runs_project_constructor(clang::QualType type, const Printer& printer);

// The same, to destroy one. `open` are the classes on the way to it, since one may own others of its kind.
bool runs_project_destructor(clang::QualType type, const Printer& printer,
                             std::vector<const clang::CXXRecordDecl*> open = {});

// Whether it has code run before or after the `main` of each program that includes it.
bool runs_by_itself(const clang::NamedDecl& named, const Printer& printer);

}  // namespace equiv::probe::api
