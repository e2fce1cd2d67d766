#include "gate/eligibility/blockers.h"

#include <algorithm>
#include <functional>

#include "core/model/text.h"
#include "core/prover/limitations.h"
#include "gate/judging/function_pair.h"

namespace equiv::gate {
namespace {

// Something that a function has or needs, and how to make one that does not.
struct Trait {
  std::string about;
  std::function<void(Subject&)> remove;
};

// A pointer or a reference to a class counts with the class, since to support the one is to support the other.
std::string about_type(const Type& type) {
  if (!type->is<layout::Pointer>()) return type->name;
  const Type element = type.element();
  const bool is_function = element->size == 0 && element->name.ends_with(')');
  if (is_function) return "function pointer";
  return element->is<layout::Record>() || element->is_opaque() ? element->name : type->name;
}

bool is_number(const Type& type) { return type->is<layout::Integer, layout::Bool>(); }

ShapeId add_plain_shape(Subject& subject) {
  auto shapes = std::make_shared<ShapeTable>(*subject.shapes);
  shapes->push_back({.kind = layout::Bool(), .name = "bool", .size = 1});
  subject.shapes = shapes;
  return shapes->size() - 1;
}

void add_traits_of_kind(const Function& function, std::vector<Trait>& traits) {
  const auto make_free = [](Subject& subject) {
    // What a template's text mentions is not known to be needed.
    if (subject.function.kind == Function::Kind::Template) subject.undefined_symbols.clear();
    subject.function.kind = Function::Kind::Free;
    subject.function.callee = subject.function.name;
  };
  if (function.kind == Function::Kind::Template) traits.push_back({"template", make_free});
  traits.push_back({"protected member", [](Subject& subject) { subject.function.is_guarded = false; }});
  traits.push_back({"variable arguments", [](Subject& subject) { subject.function.is_variadic = false; }});
  traits.push_back(
      {"constructor of an abstract class", [](Subject& subject) { subject.function.callee = subject.function.name; }});
}

void add_traits_of_signature(const Subject& whole, std::vector<Trait>& traits) {
  const Function& function = whole.function;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    // A number may be some buffer's length, and blocks nothing itself.
    if (is_number(whole.type(function.parameters[i].shape))) continue;
    traits.push_back({about_type(whole.type(function.parameters[i].shape)), [i](Subject& subject) {
                        Parameter& parameter = subject.function.parameters[i];
                        parameter = {.name = parameter.name, .shape = add_plain_shape(subject)};
                      }});
  }
  traits.push_back({about_type(whole.type(function.result)),
                    [](Subject& subject) { subject.function.result = add_plain_shape(subject); }});
}

void add_traits_of_build(const Subject& whole, std::vector<Trait>& traits) {
  for (const auto& unit : whole.units) {
    if (!unit->doubt) continue;
    const std::string detail = unit->doubt->detail;
    traits.push_back({detail, [detail](Subject& subject) {
                        for (auto& doubted : subject.units) {
                          if (!doubted->doubt || doubted->doubt->detail != detail) continue;
                          doubted = std::make_shared<const Unit>(Unit{.language = doubted->language});
                        }
                      }});
  }
  for (const std::string& symbol : whole.undefined_symbols)
    traits.push_back({readable_name(symbol), [symbol](Subject& subject) { subject.undefined_symbols.erase(symbol); }});
  for (const std::string& symbol : whole.ambiguous_symbols)
    traits.push_back({readable_name(symbol), [symbol](Subject& subject) { subject.ambiguous_symbols.erase(symbol); }});
  traits.push_back({"__LINE__", [](Subject& subject) { subject.depends_on_line = false; }});
}

std::vector<Trait> traits_of(const Subject& subject) {
  std::vector<Trait> traits;
  add_traits_of_kind(subject.function, traits);
  add_traits_of_signature(subject, traits);
  add_traits_of_build(subject, traits);
  return traits;
}

// Takes out of the case the trait that its obstacle is about: the one without which the answer is another.
std::optional<std::string> remove_cause(FunctionPair& opened, std::vector<Trait>& traits,
                                        const EngineOptions& options) {
  for (auto trait = traits.begin(); trait != traits.end(); ++trait) {
    Subject simpler = opened.subjects.after;
    trait->remove(simpler);
    FunctionPair reopened = admit({simpler, simpler}, opened.api_functions, options);
    if (reopened.why_not_runnable && reopened.why_not_runnable->detail == opened.why_not_runnable->detail) continue;
    opened = std::move(reopened);
    std::string about = std::move(trait->about);
    traits.erase(trait);
    return about;
  }
  return std::nullopt;
}

void add(const Blocker& blocker, std::vector<Blocker>& blockers) {
  const auto is_same = [&](const Blocker& known) {
    return known.obstacle.reason == blocker.obstacle.reason && known.about == blocker.about;
  };
  if (std::ranges::none_of(blockers, is_same)) blockers.push_back(blocker);
}

}  // namespace

BlockerList blockers_of(const Subject& subject, const std::vector<ApiFunction>& api_functions,
                        const EngineOptions& options) {
  const FunctionPair whole = admit({subject, subject}, api_functions, options);
  BlockerList blockers;
  FunctionPair rest = whole;
  for (std::vector<Trait> traits = traits_of(subject); rest.why_not_runnable;) {
    const Obstacle obstacle = *rest.why_not_runnable;
    const std::optional<std::string> about = remove_cause(rest, traits, options);
    add({obstacle, about.value_or(obstacle.detail)}, blockers.fuzz);
    if (!about) break;
  }
  if (whole.is_in_doubt || subject.function.kind == Function::Kind::Template) {
    blockers.prove = {blockers.fuzz.front()};
  } else if (const std::optional<prover::ProverLimitation> limit = prover::limit_on_proving(whole.subjects)) {
    blockers.prove = {{limit->obstacle, limit->kind}};
  }
  return blockers;
}

}  // namespace equiv::gate
