#include "probe/api/harmless.h"

#include <algorithm>

#include <llvm/ADT/StringRef.h>

#include "core/model/text.h"

namespace equiv::probe::api {
namespace {

bool always(const FacetEdit& /*edit*/) { return true; }
bool is_gain(const FacetEdit& edit) { return edit.is_gain(); }
bool is_loss(const FacetEdit& edit) { return edit.is_loss(); }

bool is_now_defined_here(const FacetEdit& edit) { return edit.declarations.after->has(kBody); }

bool has_nothing_to_move(const FacetEdit& edit) { return !edit.declarations.after->has("movable-parts"); }

// Nobody can take the address of a default constructor or a destructor.
bool comes_with_default(const FacetEdit& edit) {
  const auto& [was, is] = edit.declarations;
  return edit.is_gain() && is->is_special && is->signature == "()" && was->has(kBody) && !is->has(kBody);
}

bool does_the_same(const FacetEdit& edit) {
  return has_same_plain_member(edit.declarations, edit.facet.substr(edit.facet.find(' ') + 1));
}

struct Rule {
  std::string_view facets;  // their first words
  bool (*explains)(const FacetEdit&);
};

constexpr Rule kRules[] = {
    // Attributes that only steer warnings or the optimiser.
    {"@deprecated @nodiscard @warn_unused* @unused @maybe_unused @used @format* @sentinel @lifetimebound @cold @hot "
     "@always_inline @noinline @__forceinline @flatten @artificial @nodebug @no_sanitize* @no_instrument_function "
     "@nonstring @guarded_by @pt_guarded_by @locks_excluded @exclusive_locks_required @requires_capability "
     "@no_thread_safety_analysis @override",
     always},
    // What only lets more programs compile or link, and changes no type.
    {"constexpr constant-expression exported friend", is_gain},
    {"protected hidden defined-in-each-includer", is_loss},
    // What a class gains from its private parts, or from a member that becomes `= default`.
    {"aggregate literal trivial has non-throwing", is_gain},
    {"noexcept", comes_with_default},
    {"written", does_the_same},
    // Other facets, and the fields, say what comes of it.
    {"implicit-constructor movable-parts", always},
    {"copies", has_nothing_to_move},
    // What the engines judge. They report a function that they had and no longer have.
    {"body", always},
    {"extern-C exported", is_now_defined_here},
    {"written", is_loss},
};

}  // namespace

bool is_harmless(const FacetEdit& edit) {
  return std::ranges::any_of(kRules, [&](const Rule& rule) {
    return is_listed(llvm::StringRef(edit.facet).split(' ').first, rule.facets) && rule.explains(edit);
  });
}

bool has_same_plain_member(const Both<const Declaration*>& records, const std::string& member) {
  const auto& [was, is] = records;
  if (!was->plain_members.contains(member) || !is->plain_members.contains(member)) return false;
  // `S s{}` zeroes what the compiler's constructor leaves alone, and not what a written one does.
  const bool stops_zeroing =
      is->has("written " + member) && is->plain_members.at(member).find('?') != std::string::npos;
  return !stops_zeroing && was->plain_members.at(member) == is->plain_members.at(member);
}

}  // namespace equiv::probe::api
