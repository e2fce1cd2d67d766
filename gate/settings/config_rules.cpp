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

using Keys = ConfigReader::Keys;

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

class RuleReader {
 public:
  explicit RuleReader(const ConfigReader& reader) : reader_(reader) {}

  Keys keys_of(FunctionRule& rule) const {
    return {
        {"name", [&](const toml::node& node) { rule.name = trimmed(reader_.string_of(node, "name")); }},
        {"requires", [&](const toml::node& node) { rule.requirements = expressions_of(node, "requires"); }},
        {"ranges", [&](const toml::node& node) { read_ranges(node, "", rule); }},
        {"sizes", [&](const toml::node& node) { read_sizes(node, rule); }},
        {"ignore", [&](const toml::node& node) { rule.ignored = ignored_in(node); }},
        {"result", [&](const toml::node& node) { rule.compares_only_sign = is_sign(node); }},
        {"tolerance", [&](const toml::node& node) { rule.tolerance = tolerance_of(node); }},
        {"relations", [&](const toml::node& node) { rule.relations = expressions_of(node, "relations"); }},
        {"bound", [&](const toml::node& node) { rule.bound = bound_of(node); }},
        {"aliasing", [&](const toml::node& node) { rule.takes_aliases = truth_of(node, "aliasing"); }},
        {"unnamed-enums", [&](const toml::node& node) { rule.takes_unnamed_enums = truth_of(node, "unnamed-enums"); }},
        {"preconditions", [&](const toml::node& node) { rule.keeps_preconditions = truth_of(node, "preconditions"); }},
        {"pure", [&](const toml::node& node) { rule.is_pure = truth_of(node, "pure"); }}};
  }

  Keys keys_of(TypeTable& type) const {
    return {{"name", [&](const toml::node& node) { type.name = trimmed(reader_.string_of(node, "name")); }},
            {"make", [&](const toml::node& node) { type.makers = expressions_of(node, "make"); }},
            {"observe", [&](const toml::node& node) { type.observers = observers_in(node); }},
            {"parameters", [&](const toml::node& node) { type.parameters = parameters_in(node); }}};
  }

  FunctionRule function_of(const toml::node& table) const {
    FunctionRule rule;
    reader_.read_table(table, "function", keys_of(rule));
    if (rule.name.empty()) reader_.fail(table.source(), "a [[function]] needs a name");
    return rule;
  }

  TypeRule type_of(const toml::node& table, const std::vector<TypeRule>& earlier) const {
    TypeTable written;
    reader_.read_table(table, "type", keys_of(written));
    if (written.name.empty()) reader_.fail(table.source(), "a [[type]] needs a name");
    if (written.makers.empty() && written.observers.empty())
      reader_.fail(table.source(), "a [[type]] needs 'make' or 'observe'");
    if (std::ranges::count(earlier, written.name, &TypeRule::name) > 0)
      reader_.fail(table.source(), fmt::format("there are two types named '{}'", written.name));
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

 private:
  std::vector<std::string> one_or_more(const toml::node& node, std::string_view key) const {
    return node.is_string() ? std::vector{reader_.string_of(node, key)} : reader_.strings_of(node, key);
  }

  // Each comes out on one line.
  std::vector<std::string> expressions_of(const toml::node& node, std::string_view key) const {
    std::vector<std::string> expressions = one_or_more(node, key);
    for (std::string& expression : expressions) {
      std::ranges::replace_if(expression, [](unsigned char c) { return c < ' '; }, ' ');
      expression = std::string(trimmed(expression));
      const std::string flaw = expression == "..." ? "it is yet to be written" : flaw_in_expression(expression);
      if (!flaw.empty())
        reader_.fail(node.source(), fmt::format("{} = {} cannot be compiled: {}", key, toml_string(expression), flaw));
    }
    return expressions;
  }

  std::vector<std::string> observers_in(const toml::node& node) const {
    const std::vector<std::string> observers = expressions_of(node, "observe");
    for (const std::string& observer : observers) {
      if (!uses_variable(observer, kSelf))
        reader_.fail(node.source(), fmt::format("'{}' does not use 'self', which is the object", observer));
    }
    return observers;
  }

  std::vector<std::string> parameters_in(const toml::node& node) const {
    std::vector<std::string> declarations;
    for (const std::string& list : expressions_of(node, "parameters"))
      std::ranges::move(declarations_in(list), std::back_inserter(declarations));
    for (const std::string& declaration : declarations) {
      const std::string name = declared_name(declaration);
      if (name.empty() || name == kSelf)
        reader_.fail(node.source(), fmt::format("'{}' needs a type and a name of its own, as in 'int n'", declaration));
    }
    return declarations;
  }

  // TOML reads limits.depth as a table in a table.
  void read_ranges(const toml::node& node, const std::string& path, FunctionRule& rule) const {
    if (const toml::table* table = node.as_table()) {
      for (const auto& [key, value] : *table)
        read_ranges(value, (path.empty() ? "" : path + '.') + std::string(key.str()), rule);
      return;
    }
    const toml::array* ends = node.as_array();
    const bool is_pair = ends != nullptr && ends->size() == 2;
    const auto least = is_pair ? number_in(ends->front()) : std::nullopt;
    const auto most = is_pair ? number_in(ends->back()) : std::nullopt;
    if (!least || !most || *least > *most || !is_path(path))
      reader_.fail(node.source(), "a range is a parameter's least and greatest value, as in ranges = { n = [1, 64] }");
    rule.ranges[path] = {*least, *most};
  }

  void read_sizes(const toml::node& node, FunctionRule& rule) const {
    constexpr std::string_view kHelp =
        R"(a size is a parameter, a count from 1 or "string", as in sizes = { data = "length", key = 16 })";
    if (!node.is_table()) reader_.fail(node.source(), kHelp);
    for (const auto& [name, value] : *node.as_table()) {
      const FunctionRule::Size size{
          value.value_exact<std::string>().value_or(""),
          static_cast<std::uint64_t>(std::max<std::int64_t>(value.value_exact<std::int64_t>().value_or(0), 0))};
      if (!is_identifier(name.str()) || (size.count == 0 && !is_identifier(size.measure)))
        reader_.fail(value.source(), kHelp);
      rule.sizes[std::string(name.str())] = size;
    }
  }

  std::vector<std::string> ignored_in(const toml::node& node) const {
    const std::vector<std::string> words = one_or_more(node, "ignore");
    for (const std::string& word : words) {
      if (effect_named(word) || is_path(word)) continue;
      reader_.fail(node.source(), fmt::format("'{}' cannot be ignored; use exception-text, stdout, stderr, errno, "
                                              "result, a parameter, or a field such as result.time",
                                              word));
    }
    return words;
  }

  bool is_sign(const toml::node& node) const {
    if (node.value_exact<std::string>() != "sign") reader_.fail(node.source(), R"('result' can only be "sign")");
    return true;
  }

  Tolerance tolerance_of(const toml::node& node) const {
    const auto amount_of = [&](const toml::node& amount) {
      const long double number = number_in(amount).value_or(-1);
      if (number < 0 || std::isinf(number))
        reader_.fail(amount.source(), "a tolerance is a number from 0, or { relative = 1e-9, absolute = 1e-12 }");
      return static_cast<double>(number);
    };
    if (!node.is_table()) return {.relative = amount_of(node)};
    Tolerance tolerance;
    reader_.read_table(node, "tolerance",
                       {{"relative", [&](const toml::node& amount) { tolerance.relative = amount_of(amount); }},
                        {"absolute", [&](const toml::node& amount) { tolerance.absolute = amount_of(amount); }}});
    return tolerance;
  }

  std::uint64_t bound_of(const toml::node& node) const {
    const std::int64_t bound = node.value_exact<std::int64_t>().value_or(0);
    if (bound < 1 || std::cmp_greater(bound, kLargestBound))
      reader_.fail(node.source(), fmt::format("'bound' must be a whole number from 1 to {}", kLargestBound));
    return bound;
  }

  bool truth_of(const toml::node& node, std::string_view key) const {
    if (!node.is_boolean()) reader_.fail(node.source(), fmt::format("'{}' must be true or false", key));
    return node.as_boolean()->get();
  }

  const ConfigReader& reader_;
};

}  // namespace

Keys rule_keys(ConfigReader& reader, Rules& rules) {
  FunctionRule any_function;
  TypeTable any_type;
  reader.introduce("[[function]]", RuleReader(reader).keys_of(any_function));
  reader.introduce("[[type]]", RuleReader(reader).keys_of(any_type));
  const auto read_functions = [&](const toml::node& node) {
    for (const toml::node& table : reader.tables_of(node, "function"))
      rules.functions.push_back(RuleReader(reader).function_of(table));
  };
  const auto read_types = [&](const toml::node& node) {
    for (const toml::node& table : reader.tables_of(node, "type"))
      rules.types.push_back(RuleReader(reader).type_of(table, rules.types));
  };
  return {{"function", read_functions}, {"type", read_types}};
}

}  // namespace equiv::gate
