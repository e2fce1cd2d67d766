#include "probe/program/api_index.h"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "core/model/rules.h"
#include "core/model/text.h"
#include "probe/compile/injected_source.h"

namespace equiv::probe {
namespace {

constexpr std::size_t kMostCallables = 400;
constexpr int kRingsOfUsers = 2;

const std::string& name_of(const Shape& shape) { return shape.alias().empty() ? shape.name : shape.alias(); }

bool may_point_elsewhere(const Shape& shape) {
  return shape.is<layout::Pointer, layout::Unknown, layout::Union, layout::Object>();
}

// The struct that it sets up, if its name says that it does.
const Shape* initialised_by(const Function& function, const ShapeTable& shapes) {
  const auto says_so = [](const std::string& word) { return word.starts_with("init"); };
  if (function.parameters.empty() || std::ranges::none_of(words_of(function.name), says_so)) return nullptr;
  const Shape& first = shapes[function.parameters.front().shape];
  const bool is_writable = first.is<layout::Pointer>() && !first.points_to_const();
  return is_writable && shapes[first.element()].is<layout::Record>() ? &shapes[first.element()] : nullptr;
}

// A struct that is cast to another is the head of something larger, however plain it looks.
void add_headers_in(const Function& function, const ShapeTable& shapes, std::set<std::string>& names) {
  for (const Parameter& parameter : function.parameters) {
    const Shape& shape = shapes[parameter.shape];
    if (shape.is<layout::Pointer>() && shapes[shape.element()].is<layout::Record>() && parameter.use.has(Use::Recast))
      names.insert(shapes[shape.element()].name);
  }
}

// The types in it that may be objects. A struct that is small plain data is not.
void add_objects_in(const ShapeTable& shapes, ShapeId id, bool is_passed_by_address, const std::set<std::string>& known,
                    std::vector<const Shape*>& objects) {
  constexpr std::uint64_t kLargestPlain = 8 << 10;
  const Shape& shape = shapes[id];
  const bool is_record = shape.is<layout::Record>() && !shape.home().empty();
  const bool is_private = is_record && is_passed_by_address && kind_of(shape.home()) == FileKind::Source;
  if (shape.is<layout::Object>() || shape.is_called_private() || !shape.alias().empty() || known.contains(shape.name) ||
      (is_record && (is_private || shape.size > kLargestPlain || holds_any(shapes, id, may_point_elsewhere)))) {
    objects.push_back(&shape);
  } else if (shape.is<layout::Pointer>()) {
    add_objects_in(shapes, shape.element(), true, known, objects);
  } else if (shape.is<layout::Container, layout::Tuple, layout::Variant>()) {
    for (const ShapeId part : shape.parts()) add_objects_in(shapes, part, false, known, objects);
  }
}

struct Signature {
  std::vector<const Shape*> taken;
  std::vector<const Shape*> returned;
};

Signature objects_in(const Function& function, const ShapeTable& shapes, const std::set<std::string>& known) {
  Signature signature;
  add_objects_in(shapes, function.result, false, known, signature.returned);
  for (const Parameter& parameter : function.parameters) {
    const Shape& shape = shapes[parameter.shape];
    const bool is_received = shape.is<layout::Pointer>() && shapes[shape.element()].is<layout::Pointer>();
    add_objects_in(shapes, parameter.shape, false, known, is_received ? signature.returned : signature.taken);
  }
  return signature;
}

std::string scope_of(const Function& function) { return function.name.substr(0, function.name.rfind("::")); }

// In C++, a string class may be taken by every function there is. Its own are those that are declared with it.
bool is_declared_with(const Callable& callable, const Shape& type) {
  const Function& function = *callable.function;
  if (callable.index->unit.language == Language::C) return true;
  if (function.kind == Function::Kind::Method) return function.class_in(callable.index->shapes).home() == type.home();
  return !type.is<layout::Object>() || type.size == 0 || function.header == type.home() ||
         fs::path(function.file).stem() == fs::path(type.home()).stem();
}

std::string key_of(const Function& function, bool is_private) {
  return (is_private ? function.file : "") + ':' + function.symbol;
}

bool is_private_global(const Node& node) {
  return node.symbol->is_mutable && (node.definition == nullptr || !node.definition->function.is_public);
}

}  // namespace

ApiIndex::ApiIndex(const Tree& tree, const UnitIndexes& units, const Graph& graph) : graph_(graph) {
  const auto is_for_callers = [&](const Function& function) {
    return (function.kind == Function::Kind::Free || function.kind == Function::Kind::Method) && !function.is_guarded &&
           (function.is_public || function.kind == Function::Kind::Method || is_stated(function)) &&
           function.name != "main" && tree.owner_of(function.file) == Owner::Library;
  };
  for (const Node& node : graph.nodes()) {
    if (node.definition == nullptr || !is_for_callers(node.definition->function)) continue;
    const Function& function = node.definition->function;
    functions_[key_of(function, node.symbol->linkage == Symbol::Linkage::Private)].push_back(
        {&function, node.index, &node});
    if (const Shape* context = initialised_by(function, node.index->shapes)) known_objects_.insert(context->name);
    add_headers_in(function, node.index->shapes, known_objects_);
  }
  for (const auto& index : units) {
    known_objects_.merge(stated_types_in(index->unit));
    for (const Function& function : index->bodiless) {
      // What is merely declared here is either among the nodes, or defined nowhere.
      const bool has_no_code = function.is_virtual || !function.symbol.starts_with("_Z");
      if (!index->error.empty() || function.kind != Function::Kind::Method || !has_no_code || !is_for_callers(function))
        continue;
      // Nobody uses a struct whose pointers are still null.
      const auto is_pointer = [&](const layout::Field& field) {
        return index->shapes[field.shape].is<layout::Pointer>();
      };
      if (function.parameters.empty() && std::ranges::any_of(index->shapes[function.result].fields(), is_pointer))
        continue;
      Copies& copies = functions_[key_of(function, false)];
      if (copies.empty() || copies.front().node == nullptr) copies.push_back({&function, index});
    }
  }
  for (const auto& [key, copies] : functions_) add(copies);
}

void ApiIndex::add(const Copies& copies) {
  const Callable& callable = copies.front();
  const ShapeTable& shapes = callable.index->shapes;
  const auto api_of = [&](const Shape& type) -> Api& {
    Api& api = apis_[name_of(type)];
    if (api.home.empty() || kind_of(api.home) == FileKind::Source) api.home = type.home();
    for (const layout::Base& base : or_default(type.get_if<layout::Object>()).bases) {
      api.kin.insert(shapes[base.shape].name);
      apis_[shapes[base.shape].name].kin.insert(type.name);
    }
    return api;
  };
  const auto [taken, returned] = objects_in(*callable.function, shapes, known_objects_);
  if (is_stated(*callable.function)) {
    for (const auto* types : {&taken, &returned}) {
      for (const Shape* type : *types) api_of(*type).stated.push_back(&copies);
    }
    return;
  }
  for (const Shape* type : taken) {
    if (is_declared_with(callable, *type)) api_of(*type).users.push_back(&copies);
  }
  for (const Shape* type : returned) {
    Api& api = api_of(*type);
    (is_declared_with(callable, *type) ? api.makers : api.finders).push_back(&copies);
  }
}

const std::vector<const ApiIndex::Copies*>& ApiIndex::sharers_of(const Node& global) const {
  const auto [known, is_new] = sharers_.try_emplace(&global);
  if (!is_new) return known->second;
  if (users_.empty()) {
    for (const Node& node : graph_.nodes()) {
      for (const Node::Link& link : node.links) {
        for (const Node* target : link.targets) users_.emplace(target, &node);
      }
    }
  }
  std::map<std::string, const Copies*> found;
  std::unordered_set<const Node*> seen{&global};
  for (std::vector<const Node*> pending{&global}; !pending.empty();) {
    const Node& node = *pending.back();
    pending.pop_back();
    if (node.definition != nullptr) {
      const auto listed =
          functions_.find(key_of(node.definition->function, node.symbol->linkage == Symbol::Linkage::Private));
      if (listed != functions_.end()) found.emplace(listed->first, &listed->second);
    }
    for (auto [edge, end] = users_.equal_range(&node); edge != end; ++edge) {
      // Callers further off can do nothing to it that those in its own file cannot.
      if (edge->second->index == global.index && seen.insert(edge->second).second) pending.push_back(edge->second);
    }
  }
  for (const auto& [key, copies] : found) known->second.push_back(copies);
  return known->second;
}

RelatedApi ApiIndex::around(const Node& entry, const std::set<const Callable*>& sharers) const {
  return around_all({&entry}, sharers);
}

std::vector<RelatedApi> ApiIndex::around_each(const std::vector<const Node*>& entries) const {
  std::map<std::tuple<const UnitIndex*, Function::Kind, std::string, bool, std::string>, std::vector<const Node*>>
      groups;
  for (const Node* entry : entries) {
    const Function& function = entry->definition->function;
    const bool is_scoped = !function.is_public && function.name.find("::") != std::string::npos;
    groups[{entry->index.get(), function.kind, function.header, function.is_public,
            is_scoped ? scope_of(function) : ""}]
        .push_back(entry);
  }
  std::vector<RelatedApi> all;
  for (const auto& [key, group] : groups) all.push_back(around_all(group, {}));
  return all;
}

RelatedApi ApiIndex::around_all(const std::vector<const Node*>& entries,
                                const std::set<const Callable*>& sharers) const {
  const Node& entry = *entries.front();
  const Function& judged = entry.definition->function;
  RelatedApi found;
  if (judged.kind != Function::Kind::Free && judged.kind != Function::Kind::Method) return found;
  std::deque<std::pair<std::string, int>> types;  // those still to look at, each with its ring
  const auto add_type = [&](const std::string& name, int ring) {
    if (apis_.contains(name) && found.types.insert(name).second) types.emplace_back(name, ring);
  };
  const auto add_types_of = [&](const Function& function, const ShapeTable& shapes, int ring) {
    const auto [taken, returned] = objects_in(function, shapes, known_objects_);
    for (const Shape* type : taken) add_type(name_of(*type), ring);
    for (const Shape* type : returned) add_type(name_of(*type), ring);
  };
  std::map<const Copies*, const Callable*> taken;
  const auto take = [&](const Copies* copies, int ring) -> const Callable* {
    const Function& function = *copies->front().function;
    const bool is_allowed = function.is_public || is_stated(function) ||
                            (!judged.is_public && scope_of(function) == scope_of(judged)) ||
                            (!judged.is_public && ring == 0 && function.kind == Function::Kind::Method);
    if (!is_allowed || function.symbol == judged.symbol || found.callables.size() >= kMostCallables * entries.size())
      return nullptr;
    const auto near = std::ranges::find(*copies, entry.index, &Callable::index);
    const auto [known, is_new] = taken.try_emplace(copies, near != copies->end() ? &*near : &copies->front());
    if (!is_new) return known->second;
    found.callables.push_back(known->second);
    add_types_of(function, copies->front().index->shapes, ring + 1);
    return known->second;
  };
  // What the type's own header declares is meant for its callers. What another does, or none, may not be.
  const auto take_all = [&](const std::vector<const Copies*>& list, const std::string& home, int ring) {
    const auto standing = [&](const Copies* copies) {
      const Function& function = *copies->front().function;

      return function.header.empty() ? 0 : (function.header == home || function.header == judged.header ? 2 : 1);
    };
    int best = 0;
    const auto is_method = [](const Copies* copies) {
      return copies->front().function->kind == Function::Kind::Method;
    };
    for (const Copies* copies : list) best = is_method(copies) ? best : std::max(best, standing(copies));
    for (const Copies* copies : list) {
      if (is_method(copies) || standing(copies) == best) take(copies, ring);
    }
  };

  for (const Node* one : entries) add_types_of(one->definition->function, one->index->shapes, 0);
  for (const Node* node : reach_of(entries, false)) {
    if (!is_private_global(*node)) continue;
    for (const Copies* copies : sharers_of(*node)) {
      if (const Callable* callable = take(copies, kRingsOfUsers - 1)) found.share_state.insert(callable);
    }
  }
  for (const Callable* sharer : sharers) {
    const auto own = functions_.find(key_of(*sharer->function, false));
    if (own != functions_.end()) take(&own->second, kRingsOfUsers - 1);
  }
  for (; !types.empty(); types.pop_front()) {
    const auto [name, ring] = types.front();
    const Api& api = apis_.at(name);
    for (const Copies* copies : api.stated) take(copies, ring);
    take_all(api.makers, api.home, ring);
    if (ring < kRingsOfUsers) take_all(api.users, api.home, ring);
    const auto is_from_nothing = [](const Copies* copies) { return !copies->front().function->has_receiver(); };
    if (std::ranges::none_of(api.makers, is_from_nothing)) take_all(api.finders, api.home, ring + 1);
    for (const std::string& kin : api.kin) add_type(kin, ring);
  }
  return found;
}

}  // namespace equiv::probe
