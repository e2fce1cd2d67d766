#include "probe/indexer.h"

#include <algorithm>

#include "core/model/lexer.h"
#include "core/model/text.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "probe/ast/frontend.h"

namespace equiv::probe {
namespace {

Flags language_flags(Language language, const Flags& given) {
  const bool is_c = language == Language::C;
  Flags flags{"-x", is_c ? "c" : "c++", is_c ? "-std=gnu17" : "-std=gnu++20"};
  std::ranges::copy_if(given, std::back_inserter(flags), [&](const std::string& flag) {
    if (flag.starts_with("-std=")) return (flag.find("++") == std::string::npos) == is_c;
    return !flag.starts_with("-Werror") && flag != "-pedantic-errors";
  });
  // GCC only warns of these, so real code has them.
  append(flags, {"-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int", "-Wno-error=int-conversion",
                 "-Wno-error=incompatible-function-pointer-types", "-Wno-error=return-mismatch", "-Wno-error=register",
                 "-Wno-error=c++11-narrowing"});
  append(flags, pinned_origin_flags());
  return flags;
}

UnitIndex parse_with_line_pinned_if_possible(const Unit& unit) {
  Unit pinned = unit;
  append(pinned.flags, pinned_line_flags());
  UnitIndex index = parse(std::move(pinned), /*is_line_pinned=*/true);
  return index.error.empty() ? std::move(index) : parse(unit, /*is_line_pinned=*/false);
}

}  // namespace

class Indexer::Pass {
 public:
  Pass(Indexer& indexer, const Tree& tree) : indexer_(indexer), tree_(tree), includes_(tree, indexer.flags_) {
    // A header that comes or goes can change what an unchanged #include finds.
    Digest names;
    for (const std::string& path : tree.files()) {
      if (kind_of(path) == FileKind::Header) names.add(path);
      if (tree.owner_of(path) == Owner::Library && language_of(path) == Language::Cxx) has_cxx_ = true;
    }
    header_names_ = names.hex();
  }

  UnitIndexes run() && {
    add_outermost_then_unread(files(FileKind::Source, Owner::Library));
    add_outermost_then_unread(files(FileKind::Header, Owner::Library));
    while (add_vendored_sources()) {
    }
    std::ranges::sort(units_, {}, [](const auto& index) { return index->unit.path; });
    return std::move(units_);
  }

 private:
  std::vector<std::string> files(FileKind kind, Owner owner) const {
    std::vector<std::string> paths;
    std::ranges::copy_if(tree_.files(), std::back_inserter(paths), [&](const std::string& path) {
      return kind_of(path) == kind && tree_.owner_of(path) == owner && !covered_.contains(path);
    });
    return paths;
  }

  void add_outermost_then_unread(const std::vector<std::string>& paths) {
    std::set<std::string> included;
    for (const std::string& path : paths) {
      std::set<std::string> others = includes_.find(path).files;
      others.erase(path);
      included.merge(others);
    }
    std::vector<std::string> outermost = paths;
    std::erase_if(outermost, [&](const std::string& path) { return included.contains(path); });
    add(index_all(outermost));
    std::vector<std::string> unread = paths;
    std::erase_if(unread, [&](const std::string& path) { return covered_.contains(path); });
    add(index_all(unread));
  }

  std::set<std::string> missing_symbols() const {
    std::set<std::string> missing;
    for (const auto& index : units_)
      missing.insert(index->declared_by_project.begin(), index->declared_by_project.end());
    for (const auto& index : units_) {
      for (const Symbol& symbol : index->symbols) missing.erase(symbol.name);
    }
    return missing;
  }

  // Adds those that define something which is missing, or might if they compiled. Returns whether there were any.
  bool add_vendored_sources() {
    const std::set<std::string> missing = missing_symbols();
    std::set<std::string, std::less<>> words;
    for (const std::string& symbol : missing) words.insert(identifier_of(symbol));
    std::vector<std::string> paths = words.empty() ? std::vector<std::string>() : files(FileKind::Source, Owner::Aside);
    std::erase_if(paths, [&](const std::string& path) {
      const std::string text = tree_.text(path);
      return std::ranges::none_of(tokens_of(text), [&](const Token& token) { return words.contains(token.text); });
    });
    UnitIndexes indexes = index_all(paths);
    std::erase_if(indexes, [&](const auto& index) {
      const auto is_missing = [&](const Symbol& symbol) { return missing.contains(symbol.name); };
      return index->error.empty() && std::ranges::none_of(index->symbols, is_missing);
    });
    add(indexes);
    return !indexes.empty();
  }

  UnitIndexes index_all(const std::vector<std::string>& paths) const {
    UnitIndexes indexes(paths.size());
    parallel_for(paths.size(), indexer_.jobs_, [&](std::size_t i) { indexes[i] = index_in_some_language(paths[i]); });
    return indexes;
  }

  void add(const UnitIndexes& indexes) {
    for (const auto& index : indexes) {
      covered_.insert(index->unit.path);
      if (!index->error.empty()) continue;
      for (const auto& [path, digest] : index->unit.sources) covered_.insert(path);
    }
    units_.insert(units_.end(), indexes.begin(), indexes.end());
  }

  std::shared_ptr<const UnitIndex> index_in_some_language(const std::string& path) const {
    if (const auto language = language_of(path)) return index_as(path, *language);
    auto likelier = index_as(path, has_cxx_ ? Language::Cxx : Language::C);
    if (likelier->error.empty()) return likelier;
    auto other = index_as(path, has_cxx_ ? Language::C : Language::Cxx);
    return other->error.empty() ? other : likelier;
  }

  std::shared_ptr<const UnitIndex> index_as(const std::string& path, Language language) const {
    const Includes includes = includes_.find(path);
    Unit unit{.root = tree_.root(),
              .path = path,
              .label = tree_.is_single_file() ? "source" : path,
              .language = language,
              .flags = language_flags(language, indexer_.flags_)};
    append(unit.flags, includes.flags);

    Digest key;
    key.add("unit").add(unit.path).add(unit.label).add(unit.flags).add(header_names_);
    for (const std::string& file : includes.files) key.add(file).add(tree_.digest(file));
    auto index = indexer_.indexed_.get(key.hex(), [&] { return load_or_parse(unit, key.hex()); });
    // The key misses an include whose name comes from a macro.
    return is_current(*index) ? index : std::make_shared<const UnitIndex>(parse_with_line_pinned_if_possible(unit));
  }

  std::shared_ptr<const UnitIndex> load_or_parse(const Unit& unit, const std::string& key) const {
    const std::optional<std::string> stored = indexer_.cache_.get(key);
    std::optional<UnitIndex> index = stored ? deserialise(*stored) : std::nullopt;
    if (!index || !is_current(*index)) {
      index = parse_with_line_pinned_if_possible(unit);
      // A failure may be for want of a header that the user is about to install.
      if (index->error.empty()) indexer_.cache_.put(key, serialise(*index));
    }
    index->unit.root = tree_.root();
    return std::make_shared<const UnitIndex>(std::move(*index));
  }

  bool is_current(const UnitIndex& index) const {
    return std::ranges::all_of(index.unit.sources,
                               [&](const auto& file) { return tree_.digest(file.first) == file.second; }) &&
           std::ranges::all_of(index.system_headers,
                               [](const auto& file) { return toolchain::stamp_of(file.first) == file.second; });
  }

  Indexer& indexer_;
  const Tree& tree_;
  const IncludeFinder includes_;
  std::string header_names_;
  bool has_cxx_ = false;
  std::set<std::string> covered_;  // files that are units, or that a unit which compiles has read
  UnitIndexes units_;
};

UnitIndexes Indexer::index(const Tree& tree) { return Pass(*this, tree).run(); }

}  // namespace equiv::probe
