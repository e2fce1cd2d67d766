// What the commands that compare two versions have in common.
#pragma once

#include "gate/cli/command.h"
#include "gate/pipeline/settings.h"

namespace equiv::gate {

inline constexpr const char* kComparisonFooter =
    "Compiler flags go last, after --, as in: equiv diff HEAD~1 HEAD -- -DNDEBUG -Iinclude\n\n"
    "Exit status of diff and check: 0 all is EQUIVALENT, or nothing is affected; 1 something DIVERGES; 2 wrong usage\n"
    "or a set-up error; 3 nothing diverges, but something is UNKNOWN, unchecked, or proved only up to a bound that\n"
    "equiv chose, or a public declaration was removed or changed.";

// Declares the options that say what is judged, how, and what passes.
void add_judging_options(
    Options& options, Settings& settings,
    const std::string& help_for_out = "Where witnesses and certificates go (default: in the cache)");

void add_executions(Options& options, Settings& settings);

// Fills in what the options left open.
void complete(Settings& settings);

}  // namespace equiv::gate
