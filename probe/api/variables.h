// A variable's type and linkage, and the value that callers compile into their own code.
#pragma once

#include "probe/api/api.h"
#include "probe/api/printer.h"

namespace equiv::probe::api {

// For the declaration that has the initialiser, if any has.
void describe_variable(const clang::VarDecl& variable, const Printer& printer, Declaration& described);

}  // namespace equiv::probe::api
