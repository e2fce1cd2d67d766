#include "probe/program/duplicate_symbols.h"

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "core/system/memo.h"
#include "probe/compile/linkage.h"
#include "probe/tree/spelling.h"

namespace equiv::probe {
namespace {

using Linkage = Symbol::Linkage;

// As "Entry" for "db::Entry<int>".
std::string word_of(const Shape& record) { return unqualified(record.name.substr(0, record.name.find('<'))); }

// The compiler writes a class's special members and tables, and the standard library's code for it. Such a symbol has
// no place in the project but that of the classes in its name. Only those that a source defines are returned.
std::vector<const Shape*> local_classes_in(const Node& node) {
  std::vector<const Shape*> classes;
  std::string name;
  for (const Shape& shape : node.index->shapes) {
    if (shape.home() != node.index->unit.path || kind_of(shape.home()) != FileKind::Source || word_of(shape).empty())
      continue;
    if (name.empty()) name = readable_name(node.symbol->name);
    if (mentions(name, word_of(shape))) classes.push_back(&shape);
  }
  return classes;
}

// The linker merges equal copies too, which then share any state that they hold.
bool holds_state(const Node& node) {
  const auto is_static_local = [](const Node* target) {
    return target->symbol->is_mutable && target->symbol->name.starts_with("_ZZ");
  };
  return node.symbol->is_mutable ||
         llvm::any_of(node.links, [&](const Node::Link& link) { return llvm::any_of(link.targets, is_static_local); });
}

bool is_one_definition(const DuplicateSymbol& pair) {
  return pair.first->definition != nullptr && pair.second->definition != nullptr &&
         pair.first->definition->function.file == pair.second->definition->function.file;
}

bool are_rivals(const DuplicateSymbol& pair) {
  const auto& [a, b] = pair;
  // A weak definition is meant to be replaced, and C's inline one is meant to have an external one beside it.
  const auto gives_way = [](const Node* node) {
    return node->symbol->linkage == Linkage::Weak ||
           (node->symbol->linkage == Linkage::Inline && node->index->unit.language == Language::C);
  };
  if (gives_way(a) || gives_way(b)) return false;
  if (pair.breaks_link()) return a->symbol->name != "main";
  if (a->definition != nullptr && b->definition != nullptr)
    return !is_one_definition(pair) && (a->fingerprint != b->fingerprint || holds_state(*a));
  return a->fingerprint != b->fingerprint && !(local_classes_in(*a).empty() && local_classes_in(*b).empty());
}

bool are_linked_together(const UnitIndex& a, const UnitIndex& b, const CompileCommands& commands) {
  const std::vector<Target>& targets = commands.setup().build.targets;
  const auto is_in = [](const UnitIndex& index, const Target& target) {
    return !target.stands_for_users() && llvm::is_contained(target.sources, index.unit.path);
  };
  const auto has_target = [&](const UnitIndex& index) {
    return llvm::any_of(targets, [&](const Target& target) { return is_in(index, target); });
  };
  if (has_target(a) && has_target(b))
    return llvm::any_of(targets, [&](const Target& target) { return is_in(a, target) && is_in(b, target); });
  // Where the build does not tell, all sources are, unless each is a program.
  const auto is_built = [&](const UnitIndex& index) {
    return commands.tree().kind_of(index.unit.path) == FileKind::Source && commands.is_own(index.unit.path);
  };
  return is_built(a) && is_built(b) && !(is_program(a) && is_program(b));
}

std::vector<DuplicateSymbol> clashes_in(const Graph& graph, const CompileCommands& commands) {
  std::vector<DuplicateSymbol> clashes;
  for (const Node& node : graph.nodes()) {
    if (node.symbol->linkage == Linkage::Private) continue;
    for (const Node* earlier : graph.exported(node.symbol->name)) {
      if (earlier == &node) break;
      if (const DuplicateSymbol pair{earlier, &node};
          are_rivals(pair) && are_linked_together(*earlier->index, *node.index, commands))
        clashes.push_back(pair);
    }
  }
  return clashes;
}

// Two sources that never linked together, such as those for two platforms, are known by their names, whatever they
// come to define. Old C defines a variable in a header, for any number of units. An inline clash is known by the code
// between which the linker chooses.
std::set<std::string> identity_of(const DuplicateSymbol& clash) {
  if (is_one_definition(clash)) return {clash.first->symbol->name};
  if (clash.breaks_link()) return {clash.first->index->unit.label, clash.second->index->unit.label};
  return {clash.first->symbol->name, clash.first->fingerprint, clash.second->fingerprint};
}

}  // namespace

bool DuplicateSymbol::breaks_link() const {
  return first->symbol->linkage == Linkage::Strong && second->symbol->linkage == Linkage::Strong;
}

Paths possible_rivals(const Both<const Graph*>& graphs, const IdentifierIndex& identifiers) {
  std::map<std::string, Paths> known;
  const auto definers_of = [&](const std::string& word) -> const Paths& {
    return memoised(known, word, [&] {
      return identifiers.files_with(word, FileScan::kDefining | FileScan::kDeclared, FileScan::kDefining);
    });
  };
  Paths rivals;
  for (const Node& node : graphs.after->nodes()) {
    // An edit to a header's function is judged as such. One in a source may have been an equal copy until now.
    const bool is_in_header = node.definition != nullptr && kind_of(node.definition->function.file) == FileKind::Header;
    const auto is_its_old_self = [&](const Node* old) {
      return old->index->unit.label == node.index->unit.label &&
             (old->fingerprint == node.fingerprint || (is_in_header && node.is_copy_of(*old))) &&
             old->symbol->linkage == Linkage::Inline;
    };
    if (node.symbol->linkage != Linkage::Inline ||
        llvm::any_of(graphs.before->exported(node.symbol->name), is_its_old_self))
      continue;
    if (node.definition == nullptr) {
      for (const Shape* record : local_classes_in(node))
        llvm::copy(definers_of(word_of(*record)), std::inserter(rivals, rivals.end()));
      continue;
    }
    const SymbolSpelling spelling = spelling_of(node.symbol->name);
    for (const std::string& file : definers_of(spelling.word)) {
      if (file != node.definition->function.file &&
          (spelling.scope.empty() || definers_of(spelling.scope).contains(file)))
        rivals.insert(file);
    }
  }
  return rivals;
}

std::vector<DuplicateSymbol> new_clashes(const Both<const Graph*>& graphs,
                                         const Both<const CompileCommands*>& commands) {
  std::vector<DuplicateSymbol> clashes = clashes_in(*graphs.after, *commands.after);
  if (clashes.empty()) return clashes;
  std::set<std::set<std::string>> old;
  for (const DuplicateSymbol& clash : clashes_in(*graphs.before, *commands.before)) old.insert(identity_of(clash));
  std::erase_if(clashes, [&](const DuplicateSymbol& clash) { return old.contains(identity_of(clash)); });
  return clashes;
}

std::vector<DuplicateSymbol> ended_clashes(const Both<const Graph*>& graphs,
                                           const Both<const CompileCommands*>& commands) {
  std::vector<DuplicateSymbol> clashes = new_clashes({graphs.after, graphs.before}, {commands.after, commands.before});
  std::erase_if(clashes, [](const DuplicateSymbol& clash) { return clash.breaks_link(); });
  return clashes;
}

}  // namespace equiv::probe
