// A declaration in a public header that now means something else to the callers who compile it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/model/side.h"

namespace equiv::gate::reports {

struct ChangedDeclaration {
  std::string name;  // as callers write it
  std::string kind;  // such as macro or field: see docs/reference/headers.md
  std::string file;
  std::uint32_t line = 1;              // in the new version, unless only the old one has it
  Both<std::string> meanings;          // in words
  std::optional<std::string> ignored;  // the pattern that lets it pass
};

}  // namespace equiv::gate::reports
