#include "core/contract/sentences.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <regex>
#include <span>

#include <fmt/format.h>

#include "core/model/text.h"

namespace equiv::contract {
namespace {

// std::regex recurses once for each character that it matches.
constexpr std::size_t kLongestLine = 400;

// Each is the phrases, parted by |, and what they become. They are applied in this order.
constexpr std::pair<std::string_view, std::string_view> kSynonyms[] = {
    {"@pre|pre :|precondition|preconditions|require|required :|assumes|assume|expects", "requires"},
    {"@return|@returns|@result|return", "returns"},
    {"cannot|can not|may not|must never|can ' t|mustn ' t", "must not"},
    {"shall|should|has to|have to|needs to|need to|is required to|is assumed to|is expected to|are assumed to", "must"},
    {"not be|never be", "not"},
    {"be allocated by|be allocated with|be allocated using|be allocated from|be allocated on", "be obtained by"},
    {"be allocated|be already allocated|be readable", "not null"},
    {"& &", "and"},
    {"non -|non", "not"},
    {"nonzero", "not zero"},
    {"nonempty", "not empty"},
    {"nonnegative", "not negative"},
    {"nonnull|! = null|! = nullptr|not nullptr|not a null", "not null"},
    {"power of two|power of 2|power - of - two|power - of - 2|powers of two", "power-of-two"},
    {"not decreasing|increasing|ascending", "sorted"},
    {"not increasing|decreasing", "descending"},
    {"not nan", "finite"},
    {"not overlap|not overlapping|not alias|disjoint", "apart"},
    {"a multiple of|multiple of|divisible by", "multiple-of"},
    {"be even|is even", "multiple-of 2"},
    {"zero", "0"},
    {"one", "1"},
    {"either 0 or 1|0 or 1", "0 to 1"},
    {"two", "2"},
    {"three", "3"},
    {"four", "4"},
    {"eight", "8"},
    {"more than|larger than|bigger than|longer than|higher than|above", "greater than"},
    {"smaller than|fewer than|shorter than|lower than|below", "less than"},
    {"> =|greater than or equal to|at least|no less than|not less than", ">="},
    {"< =|less than or equal to|at most|no greater than|not greater than|not exceed", "<="},
    {"greater than", ">"},
    {"less than", "<"},
    {"not negative|0 or positive|positive or 0|0 or more", ">= 0"},
    {"positive|not empty", "> 0"},
    {"not 0", "!= 0"},
    {"! =|not equal to|not equal", "!="},
    {". . .|. .", "to"},
};

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

// "a" is as often an article, and "sorted" an adjective, as either is a parameter.
bool is_prose(std::span<const std::string> tokens, std::size_t at) {
  const auto is_among = [&](std::size_t i, std::string_view list) {
    return i < tokens.size() && is_listed(tokens[i], list);
  };
  if (is_among(at, "sorted")) return is_among(at - 1, "is are be");
  if (is_among(at, "size length") && is_among(at + 1, "of")) return true;
  return is_among(at, "a") && at + 1 < tokens.size() && std::isalnum(tokens[at + 1].front()) != 0 &&
         !is_among(at + 1, "and must should shall is has");
}

std::vector<std::string> words_in(const std::string& text, const Comment& comment) {
  // The length of a buffer is written as the buffer is.
  static const std::regex measured(R"((\w+)(?:\.|->)(?:size|length)\(\)|strlen\((\w+)\))");
  static const std::regex filled(R"(!\s*(\w+)(?:\.|->)empty\(\))");
  static const std::regex token(R"(0[xX][\da-fA-F]+|\d+(?:\.\d+)?(?:[eE]-?\d+)?(?!\w)|\w+\(\)|[@\\]?\w+|[^\s`"|])");
  static const std::regex either(R"(\|\|)");
  std::string plain = std::regex_replace(std::regex_replace(text, measured, "$1$2"), filled, "$1 > 0");
  plain = std::regex_replace(plain, either, " or ");
  std::vector<std::string> tokens(std::sregex_token_iterator(plain.begin(), plain.end(), token), {});
  for (std::string& word : tokens) std::ranges::replace(word, '\\', '@');
  std::erase_if(tokens, [](const std::string& word) { return is_listed(word, "@p @a @c @e @b @ref"); });

  std::string line = " ";
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto parameter = std::ranges::find(comment.parameters, tokens[i].substr(tokens[i].starts_with('@') ? 1 : 0));
    if (parameter != comment.parameters.end() && !is_prose(tokens, i)) {
      line += fmt::format("${}", parameter - comment.parameters.begin());
    } else if (const auto constant = comment.constants.find(tokens[i]); constant != comment.constants.end()) {
      line += fmt::to_string(constant->second);
    } else {
      line += tokens[i].ends_with("()") ? tokens[i] : lower_case(tokens[i]);
    }
    line += ' ';
  }
  for (const auto& [phrases, synonym] : kSynonyms) {
    for (const std::string_view phrase : split(phrases, '|')) {
      const std::string spaced = fmt::format(" {} ", phrase);
      for (std::size_t at = 0; (at = line.find(spaced, at)) != std::string::npos; at += synonym.size() + 1)
        line.replace(at + 1, phrase.size(), synonym);
    }
  }

  std::vector<std::string> words;
  for (const std::string_view word : split(trimmed(line), ' ')) {
    const std::size_t count = words.size();
    const bool has_sign = count > 0 && words.back() == "-" && number_in(word) &&
                          (count == 1 || !(number_in(words[count - 2]) || parameter_in(words[count - 2])));
    has_sign ? words.back() += word : words.emplace_back(word);
  }
  return words;
}

// A paragraph ends at an empty line, and before a command or a label.
std::vector<std::string> paragraphs_of(const Comment& comment) {
  static const std::regex opening(R"(^(?:[@\\](?![pacebr]\s|ref\s)\w|[-*] |\w+\s*:\s|\w+\s+-+\s))");
  std::vector<std::string> paragraphs(1);
  for (const std::string_view whole : split(comment.text, '\n')) {
    const std::string line(trimmed(whole).substr(0, kLongestLine));
    if (line.empty() || std::regex_search(line, opening)) paragraphs.emplace_back();
    paragraphs.back() += line + ' ';
  }
  return paragraphs;
}

std::optional<std::uint32_t> topic_of(std::vector<std::string>& words) {
  const auto parameter = std::ranges::find_if(
      words, [](const std::string& word) { return !is_listed(word, "@param [ ] in out inout , -"); });
  if (parameter == words.end() || !parameter_in(*parameter)) return std::nullopt;
  const bool is_label = parameter + 1 != words.end() && is_listed(parameter[1], ": -");
  if (words.front() != "@param" && !is_label) return std::nullopt;
  const std::optional<std::uint32_t> topic = parameter_in(*parameter);
  words.erase(words.begin(), parameter + (is_label ? 2 : 1));
  return topic;
}

}  // namespace

bool Sentence::has(std::string_view list) const {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_listed(word, list); });
}

std::vector<Sentence> sentences_of(const Comment& comment) {
  std::vector<Sentence> sentences;
  for (const std::string& paragraph : paragraphs_of(comment)) {
    std::optional<std::uint32_t> topic;
    for (std::size_t start = 0, end = 0; start < paragraph.size(); start = end + 1) {
      end = std::min(paragraph.find(". ", start), paragraph.find("; ", start));
      while (end != std::string::npos && end > 0 && paragraph[end - 1] == '.') end = paragraph.find(". ", end + 1);
      end = std::min(end, paragraph.size());
      Sentence sentence{.text = std::string(trimmed(paragraph.substr(start, std::min(end - start, kLongestLine))))};
      sentence.words = words_in(sentence.text, comment);
      if (start == 0) topic = topic_of(sentence.words);
      sentence.topic = topic;
      sentence.is_about_result = sentence.has("returns @retval");
      if (!sentence.words.empty()) sentences.push_back(std::move(sentence));
    }
  }
  return sentences;
}

std::optional<std::uint32_t> parameter_in(std::string_view word) {
  const std::optional<double> position = word.starts_with('$') ? number_in(word.substr(1)) : std::nullopt;
  return position ? std::optional<std::uint32_t>(*position) : std::nullopt;
}

std::optional<double> number_in(std::string_view word) {
  const std::string text(word);
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  return !text.empty() && *end == '\0' && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace equiv::contract
