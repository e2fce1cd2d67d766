// All that goes into one version's module: the functions that its contract's operations call, and the driver's
// fragments for them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/modules/driver.h"
#include "harness/protocol/job.h"

namespace equiv::harness {

struct LinkPlan {
  struct Part {
    const Unit* unit = nullptr;
    DriverSource fragment;
    bool is_essential = false;  // the judged function cannot be called without it
  };

  Subject whole;  // the judged function, as if it reached all that the others do
  std::vector<Part> parts;
  std::map<std::string, std::string> aliases;  // symbols that the linker is to define as others
  Exports exports;
};

LinkPlan link_plan_of(const Both<Subject>& subjects, const std::vector<ApiFunction>& api_functions,
                      const Contract& contract, Side side);

// The same contract, with the same inputs, but with nothing in the place of the operations that this input does not
// use.
Contract narrowed_to(const Value& input, Contract contract);

}  // namespace equiv::harness
