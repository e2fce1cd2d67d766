#include "probe/compile/cross.h"

#include <fmt/format.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "core/ir/canonical.h"
#include "core/model/text.h"
#include "probe/build/compiler_call.h"

namespace equiv::probe {
namespace {

constexpr std::string_view kMachineFlags =
    "-mabi=* -march=* -mcpu=* -mfloat-abi=* -mfpu=* -marm -mthumb -munaligned-access -mno-unaligned-access";
// These flags choose a C library, of which no header is read, or say how to call old code.
constexpr std::string_view kIdleFlags =
    "--specs=nano.specs --specs=nosys.specs -specs=nano.specs -specs=nosys.specs -mthumb-interwork";
// This machine's C library is not the target's. No build's own flag of this name is kept, so it also marks the unit.
constexpr std::string_view kNoSystemHeaders = "-nostdlibinc";

// `flags`, and those that make Clang compile for the target. Nothing if one of `unkept` is about more than the machine.
std::optional<Flags> flags_for_target(Flags flags, const Flags& unkept, const std::set<std::string>& waived) {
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
  if ((triple.isARM() || triple.isThumb()) && !triple.isOSLinux() && !llvm::is_contained(flags, "-fno-short-enums"))
    flags.emplace_back("-fshort-enums");
  append(flags, {"--target=" + triple.str(), std::string(kNoSystemHeaders)});
  return flags;
}

// Floats are rounded and fused as each processor sees fit.
bool has_floats(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    return llvm::any_of(instruction.operands(), [](auto& one) { return one->getType()->isFPOrFPVectorTy(); });
  });
}

// Returns whether that leaves no pointer in memory, where its width would show.
bool promote_pointers(llvm::Function& function) {
  std::vector<llvm::AllocaInst*> slots;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (slot != nullptr && slot->getAllocatedType()->isPointerTy() && llvm::isAllocaPromotable(slot))
      slots.push_back(slot);
  }
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(slots, dominators);
  return llvm::none_of(llvm::instructions(function), [](llvm::Instruction& one) {
    return llvm::isa<llvm::LoadInst, llvm::StoreInst>(one) && llvm::getLoadStoreType(&one)->isPointerTy();
  });
}

bool is_small_constant(const llvm::Value* value) {
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value);
  return number != nullptr && number->getValue().isIntN(31);
}

// An index of up to 32 bits is extended to the width of a pointer, and so is the bound that it is checked against.
void narrow_indices(llvm::Function& function) {
  const auto takes_an_index = [](const llvm::User* user) {
    const auto* check = llvm::dyn_cast<llvm::ICmpInst>(user);
    return check != nullptr ? check->isUnsigned() && is_small_constant(check->getOperand(1))
                            : llvm::isa<llvm::GetElementPtrInst>(user);
  };
  llvm::IRBuilder<> builder(function.getContext());
  const auto narrow_constants = [&](llvm::User& user) {
    for (llvm::Use& operand : user.operands()) {
      if (is_small_constant(operand)) operand = builder.CreateZExtOrTrunc(operand, builder.getInt32Ty());
    }
  };
  for (llvm::Instruction& one : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (llvm::isa<llvm::GetElementPtrInst>(one)) narrow_constants(one);
    if (!llvm::isa<llvm::ZExtInst, llvm::SExtInst>(one) || !one.getType()->isIntegerTy(64) ||
        one.getOperand(0)->getType()->getIntegerBitWidth() > 32 || !llvm::all_of(one.users(), takes_an_index))
      continue;
    builder.SetInsertPoint(&one);
    llvm::Value* narrow =
        builder.CreateIntCast(one.getOperand(0), builder.getInt32Ty(), llvm::isa<llvm::SExtInst>(one));
    for (llvm::Use& use : llvm::make_early_inc_range(one.uses())) {
      narrow_constants(*use.getUser());
      use = narrow;
    }
    one.eraseFromParent();
  }
}

// Alignment, and the attributes that name a processor.
void forget_processor(llvm::Function& function) {
  llvm::LLVMContext& context = function.getContext();
  function.setAttributes(function.getAttributes().removeFnAttributes(context));
  for (llvm::Instruction& one : llvm::instructions(function)) {
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&one))
      call->setAttributes(call->getAttributes().removeFnAttributes(context));
    if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&one)) slot->setAlignment({});
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&one)) load->setAlignment({});
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&one)) store->setAlignment({});
  }
}

// Every definition, without what differs between machines to no effect. Nothing if equal text would not show equal
// meaning.
std::optional<std::map<std::string, std::string>> portable_text_of(const Unit& unit) {
  llvm::LLVMContext context;
  auto module = llvm::expectedToOptional(llvm::parseBitcodeFile({unit.bitcode, unit.path}, context));
  if (!module || !(*module)->getModuleInlineAsm().empty() || llvm::any_of(**module, has_floats)) return std::nullopt;
  for (llvm::Function& function : **module) {
    if (!function.isDeclaration() && !promote_pointers(function)) return std::nullopt;
    narrow_indices(function);
    forget_processor(function);
  }
  for (llvm::GlobalVariable& variable : (*module)->globals()) variable.setAlignment(llvm::Align());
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

// Null unless the unit's only doubt is its machine, and it compiles for that.
std::shared_ptr<const UnitIndex> compile_for_target(const Unit& unit, const CompileCommands& commands,
                                                    Indexer& indexer) {
  if (!unit.doubt || unit.doubt->reason != Reason::UnsupportedFlag || unit.language != Language::C) return nullptr;
  const CompileSetup& setup = commands.setup();
  std::set<Flags> ways;
  for (const Compilation& compilation : setup.build.compilations) {
    if (compilation.source == unit.path) ways.insert(compilation.unkept);
  }
  if (ways.size() != 1 || !setup.stated.unkept.empty()) return nullptr;
  const std::optional<Flags> flags = flags_for_target(unit.flags, *ways.begin(), setup.stated.waived);
  if (!flags) return nullptr;

  CompileCommand compile_command = commands.command_for(unit.path, kNoRepair);
  compile_command.unit.flags = *flags;
  compile_command.unit.doubt = {
      Reason::UnsupportedFlag,
      fmt::format("it is built with {}, and would mean something else if it ran on this machine",
                  fmt::join(*ways.begin(), " "))};
  const std::shared_ptr<const UnitIndex> there = indexer.index(commands.tree(), compile_command);
  return there->error.empty() ? there : nullptr;
}

bool means_the_same(const UnitIndex& here, const UnitIndex& there) {
  if (!here.error.empty() || there.inactive_lines != here.inactive_lines ||
      there.unit.member_values != here.unit.member_values)
    return false;
  const auto text = portable_text_of(here.unit);
  return text && text == portable_text_of(there.unit);
}

}  // namespace

UnitIndexes fitted_to_target(UnitIndexes indexes, const std::vector<const CompileCommands*>& commands,
                             Indexer& indexer) {
  UnitIndexes foreign;
  bool is_portable = true;
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    const auto& there = foreign.emplace_back(compile_for_target(indexes[i]->unit, *commands[i], indexer));
    is_portable = is_portable && (there == nullptr || means_the_same(*indexes[i], *there));
  }
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    if (foreign[i] == nullptr) continue;
    auto fitted = std::make_shared<UnitIndex>(is_portable ? *indexes[i] : *foreign[i]);
    if (is_portable) fitted->unit.doubt.reset();
    indexes[i] = std::move(fitted);
  }
  return indexes;
}

bool has_target_ir(const Unit& unit) {
  return unit.doubt && unit.doubt->reason == Reason::UnsupportedFlag &&
         llvm::is_contained(unit.flags, kNoSystemHeaders);
}

bool can_be_proved_on_target(const Both<Subject>& subjects) {
  return llvm::all_of(kSides, [&](Side side) {
    auto doubted =
        llvm::make_filter_range(subjects[side].units, [](const auto& unit) { return unit->doubt.has_value(); });
    return !doubted.empty() && llvm::all_of(doubted, [](const auto& unit) { return has_target_ir(*unit); });
  });
}

}  // namespace equiv::probe
