#include "gate/judging/engine_options.h"

namespace equiv::gate {

std::optional<std::uint64_t> EngineOptions::bound_for(const Function& function) const {
  std::optional<std::uint64_t> chosen = bound;
  for (const FunctionRule* rule : rules.about(function)) {
    if (rule->bound) chosen = rule->bound;
  }
  return chosen;
}

}  // namespace equiv::gate
