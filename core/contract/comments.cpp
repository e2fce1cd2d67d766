#include "core/contract/comments.h"

#include <algorithm>
#include <numeric>

#include "core/contract/call_order.h"
#include "core/contract/conventions.h"
#include "core/contract/sentences.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

using Operands = std::vector<Operand>;

// They may stand between the parts of a claim.
constexpr std::string_view kFiller = "must requires be is are the a an always strictly hold contain have has in of";
constexpr std::string_view kConditional = "if otherwise else unless when whenever except";
constexpr std::string_view kHandling = "returns returned @retval throw* @throw* @exception error fail* clamp* ignored";
// What these are about, every input keeps to anyway: memory, lifetimes and locks.
constexpr std::string_view kKeptAnyway =
    "terminat* nul null nullptr alloc* free* releas* delet* destroy* clos* open* init* outlive remain* stay live alive "
    "enough room space point* align* writ* readable accessible lock* held mutex thread* creat* obtained returned own* "
    "call* use* pass* set memory time";

Operand number(double value) { return {.number = value}; }

// The claims of one sentence, as far as they can be read.
class ClaimReader {
 public:
  // `members` has the operand for each parameter. A claim that names nothing before it is about the `subjects`.
  ClaimReader(const Sentence& sentence, const Operands& members, Operands subjects)
      : quote_(sentence.text), members_(members), subjects_(std::move(subjects)) {
    std::ranges::copy_if(sentence.words, std::back_inserter(words_),
                         [](const std::string& word) { return !is_listed(word, kFiller); });
  }

  // Nothing, if some claim is more than it can read.
  std::optional<std::vector<InputFact>> read(bool is_demand) && {
    while (at_ < words_.size() && is_whole_) {
      if (read_comparison() || read_range() || read_property() || read_predicate()) {
        // A description uses the same words for other things: "values above 100 saturate".
        is_whole_ &= is_demand || at_ >= words_.size() || is_listed(word(0), ") ] , and inclusive order sorted");
      } else if (!read_subjects()) {
        ++at_;
      }
    }
    return is_whole_ ? std::optional(std::move(facts_)) : std::nullopt;
  }

 private:
  std::string_view word(std::size_t ahead) const {
    return at_ + ahead < words_.size() ? std::string_view(words_[at_ + ahead]) : "";
  }

  std::optional<Operand> operand(std::size_t ahead) const {
    const std::string_view text = word(ahead);
    if (const auto position = parameter_in(text)) return members_.at(*position);
    if (const auto value = number_in(text)) return number(*value);
    if (text.ends_with("()")) return Operand{.kind = Operand::Kind::Call, .name = std::string(text)};
    return std::nullopt;
  }

  static bool is_arithmetic(std::string_view text) {
    return text.size() == 1 ? std::string_view("+-*/%^.&").find(text) != std::string_view::npos : text == "times";
  }

  void claim(Claim claim, Operands operands) {
    facts_.push_back({.claim = claim, .operands = std::move(operands), .quote = quote_});
  }

  void compare(const Operand& left, std::string_view relation, const Operand& right) {
    if (left.kind == Operand::Kind::Number && right.kind == Operand::Kind::Number) return;
    const Claim order = relation.ends_with('=') ? Claim::AtMost : Claim::Less;
    if (relation.starts_with('<')) claim(order, {left, right});
    if (relation.starts_with('>')) claim(order, {right, left});
    if (relation == "!=") claim(Claim::Unequal, {left, right});
    if (relation == "multiple-of") claim(Claim::MultipleOf, {left, right});
  }

  static bool is_relation(std::string_view text) { return is_listed(text, "< <= > >= != multiple-of"); }

  // `n > 0`, `0 <= i < n`, or `> 0` of the subjects.
  bool read_comparison() {
    const std::optional<Operand> first = is_relation(word(1)) ? operand(0) : std::nullopt;
    if (!is_relation(word(0)) && !(first && (first->kind != Operand::Kind::Member))) return false;
    Operands left = first ? Operands{*first} : subjects_;
    for (at_ += first ? 1 : 0; is_relation(word(0)); at_ += 2) {
      const std::optional<Operand> right = operand(1);
      is_whole_ &=
          (at_ == 0 || words_[at_ - 1] != "not") && right && !left.empty() && !is_arithmetic(word(2)) && word(2) != "[";
      if (!is_whole_) break;
      for (const Operand& one : left) compare(one, word(0), *right);
      left = {*right};
    }
    return true;
  }

  // `between 1 and 12`, `1 to 12`, `1-12`, `[0, n)`.
  bool read_range() {
    const bool has_brackets = is_listed(word(0), "[ (") && is_listed(word(2), ", to") && is_listed(word(4), "] )");
    const std::size_t first = has_brackets || word(0) == "between" ? 1 : 0;
    const std::optional<Operand> least = operand(first);
    const std::optional<Operand> most = operand(first + 2);
    if (!least || (first == 0 && (least->kind != Operand::Kind::Number || !is_listed(word(1), "to through -"))))
      return false;
    const bool is_less_one = word(first + 3) == "-" && word(first + 4) == "1";
    is_whole_ &= most && (is_less_one || !is_arithmetic(word(first + 3)));
    // In prose, round brackets only set a range apart.
    const bool is_interval = has_brackets && word(2) == ",";
    for (const Operand& subject : is_whole_ ? subjects_ : Operands()) {
      compare(*least, is_interval && word(0) == "(" ? "<" : "<=", subject);
      compare(subject,
              is_less_one || (has_brackets && word(4) == ")" && (is_interval || word(0) == "[")) ? "<" : "<=", *most);
    }
    at_ += first + (is_less_one ? 5 : 3);
    return true;
  }

  bool read_property() {
    constexpr std::pair<std::string_view, Claim> kProperties[] = {{"power-of-two", Claim::PowerOfTwo},
                                                                  {"finite", Claim::Finite},
                                                                  {"sorted", Claim::Ascending},
                                                                  {"descending", Claim::Descending},
                                                                  {"apart", Claim::Apart}};
    const auto* property = std::ranges::find(kProperties, word(0), [](const auto& entry) { return entry.first; });
    const bool is_not_null = word(0) == "not" && word(1) == "null";
    if (property == std::end(kProperties) && !is_not_null) return false;
    const Claim said = is_not_null ? Claim::NotNull : property->second;
    is_whole_ &= said != Claim::Ascending || std::ranges::count(words_, "by") == 0;
    if (said != Claim::Ascending || std::ranges::count(words_, "descending") == 0) {
      for (const Operand& subject : subjects_) claim(said, {subject});
    }
    at_ += is_not_null ? 2 : 1;
    return true;
  }

  // `Valid()` or `!empty()`, as a whole clause.
  bool read_predicate() {
    const std::size_t at = word(0) == "!" ? 1 : 0;
    const bool is_clause =
        (at_ == 0 || is_listed(words_[at_ - 1], ": and")) && (word(at + 1).empty() || word(at + 1) == "and");
    if (!is_clause || !word(at).ends_with("()")) return false;
    compare(*operand(at), at == 0 ? ">" : "<=", number(0));
    at_ += at + 1;
    return true;
  }

  // `n`, or `width and height`.
  bool read_subjects() {
    if (!parameter_in(word(0))) return false;
    subjects_.clear();
    for (bool goes_on = true; goes_on; at_ += goes_on ? 2 : 1) {
      subjects_.push_back(members_.at(*parameter_in(word(0))));
      goes_on = is_listed(word(1), "and ,") && parameter_in(word(2));
    }
    is_whole_ &= !is_arithmetic(word(0)) && (word(0) != "[" || is_listed(word(2), ", to"));
    return true;
  }

  const std::string& quote_;
  const Operands& members_;
  Operands subjects_;
  std::vector<std::string> words_;
  std::size_t at_ = 0;
  std::vector<InputFact> facts_;
  bool is_whole_ = true;
};

// "For trusted data only", "not protected against malformed input", "does no bounds checking".
bool says_input_is_trusted(const Sentence& sentence) {
  const auto denies_check = [](const std::string& word, const std::string& next) {
    return is_listed(word, "not no without") && is_listed(next, "protected validat* check* bounds verif*");
  };
  if (sentence.has("thread* signal*")) return false;
  return sentence.has("trusted trusts unsafe unchecked") ||
         (sentence.has("malformed corrupt* invalid") && sentence.has("undefined crash*") &&
          !sentence.has("content*")) ||
         std::ranges::adjacent_find(sentence.words, denies_check) != sentence.words.end();
}

// "Must be called from within a handler", "not to be called outside a callback". No sequence calls from there.
bool says_only_callbacks_call(const Sentence& sentence) {
  return sentence.has("handler* callback*") && sentence.has("call called") && sentence.has("must only") &&
         sentence.has(sentence.has("not never") ? "outside" : "within inside");
}

// "It is deprecated for unpack_with, and is told less than that one."
bool says_it_assumes_more(const Sentence& sentence) { return sentence.has("deprecated") && sentence.has("told"); }

class CommentReader {
 public:
  // `positions` has the member of the frame for each parameter of the comment. `function` is empty for a field.
  CommentReader(const Comment& comment, const std::vector<std::uint32_t>& positions, std::string_view function,
                const Form& frame, const Contract& contract)
      : function_(function), sentences_(sentences_of(comment)), frame_(frame), contract_(contract) {
    for (const std::uint32_t position : positions) members_.push_back(member_of(frame, position));
  }

  std::vector<InputFact> read() const {
    std::vector<InputFact> facts;
    for (const Sentence& sentence : sentences_) {
      if (!function_.empty() && says_input_is_trusted(sentence))
        facts.push_back({.claim = Claim::Trusted, .quote = sentence.text});
      if (!function_.empty() && !members_.empty() &&
          (says_only_callbacks_call(sentence) || says_it_assumes_more(sentence)))
        facts.push_back({.claim = Claim::Trusted, .operands = {members_.front()}, .quote = sentence.text});
      std::vector<InputFact> said = function_.empty() ? std::vector<InputFact>() : call_order_in(sentence, function_);
      if (said.empty() && !sentence.is_about_result && !sentence.has(kHandling)) said = preconditions_in(sentence);
      for (InputFact& fact : said) restate_for_pointers(fact);
      std::ranges::copy_if(said, std::back_inserter(facts), [&](const InputFact& fact) { return !is_handled(fact); });
    }
    for (InputFact& fact : facts) {
      for (Operand& operand : fact.operands) {
        if (is_about_numbers(fact.claim) && is_buffer(operand)) operand.name.insert(0, "the length of ");
      }
    }
    return facts;
  }

 private:
  Operands named_in(const Sentence& sentence) const {
    Operands named;
    for (const std::string& word : sentence.words) {
      const std::optional<std::uint32_t> position = parameter_in(word);
      if (position && std::ranges::count(named, members_.at(*position).name, &Operand::name) == 0)
        named.push_back(members_[*position]);
    }
    if (named.empty() && sentence.topic) named.push_back(members_.at(*sentence.topic));
    return named;
  }

  // Whether the comment goes on to say what the function does with other values.
  bool is_handled(const InputFact& fact) const {
    return std::ranges::any_of(sentences_, [&](const Sentence& sentence) {
      if (!sentence.has(kHandling) || sentence.has("undefined unspecified")) return false;
      const Operands named = named_in(sentence);
      if (named.empty())
        return fact.claim != Claim::Follows && fact.claim != Claim::Leads && sentence.has("invalid outside otherwise");
      return sentence.has(kConditional) && std::ranges::any_of(fact.operands, [&](const Operand& one) {
               return std::ranges::count(named, one.name, &Operand::name) > 0;
             });
    });
  }

  const Form& form_of(const Operand& operand) const { return contract_[frame_.members()[operand.member].form]; }

  bool is_buffer(const Operand& operand) const {
    if (operand.kind != Operand::Kind::Member) return false;
    const Form& form = form_of(operand);
    const bool is_reference = form.is<domain::Pointer>() && form.name.ends_with('&');
    const Form& target = is_reference ? contract_[form.element()] : form;
    return target.is<domain::Pointer>() || target.is_standard();
  }

  // `begin != end` is about a length, and `from != to` about an overlap.
  void restate_for_pointers(InputFact& fact) const {
    if (!is_comparison(fact.claim) || !is_buffer(fact.operands[0]) || !is_buffer(fact.operands[1])) return;
    if (frame_.members()[fact.operands[1].member].role == Role::End) {
      fact.operands = {number(0), fact.operands[0]};
    } else if (fact.claim == Claim::Unequal) {
      fact.claim = Claim::Apart;
    }
  }

  // A claim about each element would be taken for one about their number.
  std::optional<std::vector<InputFact>> claims_in(const Sentence& sentence, bool is_demand) const {
    std::optional<std::vector<InputFact>> facts = ClaimReader(sentence, members_, implied_by(sentence)).read(is_demand);
    const auto is_about_length = [&](const InputFact& fact) {
      return is_about_numbers(fact.claim) &&
             std::ranges::any_of(fact.operands, [&](const Operand& one) { return is_buffer(one); });
    };
    const bool is_of_elements = sentence.has("only each all every values digits numbers");
    return facts && is_of_elements && std::ranges::any_of(*facts, is_about_length) ? std::nullopt : facts;
  }

  // The one parameter that "the array" or "the input" can mean.
  Operands implied_by(const Sentence& sentence) const {
    if (sentence.topic) return {members_.at(*sentence.topic)};
    if (sentence.has("result* output*")) return {};
    Operands runs;
    std::ranges::copy_if(members_, std::back_inserter(runs), [&](const Operand& one) {
      return form_of(one).is_standard() || (form_of(one).is<domain::Pointer>() && !form_of(one).is_writable());
    });
    if (sentence.has("sorted descending") ||
        (runs.size() == 1 && sentence.has("array vector input list string buffer")))
      return runs;
    return members_.size() == 1 && sentence.has("argument parameter input value") ? members_ : Operands();
  }

  static bool requires_something(const Sentence& sentence) {
    const std::vector<std::string>& words = sentence.words;
    const auto verb = std::ranges::find(words, "requires");
    return verb == words.begin() ||
           (words.end() - verb > 2 &&
            (verb[1] == "that" || (parameter_in(verb[1]) && is_listed(verb[2], "< <= > >= != is"))));
  }

  // "The version must be LIB_VERSION".
  std::vector<InputFact> value_demanded_in(const Sentence& sentence) const {
    std::vector<std::string> words = sentence.words;
    std::erase_if(words, [](const std::string& word) { return is_listed(word, "always exactly set equal to . _"); });
    const Operands named = named_in(sentence);
    const std::optional<double> value = words.size() > 2 ? number_in(words.back()) : std::nullopt;
    if (!value || words.end()[-3] != "must" || words.end()[-2] != "be" || named.size() != 1 ||
        !form_of(named.front()).is<domain::Integer>())
      return {};
    return {{.claim = Claim::AtMost, .operands = {number(*value), named.front()}, .quote = sentence.text},
            {.claim = Claim::AtMost, .operands = {named.front(), number(*value)}, .quote = sentence.text}};
  }

  // "@param month 1 to 12", "n is positive".
  std::vector<InputFact> described_in(const Sentence& sentence) const {
    if (!sentence.topic && !(parameter_in(sentence.words.front()) && sentence.has("is are in"))) return {};
    if (sentence.has("be or may can will default* typical* usual* normal* recommended example e")) return {};
    std::vector<InputFact> facts = claims_in(sentence, /*is_demand=*/false).value_or(std::vector<InputFact>());
    // Of what the function writes, it may tell how it is left.
    std::erase_if(facts, [&](const InputFact& fact) {
      return !is_about_numbers(fact.claim) && fact.claim != Claim::NotNull && form_of(fact.operands[0]).is_writable();
    });
    return facts;
  }

  std::vector<InputFact> preconditions_in(const Sentence& sentence) const {
    const bool is_undefined = sentence.has("undefined") && sentence.has(kConditional);
    const bool is_required = is_undefined || requires_something(sentence);
    if ((sentence.has(kConditional) && !is_undefined) || sentence.has("@post ensures after afterwards")) return {};
    if (!is_required && !sentence.has("must")) return described_in(sentence);
    if (!is_undefined && !sentence.has("or")) {
      if (std::vector<InputFact> facts = value_demanded_in(sentence); !facts.empty()) return facts;
      const auto facts = claims_in(sentence, /*is_demand=*/true);
      if (facts && !facts->empty()) return *facts;
    }
    if (sentence.has(kKeptAnyway) || sentence.words.back() == "valid") return {};
    const auto must = std::ranges::find(sentence.words, "must");
    // "The stack must not be empty".
    const bool is_about_state = named_in(sentence).empty() && sentence.words.end() - must > 2 && must[1] == ">";
    if (!is_required && !is_about_state && !sentence.topic &&
        (must == sentence.words.begin() || !parameter_in(must[-1])))
      return {};
    InputFact unread{.operands = named_in(sentence), .quote = sentence.text};
    if (unread.operands.empty() && !function_.empty() && !frame_.members().empty() &&
        form_of(member_of(frame_, 0)).is<domain::Object>())
      unread.operands.push_back(member_of(frame_, 0));
    return unread.operands.empty() ? std::vector<InputFact>() : std::vector{unread};
  }

  std::string_view function_;
  const std::vector<Sentence> sentences_;
  const Form& frame_;
  const Contract& contract_;
  Operands members_;  // for each parameter that the comment can name
};

}  // namespace

std::vector<InputFact> stated_preconditions(const Function& function, const Form& frame, const Contract& contract) {
  std::vector<InputFact> facts;
  for (const Comment& comment : function.comments) {
    std::vector<std::uint32_t> positions(comment.parameters.size());
    std::iota(positions.begin(), positions.end(), function.has_receiver() ? 1 : 0);
    if (!positions.empty() && positions.back() >= frame.members().size()) continue;
    for (InputFact& fact : CommentReader(comment, positions, function.name, frame, contract).read()) {
      if (comment.is_assertion) fact.source = Source::Assertion;
      facts.push_back(std::move(fact));
    }
  }
  return facts;
}

std::vector<InputFact> stated_of_member(Comment comment, const std::vector<ParameterOrField>& slots, const Form& record,
                                        const Contract& contract) {
  std::vector<std::uint32_t> positions;
  for (const std::string& name : comment.parameters) {
    positions.push_back(std::ranges::find(slots, name, &ParameterOrField::old_name) - slots.begin());
    if (name.empty() || positions.back() == slots.size()) return {};
  }
  if (comment.text.empty() || contract[record.members()[positions.front()].form].is<domain::Callback, domain::Hidden>())
    return {};
  const std::string label = "@param " + comment.parameters.front() + ' ';
  comment.text.insert(0, label);
  std::vector<InputFact> facts = CommentReader(comment, positions, "", record, contract).read();
  for (InputFact& fact : facts) {
    if (fact.quote.starts_with(label)) fact.quote.erase(0, label.size());
  }
  return facts;
}

std::vector<InputFact> stated_results(std::span<const Comment> comments) {
  for (const Comment& comment : comments) {
    const std::vector<Sentence> sentences = sentences_of(comment);
    const auto has_exception = [](const Sentence& sentence) { return sentence.has("error fail* otherwise negative"); };
    for (const Sentence& sentence : sentences) {
      const auto names_parameter = [](const std::string& word) { return parameter_in(word).has_value(); };
      if (!sentence.is_about_result || sentence.has("or if") || std::ranges::any_of(sentences, has_exception) ||
          std::ranges::any_of(sentence.words, names_parameter))
        continue;
      const auto facts =
          ClaimReader(sentence, {}, {{.kind = Operand::Kind::Result, .name = "its result"}}).read(/*is_demand=*/false);
      if (facts && !facts->empty()) return *facts;
    }
  }
  return {};
}

}  // namespace equiv::contract
