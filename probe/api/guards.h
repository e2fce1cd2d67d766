// A header that is parsed once and alone does not show what happens when callers include it twice, or after another.
// This reads from its text what decides that.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "probe/api/differences.h"
#include "probe/tree/identifier_index.h"

namespace equiv::probe::api {

struct IncludeGuardCheck {
  explicit IncludeGuardCheck(std::string_view header);

  std::string guard;             // the macro that guards it, else "#pragma once" if it has that, else nothing
  bool has_definitions = false;  // a body or an initialiser, which a second inclusion would define again
  bool has_conditions = false;
  std::set<std::string, std::less<>> tested;  // the words of each #if and its kin
  std::set<std::string, std::less<>> undefined;
};

// For a header that both versions have.
std::optional<Difference> compare_guards(const std::string& path, const Both<const Tree*>& trees,
                                         const IdentifierIndex& identifiers);

}  // namespace equiv::probe::api
