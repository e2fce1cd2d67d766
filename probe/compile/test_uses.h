// A project's tests show which arguments its templates are meant for. Tests are never built, and may well lack their
// framework here, so the few that speak most of the templates are only skimmed.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "probe/compile/indexer.h"

namespace equiv::probe {

// The instantiations that are made by tests which have one of the words.
std::vector<Instantiation> uses_in_tests(const CompileCommands& commands, const std::set<std::string>& words,
                                         Indexer& indexer);

}  // namespace equiv::probe
