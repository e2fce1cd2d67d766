#include "probe/api/enums.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/enums.h"
#include "core/model/text.h"
#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

bool may_be_count(const clang::EnumConstantDecl& enumerator, const clang::EnumDecl& enumeration) {
  if (enumerator.getInitExpr() != nullptr ||
      llvm::isa_and_nonnull<clang::EnumConstantDecl>(enumerator.getNextDeclInContext()))
    return false;
  // Without a value of its own it follows the one before it, so positions do for values, in a template too.
  std::vector<layout::Enumerator> all;
  for (const clang::EnumConstantDecl* one : enumeration.enumerators())
    all.push_back({one->getNameAsString(), all.size()});
  return only_counts(all.back(), all);
}

enum class Role { Unknown, Bound, Member };

Role role_of(std::span<const Token> tokens, std::size_t at) {
  const std::string_view next = at + 1 < tokens.size() ? tokens[at + 1].text : "";
  const auto after = tokens.subspan(std::min(at + (next == "," ? 2 : 1), tokens.size()));
  if (!after.empty() && after[0].kind == Token::Kind::Comment && after[0].line == tokens[at].line &&
      (has_word(after[0].text, "last sentinel") || after[0].text.find("not a") != std::string_view::npos))
    return Role::Bound;
  std::string symbols;
  const auto is_symbol = [&] { return at > 0 && tokens[at - 1].kind == Token::Kind::Other; };
  const auto word = [&](std::size_t back) {
    return at >= back && tokens[at - back].kind == Token::Kind::Word ? tokens[at - back].text : "";
  };
  while (is_symbol()) {
    symbols.insert(0, tokens[--at].text);
    if (symbols == "::" && !word(1).empty()) std::tie(symbols, at) = std::pair("", at - 1);
  }
  if (symbols.empty()) return word(1) == "case" || (word(1) == "return" && next == ";") ? Role::Member : Role::Unknown;
  if (symbols.ends_with("<=") || symbols == ">") return Role::Member;
  const bool sizes_array = symbols == "[" && next == "]" && at >= 2 && word(2) != "return" &&
                           (!word(2).empty() || tokens[at - 2].text == "*");
  return sizes_array || is_listed(symbols, "< )< ]< >= )>= ]>= % )%") ? Role::Bound : Role::Unknown;
}

}  // namespace

void describe_enum(const clang::EnumDecl& enumeration, const Printer& printer, Declaration& described) {
  const clang::QualType type = enumeration.getIntegerType();
  described.meaning =
      fmt::format("enum{} : {}", enumeration.isScoped() ? " class" : "", type.isNull() ? "" : printer.type(type));
  described.note(enumeration.isFixed(), "fixed-type");
}

void describe_enumerator(const clang::EnumConstantDecl& enumerator, const Printer& printer, Declaration& described) {
  const auto& enumeration = *llvm::cast<clang::EnumDecl>(enumerator.getDeclContext());
  described.may_be_count = may_be_count(enumerator, enumeration);
  if (!enumeration.isDependentType()) {
    described.meaning = llvm::toString(enumerator.getInitVal(), 10);
    return;
  }
  // In a template, it is known only by how far it lies behind the last one that is given a value.
  unsigned distance = 0;
  std::string start = "0";
  for (const clang::EnumConstantDecl* earlier : enumeration.enumerators()) {
    if (earlier->getInitExpr() != nullptr)
      std::tie(start, distance) = std::pair(printer.code(*earlier->getInitExpr()), 0U);
    if (earlier == &enumerator) break;
    ++distance;
  }
  described.meaning = distance == 0 ? start : fmt::format("{} + {}", start, distance);
}

bool is_used_as_count(std::string_view enumerator, std::span<const std::string_view> sources) {
  std::set<Role> roles;
  for (const std::string_view source : sources) {
    const std::vector<Token> tokens = tokens_of(source);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at].text == enumerator) roles.insert(role_of(tokens, at));
    }
  }
  return !roles.contains(Role::Member) && roles.contains(Role::Bound);
}

}  // namespace equiv::probe::api
