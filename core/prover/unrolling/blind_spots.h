// A bounded proof lets a change through the gate, so it must not hide a difference that lies just past its bound:
//
//   if (n > 1000) return fast(n);        uint8_t count = 0; ... count++;        char copy[64]; strcpy(copy, s);
//
// Each is a CoveragePoint (symbolic/coverage.h) that no input covered by the proof takes, though a larger one might.
// Such a turn is excused only if the other version has one like it. This is a precaution, not a proof: a bounded
// verdict claims nothing past its bound.
#pragma once

#include "core/prover/unrolling/encoding.h"

namespace equiv::prover {

// In words; nothing if there is none.
std::optional<std::string> find_blind_spot(const Encoding& encoding, const std::vector<Bound>& bounds,
                                           const Deadline& deadline);

}  // namespace equiv::prover
