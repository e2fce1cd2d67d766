#include "probe/cross.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include "core/ir/canonical.h"
#include "core/model/text.h"
#include "probe/build/compiler_call.h"

namespace equiv::probe {
namespace {

constexpr std::string_view kMachineFlags =
    "-mabi=* -march=* -mcpu=* -mfloat-abi=* -mfpu=* -marm -mthumb -munaligned-access -mno-unaligned-access";
// They choose a C library, of which no header is read, or say how to call old code.
constexpr std::string_view kIdleFlags =
    "--specs=nano.specs --specs=nosys.specs -specs=nano.specs -specs=nosys.specs -mthumb-interwork";

// Those that make Clang compile for the target. Nothing if a flag is about more than the machine.
std::optional<Flags> flags_for_target(const Flags& unkept, const std::set<std::string>& waived) {
  Flags flags;
  std::string target;
  for (llvm::StringRef word : unkept) {
    if (waived.contains(word.str()) || is_listed(word, kIdleFlags)) continue;
    if (is_listed(word, kMachineFlags)) {
      flags.emplace_back(word);
    } else if (word.consume_front("--target=")) {
      target = word;
    } else if (!word.starts_with('-') && is_known_compiler(word.str()) && target.empty()) {
      target = word.rtrim("0123456789.-").rsplit('-').first;
    } else {
      return std::nullopt;
    }
  }
  const llvm::Triple triple(llvm::Triple::normalize(target));
  if (!triple.isLittleEndian() || !triple.isOSBinFormatELF()) return std::nullopt;
  // As GCC does for a bare ARM processor, and Clang does not.
  if ((triple.isARM() || triple.isThumb()) && !triple.isOSLinux()) flags.emplace_back("-fshort-enums");
  append(flags, {"--target=" + triple.str(), "-nostdlibinc"});
  return flags;
}

// Floats are rounded and fused as each processor sees fit.
bool has_floats(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    return llvm::any_of(instruction.operands(), [](auto& one) { return one->getType()->isFPOrFPVectorTy(); });
  });
}

// Every definition, without the attributes that name a processor. Nothing if equal text would not show equal meaning.
std::optional<std::map<std::string, std::string>> portable_text_of(const Unit& unit) {
  llvm::LLVMContext context;
  auto module = llvm::expectedToOptional(llvm::parseBitcodeFile({unit.bitcode, unit.path}, context));
  if (!module || !(*module)->getModuleInlineAsm().empty() || llvm::any_of(**module, has_floats)) return std::nullopt;
  for (llvm::Function& function : **module) {
    function.setAttributes(function.getAttributes().removeFnAttributes(context));
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        call->setAttributes(call->getAttributes().removeFnAttributes(context));
    }
  }
  std::map<std::string, std::string> texts;
  for (const llvm::GlobalValue& global : (*module)->global_values()) {
    if (global.isDeclaration()) continue;
    const ir::CanonicalForm form = ir::canonical_form(global);
    if (form.has_assembly) return std::nullopt;
    std::string& text = texts[global.getName().str()] += form.text;
    for (const ir::Reference& reference : form.references) text.append(" ").append(reference.target->getName());
  }
  return texts;
}

}  // namespace

std::shared_ptr<const UnitIndex> checked_against_target(std::shared_ptr<const UnitIndex> index, const Recipes& recipes,
                                                        Indexer& indexer) {
  const Unit& unit = index->unit;
  if (!index->error.empty() || !unit.doubt || unit.doubt->reason != Reason::UnsupportedFlag ||
      unit.language != Language::C)
    return index;
  const Setup& setup = recipes.setup();
  std::set<Flags> ways;
  for (const Compilation& compilation : setup.build.compilations) {
    if (compilation.source == unit.path) ways.insert(compilation.unkept);
  }
  if (ways.size() != 1 || !setup.stated.unkept.empty()) return index;
  const std::optional<Flags> flags = flags_for_target(*ways.begin(), setup.stated.waived);
  if (!flags) return index;

  Recipe recipe = recipes.recipe_for(unit.path, kNoRepair);
  recipe.unit.flags = unit.flags;
  append(recipe.unit.flags, *flags);
  const std::shared_ptr<const UnitIndex> there = indexer.index(recipes.tree(), recipe);
  if (!there->error.empty() || there->inactive_lines != index->inactive_lines ||
      there->unit.member_values != unit.member_values)
    return index;
  if (const auto text = portable_text_of(unit); !text || text != portable_text_of(there->unit)) return index;
  auto cleared = std::make_shared<UnitIndex>(*index);
  cleared->unit.doubt.reset();
  return cleared;
}

}  // namespace equiv::probe
