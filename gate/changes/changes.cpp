#include "gate/changes/changes.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/layout.h"
#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "gate/changes/causes.h"
#include "gate/changes/language_ports.h"
#include "gate/changes/patterns.h"
#include "probe/tree/file_kinds.h"
#include "probe/tree/spelling.h"

namespace equiv::gate {
namespace {

using probe::Node;
using probe::unqualified;

// One definition in the source. One in a header is compiled in several units, perhaps differently.
using Instances = std::vector<const Node*>;

const Function& function_of(const Node* node) { return node->definition->function; }
const Function& function_of(const Instances& instances) { return function_of(instances.front()); }

// Every unit has an entry for its static initialisation, even if it runs none, and a class has one for what it
// overrides. Such an entry is news only when it changes.
bool is_placeholder(const Node& node) {
  const Function& function = function_of(&node);
  return (function.kind == Function::Kind::Initialiser && node.links.empty()) ||
         function.symbol.starts_with(probe::kVirtualFunctionsOf);
}

bool is_called(const Function& function, const std::string& name) {
  return function.name == name || function.name.ends_with("::" + name);
}

std::vector<Instances> definitions_of(const probe::Program& program) {
  std::map<std::pair<std::string, std::string>, Instances> grouped;
  for (const Node* node : program.entries())
    grouped[{function_of(node).file, function_of(node).symbol}].push_back(node);
  std::vector<Instances> definitions;
  for (auto& [key, instances] : grouped) definitions.push_back(std::move(instances));
  return definitions;
}

// Takes out of `unpaired` the definitions whose key exactly one on each side has.
template <class Key>
void pair_by(Key key_of, Both<std::vector<Instances>>& unpaired, std::vector<Both<Instances>>& pairs) {
  std::map<std::string, Both<std::vector<Instances*>>> by_key;
  for (const Side side : kSides) {
    for (Instances& instances : unpaired[side]) by_key[key_of(*instances.front(), side)][side].push_back(&instances);
  }
  for (const auto& [key, found] : by_key) {
    if (key.empty() || found.before.size() != 1 || found.after.size() != 1) continue;
    pairs.push_back({std::exchange(*found.before.front(), {}), std::exchange(*found.after.front(), {})});
  }
  for (const Side side : kSides) std::erase(unpaired[side], Instances());
}

const Node* in_same_unit(const Instances& instances, const Node* node) {
  const auto found =
      std::ranges::find(instances, node->index->unit.label, [](const Node* other) { return other->index->unit.label; });
  return found != instances.end() ? *found : instances.front();
}

// The old name of each function that a caller, otherwise untouched, now calls in its place.
std::map<std::string, std::string> names_by_callers(const std::vector<Both<Instances>>& pairs) {
  std::map<std::string, std::string> former;
  for (const auto& [before, after] : pairs) {
    if (before.front()->symbol->digest != after.front()->symbol->digest) continue;
    for (const auto& [was, is] : llvm::zip(before.front()->links, after.front()->links)) {
      if (was.targets.size() == 1 && is.targets.size() == 1)
        former.emplace(is.targets.front()->identity(), was.targets.front()->identity());
    }
  }
  return former;
}

bool may_be_renamed(const Function& function) {
  return !function.is_instantiation &&
         (function.kind == Function::Kind::Free || function.kind == Function::Kind::Method);
}

// C names lib::clamp either so, as lib_clamp, or without its scope.
std::string flattened(const std::string& name) { return llvm::join(llvm::split(name, "::"), "_"); }

bool may_be_ported(const Node& node) {
  const Function& function = function_of(&node);
  return function.kind == Function::Kind::Free && function.is_public && !function.is_instantiation;
}

bool is_pattern(const Both<Instances>& pair) { return function_of(pair.after).kind == Function::Kind::Template; }

bool has_demand(const Instances& instances, probe::EmissionReason demand) {
  return std::ranges::any_of(instances, [&](const Node* node) { return node->definition->demand == demand; });
}

// A helper that is instantiated only for equiv's own sake is no part of the library, and shows in its callers.
bool is_incidental(const Instances& instances) {
  return !function_of(instances).is_public && !has_demand(instances, probe::EmissionReason::Library);
}

// Whether callers, who do not compile it for themselves, can link to it.
bool is_exported(const Node& node) {
  return node.symbol->serves_other_units() || node.symbol->is_explicit_instantiation;
}

bool is_in_source(const Function& function) { return probe::kind_of(function.file) == probe::FileKind::Source; }

// What the instantiations of one pattern, in one version, have to say for it.
struct InstantiationStatus {
  bool is_listed = false;
  bool is_affected = false;
  bool lacks_partner = false;  // one was requested of both versions, and only this one has it
};

struct Pairing {
  std::vector<Both<Instances>> pairs;
  Both<std::vector<Instances>> unpaired;
};

class Finder {
 public:
  Finder(const Both<const probe::Program*>& programs, const Renames& renames, const Selection& selection,
         std::span<const probe::TemplateId> stated = {})
      : programs_(programs),
        renames_(renames),
        selection_(selection),
        stated_(stated),
        detector_(programs),
        is_port_(is_port(programs)) {}

  Pairing pair_named() const {
    auto unpaired = for_both([&](Side side) { return definitions_of(*programs_[side]); });
    require_named_functions(unpaired);
    for (const Side side : kSides)
      std::erase_if(unpaired[side], [&](const Instances& one) { return !is_named(function_of(one), side); });
    std::vector<Both<Instances>> pairs = pair_up(unpaired);
    return {std::move(pairs), std::move(unpaired)};
  }

  ChangeSet find() && {
    const Pairing pairing = pair_named();
    const std::vector<Both<Instances>>& pairs = pairing.pairs;
    for (const Both<Instances>& pair : pairs) add_pair(pair);
    for (const Side side : kSides) {
      for (const Instances& instances : pairing.unpaired[side]) add_unpaired(instances, side);
    }
    for (const Both<Instances>& pair : pairs) {
      if (is_pattern(pair) && is_answered_for(pair))
        std::erase_if(changes_.affected,
                      [&](const Change& change) { return llvm::is_contained(pair.after, change.nodes.after); });
    }
    std::ranges::stable_sort(changes_.affected, {}, [](const Change& change) { return !change.has_new_code; });
    return std::move(changes_);
  }

 private:
  // In order of certainty.
  std::vector<Both<Instances>> pair_up(Both<std::vector<Instances>>& unpaired) const {
    std::vector<Both<Instances>> pairs;
    const auto by = [&](auto key_of) { pair_by(key_of, unpaired, pairs); };
    const auto file_of = [&](const Node& node, Side side) {
      const std::string& file = function_of(&node).file;
      return (side == Side::New && renames_.contains(file) ? renames_.at(file) : file) + ':';
    };
    const auto name_of = [](const Node& node) -> std::string {
      const Function& function = function_of(&node);
      if (!function.is_instantiation) return function.name;
      const probe::TemplateArguments& arguments = node.definition->instantiation.arguments;
      return arguments.empty() ? "" : function.name + '<' + llvm::join(arguments, "><") + '>';
    };
    by([&](const Node& node, Side side) { return file_of(node, side) + node.symbol->name; });
    // Its signature has changed, or it has moved to another file, or both.
    by([](const Node& node, Side) { return node.symbol->name; });
    by([&](const Node& node, Side side) { return name_of(node).empty() ? "" : file_of(node, side) + name_of(node); });
    by([&](const Node& node, Side) { return name_of(node); });
    // A port may have put it in a namespace, or among overloads, and has given it another symbol.
    if (is_port_) {
      by([&](const Node& node, Side) { return may_be_ported(node) ? name_of(node) + node.symbol->call_type : ""; });
      for (const auto in_c : {flattened, unqualified})
        by([&](const Node& node, Side) { return may_be_ported(node) ? in_c(name_of(node)) : ""; });
    }
    // It has been renamed, going by the user's word, by its callers or by its code.
    if (!selection_.new_function.empty()) {
      by([](const Node& node, Side) {
        return function_of(&node).is_instantiation ? "<" + llvm::join(node.definition->instantiation.arguments, "><")
                                                   : "the one";
      });
    }
    const std::map<std::string, std::string> former = names_by_callers(pairs);
    by([&](const Node& node, Side side) -> std::string {
      if (!may_be_renamed(function_of(&node))) return "";
      if (side == Side::Old) return node.identity();
      return former.contains(node.identity()) ? former.at(node.identity()) : "";
    });
    by([](const Node& node, Side) { return may_be_renamed(function_of(&node)) ? node.fingerprint : ""; });
    return pairs;
  }

  bool is_named(const Function& function, Side side) const {
    if (side == Side::New && !selection_.new_function.empty()) return is_called(function, selection_.new_function);
    return selection_.functions.empty() || std::ranges::any_of(selection_.functions, [&](const std::string& name) {
             return is_called(function, name);
           });
  }

  void require_named_functions(const Both<std::vector<Instances>>& definitions) const {
    const auto may_have = [&](Side side, const std::string& name) {
      return std::ranges::any_of(definitions[side],
                                 [&](const Instances& one) { return is_called(function_of(one), name); }) ||
             std::ranges::any_of(programs_[side]->units(), [&](const auto& index) {
               return !index->error.empty() &&
                      mentions(programs_[side]->tree().text(index->unit.path), identifier_of(name));
             });
    };
    const std::string& renamed = selection_.new_function;
    if (!renamed.empty() && !may_have(Side::New, renamed))
      throw NothingSelected("the new version defines no function " + renamed);
    for (const std::string& name : selection_.functions) {
      if (may_have(Side::Old, name) || (renamed.empty() && may_have(Side::New, name))) continue;
      throw NothingSelected(
          (renamed.empty() ? "neither version defines a function " : "the old version defines no function ") + name);
    }
  }

  void add_pair(const Both<Instances>& pair) {
    const Function& was = function_of(pair.before);
    const Function& is = function_of(pair.after);
    if (!selection_.has_path(was.file) && !selection_.has_path(is.file)) return;
    if (is_incidental(pair.before) && is_incidental(pair.after)) return;
    const bool keeps_name =
        was.name == is.name ||
        (is_port_ && (flattened(was.name) == flattened(is.name) || unqualified(was.name) == unqualified(is.name)));
    if ((was.is_public != is.is_public || !keeps_name) && selection_.new_function.empty()) {
      if (was.is_public) changes_.removed.push_back(was);
      if (is.is_public) changes_.added.push_back(is);
      if (was.is_public && is.is_public) changes_.renamed.push_back({was, is});
    } else if (was.is_public && selection_.new_function.empty() &&
               no_longer_links(*pair.before.front(), *pair.after.front())) {
      changes_.removed.push_back(was);
    }
    std::set<std::pair<std::string, std::string>> listed;
    for (const Node* after : pair.after) {
      const Both<const Node*> nodes{in_same_unit(pair.before, after), after};
      if (!detector_.is_affected(nodes) && (!selection_.even_if_unaffected || is_placeholder(*after))) continue;
      if (!listed.emplace(nodes.before->fingerprint, after->fingerprint).second) continue;
      changes_.affected.push_back({nodes, is_port_ || has_new_code(nodes)});
      InstantiationStatus& status = statuses_.after[after->definition->instantiation.pattern];
      status.is_listed = true;
      status.is_affected |= detector_.is_affected(nodes);
      if (!is_pattern(pair)) continue;
      changes_.patterns.insert(is.symbol);
      return;
    }
  }

  // A definition can drift from its declaration, lose its extern "C", or become inline where no caller sees it.
  bool no_longer_links(const Node& before, const Node& after) const {
    if (!is_exported(before) || !is_in_source(function_of(&after))) return false;
    if (is_port_ && function_of(&before).header.empty()) return false;
    const std::string& symbol = before.symbol->name;
    if (symbol == after.symbol->name) return !is_exported(after);
    const auto declares_it = [&](const auto& index) {
      return std::ranges::any_of(index->declared_names,
                                 [&](const auto& header) { return header.second.contains(symbol); });
    };
    return !symbol.starts_with("_Z") || std::ranges::any_of(programs_.after->units(), declares_it);
  }

  bool is_answered_for(const Both<Instances>& pattern) {
    const auto status = for_both([&](Side side) { return statuses_[side][function_of(pattern[side]).symbol]; });
    if (!status.after.is_listed || status.before.lacks_partner || status.after.lacks_partner) return false;
    const auto names_it = [&](const probe::TemplateId& id) {
      return mentions(function_of(pattern.after).name, unqualified(id.name));
    };
    const bool has_changed = std::ranges::any_of(pattern.after, [&](const Node* after) {
      return detector_.is_affected({in_same_unit(pattern.before, after), after});
    });
    return !has_changed || (status.after.is_affected &&
                            !has_untried_change(pattern, std::ranges::any_of(stated_, names_it) ? Arguments::Stated
                                                                                                : Arguments::Guessed));
  }

  void add_unpaired(const Instances& instances, Side side) {
    const Function& function = function_of(instances);
    if (has_demand(instances, probe::EmissionReason::Request))
      statuses_[side][instances.front()->definition->instantiation.pattern].lacks_partner = true;
    const bool is_for_callers =
        !function.is_instantiation || (is_exported(*instances.front()) && is_in_source(function));
    if (!function.is_public || !is_for_callers || !selection_.has_path(function.file)) return;
    if (is_placeholder(*instances.front())) return;
    // It may well be there still, in a file that no longer compiles; that file is reported instead.
    const std::string& unit = instances.front()->index->unit.label;
    const auto hides_it = [&](const auto& index) { return !index->error.empty() && index->unit.label == unit; };
    if (std::ranges::none_of(programs_[other(side)]->units(), hides_it))
      (side == Side::Old ? changes_.removed : changes_.added).push_back(function);
  }

  const Both<const probe::Program*>& programs_;
  const Renames& renames_;
  const Selection& selection_;
  std::span<const probe::TemplateId> stated_;
  ChangeDetector detector_;
  bool is_port_;
  Both<std::map<std::string, InstantiationStatus>> statuses_;  // by pattern
  ChangeSet changes_;
};

}  // namespace

ChangeDetector::ChangeDetector(const Both<const probe::Program*>& programs)
    : programs_(programs),
      have_members_moved_(
          !moved_members({units_of(programs.before->units()), units_of(programs.after->units())}).empty()),
      under_old_names_(fingerprints_under_old_names(programs)) {}

bool ChangeDetector::is_affected(const Both<const Node*>& nodes) const {
  const auto restored = under_old_names_.find(nodes.after);
  if (nodes.before->fingerprint != nodes.after->fingerprint &&
      (restored == under_old_names_.end() || restored->second != nodes.before->fingerprint))
    return true;
  if (!layouts_agree({&function_of(nodes.before), &function_of(nodes.after)},
                     {shapes_of(*nodes.before), shapes_of(*nodes.after)}))
    return true;
  // The code is the same, but may now mean another field, which has come to lie where the old one did.
  return have_members_moved_ && !layouts_agree(probe::subjects_of(programs_, nodes));
}

std::vector<Both<const Node*>> find_partners(const Both<const probe::Program*>& programs, const Selection& selection) {
  std::vector<Both<const Node*>> partners;
  for (const auto& [before, after] : Finder(programs, {}, selection).pair_named().pairs) {
    for (const Node* node : after) partners.push_back({in_same_unit(before, node), node});
  }
  return partners;
}

ChangeSet find_changes(const Both<const probe::Program*>& programs, const Renames& renames, const Selection& selection,
                       std::span<const probe::TemplateId> stated) {
  return Finder(programs, renames, selection, stated).find();
}

}  // namespace equiv::gate
