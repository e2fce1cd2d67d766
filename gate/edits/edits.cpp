#include "gate/edits/edits.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "core/model/text.h"
#include "gate/changes/causes.h"
#include "gate/changes/language_ports.h"
#include "gate/edits/edited_file.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {
namespace {

using probe::Node;
using Nodes = std::vector<const Node*>;
using Files = std::vector<EditedFile*>;

constexpr std::size_t kMostNamesFollowed = 256;
// Or a report would grow with the square of the call depth.
constexpr std::size_t kMostCalleesNamed = 8;

LineRange lines_of(const Function& function) { return {function.line, std::max(function.line, function.last_line)}; }

// What a chain of callees may end in: overloads share a name.
Nodes follow(const Node* start, std::span<const std::string> chain) {
  Nodes ends{start};
  for (const std::string& name : chain) {
    Nodes next;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      const probe::Definition* definition = ends[i]->definition;
      for (const Node* callee : ends[i]->successors) {
        // A chain does not name the second function that the compiler makes of a constructor.
        const bool is_variant = definition != nullptr && definition->base_variant == callee->symbol->name;
        if (is_variant && std::ranges::count(ends, callee) == 0) ends.push_back(callee);
        if (callee->readable_name() == name && std::ranges::count(next, callee) == 0) next.push_back(callee);
      }
    }
    ends = std::move(next);
  }
  return ends;
}

// The text of an internal template has no place of its own, but its instantiations do. None for any other name.
Nodes instances_of(const std::string& name, const probe::Program& program) {
  Nodes instances;
  if (!name.starts_with("text of ")) return instances;
  for (const Node& node : program.graph().nodes()) {
    if (node.definition != nullptr && name.starts_with("text of " + node.definition->function.name))
      instances.push_back(&node);
  }
  // Its type follows its name with nothing between, so the longest name that fits is the likeliest.
  std::ranges::stable_sort(instances, std::greater(),
                           [](const Node* node) { return node->definition->function.name.size(); });
  return instances;
}

// The part of a name that its definition spells: "table" of "ns::table<int>", and "MAX" of the flag "-DMAX=3".
std::string_view spelled_part(std::string_view name) {
  if (name.starts_with("-D") || name.starts_with("-U")) return name.substr(2, name.find_first_of("= ") - 2);
  std::string_view word;
  for (const Token& token : tokens_of(name.substr(0, name.find('<')))) {
    if (token.kind == Token::Kind::Word) word = token.text;
  }
  return word;
}

std::optional<Edit> named(std::optional<Edit> edit, const std::string& kind, const std::string& name) {
  if (edit) std::tie(edit->kind, edit->name) = std::tie(kind, name);
  return edit;
}

std::optional<Edit> named(std::optional<Edit> edit, const Function& function) {
  return named(std::move(edit), function.kind == Function::Kind::Variable ? "variable" : "function", function.name);
}

// For code that has changed although its text has not. All such code shares the edit that was found for it.
std::optional<Edit> named_for_its_file(const std::optional<Edit>& edit) {
  return edit ? named(edit, "file", edit->file) : edit;
}

template <class Range, class Find>
std::optional<Edit> first_found(const Range& range, Find find) {
  for (const auto& item : range) {
    if (std::optional<Edit> edit = find(item)) return edit;
  }
  return std::nullopt;
}

// The edit to a definition of this name or, failing that, to one that it is made of.
std::optional<Edit> edit_defining(std::string_view name, const Files& files) {
  std::vector<std::string_view> names{name};
  for (std::size_t next = 0; next < names.size(); ++next) {
    for (EditedFile* file : files) {
      const auto found = for_both([&](Side side) { return file->declarations(side).equal_range(names[next]); });
      // The nth definition in one version goes with the nth in the other.
      for (auto at = for_both([&](Side side) { return found[side].first; });
           at.before != found.before.second || at.after != found.after.second;) {
        Both<LineRange> lines;
        for (const Side side : kSides) {
          if (at[side] == found[side].second) continue;
          const Declaration& declaration = (at[side]++)->second;
          lines[side] = declaration.lines;
          for (const std::string_view word : declaration.words) {
            if (names.size() < kMostNamesFollowed && std::ranges::count(names, word) == 0) names.push_back(word);
          }
        }
        if (std::optional<Edit> edit = file->within(lines)) return edit;
      }
    }
  }
  return std::nullopt;
}

// Such as an edit to the #if around it.
std::optional<Edit> edit_beside(std::string_view name, const Files& files) {
  return first_found(files, [&](EditedFile* file) {
    const Declarations& declarations = file->declarations(Side::New);
    const auto found = declarations.find(name);
    return found == declarations.end() ? std::nullopt : file->nearest(found->second.lines.first);
  });
}

std::optional<Edit> any_edit(const Files& files) {
  return first_found(files, [](const EditedFile* file) { return file->nearest(1); });
}

class Tracer {
 public:
  Tracer(const Both<const probe::Tree*>& trees, const Renames& renames, Report& report)
      : trees_(trees), renames_(renames), report_(report) {
    if (trees.before->is_single_file() && trees.after->is_single_file())
      renames_[*trees.after->files().begin()] = *trees.before->files().begin();
    for (const std::string& path : probe::changed_paths(trees)) {
      if (path == kConfigFile || path.ends_with(".in") || probe::kind_of(path) == probe::FileKind::Build)
        build_files_.push_back(path);
    }
    for (const Edit& edit : report.edits) positions_.try_emplace({edit.name, edit.file, edit.line}, positions_.size());
  }

  void trace_results(const Analysis& analysis, std::span<const AnalysedPair> origins, const ChangeGraph& graph) {
    if (analysis.changes().affected.empty()) return;
    old_nodes_.clear();
    for (const Change& change : analysis.changes().affected)
      old_nodes_.emplace(change.nodes.after->identity(), change.nodes.before);
    for (const Node& node : analysis.programs().before->graph().nodes()) old_nodes_.emplace(node.identity(), &node);
    CauseFinder causes(analysis.programs());
    const bool has_causes = !is_port(analysis.programs());
    for (std::size_t id = 0; id < origins.size(); ++id) {
      if (origins[id].analysis != &analysis || !graph[id].is_edited) continue;
      Result& result = report_.results[id];
      if (has_causes) result.cause = causes.cause_of(origins[id].nodes);
      result.edit = record(trace(origins[id].nodes, result.cause, *analysis.programs().after));
    }
  }

  void trace_files() {
    for (Result& result : report_.results) {
      const std::string& path = result.function.file;
      if (result.is_file()) result.edit = record(named(file(path).nearest(1), "file", path));
    }
    for (Unchecked& gap : report_.unchecked) {
      if (gap.reason != "submodule") gap.edit = record(named(file(gap.file).nearest(gap.line), "file", gap.file));
    }
  }

  void trace_removals(const Analysis& analysis) {
    for (const Function& function : analysis.changes().removed) {
      const auto listed = std::ranges::find(report_.removed, reference_to(function), &RemovedFunction::function);
      if (listed == report_.removed.end() || listed->edit) continue;
      const auto renamed = std::ranges::find(renames_, function.file, &Renames::value_type::second);
      const EditedFile& holder = file(renamed == renames_.end() ? function.file : renamed->first);
      const std::optional<Edit> edit = holder.within({lines_of(function), {}});
      listed->edit = record(named(edit ? edit : holder.nearest(function.line), function));
    }
  }

 private:
  EditedFile& file(const Both<std::string>& paths) {
    const auto texts = for_both([&](Side side) -> std::string_view { return trees_[side]->text(paths[side]); });
    return files_.try_emplace({paths.before, paths.after}, paths.after, texts).first->second;
  }
  EditedFile& file(const std::string& path) { return file({renames_.contains(path) ? renames_.at(path) : path, path}); }

  Files build_files() {
    Files files;
    for (const std::string& path : build_files_) files.push_back(&file(path));
    return files;
  }

  Files files_behind(const Nodes& nodes) {
    Files files;
    for (const Node* node : nodes) {
      for (const auto& [path, digest] : node->index->unit.sources) {
        if (trees_.after->files().contains(path)) files.push_back(&file(path));
      }
    }
    std::ranges::copy(build_files(), std::back_inserter(files));
    return files;
  }

  std::optional<Edit> own_edit(const Both<const Node*>& nodes) {
    if (nodes.after->definition == nullptr) return std::nullopt;
    const Function& is = nodes.after->definition->function;
    if (nodes.before == nullptr || nodes.before->definition == nullptr)
      return named(file(is.file).within({{}, lines_of(is)}), is);
    const Function& was = nodes.before->definition->function;
    return named(file({was.file, is.file}).within({lines_of(was), lines_of(is)}), is);
  }

  std::optional<Edit> own_edit(const Nodes& candidates) {
    return first_found(candidates, [&](const Node* node) {
      if (node->variant_of != nullptr) node = node->variant_of;
      const auto was = old_nodes_.find(node->identity());
      return own_edit(Both<const Node*>{was == old_nodes_.end() ? nullptr : was->second, node});
    });
  }

  // A function's code changes with its choice of callees, though its text may not.
  std::optional<Edit> edit_below(const Nodes& nodes, const probe::Program& program) {
    return first_found(reach_of(nodes, /*through_indirect_calls=*/true), [&](const Node* node) {
      return own_edit(node->definition != nullptr ? Nodes{node} : instances_of(node->symbol->name, program));
    });
  }

  std::optional<Edit> trace(const Both<const Node*>& nodes, const Cause& cause, const probe::Program& program) {
    if (!cause.chain.empty()) return edit_behind(nodes.after, cause, program);
    std::optional<Edit> edit = own_edit(nodes);
    if (edit || nodes.before->fingerprint == nodes.after->fingerprint) return edit;
    if (std::optional<Edit> below = edit_below({nodes.after}, program)) return below;
    const Function& function = nodes.after->definition->function;
    edit = file(function.file).nearest(function.line);
    return named_for_its_file(edit ? edit : any_edit(files_behind({nodes.after})));
  }

  // From the surest way to the least sure.
  std::optional<Edit> edit_behind(const Node* start, const Cause& cause, const probe::Program& program) {
    const std::span<const std::string> chain = cause.chain;
    const Nodes users = follow(start, chain.first(chain.size() - 1));
    Nodes things = is_listed(cause.kind, "function variable") ? follow(start, chain) : Nodes();
    std::ranges::copy(instances_of(chain.back(), program), std::back_inserter(things));
    std::optional<Edit> edit = own_edit(things);
    if (edit) return edit;

    const Files files = cause.kind == "flags" ? build_files() : files_behind(things.empty() ? users : things);
    const std::string_view name = spelled_part(chain.back());
    edit = edit_defining(name, files);
    if (std::optional<Edit> below = edit ? std::nullopt : edit_below(things, program)) return below;
    if (!edit && cause.kind == "function") {
      edit = own_edit(users);
      return edit ? edit : named_for_its_file(any_edit(files));
    }
    if (!edit) edit = first_found(files, [&](const EditedFile* one) { return one->mentioning(name); });
    if (!edit && cause.kind != "flags") edit = own_edit(users);
    if (!edit) edit = edit_beside(name, files);
    if (!edit) edit = any_edit(build_files());  // no source defines it, so the build may
    return named(edit ? edit : any_edit(files), cause.kind, chain.back());
  }

  // An exported constant and the functions that fold it in know it by different kinds, and are still one finding.
  std::optional<std::size_t> record(std::optional<Edit> edit) {
    if (!edit) return std::nullopt;
    const auto [entry, is_new] = positions_.try_emplace({edit->name, edit->file, edit->line}, report_.edits.size());
    if (is_new) report_.edits.push_back(std::move(*edit));
    return entry->second;
  }

  Both<const probe::Tree*> trees_;
  Renames renames_;
  Report& report_;
  std::vector<std::string> build_files_;  // that have changed
  std::map<std::pair<std::string, std::string>, EditedFile> files_;
  std::map<std::string, const Node*> old_nodes_;  // by the identity in the new version
  std::map<std::tuple<std::string, std::string, std::uint32_t>, std::size_t> positions_;
};

void tracing(const Analyses& analyses, const Both<const probe::Tree*>& trees, Report& report, const auto& trace) try {
  Tracer tracer(trees, analyses.front().renames(), report);
  trace(tracer);
} catch (const SetupError& unreadable) {
  // The verdicts are worth more than the lines behind them.
  report.notes.push_back(std::string("some edits are not shown: ") + unreadable.what());
}

}  // namespace

void trace_edits(const Analyses& analyses, std::span<const AnalysedPair> origins, const ChangeGraph& graph,
                 const Both<const probe::Tree*>& trees, Report& report) {
  tracing(analyses, trees, report, [&](Tracer& tracer) {
    for (const Analysis& analysis : analyses) tracer.trace_results(analysis, origins, graph);
  });
  for (std::size_t id = 0; id < graph.size(); ++id) inherit_cause(graph.way_to_edit(id), report);
}

void inherit_cause(std::span<const std::size_t> way, Report& report) {
  if (way.size() < 2) return;
  const Result& edited = report.results[way.back()];
  Result& caller = report.results[way.front()];
  caller.edit = edited.edit;
  caller.cause = {edited.cause.kind, {report.results[way[1]].function.name}};
  for (const std::size_t callee : way.subspan(2).last(std::min(way.size() - 2, kMostCalleesNamed - 1)))
    caller.cause.chain.push_back(report.results[callee].function.name);
  append(caller.cause.chain, edited.cause.chain);
  if (edited.cause.kind.empty())
    caller.cause.kind = edited.edit && report.edits[*edited.edit].kind == "variable" ? "variable" : "function";
}

void trace_other_edits(const Analyses& analyses, const Both<const probe::Tree*>& trees, Report& report) {
  tracing(analyses, trees, report, [&](Tracer& tracer) {
    tracer.trace_files();
    for (const Analysis& analysis : analyses) tracer.trace_removals(analysis);
  });
}

}  // namespace equiv::gate
