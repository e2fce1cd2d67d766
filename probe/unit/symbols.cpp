#include "probe/unit/symbols.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

#include "core/ir/canonical.h"
#include "core/ir/unspecified.h"
#include "core/system/digest.h"
#include "probe/unit/dispatch.h"

namespace equiv::probe {
namespace {

// Blocks and lambdas can leave a global without a name.
std::string name_of(const llvm::GlobalValue& global) {
  if (global.hasName()) return global.getName().str();
  std::string name;
  llvm::raw_string_ostream out(name);
  global.printAsOperand(out, /*PrintType=*/false);
  return name;
}

Symbol::Linkage linkage_of(const llvm::GlobalValue& global) {
  if (global.hasLocalLinkage()) return Symbol::Linkage::Private;
  if (global.hasWeakAnyLinkage() || global.hasCommonLinkage()) return Symbol::Linkage::Weak;
  return global.hasExternalLinkage() ? Symbol::Linkage::Strong : Symbol::Linkage::Inline;
}

std::string what_ir_hides(const llvm::GlobalValue& global) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&global);
  return function != nullptr ? std::string(ir::gcc_settings_of(*function))
                                   .append(ir::text_of_unordered(*function))
                                   .append(ir::hazards_of(*function))
                                   .append(ir::quiet_comparisons_of(*function))
                                   .append(ir::other_readings_of(*function))
                             : "";
}

// A program links without what it refers to weakly.
std::string weak_references_in(const ir::CanonicalForm& form) {
  std::string text;
  for (const ir::Reference& reference : form.references) {
    if (reference.target->hasExternalWeakLinkage()) text += "\nweak " + name_of(*reference.target);
  }
  return text;
}

Symbol symbol_of(const llvm::GlobalValue& global) {
  const ir::CanonicalForm form = ir::canonical_form(global);
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  Symbol symbol{.name = name_of(global),
                .linkage = linkage_of(global),
                .digest = digest_of(form.text + weak_references_in(form) + what_ir_hides(global)),
                .call_type = global.getValueType()->isFunctionTy() ? ir::call_type(*global.getValueType()) : "",
                .section = global.getSection().str(),
                .is_mutable = variable != nullptr && !variable->isConstant(),
                .is_explicit_instantiation = global.hasWeakODRLinkage(),
                .is_anonymous = global.hasPrivateLinkage() && global.hasGlobalUnnamedAddr(),
                .has_assembly = form.has_assembly};
  for (const ir::Reference& reference : form.references) {
    symbol.references.push_back({name_of(*reference.target), reference.is_only_called});
  }
  return symbol;
}

Symbol start_up_symbol(const llvm::Module& module, bool runs_at_start_up) {
  Symbol start_up{.name = kStartUpSymbol};
  Digest digest;
  digest.add(module.getModuleInlineAsm());
  for (const char* list : {"llvm.global_ctors", "llvm.global_dtors"}) {
    const llvm::GlobalVariable* functions = module.getNamedGlobal(list);
    if (functions == nullptr || !runs_at_start_up) continue;
    const Symbol symbol = symbol_of(*functions);
    digest.add(list).add(symbol.digest);
    for (const Symbol::Reference& reference : symbol.references) start_up.references.push_back({reference.name});
  }
  start_up.digest = digest.hex();
  return start_up;
}

}  // namespace

void add_start_up_entry(ShapeId result, UnitIndex& index) {
  index.definitions.push_back({.function = {.kind = Function::Kind::Initialiser,
                                            .name = kStartUpSymbol,
                                            .signature = kStartUpSymbol,
                                            .symbol = kStartUpSymbol,
                                            .file = index.unit.path,
                                            .line = 1,
                                            .is_public = true,
                                            .result = result}});
}

void index_module(llvm::Module& module, bool runs_at_start_up, UnitIndex& index) {
  std::map<const llvm::GlobalValue*, std::set<Symbol::IndirectCall>> calls;
  std::map<const llvm::GlobalValue*, decltype(Symbol::slots)> slots;
  for (const llvm::Function& function : module) calls[&function] = indirect_calls_in(function);
  for (const llvm::GlobalVariable& variable : module.globals()) slots[&variable] = slots_in(variable);
  erase_dispatch_marks(module);
  // Clang describes each type of each fault check in a global without a name, which a check that traps never uses.
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    if (!variable.hasName() && variable.hasPrivateLinkage() && variable.use_empty()) variable.eraseFromParent();
  }

  for (const llvm::GlobalValue& global : module.global_values()) {
    if (global.isDeclaration() || global.getName().starts_with("llvm.")) continue;
    Symbol& symbol = index.symbols.emplace_back(symbol_of(global));
    symbol.indirect_calls = std::move(calls[&global]);
    symbol.slots = std::move(slots[&global]);
  }
  index.symbols.push_back(start_up_symbol(module, runs_at_start_up));
  llvm::raw_string_ostream out(index.unit.bitcode);
  llvm::WriteBitcodeToFile(module, out);
}

}  // namespace equiv::probe
