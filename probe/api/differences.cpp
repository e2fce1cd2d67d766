#include "probe/api/differences.h"

#include <algorithm>

#include <clang/Basic/CharInfo.h>
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/lexer.h"
#include "core/model/text.h"
#include "probe/api/harmless.h"
#include "probe/api/layouts.h"

namespace equiv::probe::api {
namespace {

using Kind = Declaration::Kind;
using Exposure = Declaration::Exposure;
using Declarations = std::vector<const Declaration*>;

std::string name_of(Kind kind) {
  constexpr std::array kNames{"macro",    "constant", "enumerator", "enum",  "class",  "alias", "using",
                              "function", "concept",  "pragma",     "macro", "header", "using"};
  return kNames.at(static_cast<std::size_t>(kind));
}

bool is_type(const Declaration& declaration) {
  return declaration.kind == Kind::Record || declaration.kind == Kind::Enum;
}

// What the compiler supplies in place of a special member is among the facets of its class.
bool must_stay(const Declaration& declaration) {
  return declaration.exposure == Exposure::Public && !declaration.may_go && !declaration.is_special;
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

// Whether an equal value can stand wherever the old expansion did. A new name need not be a constant to #if or to a
// static initialiser, and a string can be joined to the next.
bool fits_same_places(const std::string& was, const std::string& is) {
  const auto is_string = [](const Token& token) { return token.kind == Token::Kind::String; };
  const auto is_new_name = [&](const Token& token) {
    return token.kind == Token::Kind::Word && !mentions(was, token.text);
  };
  return llvm::none_of(tokens_of(was), is_string) && llvm::none_of(tokens_of(is), is_new_name);
}

// Of the system's headers, those that declare no function.
constexpr std::string_view kOnlyTypes =
    "<stddef.h> <stdint.h> <limits.h> <stdarg.h> <cstddef> <cstdint> <climits> <cstdarg>";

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
    for (std::string* text : {&declaration.signature, &declaration.entity, &declaration.meaning}) update(*text);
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
      if (is_type(is) && !older_.has_entity(is.entity) && !is.entity.ends_with('>')) new_types_.insert(is.entity);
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
      if (!was.is_variadic) comparison_.questions.emplace(was.name, was.parameters);
      if (!have_same_value(was, is)) return add(was, is, {text_of(was), "computed from another " + grown});
    }
    compare_facets(was, is);
  }

  void compare(const Declaration& was, const Declaration& is) {
    if (was.kind == Kind::Macro) return compare_macros(was, is);
    if (was.kind == Kind::Include && is.exposure != Exposure::Public) return;
    if (was.exposure == Exposure::Public && is.exposure != Exposure::Public) return add(was, is, {"public", "private"});
    if (names_another(was, is)) {
      if (was.kind != Kind::Function) replaced_.push_back(was.name);
      return add(was, is, {was.entity, is.entity}, "using");
    }
    // The engines judge a value that the header left to a source.
    const bool had_no_value = was.kind == Kind::Constant && is.kind == Kind::Constant && was.meaning == "declared";
    const bool has_other_kind = was.kind != is.kind && was.kind != Kind::Using && is.kind != Kind::Using;
    if ((was.meaning != is.meaning && !had_no_value) || has_other_kind) {
      if (was.kind == Kind::Alias) replaced_.push_back(was.name);
      add(was, is, {text_of(was), (has_other_kind ? name_of(is.kind) + ' ' : "") + text_of(is)});
      comparison_.differences.back().may_be_count = was.may_be_count && is.may_be_count;
      return;
    }
    compare_facets(was, is);
    if (was.kind != Kind::Record) return;
    note_supplied(was, is, "default constructor", "::");
    note_supplied(was, is, "destructor", "::~");
    if (was.virtuals != is.virtuals)
      add(was, is, {fmt::to_string(fmt::join(was.virtuals, ", ")), fmt::to_string(fmt::join(is.virtuals, ", "))},
          "virtual-functions");
    std::ranges::move(compare_layouts({&was, &is}), std::back_inserter(comparison_.differences));
  }

  // Those that no rule shows to be harmless.
  static std::vector<std::string> edited_facets(const Declaration& was, const Declaration& is) {
    Facets all = was.facets;
    all.insert(is.facets.begin(), is.facets.end());
    std::vector<std::string> edited;
    for (const std::string& facet : llvm::make_first_range(all)) {
      if (text_of(was, facet) != text_of(is, facet) && !is_harmless({{&was, &is}, facet})) edited.push_back(facet);
    }
    return edited;
  }

  void compare_facets(const Declaration& was, const Declaration& is) {
    const std::vector<std::string> facets = edited_facets(was, is);
    const auto texts_in = [&](const Declaration& one) {
      return llvm::join(llvm::map_range(facets, [&](const std::string& facet) { return text_of(one, facet); }), ", ");
    };
    if (!facets.empty())
      add(was, is, {texts_in(was), texts_in(is)}, llvm::is_contained(facets, kCLinkage) ? "linkage" : "");
  }

  void note_supplied(const Declaration& was, const Declaration& is, const std::string& member, const char* joint) {
    const std::string written = "written " + member;
    if (was.has(written) == is.has(written) || !has_same_plain_member({&was, &is}, member)) return;
    if (was.has(written)) comparison_.supplied.insert(was.name + joint + last_word_of(was.name));
    // The engines know the compiler's constructor by the name of its class.
    if (is.has(written) && member != "destructor") comparison_.supplied.insert(was.name);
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
    const bool stands_in = is != nullptr && is->kind == was.kind && is->exposure == Exposure::Public &&
                           is->meaning == was.meaning && edited_facets(was, *is).empty();
    return stands_in ? is : nullptr;
  }

  // Whether a `using`, an inline namespace or a method of a subclass now gives the name to other code or data. The
  // engines pair a function that has moved.
  bool names_another(const Declaration& was, const Declaration& is) const {
    if (was.entity == is.entity || !(is_type(was) || was.kind == Kind::Function)) return false;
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
    comparison_.questions.emplace(was.name, was.parameters);
    if (!was.expansion || !is.expansion) return false;
    return was.expansion == is.expansion ||
           (have_same_value(was, is) && fits_same_places(*was.expansion, *is.expansion));
  }

  // For one that the new version has under no such signature.
  void look_for(const Declaration& was) {
    const bool is_known_by_text = was.kind == Kind::Pragma || was.kind == Kind::Include || was.kind == Kind::Other;
    const Declarations namesakes = is_known_by_text ? Declarations() : newer_.named(was.name);
    if (namesakes.empty()) return note_removal(was);
    if (was.kind == Kind::Function) return look_among_overloads(was, namesakes);
    if ((was.kind == Kind::Constant || was.kind == Kind::Enumerator) && successor_of(was) != nullptr) return;
    const Declaration& is = *namesakes.front();
    add(was, is,
        {text_of(was),
         is_type(was) && is.kind == Kind::Alias ? "only declared" : name_of(is.kind) + ' ' + text_of(is)});
  }

  // No other signature stands in for it, since callers can take its address.
  void look_among_overloads(const Declaration& was, const Declarations& namesakes) {
    const Declaration& first = *namesakes.front();
    if (first.entity != was.entity && newer_.has_entity(was.entity))
      return add(was, first, {text_of(was), "hidden by " + text_of(first)});
    if (!must_stay(was)) return;
    const auto successor = llvm::find_if(namesakes, [&](const Declaration* is) {
      return is->kind == Kind::Function && older_.partner_of(*is) == nullptr;
    });
    if (successor != namesakes.end()) return add(was, **successor, {text_of(was), text_of(**successor)});
    add(was, first, {text_of(was), "its calls go to another overload, or fail"}, "overload");
    comparison_.differences.back().is_removal = true;
  }

  void note_removal(const Declaration& was) {
    if (!must_stay(was)) return;
    if (is_type(was) || was.kind == Kind::Alias) replaced_.push_back(was.name);
    add(was, was, {was.kind == Kind::Alias && was.meaning == was.entity ? "declared" : text_of(was), "removed"});
    comparison_.differences.back().is_removal = true;
  }

  bool mentions_new_type(const std::string& text) const {
    return llvm::any_of(new_types_, [&](const std::string& type) { return mentions(text, type); });
  }

  // Null at the scope of a namespace.
  const Declaration* owner_of(const Declaration& member) const {
    const auto [owner, word] = llvm::StringRef(member.name).rsplit("::");
    const Declarations& owners = newer_.named(owner.str());
    const auto found = llvm::find_if(owners, [](const Declaration* one) { return is_type(*one); });
    return word.empty() || found == owners.end() ? nullptr : *found;
  }

  // No old caller can have used a member of a class that is new, or that was not for them.
  bool is_in_unknown_type(const Declaration& added) const {
    const Declaration* owner = owner_of(added);
    const Declaration* was = owner != nullptr ? older_.partner_of(*owner) : nullptr;
    return owner != nullptr && (was == nullptr || was->exposure == Exposure::Private);
  }

  // An old declaration with the same last word. Overloading, a subclass or `using namespace` brings the two together.
  const Declaration* rival_of(const Declaration& added) const {
    const Declaration* owner = owner_of(added);
    if (owner != nullptr && owner->kind == Kind::Enum) return nullptr;
    const std::string word = last_word_of(added.name);
    const auto found = llvm::find_if(before_, [&](const Declaration& was) {
      if (was.exposure == Exposure::Private || !was.name.ends_with(word) || last_word_of(was.name) != word)
        return false;
      const Declaration* is = newer_.partner_of(was);
      if (is == nullptr) return false;
      if (was.name == added.name) return added.kind == Kind::Function;
      if (added.exposure == Exposure::Private || added.is_found_by_type || is->entity == added.entity) return false;
      const Declaration* other_owner = owner_of(was);
      return other_owner == nullptr || (owner != nullptr && other_owner->kind == Kind::Record);
    });
    return found != before_.end() ? &*found : nullptr;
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
    if (!is.specialises.empty()) {
      if ((is.specialises == "std" || older_.has_entity(is.specialises)) && !mentions_new_type(is.name + is.signature))
        add(is, is, {"an instance of the general template", "specialised"}, "specialisation");
      return;
    }
    const bool is_reachable = !is_in_unknown_type(is);
    const bool had_its_name = is.kind != Kind::Macro && older_.has_entity(is.entity);
    if (is_reachable && !is.effect.empty() && !had_its_name) return list(is.effect);
    if (is.has(kStrongDefinition) && llvm::none_of(before_, [](const auto& was) { return was.has(kStrongDefinition); }))
      return list("defined again in each source that includes it");
    if (!is_reachable) return;
    switch (is.kind) {
      case Kind::Function: return weigh_function(is);
      case Kind::Macro:
        if (const Declaration* rival = is.file.empty() ? nullptr : hidden_by(is))
          list("hides that name in " + rival->entity);
        return;
      case Kind::Include:
        if (is.exposure == Exposure::Public && !is_listed(is.name, kOnlyTypes))
          list("included, so its names compete with those of callers");
        return;
      case Kind::Option: return;
      case Kind::Pragma:
      case Kind::Other:
        if (is.exposure != Exposure::Private) list(text_of(is));
        return;
      default:
        if (const Declaration* rival = rival_of(is)) list("has the name of " + rival->entity);
    }
  }

  void weigh_function(const Declaration& added) {
    // One that takes the place of another has been listed with it.
    const auto is_replaced = [&](const Declaration* was) {
      return must_stay(*was) && newer_.partner_of(*was) == nullptr;
    };
    if (llvm::any_of(older_.named(added.name), is_replaced)) return;
    const bool is_for_new_type = added.is_found_by_type && mentions_new_type(added.signature);
    if (is_for_new_type || added.is_special) return;
    const Declaration* rival = rival_of(added);
    if (rival != nullptr || (added.is_found_by_type && added.exposure != Exposure::Private)) {
      const std::string calls = rival != nullptr ? "uses of " + rival->name : "old calls";
      add(added, added, {"absent", added.name + added.signature + " competes for " + calls}, "overload");
    }
  }

  void add(const Declaration& was, const Declaration& is, Both<std::string> meanings, const std::string& kind = "") {
    const Declaration& place = is.file.empty() ? was : is;
    comparison_.differences.push_back(
        {was.name, kind.empty() ? name_of(was.kind) : kind, place.file, place.line, std::move(meanings), was.entity});
  }

  const Api& after_;
  Index newer_;
  Api before_;
  Index older_;
  std::vector<std::string> replaced_;  // the names of types that are listed as a whole
  std::set<std::string> new_types_;    // which no old call can have passed
  std::set<std::string> raised_counts_;
  std::set<std::string> resized_types_;
  Comparison comparison_;
};

}  // namespace

Comparison compare(const Both<const Api*>& apis) { return Comparer(apis).compare(); }

}  // namespace equiv::probe::api
