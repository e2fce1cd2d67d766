// Compiles one unit with Clang's libraries. The one parse yields both the facts that only the syntax tree has
// (names, types, what is done with pointers) and the IR.
#pragma once

#include <functional>

#include "core/model/flags.h"
#include "core/system/deadline.h"
#include "probe/ast/context.h"
#include "probe/tree/recorded_disk.h"
#include "probe/tree/tree.h"
#include "probe/unit/unit_index.h"

namespace equiv::probe {

// Fills in the rest of `unit`, which is of `tree`. An error is reported in the index.
// The requests are instantiated besides; one that is refused may leave an error too. Once the deadline has
// passed, the index is of no use.
UnitIndex parse(const Tree& tree, Unit unit, bool is_line_pinned, const std::vector<Instantiation>& requests = {},
                const Deadline& deadline = {});

// The same, where it can read nothing but `files` and the system's headers.
UnitIndex parse_recorded(const Tree& tree, const RecordedFiles& files, Unit unit, bool is_line_pinned,
                         const std::vector<Instantiation>& requests);

// Finds only the index's uses, and makes no code. It reads on past errors and missing headers. It skips the bodies of
// the system's functions and of those in `framework`, whose instantiations would take most of the time.
UnitIndex skim(const Tree& tree, Unit unit, const std::set<std::string>& framework, const Deadline& deadline);

// Given the syntax tree, and the lines of the epilogue that do not compile, it returns what the index is to keep.
using ApiReader = std::function<std::string(clang::Sema&, const std::set<std::uint32_t>& faulty_lines)>;

// Parses a file that includes the unit's own and then has the epilogue. It makes no code, and finds only the index's
// api. `prepare` may be null.
UnitIndex parse_as_caller(const Tree& tree, Unit unit, const std::string& epilogue,
                          void (*prepare)(clang::Preprocessor&), const ApiReader& read);

// Why Clang will not compile anything with these flags; empty if it will.
std::string objection_to(const Flags& flags);

}  // namespace equiv::probe
