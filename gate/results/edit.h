// The text behind a result: one edited definition, with the part of the diff that touches it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/side.h"

namespace equiv::gate {

struct Hunk {
  Both<std::uint32_t> start;       // the number of its first line; where it has none, of the line that follows
  std::vector<std::string> lines;  // each opens with a space, - or +
};

using Lines = std::map<std::string, std::set<std::uint32_t>>;  // by file

// What the searches did with an edit that is not proved.
struct EditCoverage {
  std::uint64_t lines = 0;  // edited ones that have code
  Lines unreached;          // in the new version
  std::string barrier;      // a condition that went only one way, and its place
  std::uint64_t calls = 0;
  std::uint64_t entry_points = 0;
};

struct Edit {
  std::string kind;  // function, variable, macro, type, constant, flags or file
  std::string name;
  std::string file;
  std::uint32_t line = 0;  // an edited one in the new version, or the one after a deletion
  std::vector<Hunk> hunks;
  Both<std::set<std::uint32_t>> lines;  // the edited ones that are code
  EditCoverage exercise;
};

using EditId = std::optional<std::size_t>;  // a position among a report's edits

}  // namespace equiv::gate
