// An edit to a facet of a declaration is listed, unless one of the rules here shows that no old caller can tell. So a
// facet that nobody has thought about costs a pass, and never gives one. docs/reference/headers.md has the same table
// in words.
#pragma once

#include "core/model/side.h"
#include "probe/api/api.h"

namespace equiv::probe::api {

struct FacetEdit {
  Both<const Declaration*> declarations;
  std::string facet;

  bool is_gain() const { return !declarations.before->has(facet); }
  bool is_loss() const { return !declarations.after->has(facet); }
};

bool is_harmless(const FacetEdit& edit);

// Whether the two versions of a class do the same in that special member, whoever writes it.
bool has_same_plain_member(const Both<const Declaration*>& records, const std::string& member);

}  // namespace equiv::probe::api
