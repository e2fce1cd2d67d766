#include "probe/api/headers.h"

#include <algorithm>
#include <deque>

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/api/guards.h"
#include "probe/api/listing_conditions.h"
#include "probe/api/options.h"
#include "probe/api/reading.h"
#include "probe/ast/naming.h"
#include "probe/program/public_headers.h"
#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

// Whether callers include it themselves. One under `include` may be a link.
bool is_for_callers(const std::string& header, const CompileCommands& commands, const PublicHeaders& headers) {
  if (kind_of(header) != FileKind::Header || is_fragment(header)) return false;
  const bool is_ours = commands.setup().build.generated.contains(header) || commands.is_own(header) ||
                       (is_under_include(header) && commands.tree().owner_of(header) == Owner::Library);
  return is_ours && headers.is_public(header);
}

// Whether it is a table or a fragment that callers must include themselves, since no header does it for them.
bool is_offered_part(const fs::path& path, const Tree& tree, const IdentifierIndex& identifiers) {
  const auto is_header = [](const std::string& includer) { return kind_of(includer) == FileKind::Header; };
  return tree.patterns().public_headers.empty() &&
         (is_fragment(path) || is_listed(path.extension().string(), ".def .tbl .x")) && is_under_include(path) &&
         is_public_header(fs::path(path).replace_extension(".h")) && tree.owner_of(path) == Owner::Library &&
         llvm::none_of(identifiers.includers_of(path), is_header);
}

// Callers put the `include` folder on their search path, or else the header's own.
bool hides_system_header(const fs::path& header) {
  const std::string path = '/' + header.native();
  const llvm::StringRef below = llvm::StringRef(path).rsplit("/include/").second;
  return fs::exists("/usr/include" / (below.empty() ? header.filename() : fs::path(below.str())));
}

class HeaderComparer {
 public:
  HeaderComparer(const Both<const CompileCommands*>& commands, const Both<UnitIndexes>& units,
                 const IdentifierIndex& identifiers, Indexer& indexer)
      : commands_(commands),
        trees_{&commands.before->tree(), &commands.after->tree()},
        units_(units),
        identifiers_(identifiers),
        jobs_(indexer.jobs()),
        reader_(commands, units, indexer),
        offered_{{*commands.before, identifiers}, {*commands.after, identifiers}},
        changed_(changed_paths(trees_)) {}

  Comparison compare_all() && {
    if (trees_.after->is_single_file()) {
      const auto files = for_both([&](Side side) { return *trees_[side]->files().begin(); });
      if (kind_of(files.before) == FileKind::Header && kind_of(files.after) == FileKind::Header)
        readings_.push_back(reader_.read(files, changed_.contains(files.after)));
    } else {
      read_reached_headers();
    }
    std::vector<Comparison> found(readings_.size());
    parallel_for(readings_.size(), jobs_, [&](std::size_t i) { found[i] = differences_in(readings_[i]); });
    Comparison all;
    for (Comparison& one : found) {
      std::ranges::move(one.differences, std::back_inserter(differences_));
      all.reexports.merge(one.reexports);
      all.supplied.merge(one.supplied);
    }
    for (const ParsedHeader& reading : readings_) {
      weigh_new_macros(reading);
      llvm::append_range(differences_, compare_uses_of_options(reading, trees_, changed_));
    }
    std::erase_if(differences_,
                  [&](const Difference& one) { return !holds(one.proviso, trees_, units_.after, identifiers_); });
    // A declaration is met under each of its names, and in each header that includes its own.
    std::set<std::array<std::string, 4>> listed;
    std::erase_if(differences_, [&](const Difference& one) {
      // What is shown of a macro depends on which others the including header defines.
      const Both<std::string> meanings = one.kind == "macro" ? Both<std::string>() : one.meanings;
      return !listed.insert({one.entity, one.kind, meanings.before, meanings.after}).second;
    });
    all.differences = std::move(differences_);
    return all;
  }

 private:
  bool has(Side side, const std::string& path) const { return trees_[side]->files().contains(path); }

  Paths reached_headers() const {
    Paths reached = changed_;
    for (const std::string& macro :
         llvm::concat<const std::string>(reader_.withheld().before, reader_.withheld().after))
      reached.merge(identifiers_.files_with(macro));
    Paths headers = identifiers_.readers_of(reached);
    if (!commands_.before->agree_on_all(*commands_.after)) {
      for (const std::string& path : trees_.after->files()) {
        if (kind_of(path) == FileKind::Header && !commands_.before->agree_on(path, *commands_.after))
          headers.insert(path);
      }
    }
    std::erase_if(headers, [&](const std::string& path) {
      const Side side = has(Side::Old, path) ? Side::Old : Side::New;
      return !is_for_callers(path, *commands_[side], offered_[side]) &&
             !is_offered_part(path, *trees_[side], identifiers_);
    });
    return headers;
  }

  bool has_other_includes(const std::string& path) const {
    const auto includes = for_both([&](Side side) {
      std::set<std::string_view> lines;
      if (!has(side, path)) return lines;
      for (const std::string_view line : split(trees_[side]->text(path), '\n')) {
        if (trimmed(line).starts_with('#') && mentions(line, "include")) lines.insert(line);
      }
      return lines;
    });
    return kind_of(path) == FileKind::Header && !std::ranges::includes(includes.after, includes.before);
  }

  // The outermost first. They spare a parse of each that they include, unless it may give less on its own than it did.
  void read_reached_headers() {
    Paths unread = reached_headers();
    std::erase_if(unread, [&](const std::string& path) {
      if (!has(Side::Old, path)) {
        if (hides_system_header(path))
          differences_.push_back(edit_to_header(path, {"absent", "hides the system's header of that name"}));
        return true;
      }
      if (!has(Side::New, path)) {
        differences_.push_back(edit_to_header(path, {"can be included", "removed"}));
        return true;
      }
      if (auto edit = changed_.contains(path) ? compare_guards(path, trees_, identifiers_) : std::nullopt)
        differences_.push_back(std::move(*edit));
      return false;
    });
    const bool drops_includes =
        llvm::any_of(changed_, [&](const std::string& path) { return has_other_includes(path); });
    const auto is_covered = [&](const std::string& path) {
      return llvm::any_of(readings_, [&](const ParsedHeader& reading) {
        return reading.has_read(Side::Old, path) && reading.has_read(Side::New, path);
      });
    };
    for (const bool takes_all : {false, true}) {
      const auto is_unread = [&](const std::string& includer) { return unread.contains(includer); };
      std::vector<std::pair<ParsedHeader, bool>> batch;
      for (const std::string& path : unread) {
        if (takes_all ? !is_covered(path) || drops_includes || changed_.contains(path)
                      : !is_covered(path) && llvm::none_of(identifiers_.includers_of(path), is_unread))
          batch.emplace_back(ParsedHeader{{path, path}}, is_covered(path));
      }
      parallel_for(batch.size(), jobs_, [&](std::size_t i) {
        auto& [reading, was_covered] = batch[i];
        reading = reader_.read(reading.paths, !was_covered && changed_.contains(reading.paths.after));
      });
      for (auto& [reading, was_covered] : batch) {
        unread.erase(reading.paths.before);
        // One that never stood alone reaches callers only through those that include it.
        if (!was_covered || reading.error(Side::Old).empty()) readings_.push_back(std::move(reading));
      }
    }
  }

  Comparison compare_with_answers(const ParsedHeader& reading) const {
    if (reading.has_failed()) return {.differences = failure_of(reading)};
    Comparison comparison = compare({&reading.apis.before, &reading.apis.after});
    if (comparison.questions.is_empty()) return comparison;
    const std::optional<Both<Api>> answered = reader_.answers_to(comparison.questions, reading);
    return answered ? compare({&answered->before, &answered->after}) : comparison;
  }

  // The engines judge the body that Clang's macros give a function.
  static std::vector<Difference> unjudged_bodies(const ParsedHeader& reading, const ParsedHeader& view) {
    const auto bodies_in = [](const Api& api) {
      std::map<std::string, std::string> bodies;
      for (const Declaration& one : api) {
        if (one.has(kBody)) bodies[one.entity + one.signature] = one.facets.at(kBody);
      }
      return bodies;
    };
    auto clangs = for_both([&](Side side) { return bodies_in(reading.apis[side]); });
    auto gccs = for_both([&](Side side) { return bodies_in(view.apis[side]); });
    std::vector<Difference> found;
    for (const Declaration& was : view.apis.before) {
      const std::string key = was.entity + was.signature;
      if (was.has(kBody) && gccs.before[key] != gccs.after[key] && !gccs.after[key].empty() &&
          llvm::any_of(kSides, [&](Side side) { return gccs[side][key] != clangs[side][key]; }))
        found.push_back(
            {was.name, "function", was.file, was.line, {"one body", "another, which no engine sees"}, was.entity});
    }
    return found;
  }

  Comparison differences_in(const ParsedHeader& reading) const {
    Comparison comparison = compare_with_answers(reading);
    if (reading.has_failed()) return comparison;
    for (const ParsedHeader& view : reader_.other_views_of(reading)) {
      std::vector<Difference> found = compare_with_answers(view).differences;
      if (view.is_as_gcc) llvm::append_range(found, unjudged_bodies(reading, view));
      const char* who = view.is_as_gcc                                      ? "for GCC, "
                        : view.commands.after->unit.language == Language::C ? "in C, "
                                                                            : "in C++, ";
      for (Difference& one : found) {
        const auto is_same = [&](const Difference& known) {
          return (known.entity == one.entity || known.name == one.name) &&
                 (known.proviso.kind == ListingCondition::Kind::None || known.proviso.kind == one.proviso.kind);
        };
        one.meanings.before.insert(0, who);
        if (llvm::none_of(comparison.differences, is_same)) comparison.differences.push_back(std::move(one));
      }
    }
    for (Difference& one : comparison.differences) {
      if (!one.is_removal || !has(Side::New, one.file) || reading.has_read(Side::New, one.file)) continue;
      // One entry stands for all that came with that header, since entries that are alike are listed once.
      one = {one.file, "header", reading.paths.after, 1, {"included", "no longer included"}, one.file};
    }
    return comparison;
  }

  // No reading shows what a new macro does to a header that callers include after its own.
  void weigh_new_macros(const ParsedHeader& reading) {
    std::set<std::string_view> known;
    for (const Declaration& was : reading.apis.before) {
      if (was.kind == Kind::Macro) known.insert(was.name);
    }
    for (const Declaration& is : reading.apis.after) {
      if (is.kind != Kind::Macro || is.file.empty() || known.contains(is.name)) continue;
      const auto add = [&](const std::string& was, const std::string& now) {
        differences_.push_back({is.name, "macro", is.file, is.line, {was, now}, is.name});
      };
      for (const std::string& other : identifiers_.files_with(is.name)) {
        const IncludeGuardCheck old(trees_.before->text(other));
        if (reading.has_read(Side::Old, other) && old.undefined.contains(is.name))
          add("undefined again", "left defined");
        if (!reading.has_read(Side::New, other) && old.tested.contains(is.name) &&
            IncludeGuardCheck(trees_.after->text(other)).tested.contains(is.name) &&
            is_for_callers(other, *commands_.after, offered_.after) &&
            !identifiers_.readers_of({is.file}).contains(other))
          add("left to callers", "defined, and " + other + " tests it");
      }
    }
  }

  // One that never compiled, and is not edited, is for another platform.
  std::vector<Difference> failure_of(const ParsedHeader& reading) const {
    const std::string& path = reading.paths.after;
    if (!reading.error(Side::Old).empty() &&
        have_same_code(trees_.before->text(reading.paths.before), trees_.after->text(path)))
      return {};
    const auto state = [&](Side side) {
      return reading.error(side).empty() ? "compiles" : "does not compile: " + reading.error(side);
    };
    return {edit_to_header(path, for_both(state))};
  }

  Both<const CompileCommands*> commands_;
  Both<const Tree*> trees_;
  const Both<UnitIndexes>& units_;
  const IdentifierIndex& identifiers_;
  unsigned jobs_;
  HeaderReader reader_;
  Both<PublicHeaders> offered_;
  Paths changed_;
  std::deque<ParsedHeader> readings_;
  std::vector<Difference> differences_;
};

}  // namespace

Comparison compare_public_headers(const Both<const CompileCommands*>& commands, const Both<UnitIndexes>& units,
                                  const IdentifierIndex& identifiers, Indexer& indexer) {
  return HeaderComparer(commands, units, identifiers, indexer).compare_all();
}

}  // namespace equiv::probe::api
