#include "probe/api/differences.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/api/harmless.h"
#include "probe/api/versions.h"
#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

// Its own, if it refuses less than it did; and those of the fields that callers can now name.
std::set<std::string> names_that_allow_more(const Declaration& was, const Declaration& is) {
  const auto has_only = [](const Declaration& one, const Declaration& other, std::string_view sorts) {
    return llvm::any_of(llvm::make_first_range(one.facets),
                        [&](const std::string& facet) { return is_listed(facet, sorts) && !other.has(facet); });
  };
  std::set<std::string> names;
  if (was.exposure != is.exposure || was.signature != is.signature || has_only(was, is, "deleted protected refuses*") ||
      has_only(is, was, "default-argument*"))
    names.insert(unqualified(was.name));
  for (const Field& field : is.fields) {
    const auto is_it = [&](const Field& old) { return old.name == field.name && !old.is_private; };
    if (!field.is_private && llvm::none_of(was.fields, is_it)) names.insert(field.name);
  }
  return names;
}

class Comparer {
 public:
  explicit Comparer(const Both<const Api*>& apis) : versions_(apis) {}

  Comparison compare() && {
    for (const Declaration& is : versions_.after) {
      // Old callers could name the instance that a specialisation now supplies.
      if (is_type(is) && !versions_.older.has_entity(is.entity) && !is.entity.ends_with('>'))
        comparison_.questions.new_types.insert(is.entity);
    }
    for (const Declaration& was : versions_.before) note_growth(was);
    for (const Declaration& was : versions_.before) {
      if (is_in_replaced_type(was)) continue;
      const Declaration* is = versions_.newer.partner_of(was);
      if (is != nullptr) note_new_uses(was, *is);
      if (was.exposure == Exposure::Private) continue;
      is != nullptr ? compare(was, *is) : look_for(was);
      if (was.kind == Kind::Function) note_reexport(was);
    }
    for (const Declaration& is : versions_.after) {
      if (versions_.older.partner_of(is) == nullptr && !is_in_replaced_type(is))
        weigh_addition(is, versions_, comparison_);
    }
    return std::move(comparison_);
  }

 private:
  // A struct may gain a field, and an enum may raise its count, unlisted. A macro that computes with either may not.
  void note_growth(const Declaration& was) {
    const Declaration* is = was.kind == Kind::Record || was.may_be_count ? versions_.newer.partner_of(was) : nullptr;
    if (is == nullptr) return;
    const std::string word = unqualified(was.name);
    if (was.may_be_count) {
      if (was.meaning != is->meaning) raised_counts_.insert(word);
    } else if (was.layout != is->layout ||
               !std::ranges::equal(was.fields, is->fields, {}, &Field::type, &Field::type)) {
      resized_types_.insert(word);
    }
  }

  // The first name in a macro that may have given it another value; or empty.
  std::string grown_name_in(const Declaration& macro) const {
    bool measures = false;
    for (const Token& token : tokens_of(macro.meaning)) {
      const std::string word(token.text);
      measures |= word == "sizeof" || word == "alignof" || word == "_Alignof" || word == "__alignof__";
      if (raised_counts_.contains(word) || (measures && resized_types_.contains(word))) return word;
    }
    return "";
  }

  void compare_macros(const Declaration& was, const Declaration& is) {
    if (was.meaning != is.meaning && !have_same_expansion(was, is)) {
      const char* why =
          have_same_value(was, is) ? ", the same value in code, but not where it is quoted, pasted or in #if" : "";
      return add(was, is, {text_of(was), text_of(is) + why});
    }
    if (const std::string grown = grown_name_in(was); !grown.empty()) {
      if (!was.is_variadic) comparison_.questions.macros.emplace(was.name, was.arity);
      if (!have_same_value(was, is)) return add(was, is, {text_of(was), "computed from another " + grown});
    }
    compare_facets(was, {&is});
  }

  void compare(const Declaration& was, const Declaration& is) {
    if (was.kind == Kind::Macro) return compare_macros(was, is);
    if (was.kind == Kind::Include || was.has(kDeleted)) return;
    if (was.exposure == Exposure::Public && is.exposure != Exposure::Public) return add(was, is, {"public", "private"});
    if (names_another(was, is)) {
      if (was.kind != Kind::Function) replaced_.push_back(was.name);
      return add(was, is, {was.entity, is.entity}, "using");
    }
    // The engines judge a value that the header left to a source.
    const bool had_no_value = was.kind == Kind::Constant && is.kind == Kind::Constant && was.value.empty();
    const bool is_of_same_kind = was.kind == is.kind || was.kind == Kind::Using || is.kind == Kind::Using;
    const bool is_same = is_of_same_kind && (was.meaning == is.meaning || had_no_value);
    if (!is_same) {
      if (was.kind == Kind::Alias) replaced_.push_back(was.name);
      add(was, is, {text_of(was), text_of(is)});
      if (was.may_be_count && is.may_be_count) provide(ListingCondition::Kind::IsNoCount, {unqualified(was.name)});
      return;
    }
    compare_facets(was, {&is});
    if (is_type(was)) compare_argument_lookup(was, is, versions_, comparison_);
    if (was.kind != Kind::Record) return;
    compare_plain(was, is, "default constructor", "::", "under which a field starts otherwise");
    compare_plain(was, is, "destructor", "::~", "so the type is passed to functions in another way");
    note_gained_traits(was, is);
    // Even one that is added at the end makes an overrider of any subclass's method of that name.
    if (was.virtuals != is.virtuals)
      add(was, is, {fmt::to_string(fmt::join(was.virtuals, ", ")), fmt::to_string(fmt::join(is.virtuals, ", "))},
          "virtual-functions");
    llvm::append_range(comparison_.differences, compare_layouts({&was, &is}, versions_.before, lengthened_types_));
  }

  void compare_facets(const Declaration& was, const Declarations& successors) {
    const Declaration& is = *successors.front();
    auto edited = edited_facets(was, successors, versions_.newer);
    for (const CallerImpact harm : {CallerImpact::JudgedWithBody, CallerImpact::Unexplained}) {
      const std::vector<std::string>& facets = edited[harm];
      if (facets.empty()) continue;
      Both<std::vector<std::string>> texts;
      for (const std::string& facet : facets) {
        texts.before.push_back(text_of_facet(was, facet));
        texts.after.push_back(text_of_facet(is, facet));
      }
      add(was, is, for_both([&](Side side) { return fmt::to_string(fmt::join(texts[side], ", ")); }),
          llvm::is_contained(facets, kCLinkage) ? "linkage" : "");
      if (harm == CallerImpact::JudgedWithBody) provide(ListingCondition::Kind::HasNoBody, is.symbols);
    }
  }

  // For a member that only one version writes. If that is the new one, its facet has been weighed.
  void compare_plain(const Declaration& was, const Declaration& is, const std::string& member, const char* joint,
                     const std::string& consequence) {
    const std::string written = kWritten + member;
    if (was.has(written) == is.has(written) || !was.plain_members.contains(member) ||
        !is.plain_members.contains(member))
      return;
    if (was.has(written)) {
      comparison_.supplied.insert(was.name + joint + unqualified(was.name));
      if (!has_same_plain_member({&was, &is}, member)) add(was, is, {written, "the compiler's, " + consequence});
    }
    // The engines know the compiler's constructor by the name of its class.
    if (is.has(written) && member != "destructor") comparison_.supplied.insert(was.name);
  }

  // Such a gain breaks no use of the class, but a template that asks about it takes another branch.
  void note_gained_traits(const Declaration& was, const Declaration& is) {
    for (const std::string& facet : llvm::make_first_range(is.facets)) {
      if (was.has(facet) || (facet != kAggregate && !facet.starts_with("trivial "))) continue;
      add(was, is, {text_of_facet(was, facet), facet + ", which the project's code asks about"});
      provide(ListingCondition::Kind::TraitIsAsked, facet == kAggregate
                                                        ? std::set<std::string>{"is_aggregate"}
                                                        : std::set<std::string>{"is_trivial", "is_pod"});
    }
  }

  // To allow more breaks no use, but a template that asks whether such a use compiles takes another branch.
  void note_new_uses(const Declaration& was, const Declaration& is) {
    std::set<std::string> names = names_that_allow_more(was, is);
    if (names.empty() || is.exposure != Exposure::Public) return;
    add(was, is,
        {text_of(was), fmt::format("allows more uses of {}, which a template may ask about", fmt::join(names, ", "))});
    provide(ListingCondition::Kind::IsDetected, std::move(names));
  }

  // Its calls may all be as they were, but a pointer to its old type cannot hold it.
  void note_new_type(const Declaration& was, const Declarations& successors) {
    if (was.type.empty() || llvm::any_of(successors, [&](const Declaration* is) { return is->type == was.type; }))
      return;
    const Declaration& is = *successors.front();
    const auto holder = llvm::find_if(versions_.before, [&](const Declaration& one) {
      return one.exposure == Exposure::Public && one.callbacks.contains(was.type);
    });
    if (holder != versions_.before.end())
      return add(was, is, {text_of(was) + ", which fits " + holder->name, text_of(is) + ", which does not"});
    add(was, is, {text_of(was) + ", whose address the project takes", text_of(is)});
    provide(was.needs_object ? ListingCondition::Kind::MemberIsPointedTo : ListingCondition::Kind::AddressIsTaken,
            {unqualified(was.name)});
  }

  // By a `using`, an alias of its namespace or class, or `#define old new`.
  void note_reexport(const Declaration& was) {
    const Declaration* is = successor_of(was);
    if (is != nullptr && is->entity != was.name &&
        llvm::all_of(versions_.older.named(was.name),
                     [&](const Declaration* overload) { return successor_of(*overload); }))
      comparison_.reexports.emplace(was.name, is->entity);
  }

  const Declaration* successor_of(Declaration was) const {
    for (const Declaration* namesake : versions_.newer.named(was.name)) {
      if (namesake->kind == Kind::Macro && !namesake->arity) was.name = namesake->meaning;
    }
    const Declaration* is = versions_.newer.partner_of(was);
    const bool stands_in = is != nullptr && is->kind == Kind::Function && is->exposure == Exposure::Public &&
                           is->meaning == was.meaning && edited_facets(was, {is}, versions_.newer).empty();
    return stands_in ? is : nullptr;
  }

  // Whether a `using`, an inline namespace or a method of a subclass now gives the name to other code or data. The
  // engines follow an overrider, and pair a function that has moved.
  bool names_another(const Declaration& was, const Declaration& is) const {
    if (was.entity == is.entity || !(is_type(was) || was.kind == Kind::Function) || was.has(kVirtual)) return false;
    // The members of a template's instance are known only under the names that lead to them.
    const bool hides_instance = is.entity == is.name && was.entity.find(">::") != std::string::npos;
    return hides_instance || versions_.newer.has_entity(was.entity) || versions_.older.has_entity(is.entity);
  }

  bool is_in_replaced_type(const Declaration& declaration) const {
    return llvm::any_of(replaced_, [&](const std::string& name) {
      return declaration.name == name || declaration.name.starts_with(name + "::");
    });
  }

  static bool have_same_value(const Declaration& was, const Declaration& is) {
    return !was.value.empty() && was.value == is.value;
  }

  // A variadic macro can count its arguments, so no few trials would speak for it.
  bool have_same_expansion(const Declaration& was, const Declaration& is) {
    if (was.is_variadic || is.is_variadic) return false;
    comparison_.questions.macros.emplace(was.name, was.arity);
    // Callers quote and paste a macro that stands for a value, and use it in #if. They only call one with parameters.
    return (was.expansion && was.expansion == is.expansion) || (was.arity && have_same_value(was, is));
  }

  // For one that the new version has under no such signature.
  void look_for(const Declaration& was) {
    const bool is_known_by_text = was.kind == Kind::Pragma || was.kind == Kind::Include || was.kind == Kind::Other;
    const Declarations namesakes = is_known_by_text ? Declarations() : versions_.newer.named(was.name);
    if (was.kind == Kind::Function && successor_of(was) != nullptr) return;
    if (was.kind == Kind::Function && !namesakes.empty()) return look_among_overloads(was, namesakes);
    // Nothing of another kind stands in for it: callers test a macro with #ifdef, and deduce a constant's type.
    if (!namesakes.empty())
      return add(was, *namesakes.front(),
                 {text_of(was), name_of(namesakes.front()->kind) + ' ' + text_of(*namesakes.front())});
    if (!was.has(kDeleted)) note_removal(was);
  }

  void look_among_overloads(const Declaration& was, const Declarations& namesakes) {
    const Declaration& first = *namesakes.front();
    if (first.entity != was.entity && versions_.newer.has_entity(was.entity))
      return add(was, first, {text_of(was), "hidden by " + text_of(first)});
    if (was.exposure != Exposure::Public || (was.is_special && was.has(kDeleted))) return;
    Declarations successors = namesakes;
    std::erase_if(successors, [&](const Declaration* is) {
      return is->kind != Kind::Function || is->exposure != Exposure::Public ||
             versions_.older.partner_of(*is) != nullptr || (was.is_special && !is->is_special);
    });
    if (!successors.empty()) {
      if (was.may_go || was.has(kDeleted)) return;
      const bool is_listed_anyway = edited_facets(was, successors, versions_.newer).contains(CallerImpact::Unexplained);
      compare_facets(was, successors);
      if (is_listed_anyway) return;
      note_new_type(was, successors);
      note_new_uses(was, *successors.front());
    } else if (!was.is_special && (!was.may_go || was.has(kDeleted))) {
      add(was, first, {text_of(was), "its calls go to another overload, or fail"}, "overload");
      comparison_.differences.back().is_removal = true;
    }
  }

  // What the compiler supplies in place of a special member is among the facets of its class.
  void note_removal(const Declaration& was) {
    if (was.exposure != Exposure::Public || was.may_go || was.is_special) return;
    if (is_type(was) || was.kind == Kind::Alias) replaced_.push_back(was.name);
    add(was, was, {was.kind == Kind::Alias && was.meaning == was.entity ? "declared" : text_of(was), "removed"});
    comparison_.differences.back().is_removal = true;
  }

  void add(const Declaration& was, const Declaration& is, Both<std::string> meanings, const std::string& kind = "") {
    comparison_.differences.push_back(difference_between(was, is, std::move(meanings), kind));
  }

  // For the difference that was added last.
  void provide(ListingCondition::Kind kind, std::set<std::string> words) {
    comparison_.differences.back().proviso = {kind, std::move(words)};
  }

  Versions versions_;
  std::vector<std::string> replaced_;  // the names of types that are listed as a whole
  std::set<std::string> raised_counts_;
  std::set<std::string> resized_types_;
  std::set<std::string> lengthened_types_;
  Comparison comparison_;
};

}  // namespace

Comparison compare(const Both<const Api*>& apis) { return Comparer(apis).compare(); }

}  // namespace equiv::probe::api
