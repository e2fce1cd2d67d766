// The macros that a header leaves defined. Each is known by its definition and those of the macros that it names.
// Where that differs between the versions, Clang is asked to expand the macro and to parse the result, so that
// (1 << 4) and 0x10 come out alike.
#pragma once

#include "probe/api/api.h"
#include "probe/api/directives.h"

namespace equiv::probe::api {

// Source to put after the header, which tries each macro that is asked about.
std::string trials_of_macros(const DeferredQueries& questions);

// `faulty_lines` are those of the trials that do not compile.
Api read_macros(const clang::Preprocessor& preprocessor, const Printer& printer, const Directives& directives,
                const DeferredQueries& questions, const std::set<std::uint32_t>& faulty_lines);

}  // namespace equiv::probe::api
