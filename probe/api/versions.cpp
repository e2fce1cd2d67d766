#include "probe/api/versions.h"

#include <algorithm>

#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/STLExtras.h>

namespace equiv::probe::api {
namespace {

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

Api with_new_type_names(Api api, const Index& newer, std::map<std::string, std::string>& old_entities) {
  const Index older(api);
  std::map<std::string, std::string, std::greater<>> renames;  // a nested type comes before the one around it
  for (const Declaration& was : api) {
    const Declaration* is = is_type(was) ? newer.partner_of(was) : nullptr;
    if (is == nullptr || newer.has_entity(was.entity) || older.has_entity(is->entity)) continue;
    renames.emplace(was.entity, is->entity);
    old_entities.emplace(is->entity, was.entity);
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

}  // namespace

Index::Index(const Api& api) {
  for (const Declaration& declaration : api) {
    by_name_[declaration.name].push_back(&declaration);
    if (declaration.kind != Kind::Alias && declaration.kind != Kind::Using) entities_.insert(declaration.entity);
  }
}

const Declarations& Index::named(const std::string& name) const {
  static const Declarations kNone;
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : kNone;
}

const Declaration* Index::partner_of(const Declaration& other) const {
  const auto found = std::ranges::find(named(other.name), other.signature, &Declaration::signature);
  return found != named(other.name).end() ? *found : nullptr;
}

Versions::Versions(const Both<const Api*>& apis)
    : after(*apis.after), newer(after), before(with_new_type_names(*apis.before, newer, old_entities)), older(before) {}

std::string name_of(Kind kind) {
  switch (kind) {
    case Kind::Macro:
    case Kind::Option: return "macro";
    case Kind::Constant: return "constant";
    case Kind::Enumerator: return "enumerator";
    case Kind::Enum: return "enum";
    case Kind::Record: return "class";
    case Kind::Alias: return "alias";
    case Kind::Function: return "function";
    case Kind::Concept: return "concept";
    case Kind::Pragma: return "pragma";
    case Kind::Include: return "header";
    default: return "using";
  }
}

bool is_type(const Declaration& declaration) {
  return declaration.kind == Kind::Record || declaration.kind == Kind::Enum;
}

std::string text_of(const Declaration& declaration) {
  if (declaration.kind == Kind::Function)
    return declaration.entity + declaration.signature + (declaration.meaning.empty() ? "" : ", ") + declaration.meaning;
  return declaration.meaning.empty() ? "defined as nothing" : declaration.meaning;
}

Difference difference_between(const Declaration& was, const Declaration& is, Both<std::string> meanings,
                              const std::string& kind) {
  const Declaration& place = is.file.empty() ? was : is;
  return {was.name, kind.empty() ? name_of(was.kind) : kind, place.file, place.line, std::move(meanings), was.entity};
}

}  // namespace equiv::probe::api
