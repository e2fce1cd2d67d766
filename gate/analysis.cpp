#include "gate/analysis.h"

#include "probe/renames.h"
#include "probe/scope.h"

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
  probe::load_scope(recipes, named, concordance, loader);
  programs_.before.emplace(*trees.before, loader.units(0));
  programs_.after.emplace(*trees.after, loader.units(1));
  repairs_ = loader.repairs();
  changes_ = find_changes(programs(), renames_, selection);
}

}  // namespace equiv::gate
