#include "gate/builds/statements.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "core/model/text.h"
#include "gate/builds/build_files.h"

namespace equiv::gate {
namespace {

using llvm::StringRef;
using Words = std::vector<std::string>;

Words words_in(StringRef text, StringRef separators = " \t\r\n") {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words, separators);
  return {words.begin(), words.end()};
}

bool is_name_part(char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; }

class Reader {
 public:
  explicit Reader(StringRef text) : rest_(text.ltrim("\xEF\xBB\xBF")), counted_(rest_.begin()) {}

  std::vector<Statement> read_cmake() && {
    Words arguments;
    Statement statement;
    for (int depth = 0; !(rest_ = rest_.ltrim()).empty();) {
      if (rest_.consume_front("#")) {
        if (take_brackets().empty()) take_line();
      } else if (rest_.consume_front("(")) {
        if (depth++ > 0) arguments.emplace_back("(");
      } else if (rest_.consume_front(")")) {
        depth = std::max(depth - 1, 0);
        if (depth > 0) {
          arguments.emplace_back(")");
        } else {
          add_command(std::exchange(statement, {}), std::exchange(arguments, {}));
        }
      } else if (depth > 0) {
        const bool is_quoted = rest_.starts_with("\"");
        const std::string& argument = arguments.emplace_back(take_argument());
        if (is_quoted && statement.command != "option" &&
            (argument.empty() || argument.find_first_of("$; ") != std::string::npos))
          statement.spacing += '"';
      } else {
        statement.line = line();
        statement.command = StringRef(take_argument()).lower();
      }
    }
    return std::move(statements_);
  }

  std::vector<Statement> read_meson() && {
    while (!(rest_ = rest_.ltrim()).empty()) {
      Statement statement{.line = line()};
      const Words tokens = take_tokens();
      if (!tokens.empty() && !is_block(tokens.front(), llvm::join(llvm::drop_begin(tokens), " ")))
        add_call(std::move(statement), tokens);
    }
    return std::move(statements_);
  }

  std::vector<Statement> read_make() && {
    while (!rest_.empty()) {
      Statement statement{.line = line()};
      const StringRef whole = take_line().rtrim("\r\n");
      std::string text = whole.rtrim().str();
      while (text.ends_with('\\')) text.replace(text.size() - 1, 1, ' ' + take_line().rtrim().str());
      const bool is_recipe = text.starts_with('\t') && !rule_.empty();
      const auto [start, comment] = StringRef(text).split(" #");
      const StringRef code = (start.find_first_of("'\"") == StringRef::npos ? start : StringRef(text)).trim();
      // Make keeps a blank at the end of a value, even before a comment. It then parts a path, or fails a comparison.
      const bool ends_in_blank =
          !comment.empty() || (whole != whole.rtrim() && words_in(code.split('=').second).size() == 1);
      if (!is_recipe && ends_in_blank && code.contains('=') && !code.contains(" -")) statement.spacing = " ";
      const auto [keyword, condition] = llvm::getToken(code, " \t(");
      if (code.empty() || code.starts_with("#")) continue;
      if (is_recipe) {
        statement.command = kRecipe;
        statement.subject = rule_;
        add(std::move(statement), words_in(code.ltrim("@")));
      } else if (!is_block(keyword.str(), llvm::join(words_in(condition), " "))) {
        add_line(std::move(statement), code);
      }
    }
    return std::move(statements_);
  }

 private:
  std::uint32_t line() { return line_ += std::count(std::exchange(counted_, rest_.begin()), rest_.begin(), '\n'); }

  StringRef take(std::size_t size) { return std::exchange(rest_, rest_.substr(size)).take_front(size); }
  StringRef take_line() { return take(std::min(rest_.find('\n'), rest_.size()) + 1); }
  StringRef take_through(StringRef end, std::size_t from) {
    return take(std::min(rest_.find(end, from), rest_.size()) + end.size());
  }

  // CMake's [=[ ... ]=], if one starts here.
  StringRef take_brackets() {
    const StringRef level = rest_.substr(1).take_while([](char c) { return c == '='; });
    return rest_.starts_with(("[" + level + "[").str()) ? take_through(("]" + level + "]").str(), 0) : "";
  }

  std::string take_argument() {
    if (const StringRef text = take_brackets(); !text.empty()) return text.str();
    std::size_t end = 0;
    for (bool is_quoted = false; end < rest_.size(); ++end) {
      if (!is_quoted && end > 0 && (llvm::isSpace(rest_[end]) || rest_[end] == '(' || rest_[end] == ')')) break;
      is_quoted ^= rest_[end] == '"';
      end += rest_[end] == '\\' ? 1 : 0;
    }
    const StringRef word = take(end);
    return (word.starts_with("\"") ? word.drop_front().substr(0, word.size() - 2) : word).str();
  }

  // Up to the end of a line that is outside all brackets.
  Words take_tokens() {
    Words tokens;
    for (int depth = 0; !(rest_ = rest_.ltrim(depth > 0 ? " \t\r\n" : " \t\r")).empty() && rest_.front() != '\n';) {
      const char first = rest_.front();
      if (first == '#') {
        take(rest_.find('\n'));
      } else if (rest_.starts_with("'''") || rest_.starts_with(R"(""")")) {
        tokens.push_back(take_through(rest_.take_front(3), 3).str());
      } else if (first == '\'' || first == '"') {
        std::size_t end = 1;
        while (end < rest_.size() && rest_[end] != first) end += rest_[end] == '\\' ? 2 : 1;
        tokens.push_back('\'' + take(end + 1).substr(1, end - 1).str());
      } else {
        const std::size_t size = rest_.starts_with("+=") || rest_.starts_with("==") ? 2 : 1;
        tokens.push_back(take(std::max(size, rest_.take_while(is_name_part).size())).str());
        depth += StringRef("([{").contains(first) ? 1 : StringRef(")]}").contains(first) ? -1 : 0;
      }
    }
    return tokens;
  }

  // Whether the keyword opens, continues or closes a block.
  bool is_block(const std::string& keyword, const std::string& condition) {
    if (is_listed(keyword, "if ifeq ifneq ifdef ifndef foreach while function macro block define")) {
      open_.push_back(keyword + ' ' + condition);
    } else if (!open_.empty() && is_listed(keyword, "else elif elseif")) {
      open_.back() += " else " + condition;
    } else if (!open_.empty() &&
               is_listed(keyword, "endif endforeach endwhile endfunction endmacro endblock endef fi")) {
      open_.pop_back();
    } else {
      return false;
    }
    return true;
  }

  void add_command(Statement statement, Words arguments) {
    std::string& command = statement.command;
    if (is_block(command, command == "else" ? "" : llvm::join(arguments, " "))) return;
    const auto take_first = [&] {
      std::string first = arguments.empty() ? "" : arguments.front();
      if (!arguments.empty()) arguments.erase(arguments.begin());
      return first;
    };
    const bool appends = is_listed(command, "list string") && !arguments.empty() && arguments.front() == "APPEND";
    if (appends || (command == "set_property" && !arguments.empty() && arguments.front() == "TARGET")) take_first();
    if (appends || is_listed(command, "set option")) {
      statement.variable = take_first();
      // Help texts are left out.
      if (command == "option") take_first();
      if (const auto cache = llvm::find(arguments, "CACHE"); arguments.end() - cache > 2) arguments.erase(cache + 2);
      if (command != "option" && !llvm::is_contained(arguments, "CACHE")) command = appends ? "+=" : "=";
    } else if (command == "add_subdirectory" && !arguments.empty()) {
      arguments.front() = (fs::path(arguments.front()) / "").lexically_normal().parent_path();
    } else if (is_listed(command, "check_*") && arguments.size() == 2) {
      statement.variable = arguments.back();
      arguments.pop_back();
    } else if (is_listed(command,
                         "add_library add_executable add_custom_target add_dependencies target_* set_property "
                         "set_target_properties")) {
      statement.subject = take_first();
    }
    std::string key;
    std::string guard;
    for (const std::string& word : words_in(llvm::join(arguments, " "), " \t\r\n;")) {
      StringRef text = word;
      if (command.starts_with("target_") && is_listed(word, "PUBLIC PRIVATE INTERFACE")) {
        key = word;
        continue;
      }
      if (const std::size_t end = text.rfind(">:"); text.starts_with("$<") && end != StringRef::npos) {
        guard += text.take_front(end + 2);
        text = text.drop_front(end + 2);
      }
      const bool closes = !guard.empty() && text.count('>') > text.count('<');
      if (closes) text = text.rtrim('>');
      if (!text.empty()) statement.words.push_back({text.str(), key, guard});
      if (closes) guard.clear();
    }
    add(std::move(statement), {});
  }

  void add_call(Statement statement, llvm::ArrayRef<std::string> tokens) {
    if (tokens.size() > 2 && is_listed(tokens[1], "= +=")) {
      statement.variable = tokens[0];
      statement.command = tokens[1];
      tokens = tokens.drop_front(2);
    }
    if (tokens.size() > 2 && tokens[1] == "(" && !is_listed(tokens[0], "files [")) {
      statement.command = tokens[0];
      tokens = tokens.drop_front(2);
      if (has_word(statement.command, "library libraries executable option") && tokens[0].starts_with('\'')) {
        (statement.command == "option" ? statement.variable : statement.subject) = tokens[0].substr(1);
        tokens = tokens.drop_front();
      }
    }
    const std::string guard = llvm::is_contained(tokens, "?") ? "?" : "";
    std::string key;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::string& token = tokens[i];
      const bool is_name = llvm::isAlpha(token.front()) || token.front() == '_';
      if (is_name && guard.empty() && i + 1 < tokens.size() && is_listed(tokens[i + 1], ": =")) {
        key = tokens[i++];
      } else if (!is_listed(token, "( ) [ ] , files") ||
                 (token == "(" && (i == 0 || !is_name_part(tokens[i - 1].front())))) {
        statement.words.push_back(
            {is_name ? "${" + token + '}' : token.substr(token.front() == '\'' ? 1 : 0), key, guard});
      }
    }
    add(std::move(statement), {});
  }

  void add_line(Statement statement, StringRef code) {
    static const llvm::Regex assignment("^(([^:=]+): *)?((override|export) +)?([^:=?+ \t]+)[ \t]*([:+?!]*=)(.*)");
    static const llvm::Regex rule("^(([^:=$]|\\$\\([^)]*\\)|\\$\\{[^}]*\\})+):(.*)");
    llvm::SmallVector<StringRef> groups;
    if (assignment.match(code, &groups)) {
      statement.subject = groups[2].trim();
      if (!statement.subject.empty()) statement.conditions.push_back("for " + statement.subject);
      statement.variable = groups[5];
      statement.command = (groups[4] + groups[6]).str();
      rule_.clear();
      add(std::move(statement), words_in(groups[7]));
    } else if (rule.match(code, &groups)) {
      statement.subject = rule_ = llvm::join(words_in(groups[1]), " ");
      if (!rule_.starts_with('.') && !groups[1].contains('%') && !std::exchange(has_goal_, true))
        add({.line = statement.line, .command = "default goal"}, {rule_});
      statement.command = kRule;
      add(std::move(statement), words_in(groups[3]));
    } else {
      statement.command = kLine;
      add(std::move(statement), words_in(code, code.starts_with("AC_INIT") ? " ()[]," : " \t"));
    }
  }

  void add(Statement statement, const Words& words) {
    for (const std::string& word : words) statement.words.push_back({word});
    statement.conditions.insert(statement.conditions.begin(), open_.begin(), open_.end());
    if (statement.command == "=" && statement.word(0) == "${" + statement.variable + '}') {
      statement.command = "+=";
      statement.words.erase(statement.words.begin());
    }
    statements_.push_back(std::move(statement));
  }

  StringRef rest_;
  const char* counted_;
  std::uint32_t line_ = 1;
  Words open_;
  std::string rule_;
  bool has_goal_ = false;
  std::vector<Statement> statements_;
};

// The rest of a template is the same in every configuration, and is judged as the code that is made from it.
std::vector<Statement> substitutions_in(const fs::path& file, std::string_view text) {
  static const llvm::Regex varies("^# *(cmakedefine|mesondefine|undef)|@[[:alnum:]_]+@|\\$\\{");
  std::vector<Statement> statements;
  for (const BuildLine& line : meaningful_lines(file, text)) {
    if (varies.match(line.text))
      statements.push_back({.line = line.number,
                            .command = std::string(kLine),
                            .words = {{llvm::join(words_in(line.text), " "), "", "@"}}});
  }
  return statements;
}

}  // namespace

std::vector<Statement> statements_of(const fs::path& build_file, std::string_view text) {
  const fs::path name = build_file.extension() == ".in" ? build_file.stem() : build_file.filename();
  if (is_template(build_file)) return substitutions_in(build_file, text);
  if (system_of(name) == probe::BuildSystem::CMake && name.stem().extension() != ".pc")
    return Reader(text).read_cmake();
  if (is_listed(name.native(), "meson* BUILD*") || is_listed(name.extension().native(), ".bzl .bp"))
    return Reader(text).read_meson();
  return Reader(text).read_make();
}

}  // namespace equiv::gate
