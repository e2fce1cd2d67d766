// Holds the edited lines against what the searches ran.
#pragma once

#include "gate/edits/edited_lines.h"
#include "gate/results/edit.h"
#include "harness/fuzzing/coverage.h"

namespace equiv::gate {

// Fills in the exercise's lines, those that did not run, and its barrier. All ran, and each of their conditions went
// both ways, exactly if there is no barrier.
void measure(const std::set<EditedLine>& lines, const Both<harness::Coverage>& coverage,
             const Both<const probe::Tree*>& trees, Exercise& exercise);

}  // namespace equiv::gate
