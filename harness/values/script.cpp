#include "harness/values/script.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/model/expression.h"
#include "harness/values/elements.h"
#include "harness/values/record.h"
#include "harness/values/sequence.h"

namespace equiv::harness {
namespace {

using Kind = Operation::Kind;

std::string declared(const std::string& type, const std::string& name) {
  return type + (type.ends_with('*') || type.ends_with('&') ? "" : " ") + name;
}

// `operands` starts with the object, if there is one.
std::optional<std::string> as_operator(const std::string& name, const std::vector<std::string>& operands) {
  const std::size_t word = name.find("operator");
  if (word == std::string::npos || operands.empty()) return std::nullopt;
  const std::string sign = name.substr(word + 8);
  const std::string first = operands.front().starts_with('*') ? '(' + operands.front() + ')' : operands.front();
  if (sign == "()" || sign == "[]")
    return fmt::format("{}{}{}{}", first, sign[0], fmt::join(operands.begin() + 1, operands.end(), ", "), sign[1]);
  if (sign.empty() || sign.size() > 3 || sign.find_first_not_of("+-*/%^&|~!=<>") != std::string::npos || sign == "->")
    return std::nullopt;
  if (operands.size() == 1) return sign + first;
  return sign == "++" || sign == "--" ? first + sign : fmt::format("{} {} {}", operands.front(), sign, operands.back());
}

class Writer {
 public:
  explicit Writer(const Domains& domains) : domains_(domains), contract_(domains.contract()) {}

  std::vector<std::string> write(Value& sequence) && {
    rename_objects(sequence);
    for (const Value& step : sequence.items) write_step(step, &step == &sequence.items.back());
    return std::move(lines_);
  }

 private:
  // They are called a, b, c in the order of their making.
  void rename_objects(Value& sequence) {
    std::map<std::uint64_t, std::uint8_t> names;
    for (Value& step : sequence.items) {
      const Operation& operation = contract_.operations[step.bits];
      for_each_object(contract_, operation.arguments, step.items.front(),
                      [&](const domain::Object&, Value& object) { used_.insert(object.bits = names[object.bits]); });
      const std::uint8_t name = objects_of(contract_, operation).made ? ++made_ : 0;
      step.bytes.front() = static_cast<char>(names[label_of(step)] = name);
    }
  }

  // The object as the form wants it, given whether its variable is a pointer.
  std::string object_text(const Form& form, const Value& object) const {
    if (object.state != State::Present) return "NULL";
    const bool wants_pointer =
        form.name.ends_with('*') || form.name == contract_.classes[form.as<domain::Object>().class_id].spelling;
    const bool is_pointer = pointers_.contains(object.bits);
    const std::string text =
        (wants_pointer == is_pointer ? "" : (wants_pointer ? "&" : "*")) + variable_for(object.bits);
    return form.name.ends_with("&&") ? "std::move(" + text + ')' : text;
  }

  std::string member_of(const Value& object) const {
    return variable_for(object.bits) + (pointers_.contains(object.bits) ? "->" : ".");
  }

  // What the call may write to needs a variable.
  std::string variable_text(const Form& form, const Value& value, const std::string& name) {
    const Form& element = contract_[form.element()];
    const Elements elements(form, domains_);
    if (form.points_to(PointerExtent::One)) {
      lines_.push_back(
          fmt::format("{} = {};", declared(element.name, name), domains_[form.element()].print(elements.at(value, 0))));
      return (form.name.ends_with('&') ? "" : "&") + name;
    }
    const bool is_guessed = form.points_to(PointerExtent::Guessed);
    const std::string size =
        is_guessed ? "/* ample */" : std::to_string(elements.count(value) + (form.run()->is_terminated ? 1 : 0));
    lines_.push_back(fmt::format("{}[{}] = {};", declared(element.name, name), size, elements.print(value)));
    if (is_guessed) lines_.back() += " /* " + padding_of(form, element) + " */";
    return name;
  }

  std::vector<std::string> argument_texts(const Value& step, bool is_last) {
    const Form& frame = contract_[contract_.operations[step.bits].arguments];
    const Value& arguments = arguments_of(step);
    std::vector<std::string> texts = RecordDomain(frame, domains_).texts(arguments);
    texts.resize(texts.size() - arguments.bits);
    const std::string product = variable_for(label_of(step));
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const domain::Member& member = frame.members()[i];
      const Form& form = contract_[member.form];
      const Value& value = arguments.items[arguments.items[i].state == State::Alias ? member.partner : i];
      if (form.is_made_by_call()) {
        const Class& made = contract_.classes[form.as<domain::Object>().class_id];
        const bool is_blank = form.is_passed(ObjectPassing::Blank);
        lines_.push_back(
            is_blank ? fmt::format("{} = {{0}};", declared(made.spelling.substr(0, made.spelling.size() - 2), product))
                     : fmt::format("{} = NULL;", declared(made.spelling, product)));
        if (!is_blank) pointers_.insert(label_of(step));
        texts[i] = (form.name.ends_with('&') ? "" : "&") + product;
      } else if (form.is<domain::Object>()) {
        texts[i] = object_text(form, value);
      } else if (form.is<domain::Pointer>() && form.is_writable() && !form.points_to(PointerExtent::Handle) &&
                 member.role == Role::Free && value.state == State::Present && member.dimensions.empty() &&
                 !(member.may_overlap && value.bits != 0)) {
        // The outcome of the last call speaks of its arguments by their own names.
        texts[i] = variable_text(form, value, is_last ? member.name : member.name + std::to_string(lines_.size()));
      }
    }
    return texts;
  }

  std::string assignment_for(const Value& step) {
    const Operation& operation = contract_.operations[step.bits];
    const Form& result = contract_[operation.result];
    if (!used_.contains(label_of(step)) || label_of(step) == 0) return "";
    const bool is_object = result.is<domain::Object>();
    if (!is_object || (!result.is_by_value().after && !result.name.ends_with('&'))) pointers_.insert(label_of(step));
    return declared(is_object ? result.name : "auto", variable_for(label_of(step))) + " = ";
  }

  void write_step(const Value& step, bool is_last) {
    const Operation& operation = contract_.operations[step.bits];
    const std::vector<Value>& values = arguments_of(step).items;
    if (operation.kind == Kind::Set) {
      const Form& fields = contract_[contract_[operation.arguments].members().back().form];
      for (const std::string& assignment : RecordDomain(fields, domains_).assignments(values.back()))
        lines_.push_back(member_of(values.front()) + assignment + ';');
      return;
    }

    std::vector<std::string> texts = argument_texts(step, is_last);
    const bool has_out_product =
        std::ranges::any_of(contract_[operation.arguments].members(),
                            [&](const domain::Member& member) { return contract_[member.form].is_made_by_call(); });

    const std::string assignment = has_out_product ? "" : assignment_for(step);
    if (const Form& frame = contract_[operation.arguments]; !frame.rules.expression.empty()) {
      std::map<std::string, std::string> variables;
      for (std::size_t i = 0; i < texts.size(); ++i) variables[frame.members()[i].name] = texts[i];
      lines_.push_back(assignment + with_variables(frame.rules.expression, variables) + ';');
      return;
    }
    const bool is_on_object = operation.kind == Kind::Method &&
                              contract_[contract_[operation.arguments].members().front().form].is<domain::Object>();
    const std::string receiver =
        is_on_object ? member_of(values.front()) : (operation.kind == Kind::Method ? '(' + texts.front() + ")." : "");
    if (const auto expression = as_operator(operation.name, texts))
      return lines_.push_back(assignment + *expression + ';');
    if (operation.kind == Kind::Method) texts.erase(texts.begin());
    const std::string list = fmt::format("({})", fmt::join(texts, ", "));
    if (operation.kind == Kind::Construct) {
      lines_.push_back(declared(operation.name, variable_for(label_of(step))) + (texts.empty() ? "" : list) + ';');
    } else if (operation.kind == Kind::Destruct) {
      lines_.push_back(member_of(values.front()) + operation.name + "();");
    } else if (operation.kind == Kind::Get) {
      lines_.push_back(
          fmt::format(fmt::runtime(contract_[operation.result].is_standard() ? "for (auto &each : {}) /* look at it */;"
                                                                             : "{}; /* its public fields */"),
                      texts.front()));
    } else {
      lines_.push_back(assignment + receiver + operation.name + list + ';');
    }
  }

  const Domains& domains_;
  const Contract& contract_;
  std::vector<std::string> lines_;
  std::set<std::uint64_t> used_;
  std::set<std::uint64_t> pointers_;
  std::uint8_t made_ = 0;
};

}  // namespace

std::vector<std::string> script_of(const Domains& domains, Value sequence) { return Writer(domains).write(sequence); }

}  // namespace equiv::harness
