// What the formats for people say of a result, apart from how each lays it out. All of it holds users' text as it is: a
// format passes it through shown(), and then through its own escapes.
#pragma once

#include <string>
#include <vector>

#include "gate/io/escapes.h"
#include "gate/reports/edit_group.h"

namespace equiv::gate::reports {

// Such as "2 edits".
std::string counted(std::size_t number, std::string_view noun);

// The first few, and how many more.
std::string listed(const std::vector<std::string>& items, std::size_t most = 6);

// Two long texts, cut to the part in which they differ, and through shown().
Both<std::string> where_they_differ(const Both<std::string>& texts, std::size_t longest);

struct LabelledText {
  std::string label;  // empty for a sentence
  std::vector<std::string> lines;
};

// All that there is to say about a result, below its headline.
std::vector<LabelledText> facts_of(const Result& result, const Report& report);

// What was run of the edit, the way in to it, the facts of its first result, and how to accept it.
std::vector<LabelledText> facts_of(const EditGroup& finding, const Report& report);

// As lines that have been through shown(), with the labels in a column.
std::vector<std::string> lines_of(const std::vector<LabelledText>& facts);

std::string subject_of(const Result& result);  // its signature, or its file
std::string place_of(const std::string& file, std::uint32_t line);
std::string place_of(const Result& result);  // empty for a file
std::string marks_of(const Result& result);  // such as " (internal, accepted)"; or empty
std::string gist_of(const Result& result);   // such as "x = 9: returns 0, now returns 1"

std::string cause_of(const EditGroup& finding);                   // such as "macro MAX"
std::string tally_of(const std::vector<const Result*>& results);  // such as "3 diverge, 1 unknown"
std::string place_of(const EditGroup& finding);                   // such as "src/http.c:88-91"
std::string marks_of(const EditGroup& finding);                   // " (accepted)", " (ignored)" or empty
// The first few of its other results that have a difference or an obstacle of their own.
std::vector<const Result*> worth_a_row(const EditGroup& finding);
// Such as "and 41 other functions reach this edit"; or empty.
std::string reach_of(const EditGroup& finding);

}  // namespace equiv::gate::reports
