// The text behind a result: one edited definition, with the part of the diff that touches it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/side.h"

namespace equiv::gate {

struct Hunk {
  Both<std::uint32_t> start;       // the number of its first line; where it has none, of the line that follows
  std::vector<std::string> lines;  // each opens with a space, - or +
};

struct Edit {
  std::string kind;  // function, variable, macro, type, constant, flags or file
  std::string name;
  std::string file;
  std::uint32_t line = 0;  // an edited one in the new version, or the one after a deletion
  std::vector<Hunk> hunks;
};

using EditId = std::optional<std::size_t>;  // a position among a report's edits

}  // namespace equiv::gate
