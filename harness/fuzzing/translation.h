// A Value means something only beside its contract, and a contract follows from both versions of the code. So an input
// that was kept from one pair of versions has to be translated before it is tried on another: operations are numbered
// afresh, fields may have moved, and a stub may have come or gone.
#pragma once

#include <optional>

#include "harness/values/input.h"

namespace equiv::harness {

struct InputTranslator {
  Value input;
  // False if a buffer is now laid out otherwise, so that the call is only much like the one that was kept.
  bool is_exact = true;
  // Present if the input has a null, equal or overlapping pointer that only the other contract allowed.
  std::optional<Contract> widened;
};

// Nothing if the input has no counterpart. It and `from` may be damaged; whether the result is valid is not checked.
std::optional<InputTranslator> translate(const Value& input, const Contract& from, const InputDomain& to);

}  // namespace equiv::harness
