// A new declaration is harmless if it does nothing by being there, and no old use can lead to it.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "core/model/text.h"
#include "probe/api/versions.h"

namespace equiv::probe::api {
namespace {

// In C++ these give a name of the C library further overloads, such as abs(double) beside abs(int). Older C defines
// its own bool.
constexpr std::string_view kCompetingHeaders =
    "<math.h> <stdlib.h> <complex.h> <tgmath.h> <cmath> <complex> <stdbool.h>";

// The standard library looks for these in a comparator, a hash, a deleter or an element.
constexpr std::string_view kDetectedMembers = "is_transparent allocator_type pointer";

class AdditionChecker {
 public:
  AdditionChecker(const Versions& versions, Comparison& comparison)
      : before_(versions.before), older_(versions.older), newer_(versions.newer), comparison_(comparison) {}

  void weigh(const Declaration& is) {
    const auto list = [&](const std::string& how) { add(is, {"absent", how}); };
    const Declarations& namesakes = older_.named(is.name);
    if (!is.specialises.empty()) {
      if ((is.specialises == "std" || older_.has_entity(is.specialises)) &&
          !comparison_.questions.mentions_new_type(is.name + is.signature))
        add(is, {"an instance of the general template", "specialised"}, "specialisation");
      return;
    }
    const bool is_reachable = !is_in_unknown_type(is);
    const bool had_its_name = is.kind != Kind::Macro && older_.has_entity(is.entity);
    if (is_reachable && !is.effect.empty() && !had_its_name) return list(is.effect);
    if (is_reachable && is.has(kPure)) return list("pure, so every subclass must define it");
    if (is.has(kStrongDefinition) && llvm::none_of(before_, [](const auto& was) { return was.has(kStrongDefinition); }))
      return list("defined again in each source that includes it");
    if (is_reachable && namesakes.empty() && is.exposure == Exposure::Public) weigh_member(is);
    switch (is.kind) {
      case Kind::Function:
        // One that takes the place of another has been compared with it.
        if (llvm::all_of(namesakes, [&](const Declaration* was) { return newer_.partner_of(*was) != nullptr; }))
          weigh_function(is, is.has_outer_overloads || llvm::any_of(namesakes, [](const Declaration* was) {
                               return was->kind == Kind::Function && was->exposure != Exposure::Private;
                             }));
        return;
      case Kind::Macro:
        if (const Declaration* rival = is.file.empty() ? nullptr : hidden_by(is))
          list("hides that name in " + rival->entity);
        return;
      case Kind::Constant:
      case Kind::Enumerator:
      case Kind::Enum:
      case Kind::Record:
      case Kind::Alias:
      case Kind::Using:
      case Kind::Concept:
      case Kind::Option:
      case Kind::Use: return;
      case Kind::Include:
        if (is.exposure == Exposure::Public && is_listed(is.name, kCompetingHeaders))
          list("included, so its names compete with those of callers");
        return;
      default:
        if (is_reachable && is.exposure != Exposure::Private) list(text_of(is));
    }
  }

 private:
  // A template may behave otherwise for a class that has it.
  void weigh_member(const Declaration& added) {
    const auto [owner, member] = llvm::StringRef(added.name).rsplit("::");
    const Declarations& owners = older_.named(owner.str());
    if (member.empty() || std::ranges::count(owners, Kind::Record, &Declaration::kind) == 0) return;
    const auto has = [&](const char* name) { return !older_.named((owner + "::" + name).str()).empty(); };
    const bool is_for_standard_library =
        has("allocate") || (is_listed(member, kDetectedMembers) && (member != "pointer" || has("operator()")));
    add(added, {"absent", "a member that a template may look for"});
    if (!is_for_standard_library)
      comparison_.differences.back().proviso = {ListingCondition::Kind::IsDetected, {member.str()}};
  }

  // Access is checked only once a member has been chosen, so a private one can take a use over too.
  bool can_be_chosen(const Declaration& added) const {
    return added.exposure == Exposure::Public ||
           llvm::any_of(older_.named(llvm::StringRef(added.name).rsplit("::").first.str()),
                        [](const Declaration* owner) {
                          return owner->kind == Kind::Record && owner->exposure == Exposure::Public;
                        });
  }

  // The first that compiled in the old version, or has not been tried on it yet.
  const std::string* captured_use(const Declaration& added) {
    if (added.uses.empty() || !can_be_chosen(added) || is_known(added)) return nullptr;
    const std::string* captured = nullptr;
    for (const std::string& use : added.uses) {
      if (comparison_.questions.mentions_new_type(use)) continue;
      comparison_.questions.uses.insert(use);
      const Declarations& answers = older_.named(use);
      if (captured == nullptr && (answers.empty() || !answers.front()->meaning.empty())) captured = &use;
    }
    return captured;
  }

  // Whether the old version has the same function under another name, as a subclass or a `using` gives it.
  bool is_known(const Declaration& added) const {
    return llvm::any_of(before_, [&](const Declaration& was) {
      return was.entity == added.entity && was.signature == added.signature;
    });
  }

  // No old caller can have used a member of a class that is new, or that was not for them.
  bool is_in_unknown_type(const Declaration& added) const {
    const auto [owner, member] = llvm::StringRef(added.name).rsplit("::");
    if (member.empty() || newer_.named(owner.str()).empty()) return false;
    const Declarations& owners = older_.named(owner.str());
    return owners.empty() || owners.front()->exposure == Exposure::Private;
  }

  // A macro knows no scopes, so it replaces the name of a member too.
  const Declaration* hidden_by(const Declaration& macro) const {
    const auto found = llvm::find_if(before_, [&](const Declaration& was) {
      if (was.exposure != Exposure::Public || (macro.arity && was.kind != Kind::Function && was.name != macro.name))
        return false;
      const auto is_it = [&](const Field& field) { return !field.is_private && field.name == macro.name; };
      return (unqualified(was.name) == macro.name && newer_.partner_of(was) != nullptr) ||
             llvm::any_of(was.fields, is_it);
    });
    return found != before_.end() && macro.meaning != macro.name ? &*found : nullptr;
  }

  // The trials pass only the types that an operator names. A subclass may have had conversions or operators of its own.
  const Declaration* subclass_served_by(const Declaration& added) const {
    if (added.uses.empty() || added.exposure != Exposure::Public || is_known(added)) return nullptr;
    const auto is_named = [&](const Declaration& base) {
      return base.kind == Kind::Record && mentions(added.name + added.signature, base.entity);
    };
    for (const Declaration& base : llvm::make_filter_range(before_, is_named)) {
      const auto found = llvm::find_if(before_, [&](const Declaration& one) {
        return one.kind == Kind::Record && mentions(one.meaning, base.entity);
      });
      if (found != before_.end()) return &*found;
    }
    return nullptr;
  }

  void weigh_function(const Declaration& added, bool is_overload) {
    const std::string function = added.name + added.signature;
    if (is_overload) comparison_.questions.new_overloads.insert(function);
    if (const std::string* use = captured_use(added)) {
      add(added, {*use + " compiled without it", function + " takes it over"}, "overload");
    } else if (const Declaration* subclass = subclass_served_by(added)) {
      add(added, {"absent", function + " competes for the uses of " + subclass->name}, "overload");
    } else if (is_overload && added.captured_call != "") {
      const std::string call = "a call with " + added.captured_call.value_or(added.signature);
      add(added, {call + " went to an earlier overload", function + " competes for it"}, "overload");
    } else if (added.exposure == Exposure::Public && !added.has(kCLinkage) && !is_known(added) &&
               !is_in_unknown_type(added) && (is_overload || !added.needs_object) &&
               !comparison_.questions.mentions_new_type(function)) {
      add(added, {"absent", "a function that a template may look for"});
      comparison_.differences.back().proviso = {ListingCondition::Kind::IsDetected, {unqualified(added.name)}};
    }
  }

  void add(const Declaration& added, Both<std::string> meanings, const std::string& kind = "") {
    comparison_.differences.push_back(difference_between(added, added, std::move(meanings), kind));
  }

  const Api& before_;
  const Index& older_;
  const Index& newer_;
  Comparison& comparison_;
};

}  // namespace

void weigh_addition(const Declaration& added, const Versions& versions, Comparison& comparison) {
  AdditionChecker(versions, comparison).weigh(added);
}

}  // namespace equiv::probe::api
