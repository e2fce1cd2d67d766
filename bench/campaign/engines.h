// What each engine says of a batch when it works alone.
#pragma once

#include "bench/campaign/specimen.h"
#include "core/system/deadline.h"

namespace equiv::campaign {

struct Claim {
  enum class Kind {
    None,
    Unaffected,  // the function is not listed
    Proved,
    Bounded,
    Suspected,   // a solver's model
    Tentative,   // one that also rests on what an outside function might do
    UnderFault,  // one on which both versions overflow, and then part
    Diverges,
  };

  Kind kind = Kind::None;
  std::string detail;  // the bound, the method, the witness or the reason
};

// In this process, so that a deliberately broken prover can be linked in. With `only_in_step`, just that one rung.
std::vector<Claim> ask_prover(const Batch& batch, Seconds budget, bool only_in_step = false);

// Through `equiv check --no-prove`.
std::vector<Claim> ask_fuzz(const Batch& batch, Seconds budget);

}  // namespace equiv::campaign
