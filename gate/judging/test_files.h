// The project's own tests and sample data, from which the fuzzer draws its first inputs.
#pragma once

#include "harness/fuzzing/dictionary.h"
#include "probe/tree/tree.h"

namespace equiv::gate {

harness::TestFiles read_tests(const Both<const probe::Tree*>& trees);

}  // namespace equiv::gate
