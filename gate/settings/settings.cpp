#include "gate/settings/settings.h"

namespace equiv::gate {

std::optional<std::uint64_t> Settings::bound_for(const Function& function) const {
  std::optional<std::uint64_t> chosen = bound;
  for (const FunctionRule* rule : rules.about(function)) {
    if (rule->bound) chosen = rule->bound;
  }
  return chosen;
}

}  // namespace equiv::gate
