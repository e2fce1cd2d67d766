#include "probe/tree/file_scan.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "core/model/text.h"
#include "probe/tree/lexer.h"

namespace equiv::probe {
namespace {

using Kind = Token::Kind;

constexpr std::string_view kBlank = " \t";

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// `rest` is what follows the keyword.
std::optional<Inclusion> operand_of(std::string_view rest) {
  if (rest.starts_with("_next")) rest.remove_prefix(5);
  rest = rest.substr(0, rest.find_first_of("\r\n"));
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t(")));
  if (rest.starts_with('"') || rest.starts_with('<'))
    return Inclusion{std::string(rest.substr(1, rest.find_first_of("\">", 1) - 1)), rest.front() == '"'};
  // Two words in a row are prose, in a comment.
  const std::vector<Token> tokens = tokens_of(rest);
  const bool is_prose = tokens.empty() || (tokens.size() > 1 && tokens[1].kind == Kind::Word);
  return is_prose ? std::nullopt : std::optional(Inclusion());
}

// Gives each word its role, by following braces and the statements that stand outside bodies.
class Skimmer {
 public:
  std::vector<std::uint64_t> skim(std::string_view text) && {
    const std::vector<Token> tokens = code_tokens_of(text);
    for (const auto& [piece, directive] : pieces_of(tokens)) {
      for (const Token& token : piece) piece.front().text == "#" ? note(token, FileScan::kUsed) : read(token);
    }
    end_statement(/*is_declaration=*/false);
    // Branches of an #if that open or close braces unevenly have led it astray.
    if (is_astray_ || !scopes_.empty() || depth_in_body_ != 0) {
      for (std::uint64_t& entry : entries_) entry |= FileScan::kAnyRole;
    }
    return std::move(entries_);
  }

 private:
  void read(const Token& token) {
    const int step = token.text == "{" ? 1 : (token.text == "}" ? -1 : 0);
    if (depth_in_body_ > 0) {
      depth_in_body_ += step;
      note(token, FileScan::kUsed);
    } else if (step > 0 && opens_scope()) {
      scopes_.push_back(!says({"namespace", "extern"}));
      for (const Token& word : statement_) note(word, FileScan::kDefining);
      statement_.clear();
    } else if (step != 0) {
      end_statement(/*is_declaration=*/false);
      depth_in_body_ = std::max(step, 0);
      is_astray_ |= step < 0 && scopes_.empty();
      if (step < 0 && !scopes_.empty()) scopes_.pop_back();
    } else if (token.text == ";") {
      end_statement(says({"(", "extern"}) && !says({"return", "if", "else", "case", "do", "while", "for", "throw"}));
    } else {
      statement_.push_back(token);
    }
  }

  bool says(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(statement_, [&](const Token& token) { return is_one_of(token.text, words); });
  }

  // As a namespace or a class does, in which declarations go on.
  bool opens_scope() const { return says({"namespace", "extern", "class", "struct", "union"}) && !says({"(", "="}); }

  // The declared name comes after a type, outside all brackets, and before any `=`.
  void end_statement(bool is_declaration) {
    // A definition in the old style starts as a prototype does, but goes on after its parentheses.
    const bool names_module =
        !statement_.empty() && is_one_of(statement_.front().text, {"export", "module", "import"}) && !says({"(", "="});
    const bool may_export = !is_in_record() && !names_module && !says({"static", "typedef", "using"}) &&
                            !(is_declaration && (says({"extern"}) || statement_.back().text == ")"));
    int depth = 0;
    bool has_type = false;
    bool is_initialiser = false;
    for (std::size_t i = 0; i < statement_.size(); ++i) {
      const Token& token = statement_[i];
      const std::string_view next = i + 1 < statement_.size() ? statement_[i + 1].text : ";";
      if (is_one_of(token.text, {"(", "[", "<"})) ++depth;
      if (is_one_of(token.text, {")", "]", ">"})) depth = std::max(depth - 1, 0);
      is_initialiser |= token.text == "=" && depth == 0 && (i == 0 || statement_[i - 1].text != "operator");
      const bool is_name = is_declaration && depth == 0 && has_type;
      const bool is_exported = may_export && depth == 0 && is_one_of(next, {"(", "=", "[", ",", ";"});
      note(token, is_initialiser ? FileScan::kUsed
                                 : (is_name ? FileScan::kDeclared : FileScan::kDefining) |
                                       (is_exported ? FileScan::kExported : 0));
      // The `net` of `net::open(url);` is no type.
      has_type |= token.kind == Kind::Word && next != ":";
    }
    statement_.clear();
  }

  bool is_in_record() const { return !scopes_.empty() && scopes_.back(); }

  void note(const Token& token, unsigned roles) {
    if (token.kind == Kind::Word || token.kind == Kind::Number)
      entries_.push_back(FileScan::word_of(token.text) | roles);
    // An alias attribute or an assembler label names a symbol in a string.
    if (token.kind == Kind::String && token.text.size() > 2)
      entries_.push_back(FileScan::word_of(token.text.substr(1, token.text.size() - 2)) | roles);
  }

  std::vector<std::uint64_t> entries_;
  std::vector<Token> statement_;
  std::vector<bool> scopes_;  // whether each is a class or a struct
  int depth_in_body_ = 0;
  bool is_astray_ = false;
};

}  // namespace

std::vector<Inclusion> inclusions_in(std::string_view text) {
  std::map<std::size_t, Inclusion> by_place;
  for (const std::string_view keyword : {"include", "import", "embed"}) {
    for (auto at = text.find(keyword); at != std::string_view::npos; at = text.find(keyword, at + 1)) {
      const std::string_view before = text.substr(0, at);
      if (!before.substr(0, before.find_last_not_of(kBlank) + 1).ends_with('#') && !before.ends_with("__has_"))
        continue;
      const std::optional<Inclusion> inclusion = operand_of(text.substr(at + keyword.size()));
      // `defined(__has_include)` includes nothing, and a macro that is tested for is included nearby.
      if (inclusion && !(inclusion->name.empty() && before.ends_with('_'))) by_place.emplace(at, *inclusion);
    }
  }
  std::vector<Inclusion> inclusions;
  for (auto& [place, inclusion] : by_place) inclusions.push_back(std::move(inclusion));
  return inclusions;
}

FileScan::Word FileScan::word_of(std::string_view text) {
  return std::hash<std::string_view>()(text) & ~Word{kAnyRole};
}

FileScan::FileScan(std::string_view text) {
  std::vector<std::uint64_t> occurrences = Skimmer().skim(text);
  std::ranges::sort(occurrences);
  for (const std::uint64_t occurrence : occurrences) {
    if (entries_.empty() || (entries_.back() ^ occurrence) > kAnyRole) entries_.push_back(occurrence);
    entries_.back() |= occurrence;
  }
  // The macro that pastes may be a system header's.
  pastes_ = std::ranges::any_of(std::initializer_list<std::string_view>{"##", "__CONCAT", "PP_CAT", "G_PASTE"},
                                [&](std::string_view sign) { return text.find(sign) != std::string_view::npos; });
}

bool FileScan::has(Word word, unsigned roles) const {
  const auto entry = std::ranges::lower_bound(entries_, word);
  return entry != entries_.end() && (*entry ^ word) <= kAnyRole && (*entry & roles) != 0;
}

std::vector<FileScan::Word> FileScan::words(unsigned roles) const {
  std::vector<Word> found;
  for (const std::uint64_t entry : entries_) {
    if ((entry & roles) != 0) found.push_back(entry & ~Word{kAnyRole});
  }
  return found;
}

std::vector<std::string> implementation_macros_in(std::string_view text) {
  std::set<std::string> tested;
  std::set<std::string_view> defined;
  const std::vector<Token> tokens = code_tokens_of(text);
  for (const auto& [piece, directive] : pieces_of(tokens)) {
    if (directive == "define" && piece.size() > 2) defined.insert(piece[2].text);
    if (!is_one_of(directive, {"if", "ifdef", "ifndef", "elif"})) continue;
    for (const Token& token : piece) {
      const std::vector<std::string> words = words_of(token.text);
      const bool is_negative = std::ranges::count(words, "no") > 0;
      if (words.size() > 1 && !is_negative && is_one_of(words.back(), {"implementation", "implement", "impl"}))
        tested.emplace(token.text);
    }
  }
  std::vector<std::string> macros;
  std::ranges::copy_if(tested, std::back_inserter(macros), [&](const auto& macro) { return !defined.contains(macro); });
  return macros;
}

}  // namespace equiv::probe
