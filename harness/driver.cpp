#include "harness/driver.h"

#include <fmt/format.h>

#include "core/model/contract.h"
#include "core/system/digest.h"

namespace equiv::harness {
namespace {

std::string call_of(const Subject& subject) {
  const Function& function = subject.function;
  const std::vector<std::uint64_t> offsets = frame_offsets(function, *subject.shapes);
  std::vector<std::string> arguments;
  for (const Parameter& parameter : function.parameters) {
    arguments.push_back(fmt::format("{}*(__typeof__({}) *)(equiv_frame + {})",
                                    subject.type(parameter.shape)->is_reference ? "*" : "", parameter.spelling,
                                    offsets[arguments.size()]));
  }
  return fmt::format("({})({})", function.callee, fmt::join(arguments, ", "));
}

std::string body_of(const Subject& subject) {
  if (subject.function.kind == Function::Kind::Variable) return "";
  const Type result = subject.type(subject.function.result);
  if (result->kind == Shape::Kind::Void) return fmt::format("  {};\n", call_of(subject));
  return fmt::format(
      "  __auto_type equiv_value = {}({});\n  __builtin_memcpy(equiv_result, (const void *)&equiv_value, sizeof "
      "equiv_value);\n",
      result->is_reference ? "__builtin_addressof" : "", call_of(subject));
}

}  // namespace

std::string thunk_symbol(const Function& function) { return "equiv_call_" + digest_of(function.symbol).substr(0, 16); }

std::string thunk_source(const Subject& subject) {
  const bool is_c = subject.units.front()->language == Language::C;
  // The thunk's own accesses are sound, and checking them would only cost time. MemorySanitizer must see its copies.
  // It keeps its coverage counter: the optimiser may fold the call away, and libFuzzer crashes on a module with none.
  return fmt::format(
      "{} __attribute__((visibility(\"default\"), no_sanitize(\"address\", \"undefined\")))\n"
      "void {}(char *equiv_frame, char *equiv_result) {{\n{}}}\n",
      is_c ? "" : "extern \"C\"", thunk_symbol(subject.function), body_of(subject));
}

std::string unit_epilogue(const Unit& unit) {
  std::string text;
  for (const std::string& name : unit.inline_only) text += fmt::format("extern __typeof__({0}) ({0});\n", name);
  return text;
}

}  // namespace equiv::harness
