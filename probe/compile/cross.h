// Code for another machine cannot run here, and compiled for this one it may mean something else: `long` has another
// width, `char` another sign. So a C unit is compiled for its target too. If the two IRs are the same, as they often
// are for code on fixed-width integers, it is judged as any other. If not, the target's IR is taken, which can be
// proved and is never run.
#pragma once

#include "probe/compile/indexer.h"

namespace equiv::probe {

// For the versions of one file, which are treated alike. A unit with any other doubt than its machine is left as it is.
UnitIndexes fitted_to_target(UnitIndexes indexes, const std::vector<const CompileCommands*>& commands,
                             Indexer& indexer);

// Such a unit keeps its doubt, which then speaks only against running it.
bool has_target_ir(const Unit& unit);

// Whether both need such a unit, and none that is in any other doubt.
bool can_be_proved_on_target(const Both<Subject>& subjects);

}  // namespace equiv::probe
