#include "gate/changes/analysis.h"

#include <algorithm>

#include "core/system/timing.h"
#include "gate/changes/language_ports.h"
#include "gate/changes/renames.h"
#include "gate/changes/start_up.h"
#include "probe/api/headers.h"
#include "probe/compile/injected_source.h"
#include "probe/compile/templates.h"
#include "probe/compile/users_view.h"
#include "probe/program/ir_unit.h"
#include "probe/program/scope.h"
#include "probe/tree/snippets.h"

namespace equiv::gate {
namespace {

// Among the loader's versions.
std::size_t position_of(Side side) { return side == Side::Old ? 0 : 1; }

// Whether code that runs before main may have gone to a file of another name, and so to another place in the link.
bool moves_start_up(const Both<const probe::Program*>& programs, const Both<const probe::Tree*>& trees) {
  return std::ranges::all_of(kSides, [&](Side side) {
    return std::ranges::any_of(programs[side]->graph().nodes(), [&](const probe::Node& node) {
      return runs_at_start_up(node) && !trees[other(side)]->files().contains(node.index->unit.path);
    });
  });
}

// The edited headers that users include, and those through which they get an edited part.
probe::Paths edited_public_headers(const Codebase& codebase, const probe::PublicHeaders& headers) {
  if (codebase.both().after->is_single_file()) return {};
  const auto is_public = [&](const std::string& path) {
    return probe::kind_of(path) == probe::FileKind::Header && headers.is_public(path);
  };
  probe::Paths found;
  for (const std::string& path : probe::changed_paths(codebase.both())) {
    if (probe::kind_of(path) != probe::FileKind::Header) continue;
    found.merge(is_public(path) ? probe::Paths{path} : codebase.identifiers().includers_of(path));
  }
  std::erase_if(found, std::not_fn(is_public));
  return found;
}

}  // namespace

Analysis::Analysis(std::string configuration, std::shared_ptr<const Codebase> codebase,
                   const Both<probe::CompileSetup>& setups, const Selection& selection, const Rules& rules,
                   probe::Indexer& indexer)
    : configuration_(std::move(configuration)), codebase_(std::move(codebase)) {
  const Both<const probe::Tree*> trees = codebase_->both();
  const probe::IdentifierIndex& identifiers = codebase_->identifiers();
  renames_ = find_renames(trees);
  const Both<const probe::CompileCommands*> commands{&commands_.before.emplace(*trees.before, setups.before),
                                                     &commands_.after.emplace(*trees.after, setups.after, renames_)};
  std::vector<std::string> named = selection.functions;
  if (!selection.new_function.empty()) named.push_back(selection.new_function);
  for (const Side side : kSides) entry_points_[side].emplace(*commands[side], codebase_->trees(), identifiers, named);

  probe::Loader loader({commands.before, commands.after}, identifiers, indexer);
  for (const Side side : kSides) {
    const probe::Tree& tree = *trees[side];
    if (tree.is_single_file() && probe::is_ir(*tree.files().begin()))
      loader.replace(position_of(side),
                     {std::make_shared<const probe::UnitIndex>(read_ir(tree, *tree.files().begin()))});
  }
  if (selection.even_if_unaffected && named.empty()) loader.load_everything();
  probe::load_scope(commands, named, identifiers, loader);
  bool has_grown = false;
  for (const std::string& header : edited_public_headers(*codebase_, entry_points(Side::New).headers()))
    has_grown |= probe::load_as_users_do(header, commands, loader, indexer);
  if (has_grown) probe::load_scope(commands, named, identifiers, loader);
  compare(loader, selection);
  // Any other unit may have such code, which it now runs before or after.
  if (moves_start_up(programs(), trees) && loader.load_everything()) compare(loader, selection);
  const std::vector<std::string> helpers = helpers_of(rules);
  append(named, helpers);
  if (!helpers.empty()) probe::load_scope(commands, named, identifiers, loader);
  if (extend_units(rules.types, loader, indexer) || !helpers.empty()) {
    // The instantiations and the user's expressions may call what nothing else did.
    probe::load_scope(commands, named, identifiers, loader);
    compare(loader, selection);
  }
  if (const std::optional<Side> borrower = borrowing_side(programs())) {
    loader.replace(position_of(*borrower), {lend_shapes(programs(), *borrower, selection)});
    compare(loader, selection);
  }
}

const probe::api::Comparison& Analysis::public_headers(probe::Indexer& indexer) const {
  if (public_headers_ != nullptr) return *public_headers_;
  const TimedStep step("compare the public headers");
  const auto units = for_both([&](Side side) { return programs_[side]->units(); });
  public_headers_ = std::make_shared<const probe::api::Comparison>(probe::api::compare_public_headers(
      {&*commands_.before, &*commands_.after}, units, codebase_->identifiers(), indexer));
  return *public_headers_;
}

void Analysis::compare(const probe::Loader& loader, const Selection& selection) {
  const TimedStep step("link and compare " + configuration_);
  const Both<const probe::Tree*> trees = codebase_->both();
  for (const Side side : kSides) {
    programs_[side].emplace(*trees[side], loader.units(position_of(side)),
                            std::bind_front(&probe::EntryPoints::is_internal, &entry_points(side)));
  }
  repairs_ = loader.repairs();
  unbuilt_ = loader.unbuilt();
  changes_ = find_changes(programs(), renames_, selection, commands(Side::New).setup().instantiations);
}

// The project's functions that the rules call, which the change may not reach.
std::vector<std::string> Analysis::helpers_of(const Rules& rules) const {
  std::set<std::string> names;
  if (changes_.affected.empty() && changes_.patterns.empty()) return {};
  for (const FunctionRule& rule : rules.functions) {
    const auto matches = [&](const probe::Node* node) { return rule.matches(node->definition->function); };
    if (std::ranges::none_of(programs_.after->entries(), matches)) continue;
    for (const std::string& requirement : rule.requirements) names.merge(names_called_by(requirement));
  }
  for (const TypeRule& type : rules.types) {
    for (const StatedCall& call : type.calls) names.merge(names_called_by(call.expression));
  }
  std::erase_if(names, [&](const std::string& name) {
    return codebase_->identifiers().files_with(name, probe::FileScan::kDefining, probe::FileScan::kDefining).empty();
  });
  return {names.begin(), names.end()};
}

bool Analysis::extend_units(const std::vector<TypeRule>& types, probe::Loader& loader, probe::Indexer& indexer) {
  std::vector<probe::LoadedVersion> versions{{&commands(Side::Old), loader.units(0)},
                                             {&commands(Side::New), loader.units(1)}};
  const bool has_work = !changes_.affected.empty() || !changes_.patterns.empty();
  const bool has_appended = has_work && probe::append_stated_calls(versions, types, indexer, notes_);
  if (!probe::instantiate_templates(versions, changes_.patterns, indexer, notes_) && !has_appended) return false;
  for (std::size_t i = 0; i < versions.size(); ++i) loader.replace(i, versions[i].units);
  return true;
}

}  // namespace equiv::gate
