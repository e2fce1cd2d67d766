#include "probe/api/headers.h"

#include <algorithm>
#include <deque>

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/api/declarations.h"
#include "probe/api/directives.h"
#include "probe/api/guards.h"
#include "probe/api/macros.h"
#include "probe/api/provisos.h"
#include "probe/api/uses.h"
#include "probe/ast/frontend.h"
#include "probe/ast/naming.h"
#include "probe/compile/repairs.h"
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

std::vector<std::string_view> code_in(const std::string& text) {
  std::vector<std::string_view> code;
  for (const Token& token : tokens_of(text)) {
    if (token.kind != Token::Kind::Comment) code.push_back(token.text);
  }
  return code;
}

// The macros that the build defines for the library's users, as CMake's PUBLIC does.
std::set<std::string> macros_handed_on(const CompileCommands& commands) {
  std::set<std::string> names;
  for (const Compilation& compilation : commands.setup().build.compilations) {
    for (const std::string& flag : compilation.flags) {
      if (compilation.source.empty() && flag.starts_with("-D"))
        names.insert(flag.substr(2, flag.find_first_of("=(") - 2));
    }
  }
  return names;
}

// One header, in both versions.
struct Reading {
  Both<std::string> paths;
  std::vector<std::string> neighbours;  // that are read before it
  Both<std::optional<CompileCommand>> commands;
  Both<std::shared_ptr<const UnitIndex>> indexes;
  Both<Api> apis;
  unsigned repairs = kNoRepair;
  bool is_through_source = false;
  bool is_as_gcc = false;

  std::string error(Side side) const { return indexes[side]->error; }
  bool has_failed() const { return !error(Side::Old).empty() || !error(Side::New).empty(); }
  bool has_read(Side side, const std::string& file) const {
    return !has_failed() && (is_through_source ? file == paths[side] : indexes[side]->unit.sources.contains(file));
  }
};

class HeaderComparer {
 public:
  HeaderComparer(const Both<const CompileCommands*>& commands, const Both<UnitIndexes>& units,
                 const IdentifierIndex& identifiers, Indexer& indexer)
      : commands_(commands),
        trees_{&commands.before->tree(), &commands.after->tree()},
        units_(units),
        identifiers_(identifiers),
        indexer_(indexer),
        offered_{{*commands.before, identifiers}, {*commands.after, identifiers}},
        changed_(changed_paths(trees_)) {
    const auto handed = for_both([&](Side side) { return macros_handed_on(*commands_[side]); });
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
    std::vector<Comparison> found(readings_.size());
    parallel_for(readings_.size(), indexer_.jobs(), [&](std::size_t i) { found[i] = differences_in(readings_[i]); });
    Comparison all;
    for (Comparison& one : found) {
      std::ranges::move(one.differences, std::back_inserter(differences_));
      all.reexports.merge(one.reexports);
      all.supplied.merge(one.supplied);
    }
    for (const Reading& reading : readings_) weigh_new_macros(reading);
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
    for (const std::string& macro : llvm::concat<const std::string>(withheld_.before, withheld_.after))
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

  // Where one header alone is edited, no declaration can have moved from a header that needs it to a neighbour. So the
  // many that include it can be read as one, unless they are for C too.
  void read_together(Paths& unread) {
    if (llvm::count_if(changed_, [&](const std::string& path) { return !identifiers_.includers_of(path).empty(); }) !=
        1)
      return;
    std::map<std::string, std::vector<CompileCommand>> alone;
    for (const std::string& path : unread) {
      if (changed_.contains(path) || trees_.after->text(path).find("extern \"C\"") != std::string::npos ||
          llvm::any_of(identifiers_.includers_of(path), [&](const std::string& one) { return unread.contains(one); }))
        continue;
      for (const Side side : kSides) alone[path].push_back(command_for(side, {{path, path}}, kNoRepair));
    }
    for (const std::vector<std::string>& group : groups_of(alone)) {
      Reading reading{{group.back(), group.back()}, {group.begin(), group.end() - 1}};
      parallel_for(kSides.size(), indexer_.jobs(), [&](std::size_t i) {
        const Side side = kSides[i];
        reading.indexes[side] = parse(side, reading.commands[side].emplace(command_for(side, reading, kNoRepair)), {});
      });
      if (reading.has_failed()) continue;
      take_apis(readings_.emplace_back(std::move(reading)));
      for (const std::string& path : group) unread.erase(path);
    }
  }

  // The outermost first. They spare a parse of each that they include, unless it may give less on its own than it did.
  void read_reached_headers() {
    Paths unread = reached_headers();
    std::erase_if(unread, [&](const std::string& path) {
      if (!has(Side::Old, path)) {
        if (hides_system_header(path))
          differences_.push_back({path, "header", path, 1, {"absent", "hides the system's header of that name"}, path});
        return true;
      }
      if (changed_.contains(path)) compare_guards(path);
      if (has(Side::New, path)) return false;
      differences_.push_back({path, "header", path, 1, {"can be included", "removed"}, path});
      return true;
    });
    const bool drops_includes =
        llvm::any_of(changed_, [&](const std::string& path) { return has_other_includes(path); });
    const auto is_covered = [&](const std::string& path) {
      return llvm::any_of(readings_, [&](const Reading& reading) {
        return reading.has_read(Side::Old, path) && reading.has_read(Side::New, path);
      });
    };
    if (!drops_includes) read_together(unread);
    for (const bool takes_all : {false, true}) {
      const auto is_unread = [&](const std::string& includer) { return unread.contains(includer); };
      std::vector<std::pair<Reading, bool>> batch;
      for (const std::string& path : unread) {
        if (takes_all ? !is_covered(path) || drops_includes || changed_.contains(path)
                      : !is_covered(path) && llvm::none_of(identifiers_.includers_of(path), is_unread))
          batch.emplace_back(Reading{{path, path}}, is_covered(path));
      }
      parallel_for(batch.size(), indexer_.jobs(), [&](std::size_t i) { read(batch[i].first, batch[i].second); });
      for (auto& [reading, was_covered] : batch) {
        unread.erase(reading.paths.before);
        // One that never stood alone reaches callers only through those that include it.
        if (!was_covered || reading.error(Side::Old).empty()) readings_.push_back(std::move(reading));
      }
    }
  }

  std::shared_ptr<const UnitIndex> parse(Side side, const CompileCommand& compile_command, const Questions& questions,
                                         bool is_as_gcc = false) const {
    return indexer_.parse_once(
        *trees_[side], compile_command, (is_as_gcc ? "api for GCC " : "api ") + serialise(questions), [&] {
          return parse_as_caller(
              *trees_[side], compile_command.unit, trials_of_macros(questions) + trials_of_uses(questions),
              is_as_gcc ? pose_as_gcc : nullptr, [&](clang::Sema& sema, const std::set<std::uint32_t>& faulty_lines) {
                return serialise(read_api(sema, questions, faulty_lines));
              });
        });
  }

  void read(Reading& reading, bool is_covered = false) const {
    read_alone(reading);
    if (!is_covered && !reading.error(Side::Old).empty() && changed_.contains(reading.paths.after))
      read_through_source(reading);
    take_apis(reading);
  }

  void take_apis(Reading& reading) const {
    if (!reading.has_failed()) reading.apis = apis_in(reading.indexes, reading);
  }

  CompileCommand command_for(Side side, const Reading& reading, unsigned repairs) const {
    const std::string& header = reading.paths[side];
    CompileCommand compile_command =
        commands_[side]->command_for(header, repairs, commands_[side]->macros_for_users(header));
    for (const std::string& macro : withheld_[side]) compile_command.unit.flags.push_back("-U" + macro);
    commands_[side]->include_first(reading.neighbours, compile_command);
    return compile_command;
  }

  // Both versions get the same repairs, so that the repairs are never what differs.
  void read_alone(Reading& reading) const {
    BestAttempt best;
    for (const unsigned repairs : kRepairsInOrder) {
      if (!best.may_gain_from(repairs)) continue;
      UnitIndexes indexes;
      for (const Side side : kSides)
        indexes.push_back(parse(side, command_for(side, reading, repairs | best.groundwork()), {}));
      best.weigh(repairs, std::move(indexes));
    }
    reading.repairs = best.repairs();
    for (const auto& [side, index] : llvm::zip(kSides, best.indexes())) {
      reading.commands[side] = command_for(side, reading, best.repairs());
      reading.indexes[side] = index;
    }
  }

  CompileCommand command_of(Side side, const UnitIndex& source) const {
    CompileCommand compile_command = commands_[side]->command_for(source.unit.path, kNoRepair);
    compile_command.unit.flags = source.unit.flags;
    return compile_command;
  }

  void read_through_source(Reading& reading) const {
    reading.is_through_source = true;
    for (const Side side : kSides) {
      const auto reader = llvm::find_if(units_[side], [&](const auto& index) {
        return index->error.empty() && index->unit.sources.contains(reading.paths[side]);
      });
      if (reader == units_[side].end()) continue;
      reading.commands[side] = command_of(side, **reader);
      reading.indexes[side] = parse(side, *reading.commands[side], {});
    }
  }

  static Api api_in(const UnitIndex& index, const Reading& reading, Side side) {
    Api api = deserialise(index.api);
    for (Declaration& declaration : api) {
      if (!reading.is_through_source || declaration.file == reading.paths[side]) continue;
      declaration.exposure = Declaration::Exposure::Private;
      declaration.effect.clear();
    }
    return api;
  }

  // The header does not show what a constructor or a destructor does if a source defines it.
  void look_up_plain_member(Side side, Declaration& record, const std::string& member) const {
    const Function::Role role = member == "destructor" ? Function::Role::Destructor : Function::Role::Constructor;
    const auto is_it = [&](const Definition& one) {
      return one.function.role == role && llvm::StringRef(one.function.name).rsplit("::").first == record.name &&
             one.function.parameters.size() == (one.function.has_receiver() ? 1 : 0);
    };
    const auto home =
        llvm::find_if(units_[side], [&](const auto& one) { return llvm::any_of(one->definitions, is_it); });
    if (home == units_[side].end()) return;
    const auto index = parse(side, command_of(side, **home), {});
    for (const Declaration& whole : index->error.empty() ? deserialise(index->api) : Api()) {
      if (whole.entity == record.entity && whole.plain_members.contains(member))
        record.plain_members[member] = whole.plain_members.at(member);
    }
  }

  Both<Api> apis_in(const Both<std::shared_ptr<const UnitIndex>>& indexes, const Reading& reading) const {
    auto apis = for_both([&](Side side) { return api_in(*indexes[side], reading, side); });
    for (const Side side : kSides) {
      for (Declaration& record : apis[side]) {
        for (const std::string member : {"default constructor", "destructor"}) {
          const auto lacks_it = [&](const Declaration& partner) {
            return partner.kind == record.kind && partner.name == record.name && !partner.has(kWritten + member);
          };
          if (record.kind == Declaration::Kind::Record && record.has(kWritten + member) &&
              !record.plain_members.contains(member) && llvm::any_of(apis[other(side)], lacks_it))
            look_up_plain_member(side, record, member);
        }
      }
    }
    return apis;
  }

  Comparison compare_with_answers(const Reading& reading) const {
    if (reading.has_failed()) return {.differences = failure_of(reading)};
    Comparison comparison = compare({&reading.apis.before, &reading.apis.after});
    if (comparison.questions.is_empty()) return comparison;
    const auto answered = for_both(
        [&](Side side) { return parse(side, *reading.commands[side], comparison.questions, reading.is_as_gcc); });
    if (!answered.before->error.empty() || !answered.after->error.empty()) return comparison;
    const Both<Api> apis = apis_in(answered, reading);
    return compare({&apis.before, &apis.after});
  }

  // As callers in the other language read it, and those who compile with GCC.
  std::vector<Reading> other_views_of(const Reading& reading) const {
    const auto says = [&](std::string_view word) {
      return llvm::any_of(kSides, [&](Side side) {
        return llvm::any_of(llvm::make_first_range(reading.indexes[side]->unit.sources), [&](const std::string& path) {
          return has(side, path) && trees_[side]->text(path).find(word) != std::string::npos;
        });
      });
    };
    std::vector<Reading> views;
    if (says("__clang") || says("__GNUC"))
      views.push_back({.paths = reading.paths,
                       .commands = reading.commands,
                       .is_through_source = reading.is_through_source,
                       .is_as_gcc = true});
    if (!reading.is_through_source && (reading.commands.after->unit.language == Language::C || says("extern \"C\""))) {
      views.push_back({.paths = reading.paths});
      for (const Side side : kSides)
        views.back().commands[side] = command_for(side, reading, reading.repairs ^ kOtherLanguage);
    }
    for (Reading& view : views) {
      view.indexes = for_both([&](Side side) { return parse(side, *view.commands[side], {}, view.is_as_gcc); });
      take_apis(view);
    }
    // A header that never compiled in the other language has no callers there, unless it says that it is meant for
    // both.
    const bool is_for_both = says("ifdef __cplusplus") || says("defined(__cplusplus)");
    std::erase_if(
        views, [&](const Reading& view) { return !view.error(Side::Old).empty() && !view.is_as_gcc && !is_for_both; });
    return views;
  }

  // The engines judge the body that Clang's macros give a function.
  static std::vector<Difference> unjudged_bodies(const Reading& reading, const Reading& view) {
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

  Comparison differences_in(const Reading& reading) const {
    Comparison comparison = compare_with_answers(reading);
    if (reading.has_failed()) return comparison;
    for (const Reading& view : other_views_of(reading)) {
      std::vector<Difference> found = compare_with_answers(view).differences;
      if (view.is_as_gcc) llvm::append_range(found, unjudged_bodies(reading, view));
      const char* who = view.is_as_gcc                                      ? "for GCC, "
                        : view.commands.after->unit.language == Language::C ? "in C, "
                                                                            : "in C++, ";
      for (Difference& one : found) {
        const auto is_same = [&](const Difference& known) {
          return (known.entity == one.entity || known.name == one.name) &&
                 (known.proviso.kind == Proviso::Kind::None || known.proviso.kind == one.proviso.kind);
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

  // A caller may include a header twice, or beside any other.
  void compare_guards(const std::string& path) {
    if (!has(Side::Old, path) || !has(Side::New, path)) return;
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
    // A list for an X macro, or a header with its implementation inside, is meant to be included again.
    if (guards.before.empty() &&
        (!has_definitions(trees_.before->text(path)) || has_conditions(trees_.before->text(path))))
      return add("is read only once");
    for (const std::string& other : identifiers_.files_with(guards.after)) {
      if (other != path && has(Side::New, other) && guard_of(trees_.after->text(other)) == guards.after)
        return add("shares the guard " + guards.after + " with " + other);
    }
  }

  // No reading shows what a new macro does to a header that callers include after its own.
  void weigh_new_macros(const Reading& reading) {
    std::set<std::string_view> known;
    for (const Declaration& was : reading.apis.before) {
      if (was.kind == Declaration::Kind::Macro) known.insert(was.name);
    }
    for (const Declaration& is : reading.apis.after) {
      if (is.kind != Declaration::Kind::Macro || is.file.empty() || known.contains(is.name)) continue;
      for (const std::string& other : identifiers_.files_with(is.name)) {
        if (reading.has_read(Side::Old, other) && undefines(trees_.before->text(other), is.name))
          differences_.push_back({is.name, "macro", is.file, is.line, {"undefined again", "left defined"}, is.name});
        const auto tests_it = [&](Side side) {
          return has(side, other) && tests_macro(trees_[side]->text(other), is.name);
        };
        if (!reading.has_read(Side::New, other) && llvm::all_of(kSides, tests_it) &&
            is_for_callers(other, *commands_.after, offered_.after) &&
            !identifiers_.readers_of({is.file}).contains(other))
          differences_.push_back({is.name,
                                  "macro",
                                  is.file,
                                  is.line,
                                  {"left to callers", "defined, and " + other + " tests it"},
                                  is.name});
      }
    }
  }

  // One that never compiled, and is not edited, is for another platform.
  std::vector<Difference> failure_of(const Reading& reading) const {
    const std::string& path = reading.paths.after;
    const auto code = for_both([&](Side side) { return code_in(trees_[side]->text(reading.paths[side])); });
    if (!reading.error(Side::Old).empty() && code.same()) return {};
    const auto state = [&](Side side) {
      return reading.error(side).empty() ? "compiles" : "does not compile: " + reading.error(side);
    };
    return {{path, "header", path, 1, for_both(state), path}};
  }

  Both<const CompileCommands*> commands_;
  Both<const Tree*> trees_;
  const Both<UnitIndexes>& units_;
  const IdentifierIndex& identifiers_;
  Indexer& indexer_;
  Both<PublicHeaders> offered_;
  Paths changed_;
  Both<std::vector<std::string>> withheld_;  // macros that only the other version hands to users
  std::deque<Reading> readings_;
  std::vector<Difference> differences_;
};

}  // namespace

Comparison compare_public_headers(const Both<const CompileCommands*>& commands, const Both<UnitIndexes>& units,
                                  const IdentifierIndex& identifiers, Indexer& indexer) {
  return HeaderComparer(commands, units, identifiers, indexer).compare_all();
}

}  // namespace equiv::probe::api
