#include "gate/emit/test_writer.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/text.h"

namespace equiv::gate::emit {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string operand(const std::string& expression) {
  return expression.starts_with('*') || expression.starts_with('&') ? '(' + expression + ')' : expression;
}

}  // namespace

void refuse(const std::string& what) {
  throw ObstacleError(Reason::UnsupportedType, "equiv cannot write one for " + what);
}

std::string declaration(const std::string& type, const std::string& declarator) {
  if (type.ends_with(']') || type.ends_with(')')) return fmt::format("__typeof__({}) {}", type, declarator);
  return type + (type.ends_with('*') || type.ends_with('&') ? "" : " ") + declarator;
}

std::string target_of(const std::string& pointer) {
  return pointer.starts_with('&') ? pointer.substr(1) : '*' + pointer;
}

std::string member_of(const std::string& object, const std::string& member) {
  return object.starts_with('*') ? operand(object.substr(1)) + "->" + member : object + '.' + member;
}

std::string string_literal(std::string_view bytes) {
  std::string literal;
  for (const char c : c_literal(bytes)) literal += c == '?' && literal.ends_with('?') ? "\\?" : std::string(1, c);
  return literal;
}

TestWriter::TestWriter(const harness::Domains& parts, std::vector<const Subject*> subjects)
    : domains(parts), subjects_(std::move(subjects)), names_{"this", "calls", "errno", "stdin"} {
  for (const Subject* subject : subjects_) names_.insert(subject->function.callee);
  for (const Contract::Global& global : parts.contract().globals) names_.insert(global.name);
  for (const Contract::Stub& stub : parts.contract().stubs) names_.insert(stub.name);
}

std::string TestWriter::type_of(FormId id) const {
  const Form& form = (*this)[id];
  if (form.is<domain::Retyped>()) return type_of(form.as<domain::Retyped>().types.before);
  std::string type = (form.is_standard() || form.is_closure()) && !form.spellings().before.empty()
                         ? form.spellings().before.front()
                         : "";
  for (const Subject* subject : subjects_) {
    const auto shape = std::ranges::find(*subject->shapes, form.name, &Shape::name);
    if (type.empty() && shape != subject->shapes->end()) type = shape->spelling;
  }
  // A test sets its variables up, whatever the function may do with them.
  if (type.starts_with("const ") && !form.is<domain::Pointer>()) type.erase(0, type.find(' ') + 1);
  return replaced(type.empty() ? form.name : type, "std::basic_string<char>", "std::string");
}

std::string TestWriter::fresh(const std::string& hint) {
  std::string base = hint.substr(hint.rfind(':') + 1);
  if (base.empty() || base == "this") base = "self";
  std::string name = base;
  for (int number = 2; !names_.insert(name).second; ++number) name = base + std::to_string(number);
  return name;
}

std::string TestWriter::declare(const std::string& type, const std::string& hint, const std::string& initialiser,
                                const std::string& extent) {
  const std::string name = fresh(hint);
  const bool names_type = initialiser.starts_with(type + '{') || initialiser.starts_with(type + '(');
  add(fmt::format("{} = {};", declaration(names_type && extent.empty() ? "auto" : type, name + extent), initialiser));
  return name;
}

void TestWriter::open(const std::string& line) {
  add(line);
  ++depth;
}

void TestWriter::close(const std::string& line) {
  --depth;
  line.ends_with('{') ? open(line) : add(line);
}

// GoogleTest's fatal assertions return, which a function with a result cannot.
void TestWriter::check(const std::string& condition) {
  const bool has_comma = condition.find('{') != std::string::npos;
  const std::string_view macro = is_c() ? "CHECK" : (is_in_callee ? "EXPECT_TRUE" : "ASSERT_TRUE");
  add(fmt::format("{}({});", macro, has_comma ? '(' + condition + ')' : condition));
}

void TestWriter::check_equal(const std::string& actual, const std::string& expected) {
  if (is_c() || expected.find(',') != std::string::npos) return check(actual + " == " + expected);
  add(fmt::format("{}_EQ({}, {});", is_in_callee ? "EXPECT" : "ASSERT", actual, expected));
}

}  // namespace equiv::gate::emit
