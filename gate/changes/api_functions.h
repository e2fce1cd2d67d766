// Pairs, across the two versions, the functions that a caller would use around one that is judged.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "gate/changes/changes.h"
#include "probe/program/program.h"

namespace equiv::gate {

class ApiFunctions {
 public:
  explicit ApiFunctions(const Both<const probe::Program*>& programs) : programs_(programs), detector_(programs) {}

  // May be called from several threads at once.
  std::vector<ApiFunction> of(const Both<const probe::Node*>& nodes);

 private:
  Both<const probe::Program*> programs_;
  ChangeDetector detector_;
  std::mutex mutex_;
  std::map<std::pair<const probe::Callable*, const probe::Callable*>, ApiFunction> known_;
};

}  // namespace equiv::gate
