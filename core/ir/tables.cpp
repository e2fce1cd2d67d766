#include "core/ir/tables.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace equiv::ir {
namespace {

constexpr std::size_t kMostEntries = 16;

// Returns whether they differ. Each module has its own struct types and globals, so only numbers and names compare.
bool compare(const llvm::Constant* before, const llvm::Constant* after, std::set<std::uint64_t>& positions) {
  if (before == after) return false;
  if (before == nullptr || after == nullptr) return true;
  if (!before->getType()->isAggregateType()) return !before->hasName() || before->getName() != after->getName();
  bool differs = false;
  for (unsigned i = 0; positions.size() < kMostEntries; ++i) {
    const llvm::Constant* was = before->getAggregateElement(i);
    const llvm::Constant* is = after->getType()->isAggregateType() ? after->getAggregateElement(i) : nullptr;
    if (was == nullptr && is == nullptr) break;
    if (!compare(was, is, positions)) continue;
    differs = true;
    positions.insert(i);
  }
  return differs;
}

}  // namespace

std::optional<std::set<std::uint64_t>> differing_entries(const Both<std::string_view>& bitcode,
                                                         const std::string& name) {
  llvm::LLVMContext context;
  Both<std::unique_ptr<llvm::Module>> modules;
  Both<const llvm::Constant*> values{nullptr, nullptr};
  for (const Side side : kSides) {
    auto module = llvm::expectedToOptional(llvm::getLazyBitcodeModule({bitcode[side], name}, context));
    if (!module) return std::nullopt;
    modules[side] = std::move(*module);
    const llvm::GlobalVariable* variable = modules[side]->getNamedGlobal(name);
    if (variable == nullptr || !variable->hasInitializer() || !variable->getValueType()->isAggregateType())
      return std::nullopt;
    values[side] = variable->getInitializer();
  }
  std::set<std::uint64_t> positions;
  compare(values.before, values.after, positions);
  return positions;
}

}  // namespace equiv::ir
