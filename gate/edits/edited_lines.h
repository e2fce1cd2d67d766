// The lines that must run before anything can be said for an edit that is not proved: those that the diff touches, in
// both versions, and those that use a changed macro, constant or variable. Where none can be told, as after a change of
// flags or of a type, they are all the function's lines.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gate/changes/change_graph.h"

namespace equiv::gate {

struct EditedLine {
  Side side = Side::New;
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;  // of its first word
  std::string_view text;
  std::uint32_t new_line = 0;  // for a line of the old version, the one that follows it in the new
  const Function* function = nullptr;
  bool is_decision = false;  // the conditions in its macros count as its own

  auto key() const { return std::tie(side, file, line); }
  bool operator<(const EditedLine& other) const { return key() < other.key(); }
};

struct EditedLines {
  std::vector<std::set<EditedLine>> of_function;           // by position in the graph
  std::map<std::string, std::set<std::string>> symbols;    // of the code that holds them, by file
  std::map<std::size_t, std::string> barrier_of_function;  // why it would not be enough that all its lines ran
  std::set<std::uint64_t> table_positions;                 // of the edited entries of all tables
  bool is_all_in_symbols = false;  // a call that enters none of those does the same in both versions
};

EditedLines find_edited_lines(std::span<const AnalysedPair> origins, const ChangeGraph& graph);

}  // namespace equiv::gate
