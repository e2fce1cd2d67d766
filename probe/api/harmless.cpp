#include "probe/api/harmless.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "core/model/text.h"

namespace equiv::probe::api {
namespace {

struct FacetEdit {
  Both<const Declaration*> declarations;
  std::string facet;
  bool is_overloaded = false;

  const std::string& value(Side side) const { return declarations[side]->facets.at(facet); }
  bool is_gain() const { return !declarations.before->has(facet); }
  bool is_loss() const { return !declarations.after->has(facet); }
};

CallerImpact lesser_of(CallerImpact one, CallerImpact other) {
  return one == CallerImpact::Unexplained || other == CallerImpact::None ? other : one;
}

bool always(const FacetEdit& /*edit*/) { return true; }
bool is_gain(const FacetEdit& edit) { return edit.is_gain(); }
bool is_loss(const FacetEdit& edit) { return edit.is_loss(); }
bool is_change(const FacetEdit& edit) { return !edit.is_gain() && !edit.is_loss(); }

bool comes_with_default(const FacetEdit& edit) {
  return edit.is_gain() && edit.declarations.after->is_special && !edit.declarations.after->has(kVirtual);
}

bool is_now_defined_here(const FacetEdit& edit) { return edit.declarations.after->has(kBody); }

bool is_default_with_body(const FacetEdit& edit) { return is_change(edit) && !edit.declarations.before->has(kPure); }

bool is_about_new_parameter(const FacetEdit& edit) {
  const llvm::StringRef position = llvm::StringRef(edit.facet).rsplit(" as argument ").second;
  return !position.empty() && !edit.declarations.before->has("parameter " + position.str());
}

bool has_nothing_to_move(const FacetEdit& edit) { return !edit.declarations.after->has("movable-parts"); }

bool is_of_helper(const FacetEdit& edit) { return edit.declarations.before->exposure == Exposure::Indirect; }

bool grows(const FacetEdit& edit) {
  return edit.is_gain() || (is_change(edit) && std::stoull(edit.value(Side::New)) > std::stoull(edit.value(Side::Old)));
}

bool does_the_same(const FacetEdit& edit) {
  return has_same_plain_member(edit.declarations, edit.facet.substr(edit.facet.find(' ') + 1));
}

// Whether an old call, or the standard library on its behalf, may now choose another function.
bool steers_resolution(const FacetEdit& edit) {
  const Declaration& was = *edit.declarations.before;
  const llvm::StringRef sort = llvm::StringRef(edit.facet).split(' ').first;
  if (edit.is_overloaded && is_listed(sort, "parameter variadic refuses default-argument"))
    return sort != "default-argument" || !is_change(edit);
  const auto [owner, member] = llvm::StringRef(was.name).rsplit("::");
  const bool is_constructor = !member.empty() && owner.ends_with(member);
  // A constructor that takes one argument converts it, and a vector copies unless a move cannot throw.
  return (is_constructor && sort == "default-argument" && edit.is_gain()) ||
         (was.is_special && sort == "noexcept" && llvm::StringRef(was.signature).contains("&&")) ||
         edit.facet == "non-throwing move constructor";
}

struct Rule {
  std::string_view facets;  // their first words
  bool (*explains)(const FacetEdit&);
  CallerImpact harm = CallerImpact::None;
};

constexpr Rule kRules[] = {
    // Attributes that only steer warnings or the optimiser.
    {"@deprecated @nodiscard @warn_unused* @unused @maybe_unused @used @format* @sentinel @lifetimebound @cold @hot "
     "@always_inline @noinline @__forceinline @flatten @artificial @nodebug @no_sanitize* @no_instrument_function "
     "@nonstring @guarded_by @pt_guarded_by @locks_excluded @exclusive_locks_required @requires_capability "
     "@no_thread_safety_analysis @override",
     always},
    // What only lets more programs compile or link.
    {"constexpr constant-expression exported extern-C friend template-default aggregate "
     "literal trivial has non-throwing mutable @may_alias @nothrow @leaf",
     is_gain},
    {"extern-C exported", is_now_defined_here},
    {"noexcept", comes_with_default},
    {"default-argument", is_gain},
    {"length alignment", grows},
    // A restriction that is lifted, or a promise that the compiler no longer relies on.
    {"protected const consteval two hidden hidden-friend missed refuses assertion condition "
     "restrict at-least @final @const @pure @malloc @alloc_size @nonnull @returns_nonnull @nothrow @leaf "
     "defined-in-each-includer",
     is_loss},
    {"refuses", is_about_new_parameter},
    // The engines report a function that they had and no longer have.
    {"written", is_loss},
    {"written", does_the_same},
    // Other facets, and the fields, say what comes of it.
    {"implicit-constructor movable-parts", always},
    {"copies", has_nothing_to_move},
    // What the engines judge.
    {"body", always},
    {"noexcept", is_gain, CallerImpact::JudgedWithBody},
    {"parameter variadic", always, CallerImpact::JudgedWithBody},
    {"default-argument", is_default_with_body, CallerImpact::JudgedWithBody},
    {"result", is_of_helper, CallerImpact::JudgedWithBody},
};

CallerImpact harm_of(const FacetEdit& edit) {
  if (steers_resolution(edit)) return CallerImpact::Unexplained;
  CallerImpact least = CallerImpact::Unexplained;
  for (const Rule& rule : kRules) {
    if (is_listed(llvm::StringRef(edit.facet).split(' ').first, rule.facets) && rule.explains(edit))
      least = lesser_of(least, rule.harm);
  }
  // Callers' overriders would no longer match.
  const bool is_overridden = edit.declarations.before->has(kVirtual) && !edit.facet.starts_with("default-argument");
  if (least != CallerImpact::JudgedWithBody) return least;
  if (is_overridden && !is_of_helper(edit)) return CallerImpact::Unexplained;
  return edit.declarations.after->has(kBody) ? CallerImpact::None : least;
}

}  // namespace

std::string text_of_facet(const Declaration& declaration, const std::string& facet) {
  const std::string name = facet.starts_with('@') ? "attribute " + facet.substr(1) : facet;
  if (!declaration.has(facet)) return "without " + ('"' + name + '"');
  return declaration.facets.at(facet).empty() ? name : name + ": " + declaration.facets.at(facet);
}

std::map<CallerImpact, std::vector<std::string>> edited_facets(const Declaration& was, const Declarations& successors,
                                                               const Index& newer) {
  Facets all = was.facets;
  for (const Declaration* is : successors) all.insert(is->facets.begin(), is->facets.end());
  std::map<CallerImpact, std::vector<std::string>> edited;
  for (const std::string& facet : llvm::make_first_range(all)) {
    CallerImpact least = CallerImpact::Unexplained;
    for (const Declaration* is : successors) {
      const bool is_same = text_of_facet(was, facet) == text_of_facet(*is, facet);
      least = lesser_of(least,
                        is_same ? CallerImpact::None : harm_of({{&was, is}, facet, newer.named(was.name).size() > 1}));
    }
    if (least != CallerImpact::None) edited[least].push_back(facet);
  }
  return edited;
}

bool has_same_plain_member(const Both<const Declaration*>& records, const std::string& member) {
  const auto& [was, is] = records;
  return was->plain_members.contains(member) && is->plain_members.contains(member) &&
         was->plain_members.at(member) == is->plain_members.at(member);
}

}  // namespace equiv::probe::api
