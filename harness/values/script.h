// Writes a sequence of calls as the lines of C or C++ that would make them:
//
//   cache::Lru a(2);
//   a.put(1, 10);
//   a.get(1);
#pragma once

#include <string>
#include <vector>

#include "harness/values/domain.h"

namespace equiv::harness {

std::vector<std::string> script_of(const Domains& domains, Value sequence);

}  // namespace equiv::harness
