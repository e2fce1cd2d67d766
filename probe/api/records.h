// A struct, a class or a union: its bases, fields and virtual functions, and what the compiler
// supplies for it.
#pragma once

#include "probe/api/api.h"
#include "probe/api/printer.h"

namespace equiv::probe::api {

void describe_record(const clang::RecordDecl& definition, clang::Sema& sema, const Printer& printer,
                     Declaration& described);

}  // namespace equiv::probe::api
