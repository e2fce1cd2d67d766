// A second opinion on a query: by another solver than the one that first answered it, where that can finish.
#pragma once

#include <string>
#include <string_view>

#include "core/system/deadline.h"
#include "core/verdict/ledger.h"

namespace equiv::gate {

struct SolverCrossCheck {
  Answer answer = Answer::Unknown;
  std::string solver;  // with its version
};

// Whether a script only declares, asserts, and asks once at its end. Other commands can write files, or print an
// answer that no solver found.
bool only_asks(std::string_view script);

// The others have the first half of the budget to themselves.
SolverCrossCheck second_opinion(const std::string& script, std::string_view first_solver, Seconds budget);

}  // namespace equiv::gate
