// Code for another machine cannot run here, and compiled for this one it may mean something else: `long` has another
// width, `char` another sign. But a unit on fixed-width integers often has the very same IR for both. A verdict on
// that IR is then a verdict on the target's own.
#pragma once

#include "probe/indexer.h"

namespace equiv::probe {

// The index with no doubt left, if its only one is the machine and that makes no difference to it; else the same index.
std::shared_ptr<const UnitIndex> checked_against_target(std::shared_ptr<const UnitIndex> index, const Recipes& recipes,
                                                        Indexer& indexer);

}  // namespace equiv::probe
