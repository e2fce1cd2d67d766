// What a function computes, as C-like text in the source's own names. docs/reference/explain.md says how to read it.
//
// The function is flattened and walked as for a proof in lockstep. A FunctionSummary listens to that walk, a Simplifier
// drops what cannot happen, and the rest is put into words.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/subject.h"
#include "core/system/deadline.h"

namespace equiv::prover {

struct SummaryLine {
  unsigned depth = 0;
  std::string kind;  // declaration, name, write, call, fault, return, if, loop, break, update or end
  std::string text;
};

using FixedArguments = std::map<std::string, std::string>;

// Throws ObstacleError if the code has no model, and a SetupError if an argument cannot be fixed so.
std::vector<SummaryLine> summarise(const Subject& subject, const FixedArguments& fixed, const Deadline& deadline);

}  // namespace equiv::prover
