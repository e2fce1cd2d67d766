#include "gate/changes/links.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "gate/changes/libraries.h"
#include "gate/changes/start_up.h"
#include "probe/compile/linkage.h"
#include "probe/program/duplicate_symbols.h"

namespace equiv::gate {
namespace {

using probe::Node;
using Linkage = probe::Symbol::Linkage;

bool is_linkable(const Node* node) {
  return node->symbol->serves_other_units() || node->symbol->is_explicit_instantiation;
}

// The inline definitions that some code needs an external one for, which no unit has. C's `inline` makes no code for
// the linker, and that of C++ makes none that another unit can count on.
std::map<std::string, const Node*> never_emitted(const probe::Program& program, const probe::Graph& old) {
  std::map<std::string, const Node*> found;
  const auto is_c_inline = [](const Node& node) {
    return node.symbol->linkage == Linkage::Inline && node.index->unit.language == Language::C;
  };
  const auto add = [&](const Node& node) {
    if (node.definition != nullptr && llvm::none_of(program.graph().exported(node.symbol->name), is_linkable))
      found.emplace(node.symbol->name, &node);
  };
  std::set<std::string_view> used_by_callers;
  for (const Node& node : old.nodes()) {
    if (node.definition != nullptr && node.definition->function.is_public) used_by_callers.insert(node.symbol->name);
  }
  for (const Node& user : program.graph().nodes()) {
    if (is_c_inline(user)) {
      if (used_by_callers.contains(user.symbol->name)) add(user);
      continue;
    }
    for (const Node::Link& link : user.links) {
      for (const Node* target : link.targets) {
        if (is_c_inline(*target) || (target->symbol->linkage == Linkage::Inline && target->index != user.index))
          add(*target);
      }
    }
  }
  return found;
}

// A build that was not read may well have -fvisibility=hidden.
bool may_hide_symbols(const probe::CompileSetup& setup) {
  const auto hides = [](const std::string& flag) {
    return is_listed(flag, "-fvisibility=hidden -fvisibility=internal");
  };
  return setup.build.system == probe::BuildSystem::Layout || llvm::any_of(setup.build.unjudged, hides) ||
         llvm::any_of(setup.stated.common, hides);
}

// Whether the first is linked before the second, in each target that has both. A wildcard goes by their paths.
std::set<bool> link_orders(const probe::Build& build, const Node& one, const Node& other) {
  std::set<bool> orders;
  for (const probe::Target& target : build.targets) {
    const auto first = std::ranges::find(target.sources, one.index->unit.path);
    const auto second = std::ranges::find(target.sources, other.index->unit.path);
    if (first != target.sources.end() && second != target.sources.end()) orders.insert(first < second);
  }
  if (orders.empty()) orders.insert(one.index->unit.path < other.index->unit.path);
  return orders;
}

class LinkChecker {
 public:
  LinkChecker(const Analysis& analysis, const Selection& selection, Report& report)
      : analysis_(analysis),
        graphs_(for_both([&](Side side) { return &analysis.programs()[side]->graph(); })),
        selection_(selection),
        report_(report) {}

  void report() {
    report_clashes();
    report_lost_definitions();
    // A clash or a lost definition can be any function's. The rest is about other functions than those selected.
    if (!selection_.functions.empty()) return;
    report_start_up_order();
    for (ChangedDeclaration& edit : edits_to_users_links(analysis_)) add_changed(std::move(edit));
    for (const Node* after : analysis_.programs().after->entries()) {
      if (after->symbol->name == probe::kStartUpSymbol) report_start_up(*after);
      for (const Node* before : graphs_.before->exported(after->symbol->name)) {
        if (before->definition != nullptr && before->definition->function.is_public) report_linkage(*before, *after);
      }
    }
  }

 private:
  void add_unknown(const std::string& file, const Obstacle& obstacle) {
    if (selection_.has_path(file) && !report_.has_result_for_file(file))
      report_.add_result_for_file(file, obstacle, analysis_.configuration());
  }

  void add_changed(ChangedDeclaration edit) {
    const auto is_same = [&](const auto& one) { return one.name == edit.name && one.kind == edit.kind; };
    if (selection_.has_path(edit.file) && llvm::none_of(report_.changed, is_same))
      report_.changed.push_back(std::move(edit));
  }

  bool is_removed(const std::string& symbol) const {
    return llvm::any_of(report_.removed, [&](const RemovedFunction& gone) { return gone.function.symbol == symbol; });
  }

  void report_clashes() {
    const auto commands = for_both([&](Side side) { return &analysis_.commands(side); });
    const probe::Paths changed = probe::changed_paths(analysis_.codebase().both());
    for (const probe::DuplicateSymbol& clash : probe::new_clashes(graphs_, commands)) {
      std::string file = clash.first->index->unit.path;
      std::string rival = clash.second->index->unit.path;
      if (!selection_.has_path(file) || (changed.contains(rival) && selection_.has_path(rival))) std::swap(file, rival);
      add_unknown(file, {Reason::AmbiguousSymbol,
                         fmt::format("it defines {}, and so does {}; the linker {}", clash.first->readable_name(),
                                     rival, clash.breaks_link() ? "refuses that" : "keeps one of them for both")});
    }
    // The callers of the definition that the linker dropped now get another, though each unit's code is the same.
    for (const probe::DuplicateSymbol& clash : probe::ended_clashes(graphs_, commands)) {
      const std::string& first = clash.first->index->unit.path;
      const std::string& second = clash.second->index->unit.path;
      add_unknown(
          changed.contains(first) ? first : second,
          {Reason::AmbiguousSymbol, fmt::format("{} and {} both defined {}, and the linker kept one of them for both",
                                                first, second, clash.first->readable_name())});
    }
  }

  void report_lost_definitions() {
    const auto earlier = never_emitted(*analysis_.programs().before, *graphs_.before);
    for (const auto& [symbol, node] : never_emitted(*analysis_.programs().after, *graphs_.before)) {
      const bool may_be_lost =
          node->index->unit.language == Language::C || llvm::any_of(graphs_.before->exported(symbol), is_linkable);
      if (!may_be_lost || earlier.contains(symbol) || is_removed(symbol) ||
          probe::is_always_inlined(*node->index, symbol))
        continue;
      add_unknown(
          node->definition->function.file,
          {Reason::UndefinedSymbol,
           fmt::format("{} is inline and has no external definition, so a call that is not inlined does not link",
                       node->readable_name())});
    }
  }

  void report_linkage(const Node& before, const Node& after) {
    const Function& function = after.definition->function;
    const auto add = [&](const std::string& was, const std::string& is) {
      if (!is_removed(function.symbol))
        add_changed({function.name, "linkage", function.file, function.line, {was, is}});
    };
    const auto old_ones = [&](auto is_so) { return llvm::all_of(graphs_.before->exported(function.symbol), is_so); };
    const auto is_marked = [](const Node* node) {
      return node->definition != nullptr && node->definition->is_exported;
    };
    const bool is_strong = after.symbol->linkage == Linkage::Strong;
    if (is_strong && is_marked(&before) &&
        old_ones([](const Node* old) { return old->symbol->linkage == Linkage::Weak; })) {
      add("weak, so that a caller may define its own", "strong");
    } else if (is_strong && function.header == function.file && after.index->unit.language != Language::C &&
               old_ones([](const Node* old) { return old->symbol->linkage == Linkage::Inline; })) {
      add("inline", "defined by each file that includes the header");
    } else if (is_linkable(&before) && is_linkable(&after) && is_marked(&before) &&
               llvm::none_of(graphs_.after->exported(function.symbol), is_marked) &&
               may_hide_symbols(analysis_.commands(Side::New).setup())) {
      add("marked for export", "hidden under -fvisibility=hidden");
    }
  }

  const Node* old_self_of(const Node& start_up) const {
    for (const Change& change : analysis_.changes().affected) {
      if (change.nodes.after == &start_up) return change.nodes.before;
    }
    const Node* found = nullptr;
    for (const Node& old : llvm::make_filter_range(graphs_.before->nodes(), runs_at_start_up)) {
      if (old.index->unit.label == start_up.index->unit.label) return &old;
      if (old.fingerprint == start_up.fingerprint) found = &old;
    }
    return found;
  }

  // Units start up in the order of the link, which a file's name can decide.
  void report_start_up_order() {
    std::vector<Both<const Node*>> start_ups;
    for (const Node& node : llvm::make_filter_range(graphs_.after->nodes(), runs_at_start_up)) {
      if (const Node* old = old_self_of(node)) start_ups.push_back({old, &node});
    }
    for (const Both<const Node*>& moved : start_ups) {
      if (moved.before->index->unit.path == moved.after->index->unit.path) continue;
      const auto state = state_of(*moved.after);
      for (const Both<const Node*>& passed : start_ups) {
        const auto orders = for_both([&](Side side) {
          return link_orders(analysis_.commands(side).setup().build, *moved[side], *passed[side]);
        });
        const auto is_shared = [&](const auto& part) { return state.contains(part.first); };
        if (orders.same() || llvm::none_of(state_of(*passed.after), is_shared)) continue;
        add_unknown(moved.after->index->unit.path,
                    {Reason::UnsupportedFunction,
                     fmt::format("it changes places with {} in the link, and they share state before or after main",
                                 passed.after->index->unit.path)});
      }
    }
  }

  // A source that both versions have is compared with its old self instead.
  void report_start_up(const Node& start_up) {
    const Unit& unit = start_up.index->unit;
    const auto is_paired = [&](const Change& change) { return change.nodes.after == &start_up; };
    const auto is_its_old_self = [&](const Node& old) {
      return old.index->unit.label == unit.label || old.fingerprint == start_up.fingerprint;
    };
    if (start_up.links.empty() || analysis_.commands(Side::New).tree().kind_of(unit.path) != probe::FileKind::Source ||
        probe::is_program(*start_up.index) || llvm::any_of(analysis_.changes().affected, is_paired) ||
        llvm::any_of(graphs_.before->nodes(), is_its_old_self))
      return;
    std::set<std::string> shared{kOutside};
    for (const Node& old : graphs_.before->nodes()) shared.insert(old.identity());
    for (const auto& [identity, name] : state_of(start_up)) {
      if (shared.contains(identity))
        return add_unknown(unit.path,
                           {Reason::UnsupportedFunction, "it is new, and uses " + name + " before or after main"});
    }
  }

  const Analysis& analysis_;
  Both<const probe::Graph*> graphs_;
  const Selection& selection_;
  Report& report_;
};

}  // namespace

void report_link_edits(const Analyses& analyses, const Selection& selection, Report& report) {
  for (const Analysis& analysis : analyses) LinkChecker(analysis, selection, report).report();
}

}  // namespace equiv::gate
