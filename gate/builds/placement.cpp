#include "gate/builds/placement.h"

#include <fnmatch.h>

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "core/model/text.h"
#include "probe/tree/file_scan.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {
namespace {

using llvm::StringRef;
using probe::FileKind;
using probe::FileScan;

// Each is a build file, or nothing for a build that was read, and what in that takes a file.
using Places = std::set<std::pair<std::string, std::string>>;

bool is_object(const fs::path& name) { return is_listed(name.extension().native(), ".o .lo .obj"); }

// Whether the word may mean the file: by its name, its object's or a wildcard, in whichever folder.
bool may_mean(StringRef word, const fs::path& file) {
  word = word.rtrim(")\"'>");
  std::string pattern = word.substr(word.find_last_of("/,=(\"'") + 1).str();
  if (const std::size_t end = pattern.find_last_of(")}"); end != std::string::npos) pattern.replace(0, end + 1, "*");
  std::ranges::replace(pattern, '%', '*');
  fs::path name = file.filename();
  if (is_object(pattern) && probe::kind_of(file) == FileKind::Source)
    name.replace_extension(fs::path(pattern).extension());
  return (pattern != "*" || word.ends_with("*")) && fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

// Nothing if the statement does not take the file. Else the word's scope, and the folder unless the word spells that.
std::optional<std::string> how_it_takes(const Statement& statement, const fs::path& file) {
  const bool is_source = probe::kind_of(file) == FileKind::Source;
  // Such a rule only says when to compile again, and a target's own headers are not installed.
  if ((statement.command == kRule && (!is_source || is_object(statement.subject))) ||
      (!is_source && defines_target(statement) &&
       llvm::all_of(statement.words, [](const auto& word) { return word.key.empty(); })))
    return std::nullopt;
  std::vector<std::string_view> words = split(statement.subject, ' ');
  for (const std::string& condition : statement.conditions) llvm::append_range(words, split(condition, ' '));
  for (const Statement::Word& word : statement.words) words.emplace_back(word.text);
  const bool has_regex = llvm::is_contained(words, "REGEX");
  for (const StringRef word : words) {
    if (!may_mean(word, file) && statement.command != "aux_source_directory" &&
        !(!statement.variable.empty() && word == file.stem().native()) &&
        !(has_regex && llvm::Regex(word).match(file.native())))
      continue;
    std::string how = is_source && word.contains('/') && spells(word, file) ? "" : file.parent_path().string() + '/';
    for (const Statement::Word& one : statement.words) {
      if (one.text == word) how += one.key + one.guard;
    }
    return how;
  }
  return std::nullopt;
}

// The names that the file defines in one version, and has more often there than in the other.
std::set<std::string_view> surplus_names(const Both<const probe::Tree*>& trees, const std::string& path, Side side) {
  std::map<std::string_view, int> counts;
  for (const Token& token : tokens_of(trees[side]->text(path))) ++counts[token.text];
  for (const Token& token : tokens_of(trees[other(side)]->text(path))) --counts[token.text];
  const FileScan scan(trees[side]->text(path));
  std::set<std::string_view> names;
  for (const auto& [name, count] : counts) {
    const FileScan::Word word = FileScan::word_of(name);
    if (count > 0 &&
        (name == "operator" || (scan.has(word, FileScan::kExported) && scan.has(word, FileScan::kDefining))))
      names.insert(name);
  }
  return names;
}

void add_new_inclusions(const Both<const probe::Tree*>& trees, const std::string& header, const probe::Build& build,
                        std::vector<MovedFile>& moves) {
  const std::vector<probe::Inclusion> old = probe::inclusions_in(trees.before->text(header));
  for (const probe::Inclusion& inclusion : probe::inclusions_in(trees.after->text(header))) {
    if (std::ranges::count(old, inclusion.name, &probe::Inclusion::name) > 0) continue;
    const auto add = [&](const std::string& file) {
      if (spells(inclusion.name, file)) moves.push_back({header, file});
    };
    llvm::for_each(trees.after->files(), add);
    llvm::for_each(llvm::make_first_range(build.generated), add);
  }
}

Places places_in_builds(const fs::path& file, const std::deque<Builds>& builds, Side side) {
  Places places;
  for (std::size_t i = 0; i < builds.size(); ++i) {
    const probe::Build& build = builds[i].build(side);
    for (const fs::path place : build.installed) {
      if (place == file) places.emplace("", "beside " + file.parent_path().string());
      if (place == "." || file.native().starts_with((place / "").native())) places.emplace("", "in " + place.string());
    }
    for (const probe::Target& target : build.targets) {
      if ((target.role != probe::Role::Auxiliary || target.kind != probe::Target::Kind::Program) &&
          llvm::is_contained(target.sources, file.native()))
        places.emplace("", fmt::format("{} {}", i, target.name));
    }
  }
  return places;
}

// Any other edit is reported, so a statement has the same number in both versions.
void add_places(const fs::path& file, const BuildScript& script, Places& places) {
  for (const auto& [path, statements] : script.files()) {
    for (std::size_t i = 0; i < statements.size() && !path.ends_with(".json"); ++i) {
      if (const auto how = how_it_takes(statements[i], file)) places.emplace(path, fmt::format("{} {}", i, *how));
    }
  }
}

}  // namespace

std::vector<MovedFile> moves_in(const Both<const probe::Tree*>& trees, const std::deque<Builds>& builds) {
  std::vector<MovedFile> moves;
  Both<std::map<std::string, std::set<std::string_view>>> sources;
  for (const std::string& path : probe::changed_paths(trees)) {
    for (const Side side : kSides) {
      if (probe::kind_of(path) == FileKind::Source && trees[side]->has_file(path) &&
          trees[side]->owner_of(path) == probe::Owner::Library)
        sources[side][path] = surplus_names(trees, path, side);
    }
    if (probe::kind_of(path) != FileKind::Header) continue;
    if (!trees.after->has_file(path)) moves.push_back({path, ""});
    add_new_inclusions(trees, path, builds.front().build(Side::New), moves);
  }
  for (const auto& [from, lost] : sources.before) {
    for (const auto& [to, gained] : sources.after) {
      // A new source may hold, or serve, the code of any that is edited.
      if (from != to && (!trees.before->has_file(to) || std::ranges::find_first_of(lost, gained) != lost.end()))
        moves.push_back({from, to});
    }
  }
  return moves;
}

std::optional<Misplacement> misplacement_of(const MovedFile& move, const Both<const BuildScript*>& scripts,
                                            const std::deque<Builds>& builds) {
  if (move.to.empty()) {
    if (places_in_builds(move.from, builds, Side::Old).empty()) return std::nullopt;
    return Misplacement{move.from, "the build no longer installs " + move.from};
  }
  const auto places_of = [&](const std::string& file, Side side) {
    Places places = places_in_builds(file, builds, side);
    add_places(file, *scripts[side], places);
    return places;
  };
  const bool is_source = probe::kind_of(move.from) == FileKind::Source;
  const Places from = places_of(move.from, is_source ? Side::Old : Side::New);
  const Places to = places_of(move.to, Side::New);
  Places odd;
  std::ranges::set_difference(from, to, std::inserter(odd, odd.end()));
  if (is_source) std::ranges::set_difference(to, from, std::inserter(odd, odd.end()));
  if (odd.empty()) return std::nullopt;
  const std::string& build_file = odd.rbegin()->first;
  return Misplacement{build_file.empty() ? move.to : build_file,
                      is_source
                          ? fmt::format("{} is not built as {} was", move.to, move.from)
                          : fmt::format("{} now includes {}, which may not be installed with it", move.from, move.to)};
}

bool spells(std::string_view word, const fs::path& file) {
  StringRef end = StringRef(word).substr(word.find_last_of(")}") + 1).ltrim("./");
  std::string path = '/' + file.native();
  if (probe::kind_of(file) == FileKind::Source && is_object(end.str())) {
    end = end.rsplit('.').first;
    path.resize(path.rfind('.'));
  }
  return !end.empty() && path.ends_with('/' + end.str());
}

}  // namespace equiv::gate
