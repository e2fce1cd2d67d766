// What the user asked of the gate itself: whose settings it obeys, and which changes it may stop.
#pragma once

#include <optional>
#include <string>

namespace equiv::gate {

struct IntentOptions {
  std::string settings_from;                // a revision; or empty, for each version's own equiv.toml
  std::optional<std::string> imposed_text;  // of that revision's equiv.toml, once it has been read
  bool fails_only_on_refactors = false;
};

}  // namespace equiv::gate
