#include "gate/changes/unbuilt.h"

#include <algorithm>
#include <map>
#include <set>

namespace equiv::gate {
namespace {

using probe::FileScan;
using probe::Symbol;
using probe::UnitIndex;
using Names = std::set<std::string>;

// By name, the symbols that other units can reach in it, short of those that are settled.
std::map<std::string, std::string> code_of(const UnitIndex& index, const Names& settled) {
  std::map<std::string_view, const Symbol*> unreached;
  std::vector<const Symbol*> pending;
  for (const Symbol& symbol : index.symbols) {
    if (symbol.serves_other_units() || symbol.name == probe::kStartUpSymbol) {
      pending.push_back(&symbol);
    } else if (!settled.contains(symbol.name)) {
      unreached.emplace(symbol.name, &symbol);
    }
  }
  std::map<std::string, std::string> code;
  while (!pending.empty()) {
    const Symbol& symbol = *pending.back();
    pending.pop_back();
    std::string& text = code[symbol.name] = symbol.digest;
    for (const Symbol::Reference& reference : symbol.references) {
      text += ' ' + reference.name;
      if (const auto next = unreached.extract(reference.name)) pending.push_back(next.mapped());
    }
  }
  return code;
}

// The constants and types that have another meaning in the units that do compile.
Names changed_ingredients(const Analysis& analysis) {
  Names names;
  for (const auto& before : analysis.programs().before->units()) {
    for (const auto& after : analysis.programs().after->units()) {
      if (before->unit.label != after->unit.label) continue;
      for (const auto& [key, meaning] : before->ingredients) {
        const auto now = after->ingredients.find(key);
        if (now != after->ingredients.end() && now->second != meaning)
          names.insert(key.substr(key.find_last_of(" :") + 1));
      }
    }
  }
  return names;
}

// The parts of the source that were not compiled.
std::vector<Token> skipped_in(const UnitIndex& index, std::vector<Token> code) {
  const auto skipped = index.inactive_lines.find(index.unit.path);
  std::erase_if(code, [&](const Token& token) {
    return index.error.empty() && (skipped == index.inactive_lines.end() || !skipped->second.contains(token.line));
  });
  return code;
}

// As a test or an example is, whatever its name: it has a `main`, and defines nothing that a header declares.
bool is_only_a_program(const std::string& source, const probe::Tree& tree, const probe::IdentifierIndex& identifiers) {
  probe::Paths headers = tree.files();
  std::erase_if(headers, [](const std::string& path) { return probe::kind_of(path) != probe::FileKind::Header; });
  return FileScan(tree.text(source)).has(FileScan::word_of("main"), FileScan::kExported) &&
         !identifiers.implements({source}, headers);
}

}  // namespace

std::vector<std::string> changed_unbuilt_sources(const Analysis& analysis, const EditedNames& names,
                                                 const Report& report) {
  if (analysis.unbuilt().empty()) return {};
  const Both<const probe::Tree*> trees = analysis.codebase().both();
  const probe::IdentifierIndex& identifiers = analysis.codebase().identifiers();
  const probe::Paths readers = identifiers.readers_of(probe::changed_paths(trees));
  Names settled;
  const Names changed = changed_ingredients(analysis);
  for (const Change& change : analysis.changes().affected) {
    const Function& function = change.nodes.after->definition->function;
    if (probe::kind_of(function.file) != probe::FileKind::Source && is_answered_for(change, report))
      settled.insert(change.nodes.after->symbol->name);
  }
  const auto is_changed = [&](const Token& token) { return changed.contains(std::string(token.text)); };

  std::vector<std::string> sources;
  for (const probe::UnitIndexes& versions : analysis.unbuilt()) {
    const UnitIndex& before = *versions.front();
    const UnitIndex& after = *versions.back();
    const std::string& path = after.unit.path;
    // One that supplies the build with a definition is judged with its callers.
    if (analysis.programs().after->compiles(path)) continue;
    const std::vector<Token> code = code_tokens_of(trees.after->text(path));
    const std::vector<Token> skipped = skipped_in(after, code);
    const bool differs = before.error.empty() != after.error.empty() ||
                         code_of(before, settled) != code_of(after, settled) ||
                         (readers.contains(path) && std::ranges::any_of(skipped, is_changed)) ||
                         names.first_use(path, skipped) || names.first_use(path, code, EditedNames::Among::External);
    if (differs && !is_only_a_program(path, *trees.after, identifiers)) sources.push_back(path);
  }
  return sources;
}

}  // namespace equiv::gate
