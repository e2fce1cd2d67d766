// Puts a replay into words: how each call ended, and whatever else differs between the two.
#pragma once

#include "core/model/outcome.h"
#include "core/verdict/witness.h"
#include "harness/values/input.h"

namespace equiv::harness {

Witness::Account account_of(const InputDomain& inputs, const Value& input, std::size_t step,
                            const Both<Outcome>& outcomes);

}  // namespace equiv::harness
