#include "harness/modules/driver.h"

#include <fmt/format.h>

#include "core/model/expression.h"
#include "core/model/rules.h"
#include "core/model/text.h"
#include "core/system/digest.h"
#include "harness/protocol/job.h"
#include "harness/values/domain.h"

namespace equiv::harness {
namespace {

constexpr std::string_view kGlue =
#include "harness/modules/glue.inc"
    ;

std::string lvalue_of(const Subject& subject, std::size_t position, std::uint64_t offset) {
  const Parameter& parameter = subject.function.parameters[position];
  const Type type = subject.type(parameter.shape);
  const bool is_by_address = type->is<layout::Object>();
  return fmt::format("{}*(__typeof__({}) *{})(equiv_frame + {})", type->is_reference() || is_by_address ? "*" : "",
                     parameter.spelling, is_by_address ? "*" : "", offset);
}

std::string argument_of(const Subject& subject, std::size_t position, std::uint64_t offset) {
  const Type type = subject.type(subject.function.parameters[position].shape);
  std::string value = lvalue_of(subject, position, offset);
  if (subject.units.front()->language == Language::C) return value;
  if (type->is_rvalue() || type->is_standard() || !type->is_copyable) return "equiv_glue::moved(" + value + ')';
  return value;
}

std::string call_of(const Subject& subject) {
  const Function& function = subject.function;
  const std::vector<std::uint64_t> offsets = frame_offsets(function, *subject.shapes);
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) arguments.push_back(argument_of(subject, i, offsets[i]));
  for (std::size_t slot = 0; function.is_variadic && slot < 2 * kVariadicSlots; ++slot) {
    arguments.push_back(fmt::format("*({} *)(equiv_frame + {})", slot < kVariadicSlots ? "void *" : "double",
                                    offsets[function.parameters.size()] + slot * sizeof(double)));
  }
  if (function.role == Function::Role::Constructor) return fmt::format("equiv_class({})", fmt::join(arguments, ", "));
  if (function.role == Function::Role::Destructor) return fmt::format("({}).~equiv_class()", arguments.front());
  if (function.has_receiver())
    return fmt::format("({}).{}({})", arguments.front(), function.callee,
                       fmt::join(arguments.begin() + 1, arguments.end(), ", "));
  // Brackets keep a macro of the same name away, but they would hide a friend too.
  return fmt::format(fmt::runtime(function.is_friend ? "{}({})" : "({})({})"), function.callee,
                     fmt::join(arguments, ", "));
}

std::string body_of(const Subject& subject) {
  const Function& function = subject.function;
  if (function.kind == Function::Kind::Variable) {
    // An inline variable is there only if something takes its address.
    const bool can_be_named =
        function.is_public && function.symbol.starts_with("_Z") && readable_name(function.symbol) == function.name;
    return can_be_named ? fmt::format("  __asm__(\"\" : : \"r\"(__builtin_addressof(::{})));\n", function.name) : "";
  }
  const Type result = subject.type(function.result);
  const std::string call = call_of(subject);
  if (function.role != Function::Role::Ordinary) {
    const bool constructs = function.role == Function::Role::Constructor;
    const Type own = constructs ? result : subject.type(function.parameters.front().shape).element();
    return fmt::format("  typedef {} equiv_class;\n  {}{};\n", own->spelling,
                       constructs ? "::new (equiv_glue::at(equiv_result)) " : "", call);
  }
  if (result->is<layout::Void>()) return fmt::format("  {};\n", call);
  if (subject.units.front()->language == Language::Cxx && !result->is_reference())
    return fmt::format(
        "  typedef __decltype({0}) equiv_type;\n  ::new (equiv_glue::at(equiv_result)) equiv_type({0});\n", call);
  return fmt::format(
      "  {};\n  __builtin_memcpy(equiv_result, (const void *)&equiv_value, sizeof equiv_value);\n",
      result->is_reference()
          ? fmt::format(
                "__decltype({0}) equiv_named = {0};\n  __auto_type equiv_value = __builtin_addressof(equiv_named)",
                call)
          : "__auto_type equiv_value = " + call);
}

bool is_pointer_to_object(const Form& element) { return element.is<domain::Object, domain::Interface>(); }

std::string_view builder_of(const Form& form, const Form& element, const std::string& type) {
  const bool holds_object = is_pointer_to_object(element);
  if (form.is_closure()) return "build_callable";
  if (element.is_passed(domain::ObjectPassing::Copied)) {
    if (form.family() == ContainerFamily::Optional) return "build_optional_of_copy";
    return form.family() == ContainerFamily::Vector || type.starts_with("std::deque<") ? "build_by_appending_copies"
                                                                                       : "build_from_copies";
  }
  if (form.family() == ContainerFamily::Optional) return "build_optional";
  if (form.family() == ContainerFamily::Owner) return holds_object ? "build_owner_of_object" : "build_pointer";
  if (form.family() == ContainerFamily::Sharer) return holds_object ? "build_sharer_of_object" : "build_pointer";
  // The other version's type may be a view where this one's is not.
  for (const std::string_view view : {"std::span<", "std::basic_string_view<", "std::initializer_list<"}) {
    if (type.starts_with(view)) return "build_view";
  }
  const bool is_cheap_to_copy = element.is_number();
  return is_cheap_to_copy || form.family() == ContainerFamily::View || type.starts_with("std::forward_list<")
             ? "build_from_range"
             : "build_by_moving";
}

std::string_view lister_of(const Form& form, const Form& element) {
  if (!holds_at_most_one(form.family())) return lies_in_one_piece(form, element) ? "list_whole" : "list_each";
  return form.family() != ContainerFamily::Optional && is_pointer_to_object(element) ? "list_object" : "list_target";
}

// The bodies of a type's two functions.
struct Adapter {
  std::string build;
  std::string list;
};

Adapter tuple_adapter(std::size_t count) {
  Adapter adapter;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < count; ++i) {
    parts.push_back(
        fmt::format("equiv_glue::moved(*((std::tuple_element<{0}, equiv_type>::type **)equiv_parts)[{0}])", i));
    adapter.list +=
        fmt::format("equiv_parts[{0}] = __builtin_addressof(std::get<{0}>(*(const equiv_type *)equiv_place)); ", i);
  }
  adapter.build = fmt::format("::new (equiv_glue::at(equiv_place)) equiv_type({});", fmt::join(parts, ", "));
  adapter.list += "return 0;";
  return adapter;
}

Adapter variant_adapter(std::size_t count) {
  Adapter adapter;
  for (std::size_t i = 0; i < count; ++i) {
    adapter.build += fmt::format(
        "if (equiv_count == {0}) ::new (equiv_glue::at(equiv_place)) equiv_type(std::in_place_index<{0}>, "
        "equiv_glue::moved(**(std::variant_alternative_t<{0}, equiv_type> **)equiv_parts)); ",
        i);
    adapter.list +=
        fmt::format("if ((equiv_parts[0] = std::get_if<{0}>((const equiv_type *)equiv_place))) return {0}; ", i);
  }
  adapter.list += "return -1;";
  return adapter;
}

std::vector<DriverSource> adapter_for(const Contract& contract, const Form& form, Side side) {
  const std::string& type = form.spellings()[side].front();
  Adapter adapter;
  if (form.is<domain::Tuple, domain::Variant>()) {
    adapter = form.is<domain::Tuple>() ? tuple_adapter(form.members().size()) : variant_adapter(form.members().size());
  } else {
    constexpr std::string_view kCall = "return equiv_glue::{}<equiv_type>(equiv_place, equiv_parts, equiv_count);";
    adapter = {fmt::format(kCall, builder_of(form, contract[form.element()], type)),
               fmt::format(kCall, lister_of(form, contract[form.element()]))};
  }
  const std::string name = "equiv_type_" + Digest().add(type).add(adapter.build).add(adapter.list).hex().substr(0, 16);
  const auto fragment = [&](const std::string& symbol, std::string_view head, const std::string& body) {
    return DriverSource{
        name,
        {symbol},
        fmt::format("EQUIV_EXPORT {}, equiv_glue::Size equiv_count) {{\n  typedef {} equiv_type;\n  {}\n}}\n",
                    fmt::format(fmt::runtime(head), symbol), type, body)};
  };
  std::vector<DriverSource> fragments;
  if (form.is_input)
    fragments.push_back(fragment(builder_symbol(name), "void {}(void *equiv_place, void *equiv_parts", adapter.build));
  if (!form.is_closure())
    fragments.push_back(fragment(
        lister_symbol(name), "equiv_glue::Size {}(const void *equiv_place, const void **equiv_parts", adapter.list));
  return fragments;
}

// Each method passes its call to the runner, under the key that the runner has put in a table.
DriverSource subclass_for(const Contract& contract, const Form& form, Side side) {
  std::string methods;
  for (std::size_t i = 0; i < form.members().size(); ++i) {
    const std::vector<std::string>& types = contract[form.members()[i].form].spellings()[side];
    std::vector<std::string> parameters;
    std::string addresses;
    for (std::size_t k = 0; k < types.size(); ++k) {
      methods += fmt::format("  using equiv_type_{}_{} = {};\n", i, k, types[k]);
      if (k == 0) continue;
      parameters.push_back(fmt::format("equiv_type_{0}_{1} equiv_{1}", i, k));
      addresses += fmt::format("(void *)__builtin_addressof(equiv_{}), ", k);
    }
    methods += fmt::format(
        "  equiv_type_{0}_0 {1}({2}) {3} throw() {{\n    void *equiv_arguments[] = {{{4}0}};\n"
        "    return equiv_glue::Answer<equiv_type_{0}_0>::of(equiv_keys[{0}], equiv_arguments);\n  }}\n",
        i, form.members()[i].name, fmt::join(parameters, ", "), form.spellings()[side][i + 1], addresses);
  }
  const std::string& base = form.spellings()[side].front();
  const std::string name = "equiv_class_" + Digest().add(base).add(methods).hex().substr(0, 16);
  return {name,
          {builder_symbol(name)},
          fmt::format("struct {0} : {1} {{\n  const void *const *equiv_keys;\n{2}}};\n"
                      "EQUIV_EXPORT void {3}(void *equiv_place, void *equiv_parts, equiv_glue::Size) {{\n"
                      "  equiv_glue::build_subclass<{0}, {1} >(equiv_place, equiv_parts);\n}}\n",
                      name, base, methods, builder_symbol(name)),
          "a class derived from " + form.name};
}

// C has no closures, so there are several copies of the function, and the runner knows each by its address.
DriverSource trampolines_for(const std::vector<std::string>& types, Language language, const std::string& stub) {
  DriverSource fragment{.name = "equiv_callback_" + Digest().add(types).add(stub).hex().substr(0, 16)};
  const auto alias = [&](std::size_t position) { return fmt::format("{}_type{}", fragment.name, position); };
  std::vector<std::string> parameters;
  std::string addresses;
  for (std::size_t i = 0; i < types.size(); ++i) {
    // A reference is no type for __typeof__, and in C++ no declarator is needed.
    fragment.source +=
        fmt::format(fmt::runtime(language == Language::C ? "typedef __typeof__({1}) {0};\n" : "using {0} = {1};\n"),
                    alias(i), types[i]);
    if (i == 0) continue;
    parameters.push_back(fmt::format("{} equiv_{}", alias(i), i));
    addresses += fmt::format(
        fmt::runtime(language == Language::C ? "(void *)&equiv_{}, " : "(void *)__builtin_addressof(equiv_{}), "), i);
  }
  for (std::size_t copy = 0; copy < (stub.empty() ? kTrampolines : 1); ++copy) {
    const std::string& symbol = fragment.symbols.emplace_back(trampoline_symbol(fragment.name, copy));
    std::string answer =
        fmt::format("return equiv_glue::Answer<{}>::of((const void *){}, equiv_arguments);", alias(0), symbol);
    if (language == Language::C) {
      answer = types.front() == "void" ? fmt::format("__equiv_called((const void *){}, equiv_arguments, 0);", symbol)
                                       : fmt::format(
                                             "{} equiv_result = {{0}};\n  __equiv_called((const void *){}, "
                                             "equiv_arguments, &equiv_result);\n  return equiv_result;",
                                             alias(0), symbol);
    }
    fragment.source +=
        fmt::format("EQUIV_EXPORT {} {}({}) {{\n  void *equiv_arguments[] = {{{}0}};\n  {}\n}}\n", alias(0), symbol,
                    parameters.empty() ? "void" : fmt::format("{}", fmt::join(parameters, ", ")), addresses, answer);
  }
  return fragment;
}

}  // namespace

DriverSource thunk_for(const Subject& subject) {
  const std::string name = "equiv_call_" + digest_of(subject.function.symbol + subject.function.file).substr(0, 16);
  return {
      name,
      {name},
      fmt::format("EQUIV_EXPORT void {}(char *equiv_frame, char *equiv_result) {{\n{}}}\n", name, body_of(subject))};
}

// Unlike a thunk it is checked, since a fault in it must not pass for an answer.
DriverSource check_for(const Subject& subject, const Form& frame, const std::string& requirement) {
  const Function& function = subject.function;
  const std::vector<std::uint64_t> offsets = frame_offsets(function, *subject.shapes);
  std::string variables;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const std::string variable = function.has_receiver() && i == 0 ? std::string(kSelf) : frame.members()[i].name;
    if (!uses_variable(requirement, variable)) continue;
    const Type type = subject.type(function.parameters[i].shape);
    // With const, = for == does not compile. An object's getters may not be const.
    const bool is_object = (type->is_reference() ? type.element() : type)->is<layout::Object>();
    variables +=
        fmt::format("  __typeof__({0}) {1}{2}{3} = {0};\n", lvalue_of(subject, i, offsets[i]),
                    is_object ? "" : "const ", subject.units.front()->language == Language::C ? "" : "&", variable);
  }
  const std::string symbol =
      "equiv_check_" +
      Digest().add(function.symbol).add(function.file).add(variables).add(requirement).hex().substr(0, 16);
  return {symbol,
          {symbol},
          fmt::format("EQUIV_CHECKED_EXPORT void {}(char *equiv_frame, char *equiv_result) {{\n{}"
                      "  *equiv_result = ({}) ? 1 : 0;\n}}\n",
                      symbol, variables, requirement),
          fmt::format("requires = {}, of {},", toml_string(requirement), function.name),
          RemedyTarget::Kind::Requirement};
}

std::vector<DriverSource> glue_for(const Contract& contract, FormId form, Side side, Language language, bool is_stub) {
  if (contract[form].is<domain::Union>()) return {};
  if (contract[form].is<domain::Interface>()) return {subclass_for(contract, contract[form], side)};
  if (contract[form].is_standard() || contract[form].is_closure()) return adapter_for(contract, contract[form], side);
  if (!contract[form].is<domain::Callback>()) return {};
  return {trampolines_for(contract[form].spellings()[side], language, is_stub ? contract[form].name : "")};
}

std::string unit_epilogue(const Unit& unit) {
  std::string text = unit.appendix + std::string(kGlue);
  for (const std::string& name : unit.inline_only) text += fmt::format("extern __typeof__({0}) ({0});\n", name);
  return text;
}

}  // namespace equiv::harness
