// A new declaration is harmless if it does nothing by being there, and no old use can lead to it.
#pragma once

#include "probe/api/versions.h"

namespace equiv::probe::api {

// Adds a difference unless it is harmless, and the questions whose answers could show that it is.
void weigh_addition(const Declaration& added, const Versions& versions, Comparison& comparison);

}  // namespace equiv::probe::api
