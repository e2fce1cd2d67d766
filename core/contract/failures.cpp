#include "core/contract/failures.h"

#include <algorithm>

#include "core/contract/conventions.h"
#include "core/contract/sentences.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

bool leaves_undefined(const Sentence& sentence) {
  if (sentence.has("behavior behaviour")) return false;
  return (sentence.has("undefined indeterminate unspecified") && sentence.has("state content*")) ||
         (sentence.has("content*") && sentence.has("not") && sentence.has("valid"));
}

// Unequal for a sentence that gives 0 as the result of a failure, and AtMost for one that gives a negative number.
std::optional<Claim> success_in(const Sentence& sentence) {
  const std::vector<std::string>& words = sentence.words;
  const auto zero = std::ranges::adjacent_find(words, [](const std::string& word, const std::string& next) {
    return word == "0" && is_listed(next, "if on when");
  });
  const auto outcome =
      std::find_if(zero, words.end(), [](const std::string& word) { return is_listed(word, "fail* error* succe*"); });
  if (outcome != words.end()) return outcome->starts_with("succe") ? Claim::AtMost : Claim::Unequal;
  return sentence.has("fail* error*") && sentence.has("negative -1") ? std::optional(Claim::AtMost) : std::nullopt;
}

}  // namespace

std::optional<InputFact> fact_of_success(const Function& function) {
  // A header may speak of failure for all its functions, and a getter's 0 is none.
  if (std::ranges::none_of(function.parameters, [](const Parameter& one) { return one.use.has(Use::Written); }))
    return std::nullopt;
  std::optional<Claim> success;
  std::string quote;
  for (const Comment& comment : function.comments) {
    for (const Sentence& sentence : sentences_of(comment)) {
      if (!success) success = success_in(sentence);
      if (quote.empty() && leaves_undefined(sentence)) quote = sentence.text;
    }
  }
  if (!success || quote.empty()) return std::nullopt;
  const Operand result{.kind = Operand::Kind::Result, .name = "the result of " + function.name};
  return InputFact{*success, {Operand(), result}, Source::Comment, quote};
}

}  // namespace equiv::contract
