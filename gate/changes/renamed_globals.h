// Detects renamed global variables. A fingerprint knows a variable by its name, so a renamed one changes that of every
// function which uses it. If no caller can name the variable, the program is the same under any other name that is not
// taken.
#pragma once

#include <unordered_map>

#include "core/model/side.h"
#include "probe/program/program.h"

namespace equiv::gate {

using Fingerprints = std::unordered_map<const probe::Node*, std::string>;

// Those of the new version, were its internal variables called what they were. Empty if none seems renamed.
Fingerprints fingerprints_under_old_names(const Both<const probe::Program*>& programs);

}  // namespace equiv::gate
