#include "probe/compile/linkage.h"

#include <algorithm>
#include <map>

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>

#include "core/model/text.h"
#include "probe/tree/spelling.h"

namespace equiv::probe {
namespace {

// What they name and do not settle for themselves, whether or not one of the others defines it.
std::set<std::string_view> imports_of(const UnitIndexes& units) {
  std::set<std::string_view> imports;
  for (const auto& index : units) {
    std::set<std::string_view> own;
    for (const Symbol& symbol : index->symbols) {
      for (const Symbol::Reference& reference : symbol.references) own.insert(reference.name);
    }
    for (const Symbol& symbol : index->symbols) {
      if (symbol.linkage != Symbol::Linkage::Weak) own.erase(symbol.name);
    }
    imports.merge(own);
  }
  return imports;
}

}  // namespace

std::set<std::string> missing_from(const UnitIndexes& units) {
  std::set<std::string> missing;
  for (const auto& index : units) missing.insert(index->declared_by_project.begin(), index->declared_by_project.end());
  for (const auto& index : units) {
    for (const Symbol& symbol : index->symbols) {
      if (symbol.linkage != Symbol::Linkage::Private) missing.erase(symbol.name);
    }
  }
  return missing;
}

UnitIndexes with_suppliers(UnitIndexes units, UnitIndexes spare, const CompileCommands& commands) {
  while (!spare.empty()) {
    const std::set<std::string> missing = missing_from(units);
    const std::set<std::string_view> imports = imports_of(units);
    const auto supplies = [&](const auto& index) {
      if (!index->error.empty()) {
        const std::string& text = commands.tree().text(index->unit.path);
        return std::ranges::any_of(missing,
                                   [&](const std::string& symbol) { return mentions(text, spelling_of(symbol).word); });
      }
      // What the build links can override a weak definition or the C library's, or be the rival of another.
      const bool is_linked = commands.is_linked(index->unit.path);
      return std::ranges::any_of(index->symbols, [&](const Symbol& symbol) {
        if (is_linked && symbol.serves_other_units() && imports.contains(symbol.name)) return true;
        return symbol.linkage != Symbol::Linkage::Private && missing.contains(symbol.name);
      });
    };
    // What the build compiles comes before what merely lies in the tree.
    const auto is_built_and_supplies = [&](const auto& index) {
      return commands.is_linked(index->unit.path) && supplies(index);
    };
    const auto needed = std::ranges::any_of(spare, is_built_and_supplies)
                            ? std::ranges::partition(spare, std::not_fn(is_built_and_supplies))
                            : std::ranges::partition(spare, std::not_fn(supplies));
    if (needed.empty()) break;
    units.insert(units.end(), needed.begin(), needed.end());
    spare.erase(needed.begin(), needed.end());
  }
  std::ranges::sort(units, {}, [](const auto& index) { return index->unit.path; });
  return units;
}

UnitIndexes with_targets(UnitIndexes units, const Build& build) {
  if (build.targets.size() < 2) return units;
  std::set<std::string_view> defined;
  std::set<std::string> contested;
  for (const auto& index : units) {
    for (const Symbol& symbol : index->symbols) {
      if (symbol.serves_other_units() && !defined.insert(symbol.name).second) contested.insert(symbol.name);
    }
  }
  for (const char* name : {"main", kStartUpSymbol}) contested.erase(name);
  const auto is_contested = [&](const auto& named) { return contested.contains(named.name); };
  const auto is_involved = [&](const Symbol& symbol) {
    return is_contested(symbol) || std::ranges::any_of(symbol.references, is_contested);
  };
  for (auto& index : units) {
    if (contested.empty() || std::ranges::none_of(index->symbols, is_involved)) continue;
    auto copy = std::make_shared<UnitIndex>(*index);
    for (std::size_t at = 0; at < build.targets.size(); ++at) {
      const Target& target = build.targets[at];
      if (!target.stands_for_users() && std::ranges::count(target.sources, index->unit.path) > 0)
        copy->targets.insert(at);
    }
    index = std::move(copy);
  }
  return units;
}

bool is_program(const UnitIndex& index) { return std::ranges::count(index.symbols, "main", &Symbol::name) > 0; }

bool has_rival_variables(const UnitIndexes& units) {
  struct Seen {
    std::set<std::string_view> values;
    int programs = 0;
  };
  std::map<std::string_view, Seen> variables;
  for (const auto& index : units) {
    for (const Symbol& symbol : index->symbols) {
      if (index->unit.language != Language::C || !symbol.is_mutable || symbol.linkage != Symbol::Linkage::Strong)
        continue;
      variables[symbol.name].values.insert(symbol.digest);
      variables[symbol.name].programs += is_program(*index) ? 1 : 0;
    }
  }
  return std::ranges::any_of(variables,
                             [](const auto& one) { return one.second.values.size() > 1 && one.second.programs < 2; });
}

bool is_always_inlined(const UnitIndex& index, const std::string& symbol) {
  llvm::LLVMContext context;
  const auto module =
      llvm::expectedToOptional(llvm::getLazyBitcodeModule({index.unit.bitcode, index.unit.path}, context));
  const llvm::Function* function = module ? (*module)->getFunction(symbol) : nullptr;
  return function != nullptr && function->hasFnAttribute(llvm::Attribute::AlwaysInline);
}

}  // namespace equiv::probe
