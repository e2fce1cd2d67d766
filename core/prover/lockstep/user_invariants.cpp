#include "core/prover/lockstep/user_invariants.h"

#include <fmt/format.h>
#include <llvm/Support/Regex.h>

#include "core/prover/program/linked_module.h"

namespace equiv::prover::lockstep {
namespace {

constexpr unsigned kDeepestNesting = 64;

struct Operator {
  std::string_view text;
  int precedence = 0;
  Term (*apply)(Term, Term) = nullptr;
};

// clang-format off
constexpr std::array<Operator, 18> kOperators{{
    {"||", 1, [](Term a, Term b) { return nonzero(a) | nonzero(b); }},
    {"&&", 2, [](Term a, Term b) { return nonzero(a) & nonzero(b); }},
    {"|", 3, [](Term a, Term b) { return a | b; }},
    {"^", 4, [](Term a, Term b) { return a ^ b; }},
    {"&", 5, [](Term a, Term b) { return a & b; }},
    {"==", 6, [](Term a, Term b) { return equal(a, b); }},
    {"!=", 6, [](Term a, Term b) { return ~equal(a, b); }},
    {"<", 7, [](Term a, Term b) { return signed_less(a, b); }},
    {">", 7, [](Term a, Term b) { return signed_less(b, a); }},
    {"<=", 7, [](Term a, Term b) { return ~signed_less(b, a); }},
    {">=", 7, [](Term a, Term b) { return ~signed_less(a, b); }},
    {"<<", 8, [](Term a, Term b) { return apply(Op::Shl, a, b); }},
    {">>", 8, [](Term a, Term b) { return apply(Op::AShr, a, b); }},
    {"+", 9, [](Term a, Term b) { return a + b; }},
    {"-", 9, [](Term a, Term b) { return a - b; }},
    {"*", 10, [](Term a, Term b) { return a * b; }},
    {"/", 10, [](Term a, Term b) { return apply(Op::SDiv, a, b); }},
    {"%", 10, [](Term a, Term b) { return apply(Op::SRem, a, b); }},
}};
// clang-format on

std::vector<std::string> words_of(llvm::StringRef text) {
  const llvm::Regex word(R"(^([[:alnum:]_.]+|&&|\|\||<<|>>|[<>=!]=|.))");
  std::vector<std::string> words;
  for (llvm::SmallVector<llvm::StringRef> match; word.match(text = text.ltrim(), &match);) {
    words.push_back(match.front().str());
    text = text.drop_front(match.front().size());
  }
  return words;
}

bool is_name(const std::string& word) {
  return std::isalpha(static_cast<unsigned char>(word.front())) != 0 || word.front() == '_';
}

class Parser {
 public:
  Parser(const std::string& text, const Scope& scope, Term widest)
      : text_(text), words_(words_of(text)), scope_(scope), widest_(widest) {}

  Term whole() {
    const Term value = expression(0, 0);
    if (next_ != words_.size()) reject();
    return nonzero(value);
  }

 private:
  [[noreturn]] void reject() const { give_up(fmt::format("the relation '{}' cannot be read", text_)); }

  Term expression(int above, unsigned depth) {
    Term left = operand(depth);
    while (next_ < words_.size()) {
      const auto* known = std::ranges::find(kOperators, words_[next_], &Operator::text);
      if (known == kOperators.end() || known->precedence <= above) break;
      ++next_;
      left = zero_extend(known->apply(left, expression(known->precedence, depth)), widest_.width());
    }
    return left;
  }

  Term operand(unsigned depth) {
    if (next_ == words_.size() || depth == kDeepestNesting) reject();
    const std::string& word = words_[next_++];
    if (word == "-") return widest_.like(0) - operand(depth + 1);
    if (word == "~") return ~operand(depth + 1);
    if (word == "!") return zero_extend(equal(operand(depth + 1), 0), widest_.width());
    if (word == "(") {
      const Term inner = expression(0, depth + 1);
      if (next_ == words_.size() || words_[next_++] != ")") reject();
      return inner;
    }
    if (is_name(word)) {
      const Term value = scope_(word);
      return value.width() == 1 ? zero_extend(value, widest_.width()) : sign_extend(value, widest_.width());
    }
    std::uint64_t number = 0;
    if (llvm::StringRef(word).getAsInteger(0, number)) reject();
    return widest_.like(static_cast<std::int64_t>(number));
  }

  const std::string& text_;
  std::vector<std::string> words_;
  const Scope& scope_;
  Term widest_;
  std::size_t next_ = 0;
};

}  // namespace

std::vector<std::string> names_in(const std::string& text) {
  std::vector<std::string> names;
  for (std::string& word : words_of(text)) {
    if (is_name(word) && !llvm::is_contained(names, word)) names.push_back(std::move(word));
  }
  return names;
}

std::optional<Term> relation_in(const std::string& text, const Scope& scope) {
  constexpr unsigned kWidthOfInt = 32;
  Term widest;
  for (const std::string& name : names_in(text)) {
    const Term value = scope(name);
    if (!value.exists()) return std::nullopt;
    if (!widest.exists() || value.width() > widest.width())
      widest = zero_extend(value, std::max(value.width(), kWidthOfInt));
  }
  return widest.exists() ? std::optional(Parser(text, scope, widest).whole()) : std::nullopt;
}

}  // namespace equiv::prover::lockstep
