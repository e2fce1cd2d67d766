// Splits a struct or a small array into one local for each part, so that the parts can become values.
#include <set>

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "core/prover/passes/passes.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover::passes {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::Value;

constexpr std::uint64_t kLargestSplit = 512;
constexpr std::uint64_t kWordBytes = 8;

struct Access {
  Instruction* instruction = nullptr;
  const Value* pointer = nullptr;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  llvm::Type* type = nullptr;  // of a load or a store
};

struct Slice {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  llvm::AllocaInst* slot = nullptr;
};

Value* converted(llvm::IRBuilder<>& builder, Value* value, llvm::Type* type) {
  if (value->getType() == type) return value;
  llvm::Type* bits = builder.getIntNTy(builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type));
  return builder.CreateBitOrPointerCast(builder.CreateBitOrPointerCast(value, bits), type);
}

// A load or a store of a whole struct becomes one for each member.
void take_apart(Instruction& access) {
  llvm::IRBuilder<> builder(&access);
  llvm::Type* type = llvm::getLoadStoreType(&access);
  Value* whole = isa<llvm::StoreInst>(access) ? access.getOperand(0) : llvm::PoisonValue::get(type);
  for (unsigned index = 0; llvm::Type* member = llvm::ExtractValueInst::getIndexedType(type, index); ++index) {
    Value* address = builder.CreateConstInBoundsGEP2_32(type, llvm::getLoadStorePointerOperand(&access), 0, index);
    if (isa<llvm::StoreInst>(access)) {
      builder.CreateStore(builder.CreateExtractValue(whole, index), address);
    } else {
      whole = builder.CreateInsertValue(whole, builder.CreateLoad(member, address), index);
    }
  }
  if (isa<llvm::LoadInst>(access)) access.replaceAllUsesWith(whole);
  access.eraseFromParent();
}

class Splitter {
 public:
  Splitter(llvm::AllocaInst& slot, std::uint64_t size) : slot_(slot), layout_(slot.getDataLayout()), size_(size) {}

  bool run() {
    // One that is only copied is split once its neighbours have shown how.
    if (!gather(slot_, 0) || llvm::all_of(accesses_, [](const Access& access) { return access.type == nullptr; }))
      return false;
    bool had_aggregate = false;
    for (const Access& access : accesses_) {
      if (access.type == nullptr || !access.type->isAggregateType()) continue;
      take_apart(*access.instruction);
      had_aggregate = true;
    }
    if (had_aggregate) return true;
    cut();
    for (const Access& access : accesses_) {
      rewrite(access);
      access.instruction->eraseFromParent();
    }
    for (Instruction* address : llvm::reverse(addresses_)) address->eraseFromParent();
    slot_.eraseFromParent();
    return true;
  }

 private:
  // Returns whether every use is an access at a fixed place within the local.
  bool gather(Value& pointer, std::uint64_t offset) {
    return llvm::all_of(pointer.uses(), [&](llvm::Use& use) {
      auto& user = *llvm::cast<Instruction>(use.getUser());
      if (auto* address = dyn_cast<llvm::GetElementPtrInst>(&user)) {
        llvm::APInt step(64, 0);
        addresses_.push_back(address);
        return address->accumulateConstantOffset(layout_, step) && step.ule(size_) &&
               gather(*address, offset + step.getZExtValue());
      }
      Access access{&user, &pointer, offset, size_};
      if (user.isVolatile() || user.isAtomic() ||
          llvm::is_contained(llvm::map_range(accesses_, std::mem_fn(&Access::instruction)), &user))
        return false;
      if (const auto* bulk = dyn_cast<llvm::MemIntrinsic>(&user)) {
        const auto* length = dyn_cast<llvm::ConstantInt>(bulk->getLength());
        if (length == nullptr || length->uge(kLargestSplit + 1)) return false;
        access.end = offset + length->getZExtValue();
      } else if (isa<llvm::LoadInst>(user) || (isa<llvm::StoreInst>(user) && use.getOperandNo() == 1)) {
        access.type = llvm::getLoadStoreType(&user);
        if (!layout_.typeSizeEqualsStoreSize(access.type) || user.hasMetadata(llvm::LLVMContext::MD_range) ||
            (access.type->isVectorTy() && access.type->isPtrOrPtrVectorTy()))
          return false;
        access.end = offset + layout_.getTypeStoreSize(access.type);
      } else if (!isa<llvm::LifetimeIntrinsic>(user) || offset != 0) {
        return false;
      }
      accesses_.push_back(access);
      return access.end <= size_;
    });
  }

  void cut() {
    std::set<std::uint64_t> seams{0, size_};
    for (const Access& access : accesses_) seams.insert({access.start, access.end});
    llvm::IRBuilder<> builder(&slot_);
    for (std::uint64_t start = 0; start < size_;) {
      std::uint64_t end = *seams.upper_bound(start);
      llvm::Type* type = nullptr;
      for (const Access& access : accesses_) {
        const bool fits = access.type != nullptr && access.start == start && access.end == end;
        if (fits && (type == nullptr || access.type->isPointerTy())) type = access.type;
      }
      if (type == nullptr) {
        end = std::min(end, start + kWordBytes);
        type = builder.getIntNTy(8 * (end - start));
      }
      const std::string name = slot_.getName().split('.').first.str() + (start == 0 ? "" : "_" + std::to_string(start));
      slices_.push_back({start, end, builder.CreateAlloca(type, nullptr, name)});
      start = end;
    }
  }

  void rewrite(const Access& access) {
    Instruction& instruction = *access.instruction;
    llvm::IRBuilder<> builder(&instruction);
    Value* loaded = nullptr;
    for (const Slice& slice : slices_) {
      if (slice.start < access.start || slice.end > access.end) continue;
      if (isa<llvm::LifetimeIntrinsic>(instruction)) {
        llvm::CallBase& marker = llvm::cast<llvm::CallBase>(*builder.Insert(instruction.clone()));
        marker.setArgOperand(0, builder.getInt64(slice.end - slice.start));
        marker.setArgOperand(1, slice.slot);
      } else if (auto* bulk = dyn_cast<llvm::MemIntrinsic>(&instruction)) {
        rewrite_bulk(builder, *bulk, access, slice);
      } else if (isa<llvm::StoreInst>(instruction)) {
        builder.CreateStore(part_of(builder, instruction.getOperand(0), access, slice), slice.slot);
      } else {
        Value* part = in_place(builder, builder.CreateLoad(slice.slot->getAllocatedType(), slice.slot), access, slice);
        loaded = loaded == nullptr ? part : builder.CreateOr(part, loaded);
      }
    }
    if (loaded != nullptr) instruction.replaceAllUsesWith(converted(builder, loaded, access.type));
  }

  static bool is_whole(const Access& access, const Slice& slice) {
    return slice.start == access.start && slice.end == access.end;
  }

  static Value* part_of(llvm::IRBuilder<>& builder, Value* whole, const Access& access, const Slice& slice) {
    if (!is_whole(access, slice)) {
      whole = converted(builder, whole, builder.getIntNTy(8 * (access.end - access.start)));
      whole = builder.CreateTrunc(builder.CreateLShr(whole, 8 * (slice.start - access.start)),
                                  builder.getIntNTy(8 * (slice.end - slice.start)));
    }
    return converted(builder, whole, slice.slot->getAllocatedType());
  }

  static Value* in_place(llvm::IRBuilder<>& builder, Value* part, const Access& access, const Slice& slice) {
    if (is_whole(access, slice)) return part;
    part = converted(builder, part, builder.getIntNTy(8 * (slice.end - slice.start)));
    return builder.CreateShl(builder.CreateZExt(part, builder.getIntNTy(8 * (access.end - access.start))),
                             8 * (slice.start - access.start));
  }

  static void rewrite_bulk(llvm::IRBuilder<>& builder, llvm::MemIntrinsic& bulk, const Access& access,
                           const Slice& slice) {
    llvm::Type* type = slice.slot->getAllocatedType();
    auto* copy = dyn_cast<llvm::MemTransferInst>(&bulk);
    if (copy == nullptr) {
      const unsigned width = 8 * (slice.end - slice.start);
      Value* ones = builder.getInt(llvm::APInt::getSplat(width, llvm::APInt(8, 1)));
      Value* byte = builder.CreateZExt(bulk.getArgOperand(1), ones->getType());
      builder.CreateStore(converted(builder, builder.CreateMul(byte, ones), type), slice.slot);
      return;
    }
    const bool is_written = copy->getRawDest() == access.pointer;
    Value* elsewhere = builder.CreateConstGEP1_64(
        builder.getInt8Ty(), is_written ? copy->getRawSource() : copy->getRawDest(), slice.start - access.start);
    builder.CreateStore(builder.CreateLoad(type, is_written ? elsewhere : slice.slot),
                        is_written ? slice.slot : elsewhere);
  }

  llvm::AllocaInst& slot_;
  const llvm::DataLayout& layout_;
  std::uint64_t size_;
  std::vector<Access> accesses_;
  std::vector<Instruction*> addresses_;
  std::vector<Slice> slices_;
};

// It has one type, which all its accesses keep to.
bool is_one_value(const llvm::AllocaInst& slot) {
  return !slot.getAllocatedType()->isAggregateType() && !slot.isArrayAllocation() && llvm::isAllocaPromotable(&slot);
}

}  // namespace

bool split_locals(llvm::Function& function) {
  bool changed = false;
  for (llvm::AllocaInst* slot : instructions_of<llvm::AllocaInst>(function)) {
    if (!slot->getParent()->isEntryBlock()) continue;
    const std::optional<llvm::TypeSize> size = slot->getAllocationSize(function.getDataLayout());
    if (size && *size <= kLargestSplit && !is_one_value(*slot)) changed |= Splitter(*slot, *size).run();
  }
  return changed;
}

}  // namespace equiv::prover::passes
