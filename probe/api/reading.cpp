#include "probe/api/reading.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

#include "probe/api/declarations.h"
#include "probe/api/directives.h"
#include "probe/api/macros.h"
#include "probe/api/uses.h"
#include "probe/ast/frontend.h"
#include "probe/compile/users_view.h"

namespace equiv::probe::api {
namespace {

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

Api api_in(const UnitIndex& index, const ParsedHeader& reading, Side side) {
  Api api = deserialise(index.api);
  for (Declaration& declaration : api) {
    if (!reading.is_through_source || declaration.file == reading.paths[side]) continue;
    declaration.exposure = Exposure::Private;
    declaration.effect.clear();
  }
  return api;
}

}  // namespace

HeaderReader::HeaderReader(const Both<const CompileCommands*>& commands, const Both<UnitIndexes>& units,
                           Indexer& indexer)
    : commands_(commands), units_(units), indexer_(indexer) {
  const auto handed = for_both([&](Side side) { return macros_handed_on(*commands_[side]); });
  std::ranges::set_difference(handed.after, handed.before, std::back_inserter(withheld_.before));
  std::ranges::set_difference(handed.before, handed.after, std::back_inserter(withheld_.after));
}

std::shared_ptr<const UnitIndex> HeaderReader::parse(Side side, const CompileCommand& compile_command,
                                                     const DeferredQueries& questions, bool is_as_gcc) const {
  return indexer_.parse_once(
      commands_[side]->tree(), compile_command, (is_as_gcc ? "api for GCC " : "api ") + serialise(questions), [&] {
        return parse_as_caller(
            commands_[side]->tree(), compile_command.unit, trials_of_macros(questions) + trials_of_uses(questions),
            is_as_gcc ? use_gcc_macros : nullptr, [&](clang::Sema& sema, const std::set<std::uint32_t>& faulty_lines) {
              return serialise(read_api(sema, questions, faulty_lines));
            });
      });
}

ParsedHeader HeaderReader::read(const Both<std::string>& paths, bool may_use_source) const {
  ParsedHeader reading{paths};
  read_alone(reading);
  if (may_use_source && !reading.error(Side::Old).empty()) read_through_source(reading);
  if (!reading.has_failed()) reading.apis = apis_in(reading.indexes, reading);
  return reading;
}

std::optional<Both<Api>> HeaderReader::answers_to(const DeferredQueries& questions, const ParsedHeader& reading) const {
  const auto answered =
      for_both([&](Side side) { return parse(side, *reading.commands[side], questions, reading.is_as_gcc); });
  if (!answered.before->error.empty() || !answered.after->error.empty()) return std::nullopt;
  return apis_in(answered, reading);
}

CompileCommand HeaderReader::command_for(Side side, const ParsedHeader& reading, unsigned repairs) const {
  const std::string& header = reading.paths[side];
  CompileCommand compile_command =
      commands_[side]->command_for(header, repairs, commands_[side]->macros_for_users(header));
  for (const std::string& macro : withheld_[side]) compile_command.unit.flags.push_back("-U" + macro);
  return compile_command;
}

void HeaderReader::read_alone(ParsedHeader& reading) const {
  const BestAttempt best =
      best_attempt([&](Side side, unsigned repairs) { return parse(side, command_for(side, reading, repairs), {}); });
  reading.repairs = best.repairs();
  for (const auto& [side, index] : llvm::zip(kSides, best.indexes())) {
    reading.commands[side] = command_for(side, reading, best.repairs());
    reading.indexes[side] = index;
  }
}

CompileCommand HeaderReader::command_of(Side side, const UnitIndex& source) const {
  CompileCommand compile_command = commands_[side]->command_for(source.unit.path, kNoRepair);
  compile_command.unit.flags = source.unit.flags;
  return compile_command;
}

void HeaderReader::read_through_source(ParsedHeader& reading) const {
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

// The header does not show what a constructor or a destructor does if a source defines it.
void HeaderReader::look_up_plain_member(Side side, Declaration& record, const std::string& member) const {
  const Function::Role role = member == "destructor" ? Function::Role::Destructor : Function::Role::Constructor;
  const auto is_it = [&](const Definition& one) {
    return one.function.role == role && llvm::StringRef(one.function.name).rsplit("::").first == record.name &&
           one.function.parameters.size() == (one.function.has_receiver() ? 1 : 0);
  };
  const auto home = llvm::find_if(units_[side], [&](const auto& one) { return llvm::any_of(one->definitions, is_it); });
  if (home == units_[side].end()) return;
  const auto index = parse(side, command_of(side, **home), {});
  for (const Declaration& whole : index->error.empty() ? deserialise(index->api) : Api()) {
    if (whole.entity == record.entity && whole.plain_members.contains(member))
      record.plain_members[member] = whole.plain_members.at(member);
  }
}

Both<Api> HeaderReader::apis_in(const Both<std::shared_ptr<const UnitIndex>>& indexes,
                                const ParsedHeader& reading) const {
  auto apis = for_both([&](Side side) { return api_in(*indexes[side], reading, side); });
  for (const Side side : kSides) {
    for (Declaration& record : apis[side]) {
      for (const std::string member : {"default constructor", "destructor"}) {
        const auto lacks_it = [&](const Declaration& partner) {
          return partner.kind == record.kind && partner.name == record.name && !partner.has(kWritten + member);
        };
        if (record.kind == Kind::Record && record.has(kWritten + member) && !record.plain_members.contains(member) &&
            llvm::any_of(apis[other(side)], lacks_it))
          look_up_plain_member(side, record, member);
      }
    }
  }
  return apis;
}

std::vector<ParsedHeader> HeaderReader::other_views_of(const ParsedHeader& reading) const {
  const auto says = [&](std::string_view word) {
    return llvm::any_of(kSides, [&](Side side) {
      return llvm::any_of(llvm::make_first_range(reading.indexes[side]->unit.sources), [&](const std::string& path) {
        return commands_[side]->tree().text(path).find(word) != std::string::npos;
      });
    });
  };
  std::vector<ParsedHeader> views;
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
  if (!reading.is_through_source &&
      commands_.before->tree().text(reading.paths.before) != commands_.after->tree().text(reading.paths.after)) {
    ParsedHeader view{.paths = reading.paths, .commands = reading.commands};
    const auto had_any = for_both(
        [&](Side side) { return drop_private_flags(commands_[side]->setup(), view.commands[side]->unit.flags); });
    if ((had_any.before || had_any.after) && parse(Side::Old, *view.commands.before, {})->error.empty())
      views.push_back(std::move(view));
  }
  for (ParsedHeader& view : views) {
    view.indexes = for_both([&](Side side) { return parse(side, *view.commands[side], {}, view.is_as_gcc); });
    if (!view.has_failed()) view.apis = apis_in(view.indexes, view);
  }
  // A header that never compiled in the other language has no callers there, unless it says that it is meant for
  // both, and needs no header of C++.
  const bool is_for_both = says("ifdef __cplusplus") || says("defined(__cplusplus)");
  std::erase_if(views, [&](const ParsedHeader& view) {
    return !view.error(Side::Old).empty() && !view.is_as_gcc &&
           (!is_for_both || (lacks_header(*view.indexes.before) && view.commands.before->unit.language == Language::C));
  });
  return views;
}

}  // namespace equiv::probe::api
