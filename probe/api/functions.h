// A function's declaration, and the part of its body that only runs while they are compiled.
#pragma once

#include "probe/api/api.h"
#include "probe/api/printer.h"

namespace equiv::probe::api {

// Its parameters and qualifiers; and for a template, all else that tells two overloads apart.
std::string signature_of(const clang::FunctionDecl& function, const Printer& printer);

void describe_function(const clang::FunctionDecl& function, const Printer& printer, Declaration& described);

// For a declaration of any kind.
void describe_callbacks(const clang::NamedDecl& named, const Printer& printer, Declaration& described);

}  // namespace equiv::probe::api
