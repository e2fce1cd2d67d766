// Puts what callers rely on in one of Clang's declarations into a Declaration.
#pragma once

#include "probe/api/api.h"
#include "probe/api/printer.h"

namespace equiv::probe::api {

// Its parameters and qualifiers; and for a template, all else that tells two overloads apart.
std::string signature_of(const clang::FunctionDecl& function, const Printer& printer);

void describe_function(const clang::FunctionDecl& function, const Printer& printer, Declaration& described);

// For a declaration of any kind.
void describe_callbacks(const clang::NamedDecl& named, const Printer& printer, Declaration& described);

void describe_record(const clang::RecordDecl& definition, clang::Sema& sema, const Printer& printer,
                     Declaration& described);

void describe_enum(const clang::EnumDecl& enumeration, const Printer& printer, Declaration& described);
void describe_enumerator(const clang::EnumConstantDecl& enumerator, const Printer& printer, Declaration& described);

// For the declaration that has the initialiser, if any has.
void describe_variable(const clang::VarDecl& variable, const Printer& printer, Declaration& described);

// The template of which it is an explicit or a partial specialisation.
const clang::NamedDecl* primary_of(const clang::NamedDecl& named);

bool is_instantiation(const clang::Decl& declaration);

// Adds what it specialises, and the head of its template.
void describe_template(const clang::NamedDecl& named, const Printer& printer, Declaration& described);

}  // namespace equiv::probe::api
