// The truth about a specimen, from running both versions natively on every input. It shares no code with the prover or
// the harness: Clang's checks and the specimen's own marks call a small runtime, oracle/runtime.c.
#pragma once

#include <optional>

#include "bench/campaign/specimen.h"
#include "core/system/files.h"

namespace equiv::campaign {

enum class GroundTruth {
  Same,
  BothFault,    // the same, though on some input both fault, and shipped code may then go different ways
  NoneSeen,     // the domain was only sampled, or both versions kept running out of fuel
  Differs,      // in a result, or one version alone faults
  Undecidable,  // only UNKNOWN is right: the wrapped results differ, and nothing else does
  Unequal,      // they do, or one version alone does not end; and there may be a witness among the inputs not tried
};

// Inclusive limits on the inputs.
struct Limits {
  std::int64_t least_a = INT16_MIN;
  std::int64_t most_a = INT16_MAX;
  std::int64_t least_b = INT8_MIN;  // and on the global
  std::int64_t most_b = UINT8_MAX;
  std::int64_t most_n = INT16_MAX;
};

// From a certificate's bound, such as "a <= 16 and b >= -16".
Limits limits_in(const std::string& bound);

class Oracle {
 public:
  explicit Oracle(const Batch& batch);

  GroundTruth truth_of(std::size_t specimen, const Limits& limits = {}) const;
  // What the old version returns for a = 0, 1 and so on; nothing where it faults.
  std::vector<std::optional<std::uint64_t>> first_results(std::size_t specimen, int count) const;

 private:
  std::string ask(const std::string& question) const;

  ScratchFolder folder_;
};

}  // namespace equiv::campaign
