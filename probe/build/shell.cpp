#include "probe/build/shell.h"

#include <glob.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include <llvm/ADT/StringExtras.h>

#include "core/model/flags.h"
#include "core/model/text.h"

namespace equiv::probe {
namespace {

using Words = std::vector<std::string>;
using Tokens = std::span<const std::string_view>;

constexpr std::string_view kOperators = ";&|()\n";
constexpr int kMostSteps = 100'000;  // nested loops multiply

bool is_among(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }
bool is_name_letter(char letter) { return llvm::isAlnum(letter) || letter == '_'; }
bool is_operator(std::string_view token) { return is_among(token.front(), kOperators); }

// Where the piece that starts at `at` ends: an escape, a quotation, a substitution or one plain letter.
std::size_t end_of_piece(std::string_view text, std::size_t at) {
  if (text[at] == '\\') return std::min(at + 2, text.size());
  if (is_among(text[at], "'`")) return std::min(text.find(text[at], at + 1), text.size() - 1) + 1;
  if (text[at] == '"') {
    for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
    return std::min(at + 1, text.size());
  }
  if (!text.substr(at).starts_with("$(")) return at + 1;
  int depth = 0;
  for (++at; at < text.size(); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')' && --depth == 0) return at + 1;
  }
  return at;
}

// Words as they are written, and operators.
std::vector<std::string_view> tokens_of(std::string_view line) {
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0; at < line.size() && line[at] != '#';) {
    const std::size_t start = at;
    if (line.substr(at).starts_with("\\\n")) {
      at += 2;
    } else if (is_among(line[at], " \t\r")) {
      ++at;
    } else if (is_among(line[at], kOperators)) {
      tokens.push_back(line.substr(at++, 1));
    } else {
      const auto goes_on = [&] {
        if (line[at] == '&') return line[at - 1] == '>';
        return !is_among(line[at], kOperators) && !is_among(line[at], " \t\r");
      };
      while (at < line.size() && goes_on()) at = end_of_piece(line, at);
      tokens.push_back(line.substr(start, at - start));
    }
  }
  return tokens;
}

// Builds words from quoted text. `expand` may replace what starts at a $ or a backquote, and then moves past it.
using Expand = std::function<std::optional<std::string>(std::string_view text, std::size_t& at)>;

Words unquote(std::string_view text, const Expand& expand) {
  Words words;
  bool is_open = false;
  char quote = 0;
  const auto word = [&]() -> std::string& {
    return std::exchange(is_open, true) ? words.back() : words.emplace_back();
  };
  const auto add = [&](char letter) {
    if (quote == 0 && llvm::isSpace(letter)) {
      is_open = false;
    } else {
      word() += letter;
    }
  };
  for (std::size_t at = 0; at < text.size();) {
    if (expand && quote != '\'' && is_among(text[at], "$`")) {
      if (const std::optional<std::string> value = expand(text, at)) {
        std::ranges::for_each(*value, add);
        continue;
      }
    }
    const char letter = text[at++];
    const bool escapes =
        letter == '\\' && at < text.size() && (quote == 0 || (quote == '"' && is_among(text[at], "$`\"\\\n")));
    if (escapes) {
      if (text[at] != '\n') word() += text[at];
      ++at;
    } else if (quote == 0 ? is_among(letter, "'\"") : letter == quote) {
      quote = quote == 0 ? letter : '\0';
      word();
    } else {
      add(letter);
    }
  }
  return words;
}

Words matches_of(const std::string& pattern, const fs::path& directory) {
  glob_t found{};
  Words matches;
  if (glob((directory / pattern).c_str(), 0, nullptr, &found) == 0) {
    for (const fs::path match : std::span(found.gl_pathv, found.gl_pathc))
      matches.push_back(pattern.starts_with('/') ? match : match.lexically_relative(directory));
  }
  globfree(&found);
  return matches.empty() ? Words{pattern} : matches;
}

class Interpreter {
 public:
  Interpreter(fs::path directory, const Substitute& substitute)
      : directories_{std::move(directory)}, substitute_(substitute) {}

  void run(Tokens tokens) {
    while (!tokens.empty() && ++steps_ < kMostSteps) {
      const std::string_view first = tokens.front();
      std::size_t length = 1;
      if (first == "(") {
        directories_.push_back(directories_.back());
      } else if (first == ")" && directories_.size() > 1) {
        directories_.pop_back();
      } else if (first == "for") {
        length = run_loop(tokens);
      } else if (!is_operator(first) && !is_listed(first, "! { } do done elif else fi if then until while")) {
        length = std::ranges::find_if(tokens, is_operator) - tokens.begin();
        run_command(tokens.first(length));
      }
      tokens = tokens.subspan(length);
    }
  }

  std::vector<ShellCommand> take_commands() { return std::move(commands_); }

 private:
  // for NAME in WORDS; do BODY done. Returns how many tokens that is.
  std::size_t run_loop(Tokens tokens) {
    const std::size_t body = std::ranges::find_if(tokens, is_operator) - tokens.begin();
    std::size_t end = body;
    for (int depth = 0; end < tokens.size(); ++end) {
      if (tokens[end] == "do") ++depth;
      if (tokens[end] == "done" && --depth == 0) break;
    }
    if (body < 3 || end == tokens.size()) return body;
    for (const std::string& value : expand(tokens.subspan(3, body - 3))) {
      variables_[std::string(tokens[1])] = value;
      run(tokens.subspan(body, end - body));
    }
    return end;
  }

  void run_command(Tokens tokens) {
    for (; !tokens.empty(); tokens = tokens.subspan(1)) {
      const std::string_view token = tokens.front();
      const std::size_t equals = std::ranges::find_if_not(token, is_name_letter) - token.begin();
      if (!token.substr(equals).starts_with('=')) break;
      variables_[std::string(token.substr(0, equals))] = llvm::join(expand_word(token.substr(equals + 1)), " ");
    }
    Words words = expand(tokens);
    if (words.size() == 2 && words[0] == "cd") {
      directories_.back() = (directories_.back() / words[1]).lexically_normal();
    } else if (!words.empty()) {
      commands_.push_back({directories_.back(), std::move(words)});
    }
  }

  Words expand(Tokens tokens) {
    Words words;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const llvm::StringRef token = tokens[at];
      if (const llvm::StringRef rest = token.ltrim("012"); rest.starts_with('>') || rest.starts_with('<')) {
        if (rest.ltrim("<>").empty()) ++at;
        continue;
      }
      const bool is_pattern = token.find_first_of("*?[") != std::string::npos &&
                              token.find_first_of("'\"\\") == std::string::npos && !token.starts_with('-');
      for (const std::string& word : expand_word(token))
        append(words, is_pattern ? matches_of(word, directories_.back()) : Words{word});
    }
    return words;
  }

  Words expand_word(std::string_view token) {
    return unquote(token, [&](std::string_view text, std::size_t& at) { return value_at(text, at); });
  }

  std::optional<std::string> value_at(std::string_view text, std::size_t& at) {
    if (text[at] == '`' || text.substr(at).starts_with("$(")) {
      const std::size_t start = at + (text[at] == '`' ? 1 : 2);
      at = end_of_piece(text, at);
      std::string script;
      for (const auto& [name, value] : variables_) {
        if (text.find('$', start) < at && value.find('\'') == std::string::npos) script += name + "='" + value + "'; ";
      }
      script += llvm::StringRef(text).slice(start, at - 1);
      return llvm::StringRef(substitute_(script, directories_.back())).rtrim('\n').str();
    }
    const bool is_braced = text.substr(at).starts_with("${");
    const llvm::StringRef name = llvm::StringRef(text).substr(at + (is_braced ? 2 : 1)).take_while(is_name_letter);
    const std::size_t end = at + name.size() + (is_braced ? 3 : 1);
    if (is_braced && (end > text.size() || text[end - 1] != '}')) return std::nullopt;
    variables_["PWD"] = directories_.back();
    const auto variable = variables_.find(name.str());
    if (variable == variables_.end()) return std::nullopt;
    at = end;
    return variable->second;
  }

  std::vector<fs::path> directories_;  // one for each open subshell
  const Substitute& substitute_;
  std::map<std::string, std::string> variables_;
  std::vector<ShellCommand> commands_;
  int steps_ = 0;
};

}  // namespace

std::vector<std::string> shell_words(std::string_view text) { return unquote(text, nullptr); }

std::vector<ShellCommand> shell_commands(std::string_view line, const fs::path& directory,
                                         const Substitute& substitute) {
  Interpreter interpreter(directory, substitute);
  interpreter.run(tokens_of(line));
  return interpreter.take_commands();
}

}  // namespace equiv::probe
