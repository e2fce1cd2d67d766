#include "gate/changes/branch_context.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "gate/changes/outline.h"

namespace equiv::gate {
namespace {

using Words = std::set<std::string_view>;

constexpr std::string_view kKeywords =
    "auto bool char const double else float if int long return short signed size_t sizeof static struct unsigned void";

bool are_alike(const BodyStatement& one, const BodyStatement& another) {
  return std::ranges::equal(one.tokens, another.tokens, {}, &Token::text, &Token::text);
}

bool is_among(const BodyStatement& one, const BodyStatements& all) {
  return std::ranges::any_of(all, [&](const BodyStatement& another) { return are_alike(one, another); });
}

Words words_in(std::span<const Token> tokens) {
  Words words;
  for (const Token& token : tokens) {
    if (token.kind == Token::Kind::Word && !is_listed(token.text, kKeywords)) words.insert(token.text);
  }
  return words;
}

bool names_any(const BodyStatements& statements, const Words& words) {
  return std::ranges::any_of(statements, [&](const BodyStatement& one) {
    return std::ranges::any_of(one.tokens, [&](const Token& token) { return words.contains(token.text); });
  });
}

// A plain assignment writes the variable or field on its left. Any other statement may write all that it names.
Words written_by(const BodyStatement& statement) {
  const std::vector<Token>& tokens = statement.tokens;
  if (tokens.front().text == "return") return {};
  const auto has_effect = [](const Token& one, const Token& next) {
    return (one.kind == Token::Kind::Word && next.text == "(") || (one.text == next.text && is_listed(one.text, "+ -"));
  };
  if (std::ranges::count(tokens, "=", &Token::text) != 1 || has_any(tokens, ", &") ||
      std::ranges::adjacent_find(tokens, has_effect) != tokens.end())
    return words_in(tokens);
  const auto end = std::ranges::find_if(tokens, [](const Token& one) { return is_listed(one.text, "= ["); });
  const auto target = std::find_if(std::reverse_iterator(end), tokens.rend(),
                                   [](const Token& one) { return one.kind == Token::Kind::Word; });
  return target != tokens.rend() ? Words{target->text} : words_in(tokens);
}

// What the writers write, and what the other statements work out from that.
Words influence_of(const BodyStatements& writers, const BodyStatements& others) {
  Words words;
  for (const BodyStatement& one : writers) words.merge(written_by(one));
  for (std::size_t known = 0; known != words.size();) {
    known = words.size();
    for (const BodyStatement& one : others) {
      if (names_any({one}, words)) words.merge(written_by(one));
    }
  }
  return words;
}

// The statements of both versions that are left when the rest are paired in order.
BodyStatements edits_in(const Both<BodyStatements>& code) {
  BodyStatements edits;
  auto next = code.after.begin();
  for (const BodyStatement& was : code.before) {
    const auto is = std::find_if(next, code.after.end(), [&](const BodyStatement& one) { return are_alike(was, one); });
    if (is == code.after.end()) {
      edits.push_back(was);
    } else {
      edits.insert(edits.end(), next, is);
      next = std::next(is);
    }
  }
  edits.insert(edits.end(), next, code.after.end());
  return edits;
}

// An assignment converts what an allocator returns, with or without a cast.
void drop_cast_of_allocation(std::vector<Token>& tokens) {
  const auto sign = std::ranges::find(tokens, "=", &Token::text);
  const auto close = std::ranges::find(sign, tokens.end(), ")", &Token::text);
  if (tokens.end() - close > 2 && sign[1].text == "(" && close[-1].text == "*" &&
      is_listed(close[1].text, "calloc malloc realloc") && !has_any(tokens, "auto __auto_type") &&
      tokens.end()[-2].text == ")")
    tokens.erase(sign + 1, close + 1);
}

// All that decides which statements run.
std::vector<std::string_view> control_flow_of(const BodyStatements& statements) {
  std::vector<std::string_view> flow;
  for (const BodyStatement& one : statements) {
    const bool chooses = has_any(one.tokens, "case for goto if switch while");
    for (const Token& token : one.tokens) {
      if (chooses || is_listed(token.text, "{ } break catch continue default do else return throw try"))
        flow.push_back(token.text);
    }
  }
  return flow;
}

// One inactive branch, and the active statements that are compiled with it.
struct Context {
  BodyStatements earlier;
  BodyStatements branch;
  BodyStatements later;
};

std::vector<Context> contexts_in(const BodyStatements& function) {
  std::vector<Context> contexts;
  for (auto first = function.begin(); first != function.end();) {
    const auto end = std::find_if(first, function.end(), [&](const BodyStatement& one) {
      return one.is_inactive != first->is_inactive || one.conditionals != first->conditionals;
    });
    if (first->is_inactive) {
      const auto goes_with_it = [&](const BodyStatement& one) {
        return !one.is_inactive &&
               (first->conditionals.empty() || !llvm::is_contained(one.conditionals, first->conditionals.back()));
      };
      Context& context = contexts.emplace_back(Context{.branch = {first, end}});
      std::copy_if(function.begin(), first, std::back_inserter(context.earlier), goes_with_it);
      std::copy_if(end, function.end(), std::back_inserter(context.later), goes_with_it);
    }
    first = end;
  }
  return contexts;
}

bool is_disturbed(const Context& was, const Context& is) {
  if (control_flow_of(was.earlier) != control_flow_of(is.earlier)) return true;
  BodyStatements earlier = edits_in({was.earlier, is.earlier});
  BodyStatements later = edits_in({was.later, is.later});
  if (std::ranges::any_of(earlier, [&](const BodyStatement& one) { return is_among(one, later); })) return true;
  // A jump out of the branch skips some of the later statements, so none of them can make up for an edit.
  const auto jumps = [](const BodyStatement& one) { return has_any(one.tokens, "break continue goto return throw"); };
  const auto has_label = [](const BodyStatement& one) { return one.tokens.size() > 1 && one.tokens[1].text == ":"; };
  if (std::ranges::any_of(is.branch, jumps) &&
      (!earlier.empty() || (!later.empty() && std::ranges::any_of(is.later, has_label))))
    return true;
  BodyStatements all = is.earlier;
  llvm::append_range(all, is.later);
  const bool may_repeat =
      std::ranges::any_of(all, [](const BodyStatement& one) { return has_any(one.tokens, "for goto while"); });
  if (may_repeat && control_flow_of(was.later) != control_flow_of(is.later)) return true;
  // An edit on either side can carry a value across the branch, as a copy that is taken sooner does.
  BodyStatements edits = earlier;
  llvm::append_range(edits, later);
  return names_any(is.branch, influence_of(may_repeat ? edits : earlier, all)) ||
         names_any(edits, influence_of(is.branch, all));
}

}  // namespace

BodyStatements body_statements_of(std::span<const Token> tokens, const std::set<std::uint32_t>& inactive_lines) {
  BodyStatements statements;
  std::vector<std::uint32_t> conditionals;
  bool is_open = false;
  int depth = 0;
  for (const auto& [piece, directive] : pieces_of(tokens)) {
    const Token& token = piece.front();
    if (token.text == "#") {
      if (directive.starts_with("if")) conditionals.push_back(token.line);
      if (directive == "endif" && !conditionals.empty()) conditionals.pop_back();
      is_open = false;
      continue;
    }
    if (!is_open) statements.push_back({{}, inactive_lines.contains(token.line), conditionals});
    statements.back().tokens.push_back(token);
    if (token.text == "(") ++depth;
    if (token.text == ")") --depth;
    is_open = depth > 0 || !is_listed(token.text, "; { }");
  }
  for (BodyStatement& one : statements) drop_cast_of_allocation(one.tokens);
  return statements;
}

std::set<std::string_view> edited_words(const Both<BodyStatements>& function) {
  Words words;
  for (const BodyStatement& one : edits_in(function)) words.merge(words_in(one.tokens));
  return words;
}

std::optional<std::uint32_t> disturbed_branch(const Both<BodyStatements>& function) {
  const auto contexts = for_both([&](Side side) { return contexts_in(function[side]); });
  for (const auto& [was, is] : llvm::zip(contexts.before, contexts.after)) {
    if (is_disturbed(was, is)) return is.branch.front().tokens.front().line;
  }
  return std::nullopt;
}

}  // namespace equiv::gate
