// What a function computes, as C-like text from the prover, laid out for the reports.
#pragma once

#include "gate/results/result.h"

namespace equiv::gate::explain {

struct Options {
  Both<bool> sides{false, false};            // the versions of a function that is not proved that get a summary
  std::map<std::string, std::string> fixed;  // arguments, by name
};

// Throws a SetupError if an argument cannot be fixed as the options say.
Summary summary_of(const Subject& subject, const Options& options, const Deadline& deadline);

// Indented; or a comment that says why there are none.
std::vector<std::string> lines_of(const Summary& summary);

// In two columns, with a mark between the lines that the other version lacks.
std::vector<std::string> side_by_side(const Both<std::vector<std::string>>& summaries);

}  // namespace equiv::gate::explain
