#include "gate/emit/checks.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "gate/emit/inputs.h"
#include "harness/values/elements.h"
#include "harness/values/stream.h"

namespace equiv::gate::emit {
namespace {

using State = Value::State;

constexpr std::size_t kMostElements = 8;
constexpr std::size_t kMostCalls = 64;
constexpr int kDeepestUnchanged = 4;

class Checker {
 public:
  explicit Checker(TestWriter& draft) : draft_(draft) {}

  void check(const std::string& expression, FormId id, const Value& value, const Value* other) {
    const Form& form = draft_[id];
    if (other != nullptr && (other->state != value.state || !differ(value, *other))) other = nullptr;
    if (value.state == State::Unseen && (form.rules.is_ignored || !may_be_null(form))) return;
    if (other == nullptr && depth_ >= kDeepestUnchanged && !form.is_number() && !may_be_null(form)) return;
    ++depth_;
    if (form.is_number()) {
      check_number(expression, id, value);
    } else if (may_be_null(form)) {
      check_pointer(form.name.ends_with('&') ? '&' + expression : expression, form, value, other);
    } else if (form.is<domain::Record>()) {
      check_record(expression, form, value, other);
    } else if (form.is<domain::Array>()) {
      check_elements(expression, form, value, other);
    } else if (form.is_standard()) {
      form.members().empty() ? check_container(expression, id, value, other)
                             : check_mixture(expression, form, value, other);
    }
    --depth_;
  }

  void check_elements(const std::string& pointer, const Form& run, const Value& value, const Value* other) {
    const harness::Elements elements(run, draft_.domains);
    const std::uint64_t count = elements.count(value);
    const bool is_text = is_packed(elements.element_form()) && elements.element_form().size.before == 1;
    if (is_text && count > 1 && !run.is_standard()) {
      // The fill of a generous buffer is left out.
      std::size_t end = count;
      while (other != nullptr && other->bytes.size() == count && end > 1 &&
             value.bytes[end - 1] == other->bytes[end - 1])
        --end;
      return draft_.check(
          fmt::format("memcmp({}, {}, {}) == 0", pointer, string_literal(value.bytes.substr(0, end)), end));
    }
    const bool is_as_long = other != nullptr && elements.count(*other) == count;
    for (std::uint64_t i = 0, checked = 0; i < count && checked < kMostElements; ++i) {
      const Value item = elements.at(value, i);
      const Value counterpart = is_as_long ? elements.at(*other, i) : item;
      if (is_as_long && count > kMostElements && !differ(item, counterpart)) continue;
      check(element_of(pointer, run, i), run.element(), item, &counterpart);
      ++checked;
    }
  }

 private:
  static bool may_be_null(const Form& form) {
    return form.is<domain::Pointer>() || (form.is<domain::Object>() && !form.is_by_value().before);
  }

  static std::string element_of(const std::string& run, const Form& form, std::uint64_t index) {
    const std::string operand = run.starts_with('*') ? '(' + run + ')' : run;
    if (form.points_to(domain::PointerExtent::One)) return target_of(run);
    if (!form.is<domain::Container>() || is_contiguous(form.family())) return fmt::format("{}[{}]", operand, index);
    return holds_at_most_one(form.family()) ? '*' + operand : fmt::format("*std::next({}.begin(), {})", operand, index);
  }

  void check_number(const std::string& expression, FormId id, const Value& value) {
    const Form& form = draft_[id];
    if (form.rules.is_sign_only)
      return draft_.check(expression + (value.bits == 0 ? " == 0" : (value.bits == 1 ? " > 0" : " < 0")));
    const std::string words = draft_.domains[id].print_outcome(value, value);
    if (words == "NAN") return draft_.check(fmt::format("__builtin_isnan({})", expression));
    if (value.state == State::Near && !words.ends_with("INFINITY")) {
      const auto [relative, absolute] = form.rules.tolerance;
      const double slack = std::max(relative * std::abs(std::bit_cast<double>(value.bits)), absolute);
      return draft_.check(fmt::format("fabs({} - ({})) <= {}", expression, words, slack));
    }
    if (form.is<domain::Retyped>() || value.state == State::Near) {
      const bool is_whole = words.find_first_of(".eI") == std::string::npos;
      return draft_.check(fmt::format("(long double)({}) == {}{}", expression, words, is_whole ? ".0L" : ""));
    }
    draft_.check_equal(expression, literal_of(draft_, id, value));
    if (words == "0.0" || words == "-0.0")
      draft_.check(fmt::format("{}__builtin_signbit({})", words == "0.0" ? "!" : "", expression));
  }

  void check_pointer(const std::string& pointer, const Form& form, const Value& value, const Value* other) {
    if (value.state == State::Absent) return draft_.check(pointer + " == " + draft_.null());
    const auto block = std::ranges::find(draft_.blocks, value.bytes, &TestWriter::Block::name);
    if (value.state == State::Alias && block != draft_.blocks.end() && !draft_.is_in_callee) {
      return draft_.check(
          fmt::format("(const void *){} == (const void *)({} + {})", pointer, block->pointer, value.bits));
    }
    if (!pointer.starts_with('&')) draft_.check(pointer + " != " + draft_.null());
    if (value.state != State::Present || form.is<domain::Object>()) return;
    const bool is_string = is_packed(draft_[form.element()]) && !form.points_to(domain::PointerExtent::One) &&
                           !form.points_to(domain::PointerExtent::Sized);
    if (!is_string) return check_elements(pointer, form, value, other);
    draft_.check(fmt::format("strcmp({}{}, {}) == 0", draft_[form.element()].is_character() ? "" : "(const char *)",
                             pointer, string_literal(value.bytes)));
  }

  void check_record(const std::string& record, const Form& form, const Value& value, const Value* other) {
    for (std::size_t i = 0; i < form.members().size(); ++i) {
      const Value* counterpart = other != nullptr ? &other->items[i] : nullptr;
      if (counterpart != nullptr && !differ(value.items[i], *counterpart)) continue;
      const std::string& name = form.name.starts_with("std::chrono::duration<") ? "count()" : form.members()[i].name;
      // The one field of a std::array is not to be named, and need not be.
      check(form.name.starts_with("std::array<") ? member_of(record, "data()") : member_of(record, name),
            form.members()[i].form, value.items[i], counterpart);
    }
  }

  void check_container(const std::string& container, FormId id, const Value& value, const Value* other) {
    const Form& form = draft_[id];
    const std::uint64_t count = harness::Elements(form, draft_.domains).count(value);
    if (form.family() == ContainerFamily::Hashed)
      return draft_.check(container + " == " + initialiser_of(draft_, id, value, "expected"));
    if (is_contiguous(form.family()) && draft_[form.element()].is_character()) {
      return draft_.check_equal(
          fmt::format("std::string({}, {})", member_of(container, "begin()"), member_of(container, "end()")),
          fmt::format("std::string({}, {})", string_literal(value.bytes), count));
    }
    if (holds_at_most_one(form.family())) {
      draft_.check(fmt::format("{}{}", count == 0 ? "!" : "!!", container));
    } else {
      draft_.check_equal(
          fmt::format("std::distance({}, {})", member_of(container, "begin()"), member_of(container, "end()")),
          std::to_string(count));
    }
    if (!draft_[form.element()].is<domain::Object>()) check_elements(container, form, value, other);
  }

  void check_mixture(const std::string& mixture, const Form& form, const Value& value, const Value* other) {
    if (form.is<domain::Variant>()) draft_.check_equal(member_of(mixture, "index()"), fmt::format("{}U", value.bits));
    const bool is_alike = other != nullptr && other->bits == value.bits;
    for (std::size_t i = 0; i < value.items.size(); ++i) {
      const domain::Member& member = form.members()[value.bits + i];
      check(form.is<domain::Union>() ? member_of(mixture, member.name)
                                     : fmt::format("std::get<{}>({})", value.bits + i, mixture),
            member.form, value.items[i], is_alike ? &other->items[i] : nullptr);
    }
  }

  TestWriter& draft_;
  int depth_ = 0;
};

void check_stream(TestWriter& draft, const TestWriter::Block& stream, const Value& value) {
  const std::uint64_t state = value.items.front().bits;
  const std::string contents = fmt::format("{}, {}", string_literal(value.bytes), value.bytes.size());
  const auto negation_unless = [&](std::uint64_t flag) { return (state & flag) != 0 ? "" : "!"; };
  if ((state & harness::stream_state::kClosed) != 0) return;
  if (draft[stream.form].name == "FILE") {
    draft.check(fmt::format("{}feof({})", negation_unless(harness::stream_state::kAtEnd), stream.pointer));
    draft.check_equal("ftell(" + stream.pointer + ')', fmt::format("{}L", value.bits));
    return draft.check(fmt::format("holds({}, {})", stream.pointer, contents));
  }
  draft.check_equal(stream.pointer + ".str()", "std::string(" + contents + ')');
  draft.check(fmt::format("{}{}.eof()", negation_unless(harness::stream_state::kAtEnd), stream.pointer));
  draft.check(fmt::format("{}{}.fail()", negation_unless(harness::stream_state::kFailed), stream.pointer));
  draft.check(fmt::format("{}.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in) {}", stream.pointer,
                          value.bits > 0 ? fmt::format("== {}", value.bits) : "<= 0"));
}

std::string heading_of(TestWriter& draft, const TestWriter::Callee& callee,
                       const std::vector<std::string>& parameters) {
  const Form& form = draft[callee.form];
  const FormId result = draft[form.element()].members().front().form;
  const bool is_closure = form.is_closure();
  std::vector<std::string> declarations;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    declarations.push_back(declaration(is_closure ? "auto &&" : form.spellings().before.at(i + 1), parameters[i]));
  const std::string list =
      declarations.empty() && draft.is_c() ? "void" : fmt::format("{}", fmt::join(declarations, ", "));
  if (is_closure) {
    return fmt::format("static const auto {} = []({}) -> {} {{", callee.function, list,
                       draft[result].is<domain::Hidden>() ? "void" : draft.type_of(result));
  }
  return fmt::format("{}{}({}) {{", callee.is_stub ? "" : "static ",
                     declaration(form.spellings().before.front(), callee.function), list);
}

// It leaves the function as the stand-in did on that turn.
std::string answer_of(TestWriter& draft, const TestWriter::Callee& callee, std::size_t turn) {
  const Form& form = draft[callee.form];
  const FormId result = draft[form.element()].members().front().form;
  if (form.as<domain::Callback>().never_returns) return "abort();";
  if (draft[result].is<domain::Hidden>()) return "return;";
  const std::vector<Value>& answers = callee.answers.items;
  if (callee.answers.bits != 0 && !answers.empty()) turn = std::min(turn, answers.size() - 1);
  const Value answer = turn < answers.size() ? answers[turn].items.front() : draft.domains[result].simplest();
  const std::string text = initialiser_of(draft, result, answer, "answer");
  return fmt::format("return {}{};", text.starts_with('{') ? '(' + draft.type_of(result) + ')' : "", text);
}

void define_callee(TestWriter& draft, const TestWriter::Callee& callee, const std::vector<Value>& calls) {
  const Form& form = draft[callee.form];
  const std::vector<domain::Member>& outputs = draft[form.element()].members();
  if (form.as<domain::Callback>().service != domain::CallbackPurpose::None || form.rules.is_pure)
    refuse("an allocator, a comparator or a pure stub");
  if (outputs.size() > 1 || draft[outputs.front().form].is<domain::Pointer>())
    refuse("a callback or a stub that answers through a pointer");
  std::vector<std::string> parameters;
  for (std::size_t i = 1; i <= form.members().size(); ++i) parameters.push_back(fmt::format("argument{}", i));
  draft.open(heading_of(draft, callee, parameters));
  draft.add("++calls;");
  std::size_t turn = 0;
  for (const Value& call : calls) {
    if (call.bits != callee.form || call.bytes != callee.name) continue;
    draft.open(fmt::format("if (calls == {}) {{", &call - calls.data() + 1));
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Value& argument = call.items[i];
      if (form.members()[i].role != domain::Member::Role::Length) {
        check_value(draft, parameters[i], form.members()[i].form, argument, nullptr);
      } else if (!argument.bytes.empty()) {
        draft.check(fmt::format("memcmp({}, {}, {}) == 0", parameters[i], string_literal(argument.bytes),
                                argument.bytes.size()));
      }
    }
    draft.add(answer_of(draft, callee, turn++));
    draft.close();
  }
  draft.check(R"(!"the old version makes no such call")");
  draft.add(answer_of(draft, callee, turn));
  draft.close(form.is_closure() ? "};" : "}");
  draft.add("");
}

}  // namespace

void check_value(TestWriter& draft, const std::string& expression, FormId form, const Value& value,
                 const Value* other) {
  Checker(draft).check(expression, form, value, other);
}

void check_memory(TestWriter& draft, const Both<Outcome>& outcomes) {
  const auto& [before, after] = outcomes;
  std::vector<TestWriter::Block> blocks = draft.blocks;
  for (std::size_t i = 0; i < std::min(before.arguments.items.size(), after.arguments.items.size()); ++i) {
    const Value& seen = before.arguments.items[i];
    const auto found = std::ranges::find_if(
        blocks, [&](const TestWriter::Block& block) { return block.name == seen.bytes && block.form == seen.bits; });
    if (found == blocks.end()) continue;
    const TestWriter::Block block = std::exchange(*found, {});
    if (!differ(seen, after.arguments.items[i])) continue;
    if (draft[block.form].is<domain::Stream>()) {
      check_stream(draft, block, seen.items.front());
    } else {
      Checker(draft).check_elements(block.pointer, draft[block.form], seen.items.front(),
                                    after.arguments.items[i].items.data());
    }
  }
  const std::vector<Contract::Global>& globals = draft.domains.contract().globals;
  for (std::size_t i = 0; i < globals.size(); ++i) {
    if (differ(before.globals.items[i], after.globals.items[i]))
      check_value(draft, globals[i].name, globals[i].form, before.globals.items[i], &after.globals.items[i]);
  }
}

std::vector<std::string> define_callees(TestWriter& draft, const std::vector<Value>& calls) {
  if (calls.size() > kMostCalls) refuse("so many calls of callbacks");
  std::vector<std::string> body = std::exchange(draft.lines, {});
  draft.depth = 0;
  draft.is_in_callee = true;
  for (const TestWriter::Callee& callee : std::vector(draft.callees)) define_callee(draft, callee, calls);
  return std::exchange(draft.lines, std::move(body));
}

}  // namespace equiv::gate::emit
