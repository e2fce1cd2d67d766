// Pairs the parameters and the results of a function's two versions, so that one input can be passed to both.
#pragma once

#include <vector>

#include "core/contract/forms.h"
#include "core/model/rules.h"

namespace equiv::contract {

struct Call {
  const Both<Subject>* subjects = nullptr;
  Operation operation;
  std::vector<Contract::Stub> stubs;
  bool shares_state = false;
};

// Adds the forms and classes that it needs to the contract, and nothing else. Throws ObstacleError if it cannot be
// called.
Call pair_call(const Both<Subject>& subjects, const OpaqueStructs& promotions, const Rules& rules, Contract& contract);

}  // namespace equiv::contract
