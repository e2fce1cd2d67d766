#include "probe/api/headers.h"

#include <algorithm>
#include <deque>

#include <llvm/ADT/STLExtras.h>

#include "core/model/lexer.h"
#include "core/model/text.h"
#include "probe/api/declarations.h"
#include "probe/api/enums.h"
#include "probe/api/guards.h"
#include "probe/api/macros.h"
#include "probe/api/uses.h"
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

// Whether it is a table or a fragment that callers must include themselves, since no header does it for them.
bool is_offered_part(const fs::path& path, const Tree& tree, const Concordance& concordance) {
  const auto is_header = [](const std::string& includer) { return kind_of(includer) == FileKind::Header; };
  return tree.patterns().public_headers.empty() &&
         (is_fragment(path) || is_listed(path.extension().string(), ".def .tbl .x")) && is_under_include(path) &&
         is_public_header(fs::path(path).replace_extension(".h")) && tree.owner_of(path) == Owner::Library &&
         llvm::none_of(concordance.includers_of(path), is_header);
}

std::vector<std::string_view> code_in(const std::string& text) {
  std::vector<std::string_view> code;
  for (const Token& token : tokens_of(text)) {
    if (token.kind != Token::Kind::Comment) code.push_back(token.text);
  }
  return code;
}

// The macros that the build defines for the library's users, as CMake's PUBLIC does.
std::set<std::string> macros_handed_on(const Recipes& recipes) {
  std::set<std::string> names;
  for (const Compilation& compilation : recipes.setup().build.compilations) {
    for (const std::string& flag : compilation.flags) {
      if (compilation.source.empty() && flag.starts_with("-D"))
        names.insert(flag.substr(2, flag.find_first_of("=(") - 2));
    }
  }
  return names;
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
        offered_{{*recipes.before, concordance}, {*recipes.after, concordance}},
        changed_(changed_paths(trees_)) {
    const auto handed = for_both([&](Side side) { return macros_handed_on(*recipes_[side]); });
    std::ranges::set_difference(handed.after, handed.before, std::back_inserter(withheld_.before));
    std::ranges::set_difference(handed.before, handed.after, std::back_inserter(withheld_.after));
  }

  Comparison compare_all() && {
    if (trees_.after->is_single_file()) {
      const auto files = for_both([&](Side side) { return *trees_[side]->files().begin(); });
      if (kind_of(files.before) == FileKind::Header && kind_of(files.after) == FileKind::Header)
        read(readings_.emplace_back(files));
    } else {
      read_reached_headers();
    }
    std::vector<const Api*> newer;
    for (const Reading& reading : readings_) newer.push_back(&reading.apis.after);
    std::vector<Comparison> found(readings_.size());
    parallel_for(readings_.size(), indexer_.jobs(),
                 [&](std::size_t i) { found[i] = differences_in(readings_[i], newer); });
    Reexports reexports;
    for (Comparison& one : found) {
      std::ranges::move(one.differences, std::back_inserter(differences_));
      reexports.merge(one.reexports);
    }
    for (const Reading& reading : readings_) weigh_new_macros(reading);
    std::erase_if(differences_, [&](const Difference& one) {
      return (one.may_be_count && is_count(one.name)) || (one.is_judged_with_body && has_body(one));
    });
    // A declaration is met under each of its names, and in each header that includes its own.
    std::set<std::array<std::string, 4>> listed;
    std::erase_if(differences_, [&](const Difference& one) {
      return !listed.insert({one.entity, one.kind, one.meanings.before, one.meanings.after}).second;
    });
    return {std::move(reexports), std::move(differences_)};
  }

 private:
  bool has(Side side, const std::string& path) const { return trees_[side]->files().contains(path); }

  bool has_body(const Difference& function) const {
    const auto is_it = [&](const Definition& definition) {
      return definition.function.name == function.name || definition.function.name == function.entity;
    };
    return llvm::any_of(units_.after, [&](const auto& index) { return llvm::any_of(index->definitions, is_it); });
  }

  bool is_count(llvm::StringRef enumerator) const {
    const std::string_view word = enumerator.substr(enumerator.rfind(':') + 1);
    std::vector<std::string_view> sources;
    for (const std::string& path : concordance_.files_with(word)) {
      for (const Side side : kSides) sources.emplace_back(trees_[side]->text(path));
    }
    return is_used_as_count(word, sources);
  }

  // Outside an `include` folder, callers say themselves where to look for it.
  bool is_gone(const fs::path& header) const {
    const auto is_namesake = [&](const fs::path& path) { return path.filename() == header.filename(); };
    return !has(Side::New, header) &&
           (is_under_include(header) || llvm::none_of(changed_, [&](const std::string& path) {
              return has(Side::New, path) && is_namesake(path);
            }));
  }

  Paths reached_headers() const {
    Paths reached = changed_;
    for (const std::string& macro : llvm::concat<const std::string>(withheld_.before, withheld_.after))
      reached.merge(concordance_.files_with(macro));
    Paths headers = concordance_.readers_of(reached);
    if (!recipes_.before->agree_on_all(*recipes_.after)) {
      for (const std::string& path : trees_.after->files()) {
        if (kind_of(path) == FileKind::Header && !recipes_.before->agree_on(path, *recipes_.after))
          headers.insert(path);
      }
    }
    std::erase_if(headers, [&](const std::string& path) {
      const Side side = has(Side::Old, path) ? Side::Old : Side::New;
      return !is_for_callers(path, *recipes_[side], offered_[side]) &&
             !is_offered_part(path, *trees_[side], concordance_);
    });
    return headers;
  }

  // The outermost first, since they spare a parse of each that they include.
  void read_reached_headers() {
    Paths unread = reached_headers();
    for (const std::string& path : unread) {
      if (is_gone(path)) differences_.push_back({path, "header", path, 1, {"can be included", "removed"}, path});
      if (changed_.contains(path)) compare_guards(path);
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
      return parse_as_caller(*trees_[side], recipe.unit, trials_of_macros(questions) + trials_of_uses(questions),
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

  Recipe recipe_for(Side side, const std::string& header, unsigned repairs) const {
    Recipe recipe = recipes_[side]->recipe_for(header, repairs, recipes_[side]->macros_for_users(header));
    for (const std::string& macro : withheld_[side]) recipe.unit.flags.push_back("-U" + macro);
    return recipe;
  }

  // Both versions get the same repairs, so that the repairs are never what differs.
  void read_alone(Reading& reading) const {
    std::vector<Side> sides;
    std::ranges::copy_if(kSides, std::back_inserter(sides), [&](Side side) { return has(side, reading.paths[side]); });
    BestAttempt best;
    for (const unsigned repairs : kRepairsInOrder) {
      if (!best.may_gain_from(repairs)) continue;
      UnitIndexes indexes;
      for (const Side side : sides)
        indexes.push_back(parse(side, recipe_for(side, reading.paths[side], repairs | best.groundwork()), {}));
      best.weigh(repairs, std::move(indexes));
    }
    for (const auto& [side, index] : llvm::zip(sides, best.indexes())) {
      reading.recipes[side] = recipe_for(side, reading.paths[side], best.repairs());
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

  Comparison differences_in(const Reading& reading, std::span<const Api* const> newer) const {
    if (reading.indexes.before == nullptr) return {};
    if (reading.has_failed()) return {.differences = failure_of(reading)};
    Comparison comparison = compare({&reading.apis.before, &reading.apis.after}, newer);
    if (!comparison.questions.is_empty() && reading.indexes.after != nullptr) {
      const auto answered =
          for_both([&](Side side) { return parse(side, *reading.recipes[side], comparison.questions); });
      if (answered.before->error.empty() && answered.after->error.empty()) {
        const auto apis = for_both([&](Side side) { return api_in(*answered[side], reading, side); });
        comparison = compare({&apis.before, &apis.after}, newer);
      }
    }
    llvm::append_range(comparison.differences, differences_in_linkage(reading));
    const auto is_left_behind = [&](const Difference& one) {
      return one.is_removal && has(Side::New, one.file) && !reading.has_read(Side::New, one.file);
    };
    // A header that is gone is listed itself, and what it included is still there.
    if (reading.indexes.after == nullptr) {
      std::erase_if(comparison.differences,
                    [&](const Difference& one) { return is_left_behind(one) && !changed_.contains(one.file); });
    }
    for (Difference& one : llvm::make_filter_range(comparison.differences, is_left_behind)) {
      one.meanings.after = "its header " + one.file + " is no longer included";
      one.file = reading.paths.after;
      one.line = 1;
    }
    return comparison;
  }

  // A caller may include a header twice, or beside any other.
  void compare_guards(const std::string& path) {
    if (kind_of(path) != FileKind::Header || !has(Side::Old, path) || !has(Side::New, path)) return;
    const auto guards = for_both([&](Side side) { return guard_of(trees_[side]->text(path)); });
    if (guards.same()) return;
    const auto add = [&](const std::string& state) {
      const std::string was = guards.before.empty() ? "has no include guard" : "is guarded by " + guards.before;
      differences_.push_back({path, "header", path, 1, {was, state}, path});
    };
    if (guards.after.empty()) {
      if (has_definitions(trees_.after->text(path))) add("has no include guard");
      return;
    }
    for (const std::string& other : concordance_.files_with(guards.after)) {
      if (other != path && has(Side::New, other) && guard_of(trees_.after->text(other)) == guards.after)
        return add("shares the guard " + guards.after + " with " + other);
    }
  }

  // No reading shows what a new macro does to a header that callers include after its own.
  void weigh_new_macros(const Reading& reading) {
    if (reading.indexes.before == nullptr) return;
    std::set<std::string_view> known;
    for (const Declaration& was : reading.apis.before) {
      if (was.kind == Declaration::Kind::Macro) known.insert(was.name);
    }
    for (const Declaration& is : reading.apis.after) {
      if (is.kind != Declaration::Kind::Macro || is.file.empty() || known.contains(is.name)) continue;
      for (const std::string& other : concordance_.files_with(is.name)) {
        const auto tests_it = [&](Side side) {
          return has(side, other) && tests_macro(trees_[side]->text(other), is.name);
        };
        if (!reading.has_read(Side::New, other) && llvm::all_of(kSides, tests_it) &&
            is_for_callers(other, *recipes_.after, offered_.after) &&
            !concordance_.readers_of({is.file}).contains(other))
          differences_.push_back({is.name,
                                  "macro",
                                  is.file,
                                  is.line,
                                  {"left to callers", "defined, and " + other + " tests it"},
                                  is.name});
      }
    }
  }

  // Only a caller in C++ sees a declaration of a C header leave its extern "C".
  std::vector<Difference> differences_in_linkage(const Reading& reading) const {
    if (reading.is_through_source || !reading.recipes.after || reading.recipes.after->unit.language != Language::C)
      return {};
    const auto indexes =
        for_both([&](Side side) { return parse(side, recipe_for(side, reading.paths[side], kOtherLanguage), {}); });
    if (!indexes.before->error.empty() || !indexes.after->error.empty()) return {};
    const auto apis = for_both([&](Side side) { return deserialise(indexes[side]->api); });
    std::vector<Difference> found = compare({&apis.before, &apis.after}, {}).differences;
    std::erase_if(found, [](const Difference& one) { return one.kind != "linkage"; });
    return found;
  }

  // One that never compiled, and is not edited, is for another platform.
  std::vector<Difference> failure_of(const Reading& reading) const {
    const std::string& path = reading.paths.after;
    const auto code = for_both([&](Side side) { return code_in(trees_[side]->text(reading.paths[side])); });
    if (!reading.error(Side::Old).empty() && (code.same() || !has(Side::New, path))) return {};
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
  Both<PublicHeaders> offered_;
  Paths changed_;
  Both<std::vector<std::string>> withheld_;  // macros that only the other version hands to users
  std::deque<Reading> readings_;
  std::vector<Difference> differences_;
};

}  // namespace

Comparison compare_public_headers(const Both<const Recipes*>& recipes, const Both<UnitIndexes>& units,
                                  const Concordance& concordance, Indexer& indexer) {
  return HeaderComparer(recipes, units, concordance, indexer).compare_all();
}

}  // namespace equiv::probe::api
