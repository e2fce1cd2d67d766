// The project's own tests and sample data, from which the fuzzer draws its first inputs.
#pragma once

#include "gate/judging/dictionary.h"
#include "probe/tree/tree.h"

namespace equiv::gate {

TestFiles read_tests(const Both<const probe::Tree*>& trees);

}  // namespace equiv::gate
