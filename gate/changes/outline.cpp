#include "gate/changes/outline.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"

namespace equiv::gate {
namespace {

using Tokens = std::vector<Token>;
using Kind = OutlinedDeclaration::Kind;

constexpr int kDeepestScope = 64;

// Without what stands between brackets.
Tokens outer_of(std::span<const Token> tokens) {
  Tokens outer;
  int depth = 0;
  for (const Token& token : tokens) {
    if (is_listed(token.text, ") ] }")) --depth;
    if (depth <= 0) outer.push_back(token);
    if (is_listed(token.text, "( [ {")) ++depth;
  }
  return outer;
}

bool has_initialiser(const Tokens& head) {
  const Tokens outer = outer_of(head);
  return has_any(outer, "=") && !has_any(outer, "operator template");
}

// The name in `(*name)`.
std::optional<Token> pointer_name_in(const Tokens& head) {
  const auto open = std::ranges::find(head, "(", &Token::text);
  if (head.end() - open < 3 || open[1].text != "*") return std::nullopt;
  const auto name = std::find_if(open + 2, head.end(), [](const Token& one) { return one.text != "const"; });
  return name != head.end() ? std::optional(*name) : std::nullopt;
}

// The last word with a list after it, since a macro such as API(int) may come first.
std::optional<Token> function_name_in(const Tokens& head) {
  const Tokens outer = outer_of(head);
  std::optional<Token> name;
  for (std::size_t i = 0; i + 1 < outer.size(); ++i) {
    if (outer[i].text == "operator") return outer[i];
    if (name && outer[i].text == ")" && outer[i + 1].text == ":") break;
    if (outer[i].kind == Token::Kind::Word && outer[i + 1].text == "(" &&
        !is_listed(outer[i].text, "__attribute__ __declspec alignas decltype noexcept requires throw"))
      name = outer[i];
  }
  return name;
}

Tokens declarators_in(const Tokens& head) {
  const Tokens outer = outer_of(head);
  Tokens names;
  bool is_value = false;
  for (std::size_t i = 0; i < outer.size(); ++i) {
    const std::string_view next = i + 1 < outer.size() ? outer[i + 1].text : ",";
    const bool is_qualifier = next == ":" && i + 2 < outer.size() && outer[i + 2].text == ":";
    if (outer[i].text == "=" || is_listed(outer[i].text, ", >")) is_value = outer[i].text == "=";
    if (!is_value && !is_qualifier && outer[i].kind == Token::Kind::Word &&
        is_listed(next, ", = [ { : __attribute__ final") &&
        !is_listed(outer[i].text,
                   "bool char class const double enum float int long private protected public struct union"))
      names.push_back(outer[i]);
  }
  return names;
}

class Outliner {
 public:
  explicit Outliner(std::span<const Token> tokens) {
    for (const auto& [piece, directive] : pieces_of(tokens)) {
      if (piece.front().text != "#") code_.push_back(piece.front());
      if (directive == "define" && piece.size() > 2)
        found_.push_back({piece[2], Kind::Other, {piece.begin(), piece.end()}});
    }
  }

  std::vector<OutlinedDeclaration> read() && {
    while (at_ < code_.size()) read_scope(/*is_class=*/false, 0);
    return std::move(found_);
  }

 private:
  // Up to its closing brace. Returns its tokens, less those of function definitions.
  Tokens read_scope(bool is_class, int depth) {
    Tokens members;
    Tokens head;
    while (at_ < code_.size()) {
      const Token& token = code_[at_];
      if (token.text == "{" && depth < kDeepestScope) {
        read_braces(head, depth);
      } else if (is_listed(token.text, "( [ {")) {
        take_group(head);
      } else if (++at_; token.text == "}") {
        break;
      } else if (token.text == ";") {
        add_declaration(head, is_class);
        llvm::append_range(members, std::exchange(head, {}));
      } else {
        head.push_back(token);
      }
    }
    return members;
  }

  void take_group(Tokens& into) {
    for (int depth = 0; at_ < code_.size();) {
      const Token& token = into.emplace_back(code_[at_++]);
      if (is_listed(token.text, "( [ {")) ++depth;
      if (is_listed(token.text, ") ] }") && --depth == 0) return;
    }
  }

  void read_braces(Tokens& head, int depth) {
    const bool is_value = has_initialiser(head);
    if (head.empty() && prototype_) {
      // A definition in the old style, whose parameters were taken for variables.
      found_.resize(after_prototype_);
      add_function(*std::exchange(prototype_, std::nullopt), head);
    } else if (has_any(head, "namespace") || (!head.empty() && head.back().kind == Token::Kind::String)) {
      ++at_;
      head.clear();
      read_scope(/*is_class=*/false, depth + 1);
    } else if (const std::optional<Token> name = function_name_in(head); name && !is_value) {
      add_function(*name, head);
    } else if (!is_value && has_any(head, "enum")) {
      add_enumerators(head);
    } else if (!is_value && has_any(head, "class struct union")) {
      head.push_back(code_[at_++]);
      llvm::append_range(head, read_scope(/*is_class=*/true, depth + 1));
      head.push_back(code_[at_ - 1]);
    } else {
      take_group(head);
    }
  }

  void add_function(const Token& name, Tokens& head) {
    const bool is_external = !has_any(head, "inline static");
    if (has_any(head, "=") && name.text != "operator") found_.push_back({name, Kind::Other, head});
    take_group(head);
    // A constructor's initialisers may have braces too.
    while (at_ < code_.size() && is_listed(code_[at_].text, ", {")) {
      while (at_ < code_.size() && code_[at_].text != "{") head.push_back(code_[at_++]);
      take_group(head);
    }
    found_.push_back({name, Kind::Function, std::exchange(head, {}), is_external});
  }

  void add_enumerators(Tokens& head) {
    const std::size_t open = head.size();
    take_group(head);
    for (std::size_t i = open + 1; i < head.size(); ++i) {
      if (head[i].kind != Token::Kind::Word || !is_listed(head[i - 1].text, "{ ,")) continue;
      std::size_t end = i;
      while (end + 1 < head.size() && head[end].text != ",") ++end;
      const std::span prefix = std::span(head).first(end);
      found_.push_back({head[i], Kind::Other, {prefix.begin(), prefix.end()}});
    }
  }

  void add_declaration(const Tokens& head, bool is_member) {
    const Tokens outer = outer_of(head);
    const bool has_body = has_any(outer, "{");
    const bool is_type = has_any(outer, "typedef using") || (has_body && !has_initialiser(head));
    const std::optional<Token> pointer = has_body ? std::nullopt : pointer_name_in(head);
    const std::optional<Token> function = has_body || has_initialiser(head) ? std::nullopt : function_name_in(head);
    if (function && !pointer) {
      // With a literal among its arguments it may be a variable.
      const auto is_literal = [](const Token& one) { return one.kind == Token::Kind::Number; };
      if (is_type || has_any(head, "=") || std::ranges::any_of(head, is_literal))
        found_.push_back({*function, Kind::Other, head});
      prototype_ = function;
      after_prototype_ = found_.size();
      return;
    }
    const bool is_static = has_any(outer, "static");
    const Kind kind = is_type ? Kind::Other : (is_member && !is_static ? Kind::Field : Kind::Variable);
    for (const Token& name : pointer ? Tokens{*pointer} : declarators_in(head))
      found_.push_back({name, kind, head, kind == Kind::Variable && !is_static});
  }

  Tokens code_;
  std::size_t at_ = 0;
  std::vector<OutlinedDeclaration> found_;
  std::optional<Token> prototype_;  // the name in the last one
  std::size_t after_prototype_ = 0;
};

}  // namespace

std::vector<OutlinedDeclaration> outline_of(std::span<const Token> tokens) { return Outliner(tokens).read(); }

bool has_any(std::span<const Token> tokens, std::string_view list) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return is_listed(token.text, list); });
}

}  // namespace equiv::gate
