// Macros, types and constants leave no name in the IR. Fingerprints need none, but a person wants to know why a
// function that nobody edited has changed. So each definition lists those that it uses, and the unit says what each
// means; the one whose meaning differs between the versions is the cause. No verdict rests on this.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "probe/ast/context.h"

namespace equiv::probe {

struct MacroUses {
  std::map<std::string, std::string> meanings;
  std::map<std::string, std::multimap<std::uint32_t, std::string>> places;  // by file, then by line
};

// Notes the project's macros, and those of the command line, as they are expanded or tested.
std::unique_ptr<clang::PPCallbacks> watch_macros(const clang::Preprocessor& preprocessor, MacroUses& uses);

// Gives each definition those that are used on its lines.
void add_macros(const MacroUses& uses, UnitIndex& index);

// The types and constants that one node of a body names.
void note_ingredients(const Context& context, const clang::Stmt& statement, Definition& definition);

}  // namespace equiv::probe
