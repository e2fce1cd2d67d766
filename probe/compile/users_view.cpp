#include "probe/compile/users_view.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/compile/cross.h"
#include "probe/compile/repairs.h"
#include "probe/tree/lexer.h"

namespace equiv::probe {
namespace {

bool may_hold_code(const std::string& text) {
  std::string_view last;
  for (const Token& token : code_tokens_of(text)) {
    if (is_listed(token.text, "= inline return template") ||
        (token.text == "{" && is_listed(last, ") } & const final noexcept override")))
      return true;
    last = token.text;
  }
  return false;
}

// Default arguments are no part of a function's digest.
bool has_defaults_of(const UnitIndex& reader, const Function& function) {
  return std::ranges::all_of(reader.definitions, [&](const Definition& one) {
    return one.function.symbol != function.symbol ||
           std::ranges::equal(one.function.parameters, function.parameters, {}, &Parameter::default_value,
                              &Parameter::default_value);
  });
}

// A variable that C defines without a value stands for the library's own, of which a further unit would be a rival.
bool defines_a_c_variable(const UnitIndex& header) {
  return header.unit.language == Language::C && std::ranges::any_of(header.symbols, [](const Symbol& symbol) {
           return symbol.is_mutable && symbol.serves_other_units();
         });
}

bool has_code_of(const UnitIndex& reader, const UnitIndex& header) {
  if (!llvm::all_of(header.definitions, [&](const Definition& one) { return has_defaults_of(reader, one.function); }))
    return false;
  std::map<std::string_view, const Symbol*> symbols;
  for (const Symbol& symbol : reader.symbols) symbols.emplace(symbol.name, &symbol);
  return std::ranges::all_of(header.symbols, [&](const Symbol& symbol) {
    const auto found = symbols.find(symbol.name);
    return symbol.name == kStartUpSymbol || (found != symbols.end() && found->second->digest == symbol.digest &&
                                             std::ranges::equal(found->second->references, symbol.references, {},
                                                                &Symbol::Reference::name, &Symbol::Reference::name));
  });
}

// Whether one unit has the header's code in both versions.
bool is_seen_already(const UnitIndexes& alone, const Loader& loader) {
  Paths alike;
  for (const auto& unit : loader.units(0)) {
    if (has_code_of(*unit, *alone.front())) alike.insert(unit->unit.label);
  }
  return std::ranges::any_of(loader.units(1), [&](const auto& unit) {
    return alike.contains(unit->unit.label) && has_code_of(*unit, *alone.back());
  });
}

// A header's own unit gives way only to one whose flags are known to be the users'.
bool keeps_its_unit(const std::string& header, const CompileCommands& commands, const Loader& loader) {
  const auto is_its_unit = [&](const auto& unit) { return unit->unit.path == header; };
  const bool knows_users =
      std::ranges::any_of(commands.setup().build.compilations, [](const auto& one) { return one.source.empty(); });
  return std::ranges::any_of(loader.loaded(1), is_its_unit) &&
         (!knows_users || commands.is_listed_by_build(header) ||
          !implementation_macros_in(commands.tree().text(header)).empty());
}

}  // namespace

bool drop_private_flags(const CompileSetup& setup, Flags& flags) {
  std::set<std::string_view> own;
  // Each setting of NDEBUG has an analysis of its own.
  std::set<std::string_view> shared{"-DNDEBUG"};
  for (const Compilation& one : setup.build.compilations)
    (one.source.empty() ? shared : own).insert(one.flags.begin(), one.flags.end());
  for (const Flags* stated : {&setup.stated.common, &setup.stated.c, &setup.stated.cxx})
    shared.insert(stated->begin(), stated->end());
  const auto is_private = [&](const std::string& flag) { return own.contains(flag) && !shared.contains(flag); };
  Flags kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (is_listed(flags[i], "-D -imacros -include") && i + 1 < flags.size() && is_private(flags[i + 1])) {
      ++i;
    } else if (flags[i] == "-D" || !flags[i].starts_with("-D") || !is_private(flags[i])) {
      kept.push_back(flags[i]);
    }
  }
  flags.swap(kept);
  return flags != kept;
}

bool load_as_users_do(const std::string& header, const Both<const CompileCommands*>& commands, Loader& loader,
                      Indexer& indexer) {
  if (!commands.before->is_own(header) || !commands.after->is_own(header) ||
      keeps_its_unit(header, *commands.after, loader) ||
      std::ranges::none_of(kSides, [&](Side side) { return may_hold_code(commands[side]->tree().text(header)); }))
    return false;
  const BestAttempt best = best_attempt([&](Side side, unsigned repairs) {
    CompileCommand command = commands[side]->command_for(header, repairs, commands[side]->macros_for_users(header));
    drop_private_flags(commands[side]->setup(), command.unit.flags);
    return indexer.index(commands[side]->tree(), command);
  });
  const UnitIndexes alone = fitted_to_target(best.indexes(), {commands.before, commands.after}, indexer);
  if (llvm::any_of(alone, [](const auto& index) { return !index->error.empty() || defines_a_c_variable(*index); }) ||
      is_seen_already(alone, loader))
    return false;
  for (std::size_t i = 0; i < alone.size(); ++i) loader.replace(i, {alone[i]});
  return true;
}

}  // namespace equiv::probe
