#include "probe/api/differences.h"

#include <algorithm>

#include <clang/Basic/CharInfo.h>
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/api/harmless.h"
#include "probe/api/layouts.h"
#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

using Kind = Declaration::Kind;
using Exposure = Declaration::Exposure;
using Declarations = std::vector<const Declaration*>;

std::string name_of(Kind kind) {
  constexpr std::array kNames{"macro",    "constant", "enumerator", "enum",  "class", "alias",  "using",
                              "function", "concept",  "pragma",     "macro", "use",   "header", "using"};
  return kNames.at(static_cast<std::size_t>(kind));
}

bool is_type(const Declaration& declaration) {
  return declaration.kind == Kind::Record || declaration.kind == Kind::Enum;
}

std::string last_word_of(const std::string& name) { return name.substr(name.rfind(':') + 1); }

std::string text_of(const Declaration& declaration) {
  if (declaration.kind == Kind::Function)
    return declaration.entity + declaration.signature + (declaration.meaning.empty() ? "" : ", ") + declaration.meaning;
  return declaration.meaning.empty() ? "defined as nothing" : declaration.meaning;
}

std::string text_of(const Declaration& declaration, const std::string& facet) {
  const std::string name = facet.starts_with('@') ? "attribute " + facet.substr(1) : facet;
  if (!declaration.has(facet)) return "without " + ('"' + name + '"');
  return declaration.facets.at(facet).empty() ? name : name + ": " + declaration.facets.at(facet);
}

// The preprocessor takes any name that is left after expansion for 0.
bool works_in_conditions(const std::optional<std::string>& expansion) {
  return expansion && llvm::none_of(tokens_of(*expansion), [](const Token& token) {
           return token.kind == Token::Kind::Word || token.kind == Token::Kind::String ||
                  llvm::is_contained(token.text, '.');
         });
}

// In C++ these give a name of the C library further overloads, such as abs(double) beside abs(int). Older C defines
// its own bool.
constexpr std::string_view kCompetingHeaders =
    "<math.h> <stdlib.h> <complex.h> <tgmath.h> <cmath> <complex> <stdbool.h>";

class Index {
 public:
  explicit Index(const Api& api) {
    for (const Declaration& declaration : api) {
      by_name_[declaration.name].push_back(&declaration);
      if (declaration.kind != Kind::Alias && declaration.kind != Kind::Using) entities_.insert(declaration.entity);
    }
  }

  const Declarations& named(const std::string& name) const {
    static const Declarations kNone;
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? found->second : kNone;
  }

  const Declaration* partner_of(const Declaration& other) const {
    const auto found = std::ranges::find(named(other.name), other.signature, &Declaration::signature);
    return found != named(other.name).end() ? *found : nullptr;
  }

  bool has_entity(const std::string& entity) const { return entities_.contains(entity); }

 private:
  std::map<std::string_view, Declarations> by_name_;
  std::set<std::string_view> entities_;
};

void replace_name(std::string& text, const std::string& was, const std::string& is) {
  const auto is_in_name = [&](std::size_t at) {
    return at < text.size() && clang::isAsciiIdentifierContinue(text[at]);
  };
  for (std::size_t at = text.find(was); at != std::string::npos; at = text.find(was, at)) {
    const bool is_whole = !is_in_name(at + was.size()) && (at == 0 || (!is_in_name(at - 1) && text[at - 1] != ':'));
    if (is_whole) text.replace(at, was.size(), is);
    at += is_whole ? is.size() : 1;
  }
}

// A type that has moved or been renamed, but is still known by its old name, is the same type to callers.
Api with_new_type_names(Api api, const Index& newer) {
  const Index older(api);
  std::map<std::string, std::string, std::greater<>> renames;  // a nested type comes before the one around it
  for (const Declaration& was : api) {
    const Declaration* is = is_type(was) ? newer.partner_of(was) : nullptr;
    if (is != nullptr && !newer.has_entity(was.entity) && !older.has_entity(is->entity))
      renames.emplace(was.entity, is->entity);
  }
  if (renames.empty()) return api;
  const auto update = [&](std::string& text) {
    for (const auto& [was, is] : renames) replace_name(text, was, is);
  };
  for (Declaration& declaration : api) {
    if (declaration.kind == Kind::Macro) continue;
    for (std::string* text : {&declaration.signature, &declaration.entity, &declaration.meaning, &declaration.value})
      update(*text);
    for (Field& field : declaration.fields) {
      update(field.type);
      update(field.initialiser);
    }
    std::ranges::for_each(declaration.virtuals, update);
    std::ranges::for_each(llvm::make_second_range(declaration.facets), update);
  }
  return api;
}

class Comparer {
 public:
  explicit Comparer(const Both<const Api*>& apis)
      : after_(*apis.after), newer_(after_), before_(with_new_type_names(*apis.before, newer_)), older_(before_) {}

  Comparison compare() && {
    for (const Declaration& is : after_) {
      // Old callers could name the instance that a specialisation now supplies.
      if (is_type(is) && !older_.has_entity(is.entity) && !is.entity.ends_with('>'))
        comparison_.questions.new_types.insert(is.entity);
    }
    for (const Declaration& was : before_) note_growth(was);
    for (const Declaration& was : before_) {
      if (was.exposure == Exposure::Private || is_in_replaced_type(was)) continue;
      const Declaration* is = newer_.partner_of(was);
      is != nullptr ? compare(was, *is) : look_for(was);
      if (was.kind == Kind::Function) note_reexport(was);
    }
    for (const Declaration& is : after_) {
      if (older_.partner_of(is) == nullptr && !is_in_replaced_type(is)) weigh_addition(is);
    }
    return std::move(comparison_);
  }

 private:
  // A struct may gain a field, and an enum may raise its count, unlisted. A macro that computes with either may not.
  void note_growth(const Declaration& was) {
    const Declaration* is = was.kind == Kind::Record || was.may_be_count ? newer_.partner_of(was) : nullptr;
    if (is == nullptr) return;
    const std::string word = last_word_of(was.name);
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
    if (was.meaning != is.meaning && !have_same_expansion(was, is)) return add(was, is, {text_of(was), text_of(is)});
    if (const std::string grown = grown_name_in(was); !grown.empty()) {
      if (!was.is_variadic) comparison_.questions.macros.emplace(was.name, was.parameters);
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
      if (was.may_be_count && is.may_be_count) provide(Proviso::Kind::IsNoCount, {last_word_of(was.name)});
      return;
    }
    compare_facets(was, {&is});
    if (was.kind != Kind::Record) return;
    compare_plain(was, is, "default constructor", "::", "under which a field starts otherwise");
    compare_plain(was, is, "destructor", "::~", "so the type is passed to functions in another way");
    note_gained_traits(was, is);
    // Even one that is added at the end makes an overrider of any subclass's method of that name.
    if (was.virtuals != is.virtuals)
      add(was, is, {fmt::to_string(fmt::join(was.virtuals, ", ")), fmt::to_string(fmt::join(is.virtuals, ", "))},
          "virtual-functions");
    std::ranges::move(compare_layouts({&was, &is}), std::back_inserter(comparison_.differences));
  }

  // The edits that no rule explains, and those that are left to the engines. The calls of a function whose signature is
  // gone may be shared among several `successors`.
  std::map<Harm, std::vector<std::string>> edited_facets(const Declaration& was, const Declarations& successors) const {
    Facets all = was.facets;
    for (const Declaration* is : successors) all.insert(is->facets.begin(), is->facets.end());
    std::map<Harm, std::vector<std::string>> edited;
    for (const std::string& facet : llvm::make_first_range(all)) {
      Harm least = Harm::Unexplained;
      for (const Declaration* is : successors) {
        const bool is_same = text_of(was, facet) == text_of(*is, facet);
        least = std::min(least, is_same ? Harm::None : harm_of({{&was, is}, facet, newer_.named(was.name).size() > 1}));
      }
      if (least != Harm::None) edited[least].push_back(facet);
    }
    return edited;
  }

  void compare_facets(const Declaration& was, const Declarations& successors) {
    const Declaration& is = *successors.front();
    for (const auto& [harm, facets] : edited_facets(was, successors)) {
      Both<std::vector<std::string>> texts;
      for (const std::string& facet : facets) {
        texts.before.push_back(text_of(was, facet));
        texts.after.push_back(text_of(is, facet));
      }
      add(was, is, for_both([&](Side side) { return fmt::to_string(fmt::join(texts[side], ", ")); }),
          llvm::is_contained(facets, kCLinkage) ? "linkage" : "");
      if (harm == Harm::JudgedWithBody) provide(Proviso::Kind::HasNoBody, is.symbols);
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
      comparison_.supplied.insert(was.name + joint + last_word_of(was.name));
      if (!has_same_plain_member({&was, &is}, member)) add(was, is, {written, "the compiler's, " + consequence});
    }
    // The engines know the compiler's constructor by the name of its class.
    if (is.has(written) && member != "destructor") comparison_.supplied.insert(was.name);
  }

  // Such a gain breaks no use of the class, but a template that asks about it takes another branch.
  void note_gained_traits(const Declaration& was, const Declaration& is) {
    for (const std::string& facet : llvm::make_first_range(is.facets)) {
      if (was.has(facet) || (facet != kAggregate && !facet.starts_with("trivial "))) continue;
      add(was, is, {text_of(was, facet), facet + ", which the project's code asks about"});
      provide(Proviso::Kind::TraitIsAsked, facet == kAggregate ? std::set<std::string>{"is_aggregate"}
                                                               : std::set<std::string>{"is_trivial", "is_pod"});
    }
  }

  // Its calls may all be as they were, but a pointer to its old type cannot hold it.
  void note_new_type(const Declaration& was, const Declarations& successors) {
    if (was.type.empty() || llvm::any_of(successors, [&](const Declaration* is) { return is->type == was.type; }))
      return;
    const Declaration& is = *successors.front();
    const auto holder = llvm::find_if(before_, [&](const Declaration& one) {
      return one.exposure == Exposure::Public && one.callbacks.contains(was.type);
    });
    if (holder != before_.end())
      return add(was, is, {text_of(was) + ", which fits " + holder->name, text_of(is) + ", which does not"});
    add(was, is, {text_of(was) + ", whose address the project takes", text_of(is)});
    provide(was.needs_object ? Proviso::Kind::MemberIsPointedTo : Proviso::Kind::AddressIsTaken,
            {last_word_of(was.name)});
  }

  // By a `using`, an alias of its namespace or class, or `#define old new`.
  void note_reexport(const Declaration& was) {
    const Declaration* is = successor_of(was);
    if (is != nullptr && is->entity != was.name &&
        llvm::all_of(older_.named(was.name), [&](const Declaration* overload) { return successor_of(*overload); }))
      comparison_.reexports.emplace(was.name, is->entity);
  }

  const Declaration* successor_of(Declaration was) const {
    for (const Declaration* namesake : newer_.named(was.name)) {
      if (namesake->kind == Kind::Macro && !namesake->parameters) was.name = namesake->meaning;
    }
    const Declaration* is = newer_.partner_of(was);
    const bool stands_in = is != nullptr && is->kind == Kind::Function && is->exposure == Exposure::Public &&
                           is->meaning == was.meaning && edited_facets(was, {is}).empty();
    return stands_in ? is : nullptr;
  }

  // Whether a `using`, an inline namespace or a method of a subclass now gives the name to other code or data. The
  // engines follow an overrider, and pair a function that has moved.
  bool names_another(const Declaration& was, const Declaration& is) const {
    if (was.entity == is.entity || !(is_type(was) || was.kind == Kind::Function) || was.has(kVirtual)) return false;
    return newer_.has_entity(was.entity) || older_.has_entity(is.entity);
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
    comparison_.questions.macros.emplace(was.name, was.parameters);
    if (!was.parameters && works_in_conditions(was.expansion) && !works_in_conditions(is.expansion)) return false;
    return (was.expansion && was.expansion == is.expansion) || have_same_value(was, is);
  }

  // For one that the new version has under no such signature.
  void look_for(const Declaration& was) {
    const bool is_known_by_text = was.kind == Kind::Pragma || was.kind == Kind::Include || was.kind == Kind::Other;
    const Declarations namesakes = is_known_by_text ? Declarations() : newer_.named(was.name);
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
    if (first.entity != was.entity && newer_.has_entity(was.entity))
      return add(was, first, {text_of(was), "hidden by " + text_of(first)});
    if (was.exposure != Exposure::Public || (was.is_special && was.has(kDeleted))) return;
    Declarations successors = namesakes;
    std::erase_if(successors, [&](const Declaration* is) {
      return is->kind != Kind::Function || is->exposure != Exposure::Public || older_.partner_of(*is) != nullptr ||
             (was.is_special && !is->is_special);
    });
    if (!successors.empty()) {
      if (was.may_go || was.has(kDeleted)) return;
      const bool is_listed_anyway = edited_facets(was, successors).contains(Harm::Unexplained);
      compare_facets(was, successors);
      if (!is_listed_anyway) note_new_type(was, successors);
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

  // The first that compiled in the old version, or has not been tried on it yet.
  const std::string* captured_use(const Declaration& added) {
    if (added.uses.empty() || added.exposure != Exposure::Public || is_known(added)) return nullptr;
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
      if (was.exposure != Exposure::Public ||
          (macro.parameters && was.kind != Kind::Function && was.name != macro.name))
        return false;
      const auto is_it = [&](const Field& field) { return !field.is_private && field.name == macro.name; };
      return (last_word_of(was.name) == macro.name && newer_.partner_of(was) != nullptr) ||
             llvm::any_of(was.fields, is_it);
    });
    return found != before_.end() && macro.meaning != macro.name ? &*found : nullptr;
  }

  // It is harmless if it does nothing by being there, and no old use can lead to it.
  void weigh_addition(const Declaration& is) {
    const auto list = [&](const std::string& how) { add(is, is, {"absent", how}); };
    const Declarations& namesakes = older_.named(is.name);
    if (!is.specialises.empty()) {
      if ((is.specialises == "std" || older_.has_entity(is.specialises)) &&
          !comparison_.questions.mentions_new_type(is.name + is.signature))
        add(is, is, {"an instance of the general template", "specialised"}, "specialisation");
      return;
    }
    const bool is_reachable = !is_in_unknown_type(is);
    const bool had_its_name = is.kind != Kind::Macro && older_.has_entity(is.entity);
    if (is_reachable && !is.effect.empty() && !had_its_name) return list(is.effect);
    if (is_reachable && is.has(kPure)) return list("pure, so every subclass must define it");
    if (is.has(kStrongDefinition) && llvm::none_of(before_, [](const auto& was) { return was.has(kStrongDefinition); }))
      return list("defined again in each source that includes it");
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
      add(added, added, {*use + " compiled without it", function + " takes it over"}, "overload");
    } else if (const Declaration* subclass = subclass_served_by(added)) {
      add(added, added, {"absent", function + " competes for the uses of " + subclass->name}, "overload");
    } else if (is_overload && added.captured_call != "") {
      const std::string call = "a call with " + added.captured_call.value_or(added.signature);
      add(added, added, {call + " went to an earlier overload", function + " competes for it"}, "overload");
    }
  }

  void add(const Declaration& was, const Declaration& is, Both<std::string> meanings, const std::string& kind = "") {
    const Declaration& place = is.file.empty() ? was : is;
    comparison_.differences.push_back(
        {was.name, kind.empty() ? name_of(was.kind) : kind, place.file, place.line, std::move(meanings), was.entity});
  }

  // For the difference that was added last.
  void provide(Proviso::Kind kind, std::set<std::string> words) {
    comparison_.differences.back().proviso = {kind, std::move(words)};
  }

  const Api& after_;
  Index newer_;
  Api before_;
  Index older_;
  std::vector<std::string> replaced_;  // the names of types that are listed as a whole
  std::set<std::string> raised_counts_;
  std::set<std::string> resized_types_;
  Comparison comparison_;
};

}  // namespace

Comparison compare(const Both<const Api*>& apis) { return Comparer(apis).compare(); }

}  // namespace equiv::probe::api
