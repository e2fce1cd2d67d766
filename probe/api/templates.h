// How a declaration relates to a template: as its instance, as its specialisation, or as its pattern.
#pragma once

#include "probe/api/api.h"
#include "probe/api/printer.h"

namespace equiv::probe::api {

// The template of which it is an explicit or a partial specialisation.
const clang::NamedDecl* primary_of(const clang::NamedDecl& named);

// Of a base class; for one that depends on a template's arguments, that of the general template.
const clang::CXXRecordDecl* definition_of(clang::QualType base);

bool is_instantiation(const clang::Decl& declaration);

// Adds what it specialises, and the head of its template.
void describe_template(const clang::NamedDecl& named, const Printer& printer, Declaration& described);

}  // namespace equiv::probe::api
