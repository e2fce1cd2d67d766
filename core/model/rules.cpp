#include "core/model/rules.h"

#include <fnmatch.h>

#include <algorithm>

#include <fmt/format.h>

namespace equiv {
namespace {

constexpr std::string_view kStatedPrefix = "equiv_stated_";

// Names have brackets of their own, so * is the only special character.
bool fits(std::string_view pattern, const std::string& text) {
  std::string escaped;
  for (const char c : pattern) {
    if (c == '[' || c == '?' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return fnmatch(escaped.c_str(), text.c_str(), 0) == 0;
}

std::string_view without_keyword(std::string_view type) {
  for (const std::string_view keyword : {"struct ", "class ", "union "}) {
    if (type.starts_with(keyword)) type.remove_prefix(keyword.size());
  }
  return type;
}

}  // namespace

bool FunctionRule::matches(const Function& function) const {
  if (is_stated(function)) return false;
  const std::size_t list = function.signature.find('(');
  return fits(name, function.name) || (list != std::string::npos && name.find('(') != std::string::npos &&
                                       fits(name, function.name + function.signature.substr(list)));
}

bool TypeRule::matches(const Shape& shape) const {
  const bool is_class = shape.is<layout::Record, layout::Unknown, layout::Union, layout::Object>();
  return shape.alias() == name || (is_class && without_keyword(shape.name) == without_keyword(name));
}

bool TypeRule::has_makers() const { return std::ranges::count(calls, true, &StatedCall::makes) > 0; }
bool TypeRule::has_observers() const { return std::ranges::count(calls, false, &StatedCall::makes) > 0; }

std::vector<const FunctionRule*> Rules::about(const Function& function) const {
  std::vector<const FunctionRule*> found;
  for (const FunctionRule& rule : functions) {
    if (rule.matches(function)) found.push_back(&rule);
  }
  return found;
}

std::optional<Effect> effect_named(std::string_view word) {
  if (word == "exception-text") return Effect::ExceptionText;
  if (word == "stdout") return Effect::StandardOutput;
  if (word == "stderr") return Effect::StandardError;
  if (word == "errno") return Effect::ErrorNumber;
  return std::nullopt;
}

// The contract reads a function's verb from its name.
std::string stated_name(bool makes, std::size_t type, std::size_t call) {
  return fmt::format("{}{}_{}_{}", kStatedPrefix, makes ? "make" : "get", type, call);
}

bool is_stated(const Function& function) { return function.name.starts_with(kStatedPrefix); }

std::string parameter_name(const Function& function, std::size_t position) {
  const std::string& name = function.parameters[position].name;
  return name.empty() ? fmt::format("argument{}", position + 1) : name;
}

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? fmt::format("\\u{:04x}", c) : std::string(1, c);
  }
  return quoted + '"';
}

std::string function_table(const std::string& name, std::string_view lines) {
  return fmt::format("[[function]]\nname = {}\n{}", toml_string(name), lines);
}

}  // namespace equiv
