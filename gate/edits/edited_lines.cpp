#include "gate/edits/edited_lines.h"

#include <algorithm>
#include <ranges>

#include "core/ir/tables.h"
#include "core/model/text.h"
#include "gate/git/diff.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {
namespace {

using probe::Node;

// Of the functions and variables that count as one function's own, as all those outside the selected paths do.
constexpr std::ptrdiff_t kMostEditedCode = 200;

struct SourceLine {
  std::string_view text;
  std::vector<Token> tokens;  // without comments; none for a directive
  std::uint32_t new_line = 0;
  bool is_edited = false;
};

using SourceLines = std::map<std::uint32_t, SourceLine>;

SourceLines lines_of(const Both<std::string_view>& texts, Side side) {
  SourceLines lines;
  for (const git::DiffRow& row : git::diff_lines(texts)) {
    if (!row.is_edited() || row.side() == side)
      lines[row.line[side]] = {.new_line = row.line.after, .is_edited = row.is_edited()};
  }
  std::uint32_t number = 0;
  for (const std::string_view text : split(texts[side], '\n')) lines[++number].text = text;
  const std::vector<Token> tokens = tokens_of(texts[side]);
  for (std::span<const Token> rest = tokens; !rest.empty();) {
    const bool is_directive = rest.front().text == "#";
    if (!is_directive && rest.front().kind != Token::Kind::Comment)
      lines[rest.front().line].tokens.push_back(rest.front());
    rest = rest.subspan(is_directive ? directive_length(rest) : 1);
  }
  return lines;
}

// What a function may use that has another meaning now.
struct ChangedNames {
  std::set<std::string> values;
  std::set<std::string> types;  // as ingredients
};

ChangedNames changed_names(const AnalysedPair& origin, const ChangeGraph::Vertex& vertex) {
  ChangedNames names;
  const auto& earlier = origin.nodes.before->index->ingredients;
  for (const auto& [key, meaning] : origin.nodes.after->index->ingredients) {
    if (!earlier.contains(key) || earlier.at(key) == meaning) continue;
    if (key.starts_with("type ")) names.types.insert(key);
    names.values.emplace(identifier_of(key.substr(key.find(' ') + 1)));
  }
  for (const Node* node : vertex.edited_code.after) {
    if (node->symbol->call_type.empty() && !node->symbol->is_anonymous)
      names.values.emplace(identifier_of(node->readable_name()));
  }
  return names;
}

class Finder {
 public:
  EditedLines find(std::span<const AnalysedPair> origins, const ChangeGraph& graph) && {
    for (std::size_t id = 0; id < graph.size(); ++id) {
      found_.of_function.emplace_back();
      const auto is_projects = [](const Node* node) { return node->definition != nullptr; };
      if (std::ranges::count_if(graph[id].edited_code.after, is_projects) > kMostEditedCode) {
        found_.barrier_of_function.emplace(id, "it reaches too much edited code for a search to run");
        add_function(origins[id], {.edited_code = {{origins[id].nodes.before}, {origins[id].nodes.after}}});
        continue;
      }
      if (graph[id].is_edited) add_function(origins[id], graph[id]);
      add_tables(id, graph[id]);
    }
    found_.is_all_in_symbols = std::ranges::all_of(std::views::iota(std::size_t{0}, graph.size()), [&](std::size_t id) {
      return !graph[id].is_edited || is_in_symbols(graph[id]);
    });
    return std::move(found_);
  }

 private:
  // Code that only the new version has is called by some that is edited. Data may be read from anywhere, and Clang
  // gives no counters to a member that it writes itself.
  bool is_in_symbols(const ChangeGraph::Vertex& vertex) const {
    const auto is_counted = [&](const Node* node) {
      if (node->definition == nullptr || node->symbol->call_type.empty()) return false;
      const Function& function = node->definition->function;
      return function.role == Function::Role::Ordinary && !mentions(function.name, "operator") &&
             found_.symbols.contains(function.file) && found_.symbols.at(function.file).contains(node->symbol->name);
    };
    const std::vector<const Node*>& code = vertex.edited_code.before;
    const auto is_own_literal = [&](const Node* node) {
      return node->symbol->is_anonymous && std::ranges::any_of(code, [&](const Node* user) {
               return std::ranges::count(user->successors, node) > 0;
             });
    };
    return !code.empty() &&
           std::ranges::all_of(code, [&](const Node* node) { return is_counted(node) || is_own_literal(node); });
  }

  void add_function(const AnalysedPair& origin, const ChangeGraph::Vertex& vertex) {
    const ChangedNames names = changed_names(origin, vertex);
    const auto uses_changed_name = [&](const SourceLine& line) {
      return std::ranges::any_of(line.tokens,
                                 [&](const Token& token) { return names.values.contains(std::string(token.text)); });
    };
    const auto all = [](const SourceLine&) { return true; };
    bool has_edited_text = false;
    for (const Side side : kSides) {
      for (const Node* node : vertex.edited_code[side])
        has_edited_text |= add(*origin.analysis, *node, side, &SourceLine::is_edited, /*are_decisions=*/false);
    }
    for (const Node* node : vertex.edited_code.after) {
      add(*origin.analysis, *node, Side::New, uses_changed_name, /*are_decisions=*/true);
      const auto is_used = [&](const std::string& type) { return node->definition->ingredients.contains(type); };
      if (!has_edited_text && node->definition != nullptr && std::ranges::any_of(names.types, is_used))
        add(*origin.analysis, *node, Side::New, all, /*are_decisions=*/false);
    }
    if (found_.of_function.back().empty())
      add(*origin.analysis, *origin.nodes.after, Side::New, all, /*are_decisions=*/false);
    // A lambda's lines lie in another function, and its counters in its own.
    for (const Side side : kSides) {
      for (const Node* node : vertex.edited_code[side]) {
        if (!node->symbol->name.starts_with("_ZZ")) continue;
        for (const EditedLine& line : found_.of_function.back()) found_.symbols[line.file].insert(node->symbol->name);
      }
    }
  }

  void add_tables(std::size_t id, const ChangeGraph::Vertex& vertex) {
    const auto names_in = [](const Node* node) {
      return node->symbol->references | std::views::transform(&probe::Symbol::Reference::name);
    };
    for (const Node* is : vertex.edited_code.after) {
      if (!is->symbol->call_type.empty() || (is->symbol->is_anonymous && !is->symbol->name.starts_with("__const")))
        continue;
      const auto was = std::ranges::find(vertex.edited_code.before, is->symbol->name,
                                         [](const Node* node) { return node->symbol->name; });
      if (was == vertex.edited_code.before.end() ||
          ((*was)->symbol->digest == is->symbol->digest && std::ranges::equal(names_in(*was), names_in(is))))
        continue;
      const auto [entry, is_new] = tables_.try_emplace(is);
      if (is_new)
        entry->second = ir::differing_entries({(*was)->index->unit.bitcode, is->index->unit.bitcode}, is->symbol->name);
      if (!entry->second) continue;
      found_.barrier_of_function.emplace(
          id, "no search can show that it read the edited entries of " + is->readable_name());
      found_.table_positions.insert(entry->second->begin(), entry->second->end());
    }
  }

  // Returns whether it had any such line.
  bool add(const Analysis& analysis, const Node& node, Side side, const auto& is_wanted, bool are_decisions) {
    const probe::Definition* definition = (node.variant_of != nullptr ? node.variant_of : &node)->definition;
    if (definition == nullptr || definition->function.kind == Function::Kind::Variable) return false;
    const Function& function = definition->function;
    const SourceLines& lines = source_of(analysis, function.file, side);
    bool has_any = false;
    for (auto at = lines.lower_bound(function.line); at != lines.end() && at->first <= function.last_line; ++at) {
      const auto& [number, line] = *at;
      const auto word =
          std::ranges::find_if(line.tokens, [](const Token& token) { return token.kind != Token::Kind::Other; });
      if (word == line.tokens.end() || !std::invoke(is_wanted, line)) continue;
      const bool decides = std::ranges::any_of(line.tokens, [](const Token& token) {
        return token.text == "?" || is_listed(token.text, "if while for && ||");
      });
      const auto column = static_cast<std::uint32_t>(word->text.data() - line.text.data() + 1);
      found_.of_function.back().insert(
          {side, function.file, number, column, line.text, line.new_line, &function, decides || are_decisions});
      has_any = true;
    }
    // A template's lines are counted in its instantiations.
    if (has_any && function.kind != Function::Kind::Template)
      found_.symbols[function.file].insert({node.symbol->name, definition->base_variant});
    return has_any;
  }

  const SourceLines& source_of(const Analysis& analysis, const std::string& file, Side side) {
    const Both<const probe::Tree*> trees = analysis.codebase().both();
    const auto [entry, is_new] = sources_.try_emplace({trees[side], file, side});
    if (!is_new) return entry->second;
    Both<std::string> paths{file, file};
    for (const auto& [now, former] : analysis.renames()) {
      if ((side == Side::New ? now : former) == file) paths = {former, now};
    }
    if (trees[other(side)]->is_single_file()) paths[other(side)] = *trees[other(side)]->files().begin();
    return entry->second =
               lines_of(for_both([&](Side one) -> std::string_view { return trees[one]->text(paths[one]); }), side);
  }

  EditedLines found_;
  std::map<const Node*, std::optional<std::set<std::uint64_t>>> tables_;
  std::map<std::tuple<const probe::Tree*, std::string, Side>, SourceLines> sources_;
};

}  // namespace

EditedLines find_edited_lines(std::span<const AnalysedPair> origins, const ChangeGraph& graph) {
  EditedLines found = Finder().find(origins, graph);
  for (auto& [file, symbols] : found.symbols) symbols.erase("");
  return found;
}

}  // namespace equiv::gate
