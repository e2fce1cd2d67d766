#include "probe/api/headers.h"

#include <algorithm>
#include <deque>

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/api/declarations.h"
#include "probe/api/macros.h"
#include "probe/ast/frontend.h"
#include "probe/ast/naming.h"
#include "probe/public_headers.h"
#include "probe/repairs.h"

namespace equiv::probe::api {
namespace {

// Whether callers include it themselves. One under `include` may be a link.
bool is_for_callers(const std::string& header, const Recipes& recipes, const PublicHeaders& headers) {
  if (kind_of(header) != FileKind::Header || is_fragment(header)) return false;
  const bool is_ours = recipes.setup().build.generated.contains(header) || recipes.is_own(header) ||
                       (is_under_include(header) && recipes.tree().owner_of(header) == Owner::Library);
  return is_ours && headers.is_public(header);
}

// One header, in each version that has it.
struct Reading {
  Both<std::string> paths;
  Both<std::optional<Recipe>> recipes;
  Both<std::shared_ptr<const UnitIndex>> indexes;
  Both<Api> apis;
  bool is_through_source = false;

  std::string error(Side side) const { return indexes[side] != nullptr ? indexes[side]->error : ""; }
  bool has_failed() const { return !error(Side::Old).empty() || !error(Side::New).empty(); }
  bool has_read(Side side, const std::string& file) const {
    return indexes[side] != nullptr && !has_failed() &&
           (is_through_source ? file == paths[side] : indexes[side]->unit.sources.contains(file));
  }
};

class HeaderComparer {
 public:
  HeaderComparer(const Both<const Recipes*>& recipes, const Both<UnitIndexes>& units, const Concordance& concordance,
                 Indexer& indexer)
      : recipes_(recipes),
        trees_{&recipes.before->tree(), &recipes.after->tree()},
        units_(units),
        concordance_(concordance),
        indexer_(indexer),
        changed_(changed_paths(trees_)) {}

  std::vector<Difference> differences() && {
    if (trees_.after->is_single_file()) {
      const auto files = for_both([&](Side side) { return *trees_[side]->files().begin(); });
      if (kind_of(files.before) == FileKind::Header && kind_of(files.after) == FileKind::Header)
        read(readings_.emplace_back(files));
    } else {
      read_reached_headers();
    }
    std::vector<const Api*> newer;
    for (const Reading& reading : readings_) newer.push_back(&reading.apis.after);
    std::vector<std::vector<Difference>> found(readings_.size());
    parallel_for(readings_.size(), indexer_.jobs(),
                 [&](std::size_t i) { found[i] = differences_in(readings_[i], newer); });
    for (std::vector<Difference>& some : found) std::ranges::move(some, std::back_inserter(differences_));
    // A declaration is met under each of its names, and in each header that includes its own.
    std::set<std::array<std::string, 4>> listed;
    std::erase_if(differences_, [&](const Difference& one) {
      return !listed.insert({one.entity, one.kind, one.meanings.before, one.meanings.after}).second;
    });
    return std::move(differences_);
  }

 private:
  bool has(Side side, const std::string& path) const { return trees_[side]->files().contains(path); }

  Paths reached_headers() const {
    Paths headers = concordance_.readers_of(changed_);
    if (!recipes_.before->agree_on_all(*recipes_.after)) {
      for (const std::string& path : trees_.after->files()) {
        if (kind_of(path) == FileKind::Header && !recipes_.before->agree_on(path, *recipes_.after))
          headers.insert(path);
      }
    }
    const Both<PublicHeaders> offered{{*recipes_.before, concordance_}, {*recipes_.after, concordance_}};
    std::erase_if(headers, [&](const std::string& path) {
      const Side side = has(Side::Old, path) ? Side::Old : Side::New;
      return !is_for_callers(path, *recipes_[side], offered[side]);
    });
    return headers;
  }

  // The outermost first, since they spare a parse of each that they include.
  void read_reached_headers() {
    Paths unread = reached_headers();
    for (const std::string& path : unread) {
      if (!has(Side::New, path) && is_under_include(path))
        differences_.push_back({path, "header", path, 1, {"can be included", "removed"}, path});
    }
    for (const bool takes_all : {false, true}) {
      const std::size_t first = readings_.size();
      for (const std::string& path : unread) {
        const auto is_unread = [&](const std::string& includer) { return unread.contains(includer); };
        if (takes_all || llvm::none_of(concordance_.includers_of(path), is_unread))
          readings_.emplace_back(Both<std::string>{path, path});
      }
      parallel_for(readings_.size() - first, indexer_.jobs(), [&](std::size_t i) { read(readings_[first + i]); });
      std::erase_if(unread, [&](const std::string& path) {
        return llvm::any_of(readings_, [&](const Reading& reading) {
          return reading.paths.after == path ||
                 llvm::all_of(kSides, [&](Side side) { return !has(side, path) || reading.has_read(side, path); });
        });
      });
    }
  }

  std::shared_ptr<const UnitIndex> parse(Side side, const Recipe& recipe, const Questions& questions) const {
    return indexer_.parse_once(*trees_[side], recipe, "api " + serialise(questions), [&] {
      return parse_as_caller(*trees_[side], recipe.unit, trials_of_macros(questions),
                             [&](clang::Sema& sema, const std::set<std::uint32_t>& faulty_lines) {
                               return serialise(read_api(sema, questions, faulty_lines));
                             });
    });
  }

  void read(Reading& reading) const {
    read_alone(reading);
    if (!reading.error(Side::Old).empty() && changed_.contains(reading.paths.after)) read_through_source(reading);
    if (reading.has_failed()) return;
    for (const Side side : kSides) {
      if (reading.indexes[side] != nullptr) reading.apis[side] = api_in(*reading.indexes[side], reading, side);
    }
  }

  // Both versions get the same repairs, so that the repairs are never what differs.
  void read_alone(Reading& reading) const {
    std::vector<Side> sides;
    std::ranges::copy_if(kSides, std::back_inserter(sides), [&](Side side) { return has(side, reading.paths[side]); });
    const auto recipe_for = [&](Side side, unsigned repairs) {
      return recipes_[side]->recipe_for(reading.paths[side], repairs,
                                        recipes_[side]->macros_for_users(reading.paths[side]));
    };
    BestAttempt best;
    for (const unsigned repairs : kRepairsInOrder) {
      if (!best.may_gain_from(repairs)) continue;
      UnitIndexes indexes;
      for (const Side side : sides) indexes.push_back(parse(side, recipe_for(side, repairs | best.groundwork()), {}));
      best.weigh(repairs, std::move(indexes));
    }
    for (const auto& [side, index] : llvm::zip(sides, best.indexes())) {
      reading.recipes[side] = recipe_for(side, best.repairs());
      reading.indexes[side] = index;
    }
  }

  void read_through_source(Reading& reading) const {
    reading.is_through_source = true;
    for (const Side side : kSides) {
      const auto reader = llvm::find_if(units_[side], [&](const auto& index) {
        return index->error.empty() && index->unit.sources.contains(reading.paths[side]);
      });
      if (reader == units_[side].end()) continue;
      Recipe& recipe = reading.recipes[side].emplace(recipes_[side]->recipe_for((*reader)->unit.path, kNoRepair));
      recipe.unit.flags = (*reader)->unit.flags;
      reading.indexes[side] = parse(side, recipe, {});
    }
  }

  static Api api_in(const UnitIndex& index, const Reading& reading, Side side) {
    Api api = deserialise(index.api);
    for (Declaration& declaration : api) {
      if (reading.is_through_source && declaration.file != reading.paths[side])
        declaration.exposure = Declaration::Exposure::Private;
    }
    return api;
  }

  std::vector<Difference> differences_in(const Reading& reading, std::span<const Api* const> newer) const {
    if (reading.indexes.before == nullptr) return {};
    if (reading.has_failed()) return failure_of(reading);
    Comparison comparison = compare({&reading.apis.before, &reading.apis.after}, newer);
    if (!comparison.questions.is_empty() && reading.indexes.after != nullptr) {
      const auto answered =
          for_both([&](Side side) { return parse(side, *reading.recipes[side], comparison.questions); });
      if (answered.before->error.empty() && answered.after->error.empty()) {
        const auto apis = for_both([&](Side side) { return api_in(*answered[side], reading, side); });
        comparison = compare({&apis.before, &apis.after}, newer);
      }
    }
    // It is still in its own header, which this one merely no longer includes.
    std::erase_if(comparison.differences, [&](const Difference& one) {
      return one.is_removal && !changed_.contains(one.file) && !reading.has_read(Side::New, one.file);
    });
    return std::move(comparison.differences);
  }

  // One that never compiled, and is not edited, is for another platform.
  std::vector<Difference> failure_of(const Reading& reading) const {
    const std::string& path = reading.paths.after;
    if (!reading.error(Side::Old).empty() && (!changed_.contains(path) || !has(Side::New, path))) return {};
    const auto state = [&](Side side) {
      return reading.error(side).empty() ? "compiles" : "does not compile: " + reading.error(side);
    };
    return {{path, "header", path, 1, for_both(state), path}};
  }

  Both<const Recipes*> recipes_;
  Both<const Tree*> trees_;
  const Both<UnitIndexes>& units_;
  const Concordance& concordance_;
  Indexer& indexer_;
  Paths changed_;
  std::deque<Reading> readings_;
  std::vector<Difference> differences_;
};

}  // namespace

std::vector<Difference> compare_public_headers(const Both<const Recipes*>& recipes, const Both<UnitIndexes>& units,
                                               const Concordance& concordance, Indexer& indexer) {
  return HeaderComparer(recipes, units, concordance, indexer).differences();
}

}  // namespace equiv::probe::api
