#include "gate/analysis.h"

#include "probe/renames.h"
#include "probe/scope.h"
#include "probe/templates.h"

namespace equiv::gate {

Analysis::Analysis(std::string configuration, std::shared_ptr<const Codebase> codebase,
                   const Both<probe::Setup>& setups, const Selection& selection, probe::Indexer& indexer)
    : configuration_(std::move(configuration)), codebase_(std::move(codebase)) {
  const Both<const probe::Tree*> trees = codebase_->both();
  const probe::Concordance& concordance = codebase_->concordance();
  renames_ = probe::find_renames(trees);
  const Both<const probe::Recipes*> recipes{&recipes_.before.emplace(*trees.before, setups.before),
                                            &recipes_.after.emplace(*trees.after, setups.after, renames_)};
  std::vector<std::string> named = selection.functions;
  if (!selection.new_function.empty()) named.push_back(selection.new_function);

  probe::Loader loader({recipes.before, recipes.after}, concordance, indexer);
  if (selection.even_if_unaffected && named.empty()) loader.load_everything();
  probe::load_scope(recipes, named, concordance, loader);
  compare(loader, selection);
  if (!instantiate(loader, indexer)) return;
  // The instantiations may call what nothing else did.
  probe::load_scope(recipes, named, concordance, loader);
  compare(loader, selection);
}

void Analysis::compare(const probe::Loader& loader, const Selection& selection) {
  const Both<const probe::Tree*> trees = codebase_->both();
  programs_.before.emplace(*trees.before, loader.units(0));
  programs_.after.emplace(*trees.after, loader.units(1));
  repairs_ = loader.repairs();
  changes_ = find_changes(programs(), renames_, selection);
}

bool Analysis::instantiate(probe::Loader& loader, probe::Indexer& indexer) {
  std::vector<probe::LoadedVersion> versions{{&recipes(Side::Old), loader.units(0)},
                                             {&recipes(Side::New), loader.units(1)}};
  if (!probe::instantiate_templates(versions, changes_.patterns, indexer, notes_)) return false;
  for (std::size_t i = 0; i < versions.size(); ++i) loader.replace(i, versions[i].units);
  return true;
}

}  // namespace equiv::gate
