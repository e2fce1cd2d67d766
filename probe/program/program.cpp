#include "probe/program/program.h"

#include <algorithm>

#include "core/model/rules.h"
#include "core/model/text.h"
#include "probe/ast/naming.h"
#include "probe/compile/cross.h"
#include "probe/compile/loader.h"

namespace equiv::probe {
namespace {

// The record that lies `levels` pointers behind a type, if there is one.
const Shape* record_behind(const ShapeTable& shapes, ShapeId id, int levels) {
  for (; levels > 0 && shapes[id].is<layout::Pointer>(); --levels) id = shapes[id].element();
  return levels == 0 && shapes[id].is<layout::Record>() && !shapes[id].home().empty() ? &shapes[id] : nullptr;
}

// A record that the API both hands out and takes back is a handle, whose fields are not for callers to fill or to
// read, unless it is mere data in a header.
std::set<std::string> find_library_built(const std::vector<const Node*>& entries) {
  std::set<std::string> made;
  std::set<std::string> taken;
  for (const Node* entry : entries) {
    const Function& function = entry->definition->function;
    if (!function.is_public || function.kind == Function::Kind::Variable || function.role != Function::Role::Ordinary)
      continue;
    const ShapeTable& shapes = entry->index->shapes;
    std::set<const Shape*> inputs;
    std::set<const Shape*> outputs{record_behind(shapes, function.result, 1)};
    // So is a pointer to char or void that has a name of its own, and something behind it that the name hides.
    if (!shapes[function.result].alias().empty()) made.insert(shapes[function.result].alias());
    for (const Parameter& parameter : function.parameters) {
      const Shape& shape = shapes[parameter.shape];
      const bool is_void = !shape.alias().empty() && shapes[shape.element()].is<layout::Void>();
      if (parameter.use.has(Use::Rewound) || parameter.use.has(Use::Recast) ||
          (is_void && parameter.use.has(Use::Freed)))
        taken.insert(shape.alias());
      inputs.insert(record_behind(shapes, parameter.shape, 1));
      outputs.insert(record_behind(shapes, parameter.shape, 2));
    }
    for (const Shape* record : inputs) {
      if (record != nullptr) taken.insert(record->name);
    }
    for (const Shape* record : outputs) {
      if (record == nullptr || inputs.contains(record)) continue;
      const auto is_pointer = [&](const layout::Field& field) { return shapes[field.shape].is<layout::Pointer>(); };
      if (entry->index->private_records.contains(record->name) || std::ranges::any_of(record->fields(), is_pointer)) {
        made.insert(record->name);
      }
    }
  }
  std::erase_if(made, [&](const std::string& name) { return !taken.contains(name); });
  return made;
}

UnitIndexes with_internals_demoted(UnitIndexes units, const IsInternal& is_internal) {
  if (!is_internal) return units;
  for (auto& index : units) {
    std::shared_ptr<UnitIndex> copy;
    for (std::size_t i = 0; i < index->definitions.size(); ++i) {
      if (!index->definitions[i].function.is_public || !is_internal(*index, index->definitions[i])) continue;
      if (copy == nullptr) copy = std::make_shared<UnitIndex>(*index);
      copy->definitions[i].function.is_public = false;
      copy->definitions[i].is_demoted = true;
    }
    if (copy != nullptr) index = std::move(copy);
  }
  return units;
}

// A project may ship its self-test, for `app --run-tests` to call. Its code then counts as that caller's own.
void drop_self_tests(std::vector<const Node*>& entries) {
  std::set<std::string_view> files;
  for (const Node* entry : entries) {
    const Function& function = entry->definition->function;
    if (has_word(function.name, "tests testsuite selftest") && is_named_as_test(function.file))
      files.insert(function.file);
  }
  const auto is_ordinary = [](const Node* entry) {
    return entry->definition->function.kind != Function::Kind::Initialiser;
  };
  for (const Node* entry : entries) {
    if (entry->definition->function.is_public && is_ordinary(entry)) files.erase(entry->definition->function.file);
  }
  std::erase_if(entries, [&](const Node* entry) {
    return is_ordinary(entry) && files.contains(entry->definition->function.file);
  });
}

UnitIndexes load_whole(const CompileCommands& commands, Indexer& indexer) {
  const IdentifierIndex identifiers({&commands.tree()}, indexer.jobs());
  Loader loader({&commands}, identifiers, indexer);
  loader.load_everything();
  while (loader.load_missing()) {
  }
  return loader.units(0);
}

}  // namespace

Program::Program(const Tree& tree, const UnitIndexes& units, const IsInternal& is_internal)
    : tree_(tree),
      units_(with_internals_demoted(with_reexports_public(units), is_internal)),
      graph_(units_),
      api_index_(tree, units_, graph_) {
  for (const Node& node : graph_.nodes()) {
    if (node.symbol->linkage != Symbol::Linkage::Private && !has_target_ir(node.index->unit))
      suppliers_->try_emplace(node.symbol->name, node.index, &node.index->unit);
    if (node.definition == nullptr) continue;
    const Function& function = node.definition->function;
    // An internal variable or template matters only through the functions that use it.
    const bool has_no_code = function.kind == Function::Kind::Variable || function.kind == Function::Kind::Template;
    if ((has_no_code && !function.is_public) || is_stated(function)) continue;
    if (tree.owner_of(function.file) == Owner::Library) entries_.push_back(&node);
  }
  drop_self_tests(entries_);
  library_built_ = find_library_built(entries_);
  for (const auto& index : units_) {
    if (!index->error.empty()) continue;
    for (const auto& [path, lines] : index->inactive_lines) {
      std::erase_if(inactive_lines_.try_emplace(path, lines).first->second,
                    [&](std::uint32_t line) { return !lines.contains(line); });
    }
  }
}

Program::Program(const CompileCommands& commands, Indexer& indexer)
    : Program(commands.tree(), load_whole(commands, indexer)) {}

Program::Program(const Tree& tree, Indexer& indexer)
    : Program(CompileCommands(tree, {.stated = {.common = indexer.flags()}}), indexer) {}

std::shared_ptr<const ShapeTable> shapes_of(const Node& node) { return {node.index, &node.index->shapes}; }

}  // namespace equiv::probe
