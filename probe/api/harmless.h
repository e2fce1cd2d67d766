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
  bool is_overloaded = false;

  const std::string& value(Side side) const { return declarations[side]->facets.at(facet); }
  bool is_gain() const { return !declarations.before->has(facet); }
  bool is_loss() const { return !declarations.after->has(facet); }
};

// What is JudgedWithBody is harmless if a source defines the function.
enum class Harm { None, JudgedWithBody, Unexplained };

inline Harm lesser_of(Harm one, Harm other) { return one == Harm::Unexplained || other == Harm::None ? other : one; }

Harm harm_of(const FacetEdit& edit);

// Whether the two versions of a class do the same in that special member, whoever writes it.
bool has_same_plain_member(const Both<const Declaration*>& records, const std::string& member);

}  // namespace equiv::probe::api
