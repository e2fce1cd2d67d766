#include "gate/judging/dictionary.h"

#include <algorithm>
#include <cstdlib>

#include "core/model/text.h"
#include "core/system/files.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {
namespace {

constexpr std::size_t kMostEntries = 1024;
constexpr std::size_t kLongestString = 256;
constexpr std::size_t kLongestSample = 2048;
constexpr std::uint32_t kCommentReach = 24;  // lines above a function
constexpr std::uint32_t kTestReach = 8;      // lines around a call in a test

void add_quoted_spans(std::string_view comment, Literals& literals) {
  for (const char quote : {'"', '`', '\''}) {
    for (const std::string_view line : split(comment, '\n')) {
      const std::vector<std::string_view> parts = split(line, quote);
      const auto closed = static_cast<std::size_t>(std::ranges::count(line, quote));
      for (std::size_t i = 1; i < closed; i += 2)
        literals.strings.insert(literal_value(quote + std::string(parts[i]) + quote));
    }
  }
}

void add_token(const Token& token, Literals& literals) {
  switch (token.kind) {
    case Token::Kind::String: literals.strings.insert(literal_value(token.text)); break;
    case Token::Kind::Character:
      literals.integers.insert(static_cast<unsigned char>(literal_value(token.text).c_str()[0]));
      break;
    case Token::Kind::Number:
      literals.integers.insert(std::strtoull(std::string(token.text).c_str(), nullptr, 0));
      break;
    case Token::Kind::Comment: add_quoted_spans(token.text, literals); break;
    default: break;
  }
}

std::string source_of(const Subject& subject) {
  return read_file(subject.units.front()->root / subject.function.file).value_or("");
}

// From the function's own lines, and the comment above it.
void add_own_text(const Function& function, std::string_view source, std::string_view other_source, Literals& edited,
                  Literals& quoted) {
  std::set<std::string_view> other_lines;
  for (const std::string_view line : split(other_source, '\n')) other_lines.insert(trimmed(line));
  const std::vector<std::string_view> lines = split(source, '\n');
  for (const Token& token : tokens_of(source)) {
    if (token.line + kCommentReach < function.line || token.line > function.last_line) continue;
    if (token.kind == Token::Kind::Comment) add_token(token, quoted);
    // A carriage return on its own ends a line for the lexer, and not here.
    const bool is_edited = token.line > lines.size() || !other_lines.contains(trimmed(lines[token.line - 1]));
    if (token.line >= function.line && is_edited) add_token(token, edited);
  }
}

void add_test_text(const Function& function, std::string_view test, Literals& literals) {
  const std::string name = identifier_of(function.name);
  if (!mentions(test, name)) return;
  const std::vector<Token> tokens = tokens_of(test);
  std::set<std::uint32_t> calls;
  for (const Token& token : tokens) {
    if (token.text == name) calls.insert(token.line);
  }
  // Cases often stand in a table far above the call, so every string counts, but only the numbers that are near.
  for (const Token& token : tokens) {
    const auto call = calls.lower_bound(token.line - std::min(token.line, kTestReach));
    if (token.kind == Token::Kind::String || (call != calls.end() && *call <= token.line + kTestReach))
      add_token(token, literals);
  }
}

std::vector<std::uint64_t> with_neighbours(std::uint64_t number) { return {number, number - 1, number + 1}; }
std::vector<std::uint64_t> alone(std::uint64_t real) { return {real}; }
std::vector<std::string> if_usable(const std::string& text) {
  return text.empty() || text.size() > kLongestString ? std::vector<std::string>() : std::vector{text};
}

// `tiers` are in order of promise, and the first is what the change touched.
template <class T, class Expand>
harness::Dictionary::List<T> ranked(const Both<Subject>& subjects, std::vector<Literals> tiers,
                                    std::set<T> Literals::* kind, Expand expand) {
  std::set<T>& touched = tiers.front().*kind;
  std::ranges::set_symmetric_difference(subjects.before.literals.*kind, subjects.after.literals.*kind,
                                        std::inserter(touched, touched.end()));
  harness::Dictionary::List<T> list;
  std::set<T> seen;
  for (const Literals& tier : tiers) {
    for (const T& literal : tier.*kind) {
      for (const T& entry : expand(literal)) {
        if (list.entries.size() < kMostEntries && seen.insert(entry).second) list.entries.push_back(entry);
      }
    }
    if (&tier == &tiers.front()) list.touched = list.entries.size();
  }
  return list;
}

// Neighbouring string literals are one string.
void add_samples(std::string_view test, std::string_view name, std::vector<std::string>& near,
                 std::vector<std::string>& far) {
  std::string text;
  std::uint32_t last_call = 0;
  std::size_t unplaced = far.size();
  for (const Token& token : tokens_of(test)) {
    if (token.kind == Token::Kind::Comment) continue;
    if (token.kind == Token::Kind::String) {
      text += literal_value(token.text);
      continue;
    }
    if (!text.empty() && text.size() <= kLongestSample)
      (last_call != 0 && token.line <= last_call + 1 ? near : far).push_back(text);
    text.clear();
    if (token.text != name) continue;
    // The text that a test parses stands a little above the call that it is about.
    last_call = token.line;
    near.insert(near.end(), far.end() - std::min<std::size_t>(far.size() - unplaced, 4), far.end());
    unplaced = far.size();
  }
}

harness::Dictionary::List<std::string> samples_for(const Function& function, const TestFiles& tests,
                                                   const std::vector<ApiFunction>& api_functions,
                                                   const Literals& witnessed) {
  std::set<std::string> names{identifier_of(function.name)};
  for (const ApiFunction& api_function : api_functions)
    names.insert(identifier_of(api_function.subjects->after.function.name));
  std::vector<std::string> near(witnessed.strings.begin(), witnessed.strings.end());
  std::vector<std::string> far;
  for (const std::string& data : tests.data) {
    if (!data.empty() && data.size() <= kLongestSample) far.push_back(data);
  }
  for (const std::string& test : tests.sources) {
    // An internal function is named in no test, and any of them may reach it.
    const auto is_named = [&](const std::string& name) { return mentions(test, name); };
    if (far.size() < kMostEntries && (!function.is_public || std::ranges::any_of(names, is_named)))
      add_samples(test, identifier_of(function.name), near, far);
  }
  harness::Dictionary::List<std::string> samples;
  std::set<std::string_view> seen;
  for (const std::vector<std::string>* tier : {&near, &far}) {
    samples.touched = samples.entries.size();
    for (const std::string& sample : *tier) {
      if (samples.entries.size() < 2 * kMostEntries && seen.insert(sample).second) samples.entries.push_back(sample);
    }
  }
  return samples;
}

}  // namespace

harness::Dictionary mine_dictionary(const Both<Subject>& subjects, const TestFiles& tests,
                                    const std::vector<ApiFunction>& api_functions, const Literals& witnessed) {
  Literals edited = witnessed;
  Literals quoted;
  const auto sources = for_both([&](Side side) { return source_of(subjects[side]); });
  for (const Side side : kSides)
    add_own_text(subjects[side].function, sources[side], sources[other(side)], edited, quoted);
  for (const std::string& test : tests.sources) add_test_text(subjects.after.function, test, quoted);
  Literals nearby;
  for (const ApiFunction& api_function : api_functions) {
    const Literals& literals = api_function.subjects->after.literals;
    nearby.strings.insert(literals.strings.begin(), literals.strings.end());
    if (nearby.integers.size() < kMostEntries / 16)
      nearby.integers.insert(literals.integers.begin(), literals.integers.end());
  }

  const std::vector tiers{edited, subjects.after.literals, nearby, quoted};
  return {.integers = ranked(subjects, tiers, &Literals::integers, with_neighbours),
          .reals = ranked(subjects, tiers, &Literals::reals, alone),
          .strings = ranked(subjects, tiers, &Literals::strings, if_usable),
          .samples = samples_for(subjects.after.function, tests, api_functions, witnessed)};
}

void add_values_of(const Value& input, Literals& literals) {
  // A step's own bits and bytes are no values.
  const bool is_leaf = input.items.empty();
  if (is_leaf && input.bits > 1 && literals.integers.size() < kMostEntries / 16) literals.integers.insert(input.bits);
  if (is_leaf && !input.bytes.empty() && input.bytes.size() <= kLongestSample &&
      literals.strings.size() < kMostEntries / 16)
    literals.strings.insert(input.bytes);
  for (const Value& item : input.items) add_values_of(item, literals);
}

}  // namespace equiv::gate
