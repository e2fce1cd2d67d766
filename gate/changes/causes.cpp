#include "gate/changes/causes.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/DenseMap.h>

#include "core/model/text.h"

namespace equiv::gate {
namespace {

using probe::Node;

// A macro can change a type or a constant, and a constant a type, so the likelier source is tried first.
std::optional<Cause> changed_ingredient(const Both<const Node*>& nodes) {
  std::set<std::string> used = nodes.after->definition->ingredients;
  used.insert(nodes.before->definition->ingredients.begin(), nodes.before->definition->ingredients.end());
  for (const std::string kind : {"macro", "constant", "type"}) {
    for (const std::string& key : used) {
      const auto meanings = for_both([&](Side side) {
        const auto& known = nodes[side]->index->ingredients;
        return known.contains(key) ? &known.at(key) : nullptr;
      });
      if (key.starts_with(kind) && meanings.before != nullptr && meanings.after != nullptr &&
          *meanings.before != *meanings.after)
        return Cause{kind, {std::string(trimmed(std::string_view(key).substr(kind.size())))}};
    }
  }
  return std::nullopt;
}

std::optional<Cause> changed_flags(const Both<const Node*>& nodes) {
  const auto flags = for_both([&](Side side) {
    const Flags& all = nodes[side]->index->unit.flags;
    return std::set(all.begin(), all.end());
  });
  Flags differing;
  std::ranges::set_symmetric_difference(flags.before, flags.after, std::back_inserter(differing));
  if (differing.empty()) return std::nullopt;
  return Cause{"flags", {fmt::format("{}", fmt::join(differing, " "))}};
}

// The names on the way down to the node, after the one that has no caller.
std::vector<std::string> chain_to(const Node* node, const llvm::DenseMap<const Node*, const Node*>& callers) {
  std::vector<std::string> chain;
  for (; const Node* caller = callers.at(node); node = caller) {
    // The compiler makes two functions of a constructor, one of which calls the other.
    if (caller->definition == nullptr || caller->definition->base_variant != node->symbol->name)
      chain.push_back(node->readable_name());
  }
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace

CauseFinder::CauseFinder(const Both<const probe::Program*>& programs) : programs_(programs) {
  std::unordered_set<std::string_view> old_fingerprints;
  for (const Node& node : programs.before->graph().nodes()) {
    old_fingerprints.insert(node.fingerprint);
    old_nodes_.emplace(node.identity(), &node);
  }
  for (const Node& node : programs.after->graph().nodes()) {
    if (!old_fingerprints.contains(node.fingerprint)) changed_.insert(&node);
  }
}

Cause CauseFinder::cause_of(const Both<const Node*>& nodes) {
  // The code is all the same, so some field or enumerator has moved.
  const bool is_about_layout = nodes.before->fingerprint == nodes.after->fingerprint;
  std::vector<const Node*> queue{nodes.after};
  llvm::DenseMap<const Node*, const Node*> callers{{nodes.after, nullptr}};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Node* node = queue[next];
    const Node* was = next == 0 ? nodes.before : old_version_of(*node);
    if (std::optional<Cause> cause = was != nullptr ? cause_within({was, node}, is_about_layout) : Cause()) {
      const std::vector<std::string> chain = chain_to(node, callers);
      if (cause->kind.empty() && !chain.empty())
        cause->kind = node->symbol->call_type.empty() ? "variable" : "function";
      cause->chain.insert(cause->chain.begin(), chain.begin(), chain.end());
      return *cause;
    }
    for (const Node* successor : node->successors) {
      if (!successor->symbol->is_anonymous && (is_about_layout || changed_.contains(successor)) &&
          callers.try_emplace(successor, node).second)
        queue.push_back(successor);
    }
  }
  return {};
}

const Node* CauseFinder::old_version_of(const Node& node) const {
  const auto [first, end] = old_nodes_.equal_range(node.identity());
  const auto in_same_unit = std::find_if(
      first, end, [&](const auto& old) { return old.second->index->unit.label == node.index->unit.label; });
  return first == end ? nullptr : (in_same_unit != end ? in_same_unit : first)->second;
}

bool has_new_code(const Both<const Node*>& nodes) {
  const auto is_same = [](const Node::Link& a, const Node::Link& b) {
    if (a.targets.empty() || b.targets.empty()) return a.reference->name == b.reference->name;
    const bool is_literal = a.targets.front()->symbol->is_anonymous;
    return a.targets.front()->fingerprint == b.targets.front()->fingerprint ||
           (!is_literal && a.reference->name == b.reference->name);
  };
  return nodes.before->symbol->digest != nodes.after->symbol->digest ||
         !std::ranges::equal(nodes.before->links, nodes.after->links, is_same);
}

// Nothing if the cause lies further on; an empty one if it is an edit to this definition.
std::optional<Cause> CauseFinder::cause_within(const Both<const Node*>& nodes, bool is_about_layout) {
  if (!is_about_layout && !has_new_code(nodes)) return std::nullopt;
  const bool has_text = nodes.before->definition != nullptr && nodes.after->definition != nullptr;
  if (!has_text) return is_about_layout ? std::nullopt : std::optional(Cause());
  if (!for_both([&](Side side) { return words_in(nodes[side]->definition->function, side); }).same()) return Cause();
  std::optional<Cause> cause = changed_ingredient(nodes);
  if (cause || is_about_layout) return cause;
  return changed_flags(nodes).value_or(Cause());
}

std::vector<std::string_view> CauseFinder::words_in(const Function& function, Side side) {
  const auto [file, is_new] = tokens_[side].try_emplace(function.file);
  if (is_new) file->second = code_tokens_of(programs_[side]->tree().text(function.file));
  std::vector<std::string_view> words;
  for (auto token = std::ranges::lower_bound(file->second, function.line, {}, &Token::line);
       token != file->second.end() && token->line <= function.last_line; ++token)
    words.push_back(token->text);
  return words;
}

}  // namespace equiv::gate
