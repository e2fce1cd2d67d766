// A new overload can take over calls that went to an old one: with f(bool) beside f(std::string), f("abc") moves. This
// has Clang resolve calls with and without the new overload, on arguments of the types that the overloads themselves
// take and of the types of literals.
#pragma once

#include <span>

#include "probe/api/api.h"
#include "probe/api/printer.h"

namespace equiv::probe::api {

// The arguments of such a call, as in "(const char[2])"; empty if there is none.
std::string captured_call(const clang::FunctionDecl& added, std::span<const clang::FunctionDecl* const> earlier,
                          const DeferredQueries& questions, clang::Sema& sema, const Printer& printer);

}  // namespace equiv::probe::api
