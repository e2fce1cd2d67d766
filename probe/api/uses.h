// A new function can take over old uses although nothing had its name: `out << Green` printed a number until the enum
// got an operator<<. So this writes expressions that would call it, and has Clang try them on the old version.
#pragma once

#include "probe/api/api.h"
#include "probe/api/printer.h"

namespace equiv::probe::api {

// Such as "declval<const V&>() == declval<const V&>()". None for a function that callers only reach by its own name.
std::vector<std::string> uses_of(const clang::FunctionDecl& function, const Printer& printer);

// Source to put after the header, which tries each use that is asked about. Its lines are numbered from a start of
// their own.
std::string trials_of_uses(const DeferredQueries& questions);

// `faulty_lines` are those of the trials that do not compile. Such a use has no meaning.
Api read_uses(const DeferredQueries& questions, const std::set<std::uint32_t>& faulty_lines);

}  // namespace equiv::probe::api
