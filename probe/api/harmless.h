// An edit to a facet of a declaration is listed, unless one of the rules here shows that no old caller can tell. So a
// facet that nobody has thought about costs a pass, and never gives one. docs/reference/headers.md has the same table
// in words.
#pragma once

#include "probe/api/versions.h"

namespace equiv::probe::api {

// What is JudgedWithBody is harmless if a source defines the function.
enum class CallerImpact { None, JudgedWithBody, Unexplained };

std::string text_of_facet(const Declaration& declaration, const std::string& facet);

// The facets that are edited and not shown to be harmless. The calls of a function whose signature is gone may be
// shared among several `successors`.
std::map<CallerImpact, std::vector<std::string>> edited_facets(const Declaration& was, const Declarations& successors,
                                                               const Index& newer);

// Whether the two versions of a class do the same in that special member, whoever writes it.
bool has_same_plain_member(const Both<const Declaration*>& records, const std::string& member);

}  // namespace equiv::probe::api
