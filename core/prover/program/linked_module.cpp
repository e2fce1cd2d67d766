#include "core/prover/program/linked_module.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/GlobalStatus.h>

#include "core/ir/unspecified.h"
#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/prover/program/escapes.h"
#include "core/system/parallel.h"

namespace equiv::prover {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using llvm::GlobalValue;

void check(llvm::Error error) {
  if (error) throw ObstacleError(Reason::InternalError, "its IR cannot be read: " + toString(std::move(error)));
}

// The linker takes the strongest definition of a name.
int strength_of(const GlobalValue& global) {
  if (global.isDeclaration()) return 0;
  if (global.hasAvailableExternallyLinkage()) return 1;
  return global.isWeakForLinker() ? 2 : 3;
}

enum class Usage { OnlyRead, Written, Escapes };

// It takes the whole unit's code to tell, which is most of what loading a function costs; so each answer is kept.
Usage usage_of(llvm::GlobalVariable& variable, const std::string& digest_of_unit) {
  static Once<Usage> known;
  if (!variable.hasLocalLinkage() || variable.hasSection()) return Usage::Escapes;
  const auto analyse = [&] {
    check(variable.getParent()->materializeAll());
    llvm::GlobalStatus status;
    if (llvm::GlobalStatus::analyzeGlobal(&variable, status)) return Usage::Escapes;
    return status.StoredType == llvm::GlobalStatus::NotStored ? Usage::OnlyRead : Usage::Written;
  };
  return variable.hasName() ? known.get(digest_of_unit + variable.getName().str(), analyse) : analyse();
}

constexpr llvm::StringLiteral kHasIdentity = "has-identity";

// A copy will do if the address escapes nowhere, or once and in the root, so that there is nothing to compare it with.
bool can_be_told_from_a_copy(llvm::GlobalVariable& constant, const GlobalValue& root,
                             const std::string& digest_of_unit) {
  static Once<std::vector<std::string>> known;
  if (!constant.hasLocalLinkage()) return true;
  const std::vector<std::string> escapes = known.get(digest_of_unit + constant.getName().str(), [&] {
    check(constant.getParent()->materializeAll());
    return escapes_of(constant);
  });
  return escapes.size() > 1 || (escapes.size() == 1 && escapes.front() != root.getName());
}

// Copies globals into one module as they come to be named.
class Gatherer final : llvm::ValueMaterializer {
 public:
  Gatherer(const Subject& subject, llvm::Module& target) : target_(target) {
    for (const auto& unit :
         llvm::concat<const std::shared_ptr<const Unit>>(subject.units, subject.changed_unnamed_code.units)) {
      if (modules_.contains(unit.get())) continue;
      llvm::SMDiagnostic problem;
      auto module = llvm::getLazyIRModule(llvm::MemoryBuffer::getMemBuffer(unit->bitcode, unit->path), problem,
                                          target.getContext());
      if (!module) throw ObstacleError(Reason::InternalError, "its IR cannot be read: " + problem.getMessage().str());
      modules_[unit.get()] = module.get();
      origins_[module.get()] = unit.get();
      target.appendModuleInlineAsm(module->getModuleInlineAsm());
      units_.push_back(std::move(module));
    }
    // Beside a unit for another machine, one for this machine means the same on both.
    const auto foreign = llvm::find_if(units_, [](const auto& unit) { return is_foreign(*unit); });
    const llvm::Module& model = foreign != units_.end() ? **foreign : *units_.at(0);
    target.setDataLayout(model.getDataLayout());
    target.setTargetTriple(model.getTargetTriple());
  }

  // Any copy of an inline function will do for it.
  GlobalValue* gather(const Unit& unit, const std::string& symbol, const Deadline& deadline) {
    GlobalValue* named = modules_.at(&unit)->getNamedValue(symbol);
    if (named == nullptr || named->isDeclaration()) give_up("it has no code of its own");
    if (strength_of(resolve(*named)) > strength_of(*named)) give_up("another file overrides its definition");
    root_ = named;
    auto* root = cast<GlobalValue>(map(*named));
    while (!unfinished_.empty()) {
      give_up_if_passed(deadline);
      define(*unfinished_.pop_back_val());
    }
    return root;
  }

 private:
  llvm::Constant* map(const llvm::Constant& constant) {
    return llvm::MapValue(&constant, copies_, llvm::RF_None, nullptr, this);
  }

  const std::string& digest_of_unit(const GlobalValue& global) {
    const Unit* unit = origins_.lookup(global.getParent());
    std::string& digest = digests_[unit];
    if (digest.empty()) digest = llvm::toHex(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(unit->bitcode)));
    return digest;
  }

  GlobalValue& resolve(GlobalValue& global) const {
    if (global.hasLocalLinkage()) return global;
    GlobalValue* best = nullptr;
    for (const auto& unit : units_) {
      GlobalValue* rival = unit->getNamedValue(global.getName());
      if (rival == nullptr || rival->hasLocalLinkage()) continue;
      if (best == nullptr || strength_of(*rival) > strength_of(*best)) best = rival;
    }
    return *best;
  }

  // LLVM calls this, so it must not throw: whatever can fail is left to define().
  llvm::Value* materialize(llvm::Value* value) override {
    auto* named = dyn_cast<GlobalValue>(value);
    if (named == nullptr) return nullptr;
    GlobalValue* source = &resolve(*named);
    while (auto* alias = dyn_cast<llvm::GlobalAlias>(source)) {
      auto* aliasee = dyn_cast<GlobalValue>(alias->getAliasee());
      if (aliasee == nullptr) break;
      source = aliasee;
    }
    GlobalValue*& copy = declared_[source];
    if (copy == nullptr) {
      copy = declare(*source);
      if (!source->isDeclaration()) unfinished_.push_back(source);
    }
    return copy;
  }

  GlobalValue* declare(const GlobalValue& source) {
    std::string name = source.getName().str();
    if (source.hasLocalLinkage()) name = fmt::format("{}:{}", origins_.lookup(source.getParent())->label, name);
    const auto linkage = source.hasExternalWeakLinkage() ? source.getLinkage() : GlobalValue::ExternalLinkage;
    if (const auto* function = dyn_cast<llvm::Function>(&source)) {
      auto* copy = llvm::Function::Create(function->getFunctionType(), linkage, name, target_);
      copy->setAttributes(function->getAttributes());
      copy->setCallingConv(function->getCallingConv());
      return copy;
    }
    const auto* variable = dyn_cast<llvm::GlobalVariable>(&source);
    llvm::Type* type = variable != nullptr ? variable->getValueType() : source.getType();
    auto* copy = new llvm::GlobalVariable(target_, type, /*isConstant=*/false, linkage, nullptr, name);
    if (variable != nullptr) {
      copy->copyAttributesFrom(variable);
      copy->setConstant(variable->isConstant());
    }
    return copy;
  }

  void define(GlobalValue& source) {
    GlobalValue* copy = declared_.lookup(&source);
    // A program may bring its own definition of what is weak.
    if (source.hasWeakAnyLinkage()) copy->setLinkage(GlobalValue::WeakAnyLinkage);
    if (auto* function = dyn_cast<llvm::Function>(&source)) {
      define_function(*function, *cast<llvm::Function>(copy));
    } else if (auto* variable = dyn_cast<llvm::GlobalVariable>(&source)) {
      auto* defined = cast<llvm::GlobalVariable>(copy);
      defined->setInitializer(map(*variable->getInitializer()));
      if (!variable->isConstant()) {
        const Usage usage = usage_of(*variable, digest_of_unit(*variable));
        if (usage == Usage::OnlyRead) defined->setConstant(true);
        // No caller can have its address.
        if (usage == Usage::Written) defined->setUnnamedAddr(GlobalValue::UnnamedAddr::Local);
      }
      if (variable->hasWeakAnyLinkage()) defined->setConstant(false);
      if (variable->isConstant() && !variable->hasGlobalUnnamedAddr() &&
          can_be_told_from_a_copy(*variable, *root_, digest_of_unit(*variable)))
        defined->addAttribute(kHasIdentity);
    } else {
      give_up(fmt::format("what {} stands for is settled only when the program is loaded", source_name(source)));
    }
  }

  void define_function(llvm::Function& source, llvm::Function& copy) {
    check(source.materialize());
    llvm::stripDebugInfo(source);
    reject_hidden_references(source);
    // No proof may look into code that another build replaces, and none does into a weak function.
    if (!ir::other_readings_of(source).empty()) copy.setLinkage(GlobalValue::WeakAnyLinkage);
    for (llvm::Argument& argument : source.args()) {
      copy.getArg(argument.getArgNo())->setName(argument.getName());
      copies_[&argument] = copy.getArg(argument.getArgNo());
    }
    llvm::SmallVector<llvm::ReturnInst*> returns;
    llvm::CloneFunctionInto(&copy, &source, copies_, llvm::CloneFunctionChangeType::DifferentModule, returns, "",
                            nullptr, nullptr, this);
  }

  void reject_hidden_references(const llvm::Function& function) const {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.getParent()->hasAddressTaken())
        throw BlockedBy(source_name(function), "takes the address of a label");
      const auto* call = dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr || !call->isInlineAsm()) continue;
      const std::string& text = cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString();
      for (const auto& unit : units_) {
        for (const GlobalValue& global : unit->global_values()) {
          if (global.isDeclaration() || !global.hasName() || !mentions(text, global.getName())) continue;
          give_up(fmt::format("assembly in {} names {}", source_name(function), source_name(global)));
        }
      }
    }
  }

  llvm::Module& target_;
  const GlobalValue* root_ = nullptr;  // in its own unit
  std::vector<std::unique_ptr<llvm::Module>> units_;
  llvm::DenseMap<const Unit*, llvm::Module*> modules_;
  llvm::DenseMap<const llvm::Module*, const Unit*> origins_;
  llvm::DenseMap<const Unit*, std::string> digests_;
  llvm::DenseMap<const GlobalValue*, GlobalValue*> declared_;
  llvm::SmallVector<GlobalValue*> unfinished_;
  llvm::ValueToValueMapTy copies_;
};

}  // namespace

LinkedModule load_program(const Subject& subject, const Deadline& deadline) {
  LinkedModule program{.context = std::make_unique<llvm::LLVMContext>()};
  program.module = std::make_unique<llvm::Module>(subject.function.name, *program.context);
  Gatherer gatherer(subject, *program.module);
  program.root = gatherer.gather(*subject.units.at(0), subject.function.symbol, deadline);
  for (const auto& [symbol, unit] : subject.changed_unnamed_code.entries)
    program.unnamed.push_back(gatherer.gather(*unit, symbol, deadline));
  return program;
}

LinkedModule copy_of(const LinkedModule& program) {
  llvm::ValueToValueMapTy copies;
  LinkedModule copy{.module = llvm::CloneModule(*program.module, copies)};
  copy.root = cast<GlobalValue>(copies[program.root]);
  for (const GlobalValue* global : program.unnamed) copy.unnamed.push_back(cast<GlobalValue>(copies[global]));
  return copy;
}

std::string source_name(const GlobalValue& global) {
  const std::string symbol = global.getName().substr(global.getName().rfind(':') + 1).str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.c_str()) || !demangler.isFunction()) return llvm::demangle(symbol);
  const std::unique_ptr<char, decltype(&std::free)> name(demangler.getFunctionName(nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

bool is_foreign(const llvm::Module& module) {
  const llvm::Triple triple(module.getTargetTriple());
  return triple.getArch() != llvm::Triple(llvm::sys::getProcessTriple()).getArch() || !triple.isOSLinux();
}

bool has_identity(const llvm::GlobalVariable& constant) { return constant.hasAttribute(kHasIdentity); }

bool may_read_errno(const llvm::Module& module) {
  const auto reads_it = [](const llvm::Function& function) {
    return is_listed(function.getName(), "__errno_location perror err verr warn vwarn");
  };
  const auto formats_it = [](const llvm::GlobalVariable& variable) {
    const auto* text =
        variable.hasInitializer() ? dyn_cast<llvm::ConstantDataArray>(variable.getInitializer()) : nullptr;
    return text != nullptr && text->isString() && llvm::Regex("%[-+ #0-9.*]*m").match(text->getAsString());
  };
  return llvm::any_of(module, reads_it) || llvm::any_of(module.globals(), formats_it);
}

void give_up(const std::string& why) { throw ObstacleError(Reason::NoProof, why); }

void give_up_if_passed(const Deadline& deadline) {
  if (deadline.passed()) give_up("the time for a proof ran out");
}

}  // namespace equiv::prover
