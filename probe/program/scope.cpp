#include "probe/program/scope.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/model/layout.h"
#include "core/model/text.h"
#include "core/system/timing.h"
#include "probe/program/duplicate_symbols.h"
#include "probe/program/graph.h"
#include "probe/program/program.h"
#include "probe/tree/lexer.h"
#include "probe/tree/spelling.h"

namespace equiv::probe {
namespace {

using Linkage = Symbol::Linkage;
using Nodes = std::unordered_set<const Node*>;

std::string last_word_of(const std::string& name) { return name.substr(name.find_last_of(":~") + 1); }

// The nodes, and all that reach one of them.
Nodes with_predecessors(Nodes nodes, const Graph& graph) {
  if (nodes.empty()) return nodes;
  std::unordered_multimap<const Node*, const Node*> predecessors;
  for (const Node& node : graph.nodes()) {
    for (const Node* successor : node.successors) predecessors.emplace(successor, &node);
  }
  for (std::vector pending(nodes.begin(), nodes.end()); !pending.empty();) {
    auto [edge, end] = predecessors.equal_range(pending.back());
    pending.pop_back();
    for (; edge != end; ++edge) {
      if (nodes.insert(edge->second).second) pending.push_back(edge->second);
    }
  }
  return nodes;
}

// What may behave otherwise in the other version, or is not there.
Nodes affected_in(const Graph& graph, const Graph& other, const std::set<std::string>& moved) {
  std::unordered_multimap<std::string, const Node*> partners;
  std::unordered_set<std::string_view> fingerprints;
  for (const Node& node : other.nodes()) {
    partners.emplace(node.identity(), &node);
    fingerprints.insert(node.fingerprint);
  }
  Nodes changed;
  Nodes laid_out_anew;
  for (const Node& node : graph.nodes()) {
    const auto [first, end] = partners.equal_range(node.identity());
    if (first == end) {
      if (node.symbol->serves_other_units() || (node.definition != nullptr && !fingerprints.contains(node.fingerprint)))
        changed.insert(&node);
      continue;
    }
    const auto in_same_unit = std::find_if(
        first, end, [&](const auto& partner) { return partner.second->index->unit.label == node.index->unit.label; });
    const Node& partner = *(in_same_unit != end ? in_same_unit : first)->second;
    // One that has become weak or strong may now lose to a definition in another unit, or win. One that has
    // become inline no longer serves other units.
    const bool is_ranked_anew = node.symbol->linkage != partner.symbol->linkage;
    if (node.fingerprint != partner.fingerprint || is_ranked_anew) changed.insert(&node);
    if (node.definition == nullptr || partner.definition == nullptr) continue;
    const auto has_moved = [&](const std::string& member) { return moved.contains(member); };
    if (std::ranges::any_of(node.definition->members_named, has_moved) ||
        !layouts_agree({&node.definition->function, &partner.definition->function},
                       {shapes_of(node), shapes_of(partner)}))
      laid_out_anew.insert(&node);
  }
  changed.merge(with_predecessors(std::move(laid_out_anew), graph));
  return changed;
}

const Shape& behind_pointers(const ShapeTable& shapes, ShapeId id) {
  while (shapes[id].is<layout::Pointer>()) id = shapes[id].element();
  return shapes[id];
}

// C++ calls members and operators without naming them, and a template finds a function through a class that it takes.
bool may_be_called_unnamed(const Node& node) {
  if (!node.symbol->name.starts_with("_Z")) return false;
  if (node.definition == nullptr) return true;
  const Function& function = node.definition->function;
  // A header can also give an internal function a public name without naming it.
  return !function.is_public || function.kind != Function::Kind::Free || function.is_friend ||
         function.name.find("operator") != std::string::npos ||
         std::ranges::any_of(function.parameters, [&](const Parameter& parameter) {
           const Shape& target = behind_pointers(node.index->shapes, parameter.shape);
           return target.is<layout::Record, layout::Enum>() || target.is_opaque();
         });
}

// A virtual function is called by its name, unless it is a destructor. Any other address can go anywhere.
bool has_address_kept(const Nodes& nodes, const Graph& graph) {
  return std::ranges::any_of(graph.nodes(), [&](const Node& holder) {
    const bool is_virtual_table = holder.symbol->name.starts_with("_ZTV") || holder.symbol->name.starts_with("_ZTC");
    return std::ranges::any_of(holder.links, [&](const Node::Link& link) {
      return !link.reference->is_only_called && std::ranges::any_of(link.targets, [&](const Node* target) {
        if (!nodes.contains(target) || target->symbol->call_type.empty()) return false;
        return !is_virtual_table || target->definition == nullptr ||
               target->readable_name().find('~') != std::string::npos;
      });
    });
  });
}

// Whether no other unit can give the name another meaning. In old C, one can for a variable.
bool is_settled(const Node& user, const Node& target) {
  const Symbol& symbol = *target.symbol;
  return target.index == user.index &&
         (!symbol.serves_other_units() || (symbol.linkage == Linkage::Strong && !symbol.is_mutable));
}

// What one round has found wanting.
struct Needs {
  std::map<std::string, bool> users;  // by word: whether it may be called without being named
  std::set<std::string> definitions;
  std::set<std::string> missing;  // those of them that the project declares and no loaded unit defines
  std::set<std::string> types;
  std::set<std::string> sections;  // by the symbol at which each starts
  Paths rivals;
  bool everything = false;

  void add_users_of(const Nodes& nodes) {
    for (const Node* node : nodes) {
      const Linkage linkage = node->symbol->linkage;
      if (!node->symbol->section.empty()) sections.insert("__start_" + node->symbol->section);
      // A member of a private class may override one of a public base.
      const bool is_method = node->definition != nullptr && node->definition->function.kind == Function::Kind::Method;
      if ((linkage == Linkage::Private && !is_method) || (node->definition == nullptr && linkage == Linkage::Inline))
        continue;
      const SymbolSpelling spelling = spelling_of(node->symbol->name);
      users[spelling.word] |= may_be_called_unnamed(*node);
      // Its symbol may be a label of the source's choosing.
      if (node->definition != nullptr && spelling.word != "operator")
        users[last_word_of(node->definition->function.name)] |= may_be_called_unnamed(*node);
    }
  }

  void add_type(const std::string& name) { types.insert(last_word_of(name.substr(0, name.find('<')))); }

  // Whether a type in its signature is a handle depends on what the rest of the library does with it.
  void add_types_of(const Node& node) {
    const Function& function = node.definition->function;
    const auto add = [&](ShapeId id, std::string_view spelling) {
      const ShapeTable& shapes = node.index->shapes;
      const Shape& record = behind_pointers(shapes, id);
      const bool is_handle = !shapes[id].alias().empty() && !shapes[id].alias().ends_with('*');
      if (!is_handle && !record.is<layout::Object>() &&
          (!shapes[id].is<layout::Pointer>() || !record.is<layout::Record>() || record.home().empty()))
        return;
      add_type(is_handle ? shapes[id].alias() : record.name);
      // C mostly knows a struct by a typedef.
      for (const Token& token : tokens_of(node.index->unit.language == Language::C ? spelling : "")) {
        if (token.kind == Token::Kind::Word && !is_listed(token.text, "const restrict struct union volatile"))
          types.emplace(token.text);
      }
    };
    add(function.result, function.signature.substr(0, function.signature.find('(')));
    for (const Parameter& parameter : function.parameters) add(parameter.shape, parameter.spelling);
  }

  // Returns the mutable globals that they reach.
  Nodes add_reach_of(const Nodes& nodes) {
    Nodes globals;
    for (const Node* node : reach_of(std::vector(nodes.begin(), nodes.end()), /*through_indirect_calls=*/false)) {
      if (node->symbol->is_mutable) globals.insert(node);
      for (const auto& [reference, targets] : node->links) {
        if (targets.size() == 1 && is_settled(*node, *targets.front())) continue;
        definitions.insert(reference->name);
        if (targets.empty() && node->index->declared_by_project.contains(reference->name))
          missing.insert(reference->name);
      }
    }
    return globals;
  }
};

class Explorer {
 public:
  Explorer(const Both<const CompileCommands*>& commands, const std::vector<std::string>& named,
           const IdentifierIndex& identifiers, Loader& loader)
      : commands_(commands), identifiers_(identifiers), loader_(loader) {
    for (const std::string& name : named)
      named_.insert(name.find("operator") != std::string::npos ? "operator" : last_word_of(name));
  }

  void explore() {
    loader_.load_readers(starting_points());
    while (load(survey())) {
    }
  }

 private:
  Paths starting_points() const {
    const auto trees = for_both([&](Side side) { return &commands_[side]->tree(); });
    Paths files = changed_paths(trees);
    // What two files on their own include is not in their trees.
    for (const Side side : kSides) {
      if (trees[side]->is_single_file()) files.insert(*trees[side]->files().begin());
    }
    for (const std::string& word : named_) files.merge(loader_.users_of(word, /*is_called_unnamed=*/false));
    if (commands_.before->agree_on_all(*commands_.after)) return files;
    for (const std::string& path : trees.after->files()) {
      if (std::ranges::any_of(kSides, [&](Side side) { return trees[side]->is_code(path); }) && !files.contains(path) &&
          !commands_.before->agree_on(path, *commands_.after))
        files.insert(path);
    }
    return files;
  }

  Needs survey() const {
    const TimedStep step("find what else to compile");
    const Both<UnitIndexes> units{loader_.loaded(0), loader_.loaded(1)};
    Both<std::optional<Graph>> linked;
    parallel_for(kSides.size(), loader_.jobs(), [&](std::size_t i) { linked[kSides[i]].emplace(units[kSides[i]]); });
    const Both<const Graph*> graphs{&*linked.before, &*linked.after};
    const std::set<std::string> moved = moved_members(for_both([&](Side side) { return units_of(units[side]); }));
    Needs needs{.rivals = possible_rivals(graphs, identifiers_)};
    needs.rivals.merge(possible_rivals({graphs.after, graphs.before}, identifiers_));
    for (const Side side : kSides) {
      const Graph& graph = *graphs[side];
      Nodes affected = affected_in(graph, *graphs[other(side)], moved);
      // A source that has left the build is still loaded, in case it is needed, and so looks the same in both graphs.
      for (const Node& node : graph.nodes()) {
        const std::string& path = node.index->unit.path;
        if (node.symbol->serves_other_units() && commands_[side]->is_listed_by_build(path) &&
            !commands_[other(side)]->is_in_build(path) && commands_[other(side)]->tree().files().contains(path))
          affected.insert(&node);
      }
      needs.everything |= has_address_kept(affected, graph);
      needs.add_users_of(affected);
      for (const Node& node : graph.nodes()) {
        if (node.definition == nullptr) continue;
        if (named_.contains(spelling_of(node.symbol->name).word)) affected.insert(&node);
        if (affected.contains(&node)) needs.add_types_of(node);
      }
      needs.add_reach_of(api_functions_of(affected, ApiIndex(commands_[side]->tree(), units[side], graph), needs));
      Nodes globals = needs.add_reach_of(affected);
      if (!globals.empty() && may_run_code_at_start_up(side))
        needs.add_users_of(with_predecessors(std::move(globals), graph));
    }
    return needs;
  }

  // The functions around an affected one will be run with it, so all that they call has to be there too.
  static Nodes api_functions_of(const Nodes& affected, const ApiIndex& api_index, Needs& needs) {
    std::vector<const Node*> entries;
    std::ranges::copy_if(affected, std::back_inserter(entries),
                         [](const Node* node) { return node->definition != nullptr; });
    Nodes api_functions;
    for (const RelatedApi& surroundings : api_index.around_each(entries)) {
      for (const std::string& type : surroundings.types) needs.add_type(type);
      for (const Callable* callable : surroundings.callables) {
        if (callable->node != nullptr) api_functions.insert(callable->node);
      }
    }
    return api_functions;
  }

  bool may_run_code_at_start_up(Side side) const {
    return commands_[side]->has_cxx() || !identifiers_.files_with("constructor").empty() ||
           !identifiers_.files_with("__constructor__").empty();
  }

  bool load(Needs needs) {
    Paths files = std::move(needs.rivals);
    for (const auto& user : needs.users) {
      if (followed_.insert(user).second) files.merge(loader_.users_of(user.first, user.second));
    }
    for (const std::string& start : needs.sections) {
      if (!identifiers_.files_with(start).empty() || !identifiers_.pasters_of(start).empty())
        files.merge(loader_.users_of(start, /*is_called_unnamed=*/true));
    }
    for (const std::string& type : needs.types)
      files.merge(identifiers_.files_with(type, FileScan::kDefining | FileScan::kDeclared, 0));
    std::erase_if(needs.definitions, [&](const std::string& symbol) { return !sought_.insert(symbol).second; });
    bool has_grown = needs.everything && loader_.load_everything();
    has_grown |= loader_.load_readers(files);
    has_grown |= loader_.load_definers(needs.definitions, /*to_be_sure=*/false);
    return has_grown || loader_.load_definers(needs.missing, /*to_be_sure=*/true);
  }

  const Both<const CompileCommands*>& commands_;
  const IdentifierIndex& identifiers_;
  Loader& loader_;
  std::set<std::string> named_;
  std::set<std::pair<std::string, bool>> followed_;
  std::set<std::string> sought_;
};

}  // namespace

void load_scope(const Both<const CompileCommands*>& commands, const std::vector<std::string>& named,
                const IdentifierIndex& identifiers, Loader& loader) {
  Explorer(commands, named, identifiers, loader).explore();
}

}  // namespace equiv::probe
