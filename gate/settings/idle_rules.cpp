#include "gate/settings/idle_rules.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "core/contract/rule_applier.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {
namespace {

using Programs = std::vector<const probe::Program*>;

// What a file has to hold, if it defines something of that name: its last word, or the part of it that is written.
std::string_view telling_text_of(std::string_view name) {
  std::string_view word;
  for (const Token& token : tokens_of(name.substr(0, name.find_first_of("(<")))) {
    if (token.kind == Token::Kind::Word) word = token.text;
  }
  return word;
}

std::set<std::string> parameters_named_by(const FunctionRule& rule) {
  std::set<std::string> names;
  const auto add = [&](const std::string& path) { names.insert(path.substr(0, path.find('.'))); };
  for (const std::string& word : rule.ignored) {
    if (!effect_named(word)) add(word);
  }
  names.erase(std::string(kResultPath));
  std::ranges::for_each(std::views::keys(rule.ranges), add);
  std::ranges::for_each(std::views::keys(rule.sizes), add);
  return names;
}

bool may_lie_elsewhere(const std::string& name, const Programs& programs) {
  const probe::Tree& tree = programs.front()->tree();
  const std::string_view text = telling_text_of(name);
  return std::ranges::any_of(tree.files(), [&](const std::string& path) {
    const auto has_read_it = [&](const probe::Program* program) { return program->compiles(path); };
    return probe::is_code(path) && tree.owner_of(path) == probe::Owner::Library &&
           std::ranges::none_of(programs, has_read_it) && tree.text(path).find(text) != std::string::npos;
  });
}

void inspect(const FunctionRule& rule, const Programs& programs, std::vector<std::string>& notes) {
  std::vector<const Function*> defined;
  bool is_imported = false;
  for (const probe::Program* program : programs) {
    for (const auto& index : program->units()) {
      for (const probe::Definition& definition : index->definitions) {
        if (rule.matches(definition.function)) defined.push_back(&definition.function);
      }
      is_imported |= std::ranges::any_of(index->bodiless, [&](const Function& one) { return rule.matches(one); });
    }
  }
  std::set<std::string> lacking = parameters_named_by(rule);
  std::erase_if(lacking, [&](const std::string& name) {
    return std::ranges::any_of(defined, [&](const Function* one) {
      return one->kind == Function::Kind::Template || contract::root_of(name, *one);
    });
  });
  const bool is_pattern = rule.name.find('*') != std::string::npos;
  if (rule.is_pure && !defined.empty() && !is_pattern)
    notes.push_back(
        fmt::format("equiv.toml calls {} pure, to no effect: it has a definition, which is run", rule.name));
  if (defined.empty() ? is_imported : lacking.empty()) return;
  if ((defined.empty() || is_pattern) && may_lie_elsewhere(rule.name, programs)) return;
  notes.push_back(
      defined.empty()
          ? fmt::format("equiv.toml has rules for {}, which is the qualified name of no function", rule.name)
          : fmt::format("equiv.toml has a rule for {} of {}, which has no such parameter", fmt::join(lacking, " and "),
                        rule.name));
}

void inspect(const TypeRule& type, const Programs& programs, std::vector<std::string>& notes) {
  const auto has_it = [&](const auto& index) {
    return std::ranges::any_of(index->shapes, [&](const Shape& shape) { return type.matches(shape); });
  };
  const auto is_in = [&](const probe::Program* program) { return std::ranges::any_of(program->units(), has_it); };
  if (std::ranges::any_of(programs, is_in) || may_lie_elsewhere(type.name, programs)) return;
  notes.push_back(
      fmt::format("equiv.toml has rules for the type {}, which no function takes or returns; a struct goes by its "
                  "tag, if it has one",
                  type.name));
}

}  // namespace

std::vector<std::string> notes_on_idle(const Rules& rules, const Programs& programs) {
  std::vector<std::string> notes;
  for (const FunctionRule& rule : rules.functions) inspect(rule, programs, notes);
  for (const TypeRule& type : rules.types) inspect(type, programs, notes);
  return notes;
}

}  // namespace equiv::gate
