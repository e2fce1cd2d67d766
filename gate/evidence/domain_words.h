// Prints a function's input domain, and the region of it in which the versions differ, with the source's names.
#pragma once

#include <string>
#include <vector>

#include "core/prover/region.h"
#include "harness/values/domain.h"

namespace equiv::gate {

// Such as "int", or "n: int in [1, 64], key: unsigned char[4]".
std::string domain_in_words(const std::vector<InputAxis>& axes, const harness::Domains& domains);

// Such as "101 <= n <= 103", or "a == 0 || (a >= 9 && b != 1)".
std::string region_in_words(const prover::Region& region, const std::vector<InputAxis>& axes,
                            const harness::Domains& domains);

}  // namespace equiv::gate
