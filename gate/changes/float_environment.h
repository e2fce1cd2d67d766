// A proof takes floats to round to nearest, and ignores the flags that they raise. That is not enough for a caller
// that sets the rounding mode or tests the flags:
//
//   feclearexcept(FE_ALL_EXCEPT); helper(a, b); return fetestexcept(FE_DIVBYZERO);
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "probe/program/graph.h"

namespace equiv::gate {

class FloatEnvironment {
 public:
  // Whether the function, or anything that it reaches, reads or sets the environment.
  bool is_used_by(const probe::Node& function, const probe::Graph& graph);
  // Whether this code, or anything that it reaches, has floats.
  bool bears_on(const std::vector<const probe::Node*>& code);

 private:
  std::map<const probe::Graph*, bool> is_used_in_;
  std::map<const probe::UnitIndex*, std::set<std::string>> functions_with_floats_;
};

}  // namespace equiv::gate
