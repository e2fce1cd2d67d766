// Writes what a verdict rests on, so that it outlives the run: a witness as one file, a certificate as a folder.
// docs/evidence.md describes both formats.
#pragma once

#include "gate/judge.h"

namespace equiv::gate {

inline constexpr int kWitnessFormat = 1;
inline constexpr int kCertificateFormat = 1;

// Returns the path of what it wrote under the settings' output folder; an empty one for UNKNOWN.
fs::path write_evidence(const Case& judged, const Verdict& verdict, const Both<std::string>& versions,
                        const Settings& settings);

}  // namespace equiv::gate
