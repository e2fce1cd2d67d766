// Takes a planner's turns on threads, and stops each one that the planner no longer wants.
#pragma once

#include <functional>
#include <stop_token>

#include "gate/plan/planner.h"

namespace equiv::gate {

struct WorkerCallbacks {
  std::function<void(const EngineTurn&, std::stop_token)> take;  // is called from several threads at once
  std::function<FunctionStatus(std::size_t function)> status_of;
};

// Each lane has `jobs` threads. It ends when no turn is left, or when the deadline has passed.
void work_through(Planner& planner, const WorkerCallbacks& work, unsigned jobs, const Deadline& deadline);

}  // namespace equiv::gate
