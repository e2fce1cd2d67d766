// Gathers, from all that a function reaches, the Subject that the engines work on.
#include <algorithm>
#include <ranges>

#include "core/model/libc.h"
#include "core/model/text.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "probe/program/ir_shapes.h"
#include "probe/program/program.h"
#include "probe/tree/spelling.h"

namespace equiv::probe {
namespace {

std::shared_ptr<const Unit> unit_of(const Node& node) { return {node.index, &node.index->unit}; }

// What the functions in `reach` do with their pointers, counting what their callees do.
class UseSolver {
 public:
  UseSolver(const Graph& graph, const std::vector<const Node*>& reach) : graph_(graph) {
    for (const Node* node : reach) {
      if (node->definition == nullptr) continue;
      for (const Parameter& parameter : node->definition->function.parameters)
        parameters[node].push_back(parameter.use);
      for (const auto& [field, use] : node->definition->field_uses) fields[field].merge(use);
    }
    for (bool grew = true; grew;) {
      grew = false;
      // Callees first, so that few rounds are needed.
      for (const Node* node : reach | std::views::reverse) {
        if (node->definition == nullptr) continue;
        for (const ForwardedPointer& forwarding : node->definition->forwardings) grew |= pass_back(*node, forwarding);
      }
    }
  }

  std::map<const Node*, std::vector<PointerUse>> parameters;
  std::map<std::string, PointerUse> fields;

 private:
  bool pass_back(const Node& caller, const ForwardedPointer& forwarding) {
    const PointerUse learnt = in_callers_terms(caller, forwarding, use_in_callee(caller, forwarding));
    const PointerSource& source = forwarding.source;
    PointerUse& known = source.field.empty() ? parameters[&caller].at(source.parameter) : fields[source.field];
    const PointerUse before = known;
    known.merge(learnt);
    return known != before;
  }

  PointerUse use_in_callee(const Node& caller, const ForwardedPointer& forwarding) const {
    const std::vector<const Node*> callees = graph_.resolve(*caller.index, forwarding.callee);
    const auto callee = callees.size() == 1 ? parameters.find(callees.front()) : parameters.end();
    if (callee != parameters.end() && forwarding.position < callee->second.size())
      return callee->second[forwarding.position];
    PointerUse unknown;
    unknown.add(Use::Escapes);
    unknown.bounded_by = {{forwarding.position + 1, kUnknownFactor}};
    return unknown;
  }

  static PointerUse in_callers_terms(const Node& caller, const ForwardedPointer& forwarding, const PointerUse& use) {
    PointerUse learnt = use.seen_by_caller(forwarding.is_shifted, forwarding.bounds);
    for (const ForwardedPointer& beside : caller.definition->forwardings) {
      if (beside.call != forwarding.call || beside.source == forwarding.source) continue;
      if (!beside.source.field.empty() || !forwarding.source.field.empty()) continue;
      if (use.ordered_with.contains(beside.position)) learnt.ordered_with.insert(beside.source.parameter);
      if (use.equated_with.contains(beside.position) && !beside.is_shifted && !forwarding.is_shifted) {
        learnt.equated_with.insert(beside.source.parameter);
      }
    }
    return learnt;
  }

  const Graph& graph_;
};

void add_if_public_global(const Node& node, Subject& subject) {
  const Function& function = node.definition->function;
  const bool is_known = std::ranges::count(subject.public_globals, function.symbol, &PublicGlobal::symbol) > 0;
  if (function.kind == Function::Kind::Variable && function.is_public && node.symbol->is_mutable && !is_known) {
    subject.public_globals.push_back({function.name, function.symbol, {shapes_of(node), function.result}});
  }
}

void add_definition(const Node& node, Subject& subject) {
  const Definition& definition = *node.definition;
  subject.members_named.insert(definition.members_named.begin(), definition.members_named.end());
  subject.open_enums.insert(definition.open_enums.begin(), definition.open_enums.end());
  subject.sets_errno |= definition.sets_errno;
  subject.has_folded_fault |= definition.has_folded_fault;
  subject.depends_on_line |= definition.uses_line;
  subject.literals.integers.insert(definition.literals.integers.begin(), definition.literals.integers.end());
  subject.literals.reals.insert(definition.literals.reals.begin(), definition.literals.reals.end());
  subject.literals.strings.insert(definition.literals.strings.begin(), definition.literals.strings.end());
  add_if_public_global(node, subject);
}

void add_links(const Node& node, Subject& subject) {
  for (const auto& [reference, targets] : node.links) {
    if (targets.size() > 1) subject.ambiguous_symbols.insert(reference->name);
    if (!targets.empty()) continue;
    // Old C declares the library's functions for itself, or not at all. POSIX has no header for environ.
    const bool is_systems = !node.index->declared_by_project.contains(reference->name) ||
                            reference->name == "environ" ||
                            (node.index->unit.language == Language::C && libc::is_ordinary(reference->name));
    subject.sets_errno |= is_systems && libc::reports_through_errno(reference->name);
    (is_systems ? subject.system_symbols : subject.undefined_symbols).insert(reference->name);
  }
}

// All that can run without being named, however far away, by identity.
std::map<std::string, const Node*> unnamed_in_reach(const Node& entry) {
  std::map<std::string, const Node*> unnamed;
  std::set<const Node*> seen;
  for (const Node* node : reach_of(entry, /*through_indirect_calls=*/true)) {
    for (const Node* code : node->unnamed) {
      if (seen.insert(code).second) unnamed.emplace(code->identity(), code);
    }
  }
  return unnamed;
}

// Whether the IR tells all that the node does.
bool is_beyond_doubt(const Node& node) {
  const auto is_ambiguous = [](const Node::Link& link) { return link.targets.size() > 1; };
  return !node.index->unit.doubt && std::ranges::none_of(node.links, is_ambiguous) &&
         (node.definition == nullptr || !node.definition->has_folded_fault);
}

// Those that win the link: a strong one over any that is weak.
std::vector<const Node*> linked_definitions(const Graph& graph, const std::string& symbol) {
  const std::vector<const Node*>& all = graph.exported(symbol);
  return all.empty() ? all : graph.resolve(*all.front()->index, symbol);
}

// Empty if the program has no such global.
std::string initial_value_of(const Graph& graph, const std::string& symbol) {
  std::string value;
  for (const Node* node : linked_definitions(graph, symbol)) {
    value += node->symbol->digest;
    for (const Node::Link& link : node->links) {
      const bool is_literal = !link.targets.empty() && link.targets.front()->symbol->is_anonymous;
      value += is_literal ? link.targets.front()->fingerprint : link.reference->name;
    }
  }
  return value;
}

Both<ChangedUnnamedCode> changed_unnamed_code(const Both<const Node*>& entries) {
  const auto unnamed = for_both([&](Side side) { return unnamed_in_reach(*entries[side]); });
  if (!std::ranges::equal(std::views::keys(unnamed.before), std::views::keys(unnamed.after))) return {};
  Both<ChangedUnnamedCode> changed;
  for (const Side side : kSides) {
    for (const auto& [identity, node] : unnamed[side]) {
      if (node->fingerprint == unnamed[other(side)].at(identity)->fingerprint) continue;
      if (node->symbol->call_type.empty()) return {};
      changed[side].entries.push_back({node->symbol->name, unit_of(*node)});
    }
    std::set<const UnitIndex*> units;
    for (const Node* node : reach_of(*entries[side], /*through_indirect_calls=*/true)) {
      if (!is_beyond_doubt(*node)) return {};
      if (units.insert(node->index.get()).second) changed[side].units.push_back(unit_of(*node));
    }
  }
  return changed;
}

// The `void *` of zip_checksum is no handle of zip_create's, if it is read as a buffer and never as a struct.
ShapeId shape_as_used(const Parameter& parameter, const ShapeTable& shapes) {
  const Shape& declared = shapes[parameter.shape];
  if (!declared.alias().ends_with('*') || !parameter.use.has(Use::Roams) || parameter.use.has(Use::Recast) ||
      parameter.use.has(Use::Rewound) || parameter.use.has(Use::Freed) || parameter.use.bounded_by.empty())
    return parameter.shape;
  const auto is_plain = [&](const Shape& shape) { return shape.name == declared.name && shape.alias().empty(); };
  return std::ranges::find_if(shapes, is_plain) - shapes.begin();
}

}  // namespace

Subject Program::subject_of(const Node& entry) const {
  Subject subject{.function = entry.definition->function,
                  .shapes = shapes_of(entry),
                  .library_built = library_built_,
                  .suppliers = suppliers_};
  const std::vector<const Node*> reach = reach_of(entry, false);
  std::set<const UnitIndex*> units;
  std::set<std::string> unnamed;
  for (const Node* node : reach) {
    if (units.insert(node->index.get()).second) subject.units.push_back(unit_of(*node));
    if (node->definition != nullptr) add_definition(*node, subject);
    add_links(*node, subject);
    for (const auto& [reference, targets] : node->links) {
      if (targets.empty() && subject.undefined_symbols.contains(reference->name))
        add_import(*node, reference->name, subject);
    }
    for (const Node* code : node->unnamed) unnamed.insert(code->identity() + code->fingerprint);
    subject.has_mutable_globals |= node->symbol->is_mutable;
    subject.has_private_state |=
        node->symbol->is_mutable && (node->definition == nullptr || !node->definition->function.is_public);
    subject.has_assembly |= node->symbol->has_assembly;
  }
  subject.unnamed_code = Digest().add(std::vector(unnamed.begin(), unnamed.end())).hex();

  for (const Node* node : reach_of(entry, true)) {
    if (node->definition == nullptr || node->definition->function.role != Function::Role::Destructor) continue;
    const std::string& name = node->definition->function.name;
    subject.destroyed.insert(name.substr(0, name.rfind("::")));
  }

  // Each unit's own definition wins in the graph, but once they are linked together only one can.
  for (const Node* node : reach) {
    const auto competes = [&](const Node* other) {
      return units.contains(other->index.get()) && other->symbol->linkage == node->symbol->linkage &&
             other->fingerprint != node->fingerprint && !other->is_copy_of(*node);
    };
    if (node->definition != nullptr && std::ranges::any_of(graph_.exported(node->symbol->name), competes)) {
      subject.ambiguous_symbols.insert(node->symbol->name);
    }
  }

  UseSolver uses(graph_, reach);
  subject.field_uses = std::move(uses.fields);
  for (std::size_t i = 0; i < subject.function.parameters.size(); ++i) {
    Parameter& parameter = subject.function.parameters[i];
    parameter.use = uses.parameters[&entry][i];
    parameter.shape = shape_as_used(parameter, *subject.shapes);
  }
  return subject;
}

Subject Program::subject_of(const Callable& callable) const {
  if (callable.node != nullptr) return subject_of(*callable.node);
  Subject subject{.function = *callable.function,
                  .shapes = {callable.index, &callable.index->shapes},
                  .units = {{callable.index, &callable.index->unit}},
                  .library_built = library_built_,
                  .suppliers = suppliers_};
  // Nothing is known of the code that will run.
  for (Parameter& parameter : subject.function.parameters) {
    parameter.use.add(Use::Escapes);
    parameter.use.bounded_by[&parameter - subject.function.parameters.data() + 1] = kUnknownFactor;
  }
  return subject;
}

// A stub must not stand in for code that is there, but that equiv has not compiled.
void Program::add_import(const Node& user, const std::string& symbol, Subject& subject) const {
  const auto symbol_of = [](const Import& import) { return import.function.symbol; };
  const auto declared = std::ranges::find(user.index->bodiless, symbol, &Function::symbol);
  if (declared == user.index->bodiless.end() || std::ranges::count(subject.imports, symbol, symbol_of) > 0 ||
      toolchain::is_in_c_library(symbol))
    return;
  const std::string word = spelling_of(symbol).word;
  const auto is_broken_and_has_it = [&](const auto& index) {
    return !index->error.empty() && mentions(tree_.text(index->unit.path), word);
  };
  const auto is_foreign_and_has_it = [&](const std::string& path) {
    return kind_of(path) == FileKind::Foreign && mentions(tree_.text(path), word);
  };
  const bool may_have_code =
      std::ranges::any_of(units_, is_broken_and_has_it) || std::ranges::any_of(tree_.files(), is_foreign_and_has_it);
  subject.imports.push_back({*declared, shapes_of(user), unit_of(user), may_have_code});
}

void Program::add_public_global(const std::string& symbol, Subject& subject) const {
  const std::vector<const Node*> nodes = linked_definitions(graph_, symbol);
  if (nodes.empty() || nodes.front()->definition == nullptr) return;
  add_if_public_global(*nodes.front(), subject);
  const std::shared_ptr<const Unit> unit = unit_of(*nodes.front());
  if (std::ranges::count(subject.units, unit) == 0) subject.units.push_back(unit);
}

Both<Subject> subjects_of(const Both<const Program*>& programs, const Both<const Node*>& entries) {
  Both<Subject> subjects = for_both([&](Side side) { return programs[side]->subject_of(*entries[side]); });
  for (const Side side : kSides) {
    for (const PublicGlobal& global : subjects[other(side)].public_globals)
      programs[side]->add_public_global(global.symbol, subjects[side]);
    if (std::optional<Obstacle> obstacle = obstacle_to_loan(*entries[side])) {
      Unit doubted = *subjects[side].units.front();
      doubted.doubt = std::move(obstacle);
      subjects[side].units.front() = std::make_shared<const Unit>(std::move(doubted));
    }
  }
  if (subjects.before.unnamed_code != subjects.after.unnamed_code) {
    Both<ChangedUnnamedCode> changed = changed_unnamed_code(entries);
    for (const Side side : kSides) subjects[side].changed_unnamed_code = std::move(changed[side]);
  }
  // A proof gives a public global one value in both versions, which is true only if the link starts them with one.
  for (const PublicGlobal& global : subjects.after.public_globals) {
    const auto values = for_both([&](Side side) { return initial_value_of(programs[side]->graph(), global.symbol); });
    if (values.same() || values.before.empty()) continue;
    for (const Side side : kSides) {
      subjects[side].unnamed_code = Digest().add(subjects[side].unnamed_code).add(values[side]).hex();
      subjects[side].changed_unnamed_code = {};
    }
  }
  return subjects;
}

}  // namespace equiv::probe
