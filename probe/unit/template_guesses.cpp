#include "probe/unit/template_guesses.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/text.h"

namespace equiv::probe {
namespace {

constexpr std::size_t kPlaces = 4;
constexpr std::size_t kRivals = 2;

// For one parameter: by place, then by rival. The last of each list stands for any that would follow.
using Options = std::vector<std::vector<std::string>>;

bool has_variable(const TemplateParameter& parameter, std::string_view list) {
  return std::ranges::any_of(parameter.variables, [&](const std::string& name) { return has_word(name, list); });
}

// The numbers that a name speaks of; none if it is silent.
std::vector<std::string> numbers_named_by(const std::string& name) {
  const auto has_width = [&](std::string_view bits) { return name.find(bits) != std::string::npos; };
  if (has_word(name, "float* real fp")) return {"double"};
  if (has_width("64")) return {"unsigned long"};
  if (has_width("32")) return {"unsigned"};
  if (has_width("16") || has_word(name, "word")) return {"unsigned short"};
  if (has_width("8") || has_word(name, "octet char ch character")) return {"char"};
  if (has_word(name, "byte")) return {"unsigned char"};
  if (has_word(name, "unsigned uint size")) return {"unsigned"};
  if (has_word(name, "signed distance diff difference offset")) return {"int"};
  if (has_word(name, "int integer integral index count")) return {"int", "unsigned"};
  return {};
}

bool is_iterator(const TemplateParameter& parameter) {
  const bool is_range = has_variable(parameter, "first begin start") && has_variable(parameter, "last end");
  return parameter.is_dereferenced || is_range || has_word(parameter.name, "it iter iterator cursor ptr pointer");
}

Options iterators_for(const TemplateParameter& parameter) {
  const bool is_output = parameter.is_written_through || has_word(parameter.name, "out output");
  std::vector<std::string> elements = numbers_named_by(parameter.name);
  if (elements.empty()) elements = {"int", "char", "double"};
  Options options;
  for (const std::string& element : elements)
    options.push_back({(is_output ? "" : "const ") + element + " *", element + " *"});
  return options;
}

Options callables_for(const TemplateParameter& parameter) {
  const bool compares = has_word(parameter.name, "comp compare comparator cmp less equal");
  const bool decides = compares || has_word(parameter.name, "pred predicate filter");
  const unsigned arity = parameter.arity.value_or(compares || has_word(parameter.name, "binary") ? 2 : 1);
  return {
      {fmt::format("{} (*)({})", decides ? "bool" : "int", fmt::join(std::vector<std::string>(arity, "int"), ", "))}};
}

Options options_for(const TemplateParameter& parameter) {
  const std::string& name = parameter.name;
  Options options;
  if (!parameter.is_type) {
    for (const std::string& value : parameter.values) options.push_back({value});
    return options;
  }
  if (parameter.arity || has_word(name,
                                  "fn func function functor callable callback visitor pred predicate op "
                                  "operation comp compare comparator cmp less"))
    return callables_for(parameter);
  if (is_iterator(parameter)) return iterators_for(parameter);
  if (has_word(name, "str string text")) return {{"std::string", "const char *"}};
  if (parameter.has_members || has_word(name, "container range sequence seq vector vec collection list"))
    return {{"std::vector<int>", "std::string"}};
  if (parameter.is_indexed) return {{"std::vector<int>", "int *"}};
  for (const std::string& number : numbers_named_by(name)) options.push_back({number});
  if (!options.empty()) return options;
  options = {{"int", "unsigned"}, {"double", "unsigned"}, {"unsigned long"}};
  if (parameter.may_be_a_class) options.push_back({"std::string", "int"});
  return options;
}

template <class List>
const auto& at_or_last(const List& list, std::size_t position) {
  return list[std::min(position, list.size() - 1)];
}

std::optional<std::string> guess_list(std::vector<TemplateParameter> parameters, std::size_t place, std::size_t rival) {
  while (!parameters.empty() && parameters.back().has_default) parameters.pop_back();
  std::vector<std::string> arguments;
  for (const TemplateParameter& parameter : parameters) {
    const Options options = options_for(parameter);
    if (options.empty()) return std::nullopt;
    arguments.insert(arguments.end(), parameter.is_pack ? 2 : 1, at_or_last(at_or_last(options, place), rival));
  }
  return fmt::format("{}", fmt::join(arguments, ", "));
}

}  // namespace

std::vector<Alternatives> guess_arguments(const std::vector<std::vector<TemplateParameter>>& levels) {
  std::vector<Alternatives> guesses;
  for (std::size_t place = 0; place < kPlaces; ++place) {
    Alternatives rivals;
    for (std::size_t rival = 0; rival < kRivals; ++rival) {
      TemplateArguments arguments;
      for (const std::vector<TemplateParameter>& parameters : levels) {
        const std::optional<std::string> list = guess_list(parameters, place, rival);
        if (!list) return {};
        arguments.push_back(*list);
      }
      if (std::ranges::count(rivals, arguments) == 0) rivals.push_back(std::move(arguments));
    }
    if (std::ranges::count(guesses, rivals) == 0) guesses.push_back(std::move(rivals));
  }
  return guesses;
}

}  // namespace equiv::probe
