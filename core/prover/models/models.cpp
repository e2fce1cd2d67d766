#include "core/prover/models/models.h"

#include <stdexcept>

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/TargetParser/Triple.h>

#include "core/prover/program/patterns.h"

namespace equiv::prover {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kBitcode =
#include "core/prover/models/libc.inc"
    ;

constexpr llvm::StringLiteral kPrefixInC = "model_";

std::string private_name(llvm::StringRef name) { return ("model:" + name).str(); }

std::unique_ptr<llvm::Module> read_models(llvm::LLVMContext& context) {
  auto models = llvm::parseBitcodeFile({kBitcode, "models"}, context);
  if (!models) throw std::logic_error("the models cannot be read: " + toString(models.takeError()));
  return std::move(*models);
}

bool has_model(llvm::StringRef name) {
  static const llvm::StringSet<> names = [] {
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> models = read_models(context);
    llvm::StringSet<> found;
    for (const llvm::Function& function : *models) {
      llvm::StringRef modelled = function.getName();
      if (modelled.consume_front(kPrefixInC) && !function.isDeclaration()) found.insert(modelled);
    }
    return found;
  }();
  return names.contains(name) && private_name(name) != kDistanceOfModels;
}

// They were compiled for this machine, but depend only on the widths of its types.
void fit_to(const llvm::Module& target, llvm::Module& models) {
  models.setDataLayout(target.getDataLayout());
  models.setTargetTriple(target.getTargetTriple());
  while (!models.named_metadata_empty()) models.eraseNamedMetadata(&*models.named_metadata_begin());
  for (llvm::Function& function : models) {
    if (function.isIntrinsic()) continue;
    llvm::StringRef name = function.getName();
    name.consume_front(kPrefixInC);
    function.setName(private_name(name));
    function.setLinkage(llvm::GlobalValue::ExternalLinkage);
    for (const char* attribute : {"target-cpu", "target-features", "tune-cpu"}) function.removeFnAttr(attribute);
  }
}

}  // namespace

llvm::Function* model_of(llvm::StringRef name, llvm::Module& module) {
  if (!has_model(name) || !llvm::Triple(module.getTargetTriple()).isArch64Bit()) return nullptr;
  const std::string symbol = private_name(name);
  if (llvm::Function* copied = module.getFunction(symbol)) return copied;
  std::unique_ptr<llvm::Module> models = read_models(module.getContext());
  fit_to(module, *models);
  module.getOrInsertFunction(symbol, models->getFunction(symbol)->getFunctionType());
  if (llvm::Linker::linkModules(module, std::move(models), llvm::Linker::LinkOnlyNeeded)) {
    throw std::logic_error("the model of " + name.str() + " cannot be linked");
  }
  return module.getFunction(symbol);
}

llvm::Function* model_for(const llvm::CallBase& call, llvm::Function& callee) {
  if (const auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&call))
    return bulk->isVolatile() ? nullptr : model_of(base_name(callee), *callee.getParent());
  llvm::Function* model = model_of(callee.getName(), *callee.getParent());
  return model != nullptr && model->getFunctionType() == call.getFunctionType() ? model : nullptr;
}

}  // namespace equiv::prover
