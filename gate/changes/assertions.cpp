#include "gate/changes/assertions.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "core/model/text.h"
#include "probe/build/flag_sorter.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {
namespace {

using Tokens = std::span<const Token>;

constexpr std::string_view kWordsOfInlining =
    "inline __inline __inline__ __forceinline __attribute__ __declspec ( ) always_inline noinline";

struct File {
  std::vector<Token> tokens;
  std::set<std::uint32_t> inactive_lines;
};

bool starts_directive(Tokens tokens, std::string_view names) {
  return tokens.size() > 2 && tokens[0].text == "#" && is_listed(tokens[1].text, names);
}

// Up to the token that closes the first, which opens.
std::size_t nested_length(Tokens tokens, const auto& opens, const auto& closes) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    depth += opens(tokens.subspan(at)) ? 1 : closes(tokens.subspan(at)) ? -1 : 0;
    if (depth == 0) return at + 1;
  }
  return tokens.size();
}

std::size_t bracketed_length(Tokens tokens) {
  return nested_length(
      tokens, [](Tokens rest) { return is_listed(rest[0].text, "( {"); },
      [](Tokens rest) { return is_listed(rest[0].text, ") }"); });
}

std::size_t conditional_length(Tokens tokens) {
  return nested_length(
      tokens, [](Tokens rest) { return starts_directive(rest, "if*"); },
      [](Tokens rest) { return rest.size() > 1 && rest[0].text == "#" && rest[1].text == "endif"; });
}

// The names whose meaning depends on NDEBUG, and the code that they govern.
class DebugNames {
 public:
  // Returns whether the file defines any more.
  bool learn(const File& file) {
    const std::size_t count = names_.size();
    for (const auto& [piece, directive] : pieces_of(file.tokens)) {
      if (directive == "define" && piece.size() > 2)
        definitions_[piece[2].text].emplace(piece.data(), piece.subspan(3));
    }
    for (const Tokens part : parts_of(file)) {
      for (Tokens rest = part; !rest.empty(); rest = rest.subspan(1)) {
        if (starts_directive(rest, "define")) names_.insert(rest[2].text);
        if (rest.size() > 1 && rest[0].text == "bool" && starts_directive(part, "if*")) names_.insert(rest[1].text);
      }
    }
    return names_.size() > count;
  }

  // Each assertion, and each #define or #if that has such a name, whole. What some other #if skips stays skipped.
  std::vector<Tokens> parts_of(const File& file) const {
    std::vector<Tokens> parts;
    for (Tokens rest = file.tokens; !rest.empty();) {
      const bool is_skipped = file.inactive_lines.contains(rest[0].line) && !starts_directive(rest, "if* elif*");
      const std::size_t length = is_skipped ? 0 : length_of_part(rest);
      if (length > 0) parts.push_back(rest.first(length));
      rest = rest.subspan(std::max<std::size_t>(length, 1));
    }
    return parts;
  }

 private:
  // Such a macro heads a function, whose meaning it leaves alone.
  bool only_steers_inlining(std::string_view macro, int depth = 4) const {
    const auto found = definitions_.find(macro);
    const auto steers = [&](const Token& token) {
      return is_listed(token.text, kWordsOfInlining) || only_steers_inlining(token.text, depth - 1);
    };
    if (depth == 0 || found == definitions_.end()) return false;
    const auto bodies = std::views::values(found->second);
    return std::ranges::all_of(bodies, [&](Tokens body) { return std::ranges::all_of(body, steers); }) &&
           !std::ranges::all_of(bodies, &Tokens::empty);
  }

  // Libraries have their own, such as BOOST_ASSERT and DCHECK_EQ.
  bool has(const Token& token) const {
    const std::string_view word = token.text;
    return token.kind == Token::Kind::Word &&
           (names_.contains(word) || word.starts_with("DCHECK") ||
            ((word.ends_with("_assert") || word.find("_ASSERT") != std::string_view::npos) &&
             word.find("tatic_assert") == std::string_view::npos && word.find("STATIC") == std::string_view::npos));
  }

  std::size_t length_of_part(Tokens rest) const {
    if (starts_directive(rest, "define if* elif*")) {
      const Tokens directive = rest.first(directive_length(rest));
      if (std::ranges::none_of(directive, [&](const Token& token) { return has(token); })) return 0;
      if (rest[1].text == "define") return directive.size();
      // What an #elif governs ends with the file at the latest.
      return rest[1].text.starts_with("if") ? conditional_length(rest) : rest.size();
    }
    if (!has(rest[0]) || only_steers_inlining(rest[0].text)) return 0;
    if (rest.size() > 1 && rest[1].text == "(") return 1 + bracketed_length(rest.subspan(1));
    // As in `if (DEBUGGING) { ... }`.
    const auto end = std::ranges::find_if(rest, [](const Token& token) { return is_listed(token.text, "; {"); });
    const std::size_t head = end - rest.begin();
    return end != rest.end() && end->text == "{" ? head + bracketed_length(rest.subspan(head)) : head;
  }

  std::set<std::string_view> names_{"NDEBUG", "assert", "assert_perror"};
  std::map<std::string_view, std::map<const Token*, Tokens>> definitions_;  // each macro's bodies, by their places
};

std::string text_of(Tokens part) {
  std::string text;
  for (const Token& token : part) text.append(token.text) += ' ';
  return text;
}

}  // namespace

bool defines_ndebug(const Flags& flags) {
  return is_listed(probe::last_of(flags, "NDEBUG -DNDEBUG -DNDEBUG=* -UNDEBUG"), "NDEBUG -D*");
}

bool has_assertions_off(const Analysis& analysis) {
  std::set<std::string> paths;
  for (const auto& index : analysis.programs().before->units()) {
    for (const auto& [path, digest] : index->unit.sources) {
      if (defines_ndebug(index->unit.flags)) paths.insert(path);
    }
  }
  return std::ranges::any_of(paths, [&](const std::string& path) {
    return !DebugNames().parts_of({code_tokens_of(analysis.codebase().both().before->text(path))}).empty();
  });
}

bool edits_assertions(const Analysis& analysis) {
  const Both<const probe::Tree*> trees = analysis.codebase().both();
  Both<std::map<std::string, File>> files;  // that the change reaches
  for (const Side side : kSides) {
    for (const auto& index : analysis.programs()[side]->units()) {
      for (const auto& [path, digest] : index->unit.sources) files[side][path];
    }
  }
  const auto is_changed = [&](const std::string& path) {
    return trees.before->digest(path) != trees.after->digest(path);
  };
  for (const Side side : kSides) {
    for (auto& [path, file] : files[side]) {
      const probe::Program& program = *analysis.programs()[side];
      if (side == Side::New || is_changed(path)) file.tokens = code_tokens_of(trees[side]->text(path));
      if (program.compiles(path)) file.inactive_lines = program.inactive_lines(path);
    }
  }
  DebugNames names;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const Side side : kSides) {
      for (const auto& [path, file] : files[side]) has_grown |= names.learn(file);
    }
  }
  const auto parts = for_both([&](Side side) {
    std::multiset<std::string> texts;
    for (const auto& [path, file] : files[side]) {
      for (const Tokens part : is_changed(path) ? names.parts_of(file) : std::vector<Tokens>())
        texts.insert(text_of(part));
    }
    return texts;
  });
  // An effect can move into an assertion by way of a function that it calls.
  return !parts.same() || std::ranges::any_of(analysis.changes().affected, [&](const Change& change) {
    const std::string call = identifier_of(change.nodes.after->definition->function.name) + " (";
    return change.has_new_code && std::ranges::any_of(parts.after, [&](const std::string& text) {
             return text.find(' ' + call) != std::string::npos;
           });
  });
}

}  // namespace equiv::gate
