// The [[function]] and [[type]] tables of equiv.toml: see docs/reference/settings.md.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/model/expression.h"
#include "core/model/text.h"
#include "gate/settings/config.h"
#include "gate/settings/config_reader.h"
#include "probe/tree/lexer.h"
#include "probe/tree/snippets.h"

namespace equiv::gate {
namespace {

bool is_identifier(std::string_view text) {
  const std::vector<Token> tokens = tokens_of(text);
  return tokens.size() == 1 && tokens.front().kind == Token::Kind::Word && tokens.front().text == text;
}

bool is_path(std::string_view text) {
  return !text.empty() && !text.ends_with('.') && std::ranges::all_of(split(text, '.'), is_identifier);
}

std::optional<long double> number_in(const toml::node& node) {
  if (node.is_integer()) return node.as_integer()->get();
  if (!node.is_floating_point() || std::isnan(node.as_floating_point()->get())) return std::nullopt;
  return node.as_floating_point()->get();
}

// A [[type]] table as it is written.
struct TypeTable {
  std::string name;
  std::vector<std::string> makers;
  std::vector<std::string> observers;
  std::vector<std::string> parameters;
};

std::vector<std::string> one_or_more(const Setting& setting) {
  return setting.node.is_string() ? std::vector{setting.string()} : setting.strings();
}

// Each comes out on one line.
std::vector<std::string> expressions_of(const Setting& setting) {
  std::vector<std::string> expressions = one_or_more(setting);
  for (std::string& expression : expressions) {
    std::ranges::replace_if(expression, [](unsigned char c) { return c < ' '; }, ' ');
    expression = std::string(trimmed(expression));
    const std::string flaw = expression == "..." ? "it is yet to be written" : flaw_in_expression(expression);
    if (!flaw.empty())
      setting.fail(fmt::format("{} = {} cannot be compiled: {}", setting.key, toml_string(expression), flaw));
  }
  return expressions;
}

std::vector<std::string> observers_in(const Setting& setting) {
  const std::vector<std::string> observers = expressions_of(setting);
  for (const std::string& observer : observers) {
    if (!uses_variable(observer, kSelf))
      setting.fail(fmt::format("'{}' does not use 'self', which is the object", observer));
  }
  return observers;
}

std::vector<std::string> parameters_in(const Setting& setting) {
  std::vector<std::string> declarations;
  for (const std::string& list : expressions_of(setting))
    std::ranges::move(declarations_in(list), std::back_inserter(declarations));
  for (const std::string& declaration : declarations) {
    const std::string name = declared_name(declaration);
    if (name.empty() || name == kSelf)
      setting.fail(fmt::format("'{}' needs a type and a name of its own, as in 'int n'", declaration));
  }
  return declarations;
}

std::vector<std::string> ignored_in(const Setting& setting) {
  const std::vector<std::string> words = one_or_more(setting);
  for (const std::string& word : words) {
    if (effect_named(word) || is_path(word)) continue;
    setting.fail(
        fmt::format("'{}' cannot be ignored; use exception-text, stdout, stderr, errno, "
                    "result, a parameter, or a field such as result.time",
                    word));
  }
  return words;
}

bool is_sign(const Setting& setting) {
  if (setting.node.value_exact<std::string>() != "sign") setting.fail(R"('result' can only be "sign")");
  return true;
}

std::uint64_t bound_of(const Setting& setting) {
  const std::int64_t bound = setting.node.value_exact<std::int64_t>().value_or(0);
  if (bound < 1 || std::cmp_greater(bound, kLargestBound))
    setting.fail(fmt::format("'bound' must be a whole number from 1 to {}", kLargestBound));
  return bound;
}

bool truth_of(const Setting& setting) {
  if (!setting.node.is_boolean()) setting.fail(fmt::format("'{}' must be true or false", setting.key));
  return setting.node.as_boolean()->get();
}

// TOML reads limits.depth as a table in a table.
void read_ranges(const Setting& setting, const std::string& path, FunctionRule& rule) {
  if (const toml::table* table = setting.node.as_table()) {
    for (const auto& [key, value] : *table)
      read_ranges({setting.file, key.str(), value}, (path.empty() ? "" : path + '.') + std::string(key.str()), rule);
    return;
  }
  const toml::array* ends = setting.node.as_array();
  const bool is_pair = ends != nullptr && ends->size() == 2;
  const auto least = is_pair ? number_in(ends->front()) : std::nullopt;
  const auto most = is_pair ? number_in(ends->back()) : std::nullopt;
  if (!least || !most || *least > *most || !is_path(path))
    setting.fail("a range is a parameter's least and greatest value, as in ranges = { n = [1, 64] }");
  rule.ranges[path] = {*least, *most};
}

void read_sizes(const Setting& setting, FunctionRule& rule) {
  constexpr std::string_view kHelp =
      R"(a size is a parameter, a count from 1 or "string", as in sizes = { data = "length", key = 16 })";
  if (!setting.node.is_table()) setting.fail(kHelp);
  for (const auto& [name, value] : *setting.node.as_table()) {
    const FunctionRule::Size size{
        value.value_exact<std::string>().value_or(""),
        static_cast<std::uint64_t>(std::max<std::int64_t>(value.value_exact<std::int64_t>().value_or(0), 0))};
    if (!is_identifier(name.str()) || (size.count == 0 && !is_identifier(size.measure)))
      setting.file.fail(value.source(), kHelp);
    rule.sizes[std::string(name.str())] = size;
  }
}

double amount_of(const Setting& setting) {
  const long double number = number_in(setting.node).value_or(-1);
  if (number < 0 || std::isinf(number))
    setting.fail("a tolerance is a number from 0, or { relative = 1e-9, absolute = 1e-12 }");
  return static_cast<double>(number);
}

Tolerance tolerance_of(const Setting& setting) {
  if (!setting.node.is_table()) return {.relative = amount_of(setting)};
  Tolerance tolerance;
  setting.read_table(
      {{"relative", into(tolerance.relative, amount_of)}, {"absolute", into(tolerance.absolute, amount_of)}});
  return tolerance;
}

std::string name_in(const Setting& setting) { return std::string(trimmed(setting.string())); }

Keys keys_of(FunctionRule& rule) {
  return {{"name", into(rule.name, name_in)},
          {"requires", into(rule.requirements, expressions_of)},
          {"ranges", [&](const Setting& setting) { read_ranges(setting, "", rule); }},
          {"sizes", [&](const Setting& setting) { read_sizes(setting, rule); }},
          {"ignore", into(rule.ignored, ignored_in)},
          {"result", into(rule.compares_only_sign, is_sign)},
          {"tolerance", into(rule.tolerance, tolerance_of)},
          {"relations", into(rule.relations, expressions_of)},
          {"bound", into(rule.bound, bound_of)},
          {"aliasing", into(rule.takes_aliases, truth_of)},
          {"unnamed-enums", into(rule.takes_unnamed_enums, truth_of)},
          {"preconditions", into(rule.keeps_preconditions, truth_of)},
          {"pure", into(rule.is_pure, truth_of)}};
}

Keys keys_of(TypeTable& type) {
  return {{"name", into(type.name, name_in)},
          {"make", into(type.makers, expressions_of)},
          {"observe", into(type.observers, observers_in)},
          {"parameters", into(type.parameters, parameters_in)}};
}

TypeRule type_of(const Setting& table, const std::vector<TypeRule>& earlier) {
  TypeTable written;
  table.read_table(keys_of(written));
  if (written.name.empty()) table.fail("a [[type]] needs a name");
  if (written.makers.empty() && written.observers.empty()) table.fail("a [[type]] needs 'make' or 'observe'");
  if (std::ranges::count(earlier, written.name, &TypeRule::name) > 0)
    table.fail(fmt::format("there are two types named '{}'", written.name));
  TypeRule type{.name = written.name};
  for (const bool makes : {true, false}) {
    for (const std::string& expression : makes ? written.makers : written.observers) {
      StatedCall call{stated_name(makes, earlier.size(), type.calls.size()), expression, {}, makes};
      std::ranges::copy_if(written.parameters, std::back_inserter(call.parameters),
                           [&](const std::string& one) { return uses_variable(expression, declared_name(one)); });
      type.calls.push_back(std::move(call));
    }
  }
  return type;
}

}  // namespace

Keys rule_keys(SettingsFile& file, Rules& rules) {
  FunctionRule any_function;
  TypeTable any_type;
  file.introduce("[[function]]", keys_of(any_function));
  file.introduce("[[type]]", keys_of(any_type));
  const auto read_functions = [&](const Setting& setting) {
    for (const Setting& table : setting.tables()) {
      table.read_table(keys_of(rules.functions.emplace_back()));
      if (rules.functions.back().name.empty()) table.fail("a [[function]] needs a name");
    }
  };
  const auto read_types = [&](const Setting& setting) {
    for (const Setting& table : setting.tables()) rules.types.push_back(type_of(table, rules.types));
  };
  return {{"function", read_functions}, {"type", read_types}};
}

}  // namespace equiv::gate
