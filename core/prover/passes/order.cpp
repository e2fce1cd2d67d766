// Puts blocks, instructions and operands in an order that follows from what they compute, not from how they were
// written. The order comes from hashes, and any order that this pass could choose is valid: a collision can cost a
// proof, but cannot make a false one.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "core/prover/passes/passes.h"

namespace equiv::prover::passes {
namespace {

using llvm::BasicBlock;
using llvm::dyn_cast;
using llvm::Instruction;

// Each one tells apart phis that differ one more trip round a loop.
constexpr int kHashingRounds = 3;

bool is_effect(const Instruction& instruction) { return !is_pure(instruction) && !is_probe(instruction); }

// Instructions of one block with equal keys stay in the order that they have.
void sort_by(auto& instructions, auto key) {
  llvm::sort(instructions,
             [&](const auto* a, const auto* b) { return key(a) != key(b) ? key(a) < key(b) : a->comesBefore(b); });
}

void order_cases(llvm::SwitchInst& choice) {
  std::vector<std::pair<llvm::ConstantInt*, BasicBlock*>> cases;
  for (const auto& entry : choice.cases()) cases.emplace_back(entry.getCaseValue(), entry.getCaseSuccessor());
  llvm::sort(cases, [](const auto& a, const auto& b) { return a.first->getValue().ult(b.first->getValue()); });
  for (const auto& [entry, sorted] : llvm::zip_equal(choice.cases(), cases)) {
    entry.setValue(sorted.first);
    entry.setSuccessor(sorted.second);
  }
}

void order_blocks(llvm::Function& function) {
  // Which of two empty blocks was merged away is an accident, so all come back.
  llvm::SplitAllCriticalEdges(function, llvm::CriticalEdgeSplittingOptions().setMergeIdenticalEdges());
  for (BasicBlock& block : function) {
    if (auto* choice = dyn_cast<llvm::SwitchInst>(block.getTerminator())) order_cases(*choice);
  }
  for (BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    if (block != &function.back()) block->moveAfter(&function.back());
  }
}

// In the order in which effects first touch them.
void order_locals(llvm::Function& function) {
  llvm::SetVector<llvm::AllocaInst*> slots;
  const auto note = [&](llvm::Value* value) {
    auto* slot = dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(value));
    if (slot != nullptr && slot->isStaticAlloca()) slots.insert(slot);
  };
  for (Instruction& instruction : llvm::instructions(function)) {
    if (is_effect(instruction)) llvm::for_each(instruction.operand_values(), note);
  }
  llvm::for_each(llvm::make_pointer_range(function.getEntryBlock()), note);
  BasicBlock& entry = function.getEntryBlock();
  for (llvm::AllocaInst* slot : llvm::reverse(slots)) {
    if (slot != &entry.front()) slot->moveBefore(&entry.front());
  }
}

class Sorter {
 public:
  explicit Sorter(llvm::Function& function) {
    for (const BasicBlock& block : function) hashes_.try_emplace(&block, hashes_.size());
    for (int round = 0; round < kHashingRounds; ++round)
      llvm::for_each(function, [&](BasicBlock& block) { hash(block); });
  }

  void sort_phis(BasicBlock& block) const {
    auto phis = llvm::to_vector(llvm::make_pointer_range(block.phis()));
    sort_by(phis, [&](const auto* phi) { return hash_of(phi); });
    for (llvm::PHINode* phi : phis) {
      phi->moveBefore(block.getFirstNonPHI());
      std::vector<std::pair<BasicBlock*, llvm::Value*>> sources;
      for (BasicBlock* source : phi->blocks()) sources.emplace_back(source, phi->getIncomingValueForBlock(source));
      llvm::sort(sources, [&](const auto& a, const auto& b) { return hash_of(a.first) < hash_of(b.first); });
      for (const auto& [index, source] : llvm::enumerate(sources)) {
        phi->setIncomingBlock(index, source.first);
        phi->setIncomingValue(index, source.second);
      }
    }
  }

  // A probe stays between the same two effects. A pure instruction comes as soon as its operands allow.
  void sort_body(BasicBlock& block) const {
    struct Rank {
      unsigned effects_before = 0;
      bool is_effect = false;
      unsigned depth = 0;
      std::size_t hash = 0;

      auto operator<=>(const Rank&) const = default;
    };
    llvm::DenseMap<const llvm::Value*, Rank> ranks;
    auto body = llvm::to_vector(
        llvm::make_pointer_range(llvm::make_range(block.getFirstInsertionPt(), std::prev(block.end()))));
    unsigned effects = 0;
    for (const Instruction* instruction : body) {
      Rank rank{is_pure(*instruction) ? 0 : effects, is_effect(*instruction), 0, hash_of(instruction)};
      for (const llvm::Value* operand : instruction->operand_values()) {
        const Rank source = ranks.lookup(operand);
        rank.effects_before = std::max(rank.effects_before, source.effects_before + (source.is_effect ? 1 : 0));
        rank.depth = std::max(rank.depth, source.depth + 1);
      }
      ranks[instruction] = rank;
      if (rank.is_effect) ++effects;
    }
    sort_by(body, [&](const auto* instruction) { return ranks.at(instruction); });
    for (Instruction* instruction : body) instruction->moveBefore(block.getTerminator());
  }

 private:
  std::size_t hash_of(const llvm::Value* value) const {
    if (const auto* number = dyn_cast<llvm::ConstantInt>(value)) return hash_value(number->getValue());
    if (const auto* real = dyn_cast<llvm::ConstantFP>(value)) return hash_value(real->getValue());
    if (const auto* argument = dyn_cast<llvm::Argument>(value)) return llvm::hash_value(argument->getArgNo());
    if (const auto* global = dyn_cast<llvm::GlobalValue>(value)) {
      // A constant may have been renamed.
      const auto* variable = dyn_cast<llvm::GlobalVariable>(global);
      return variable != nullptr && variable->isConstant() ? 0 : std::size_t{hash_value(global->getName())};
    }
    return hashes_.lookup(value);
  }

  void hash(BasicBlock& block) {
    unsigned effects = 0;
    for (Instruction& instruction : block) {
      std::size_t hash = llvm::hash_combine(instruction.getOpcode(), instruction.getType()->getScalarSizeInBits());
      if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction)) {
        for (const BasicBlock* source : phi->blocks()) {
          hash += llvm::hash_combine(hash_of(source), hash_of(phi->getIncomingValueForBlock(source)));
        }
      } else if (is_effect(instruction)) {
        hash = llvm::hash_combine(hash_of(&block), ++effects);
      } else {
        hash = llvm::hash_combine(hash, hash_of_operands(instruction), is_pure(instruction) ? 0 : effects);
      }
      hashes_[&instruction] = hash;
    }
  }

  // Also orders operands that commute.
  std::size_t hash_of_operands(Instruction& instruction) const {
    if (commutes(instruction) && hash_of(instruction.getOperand(1)) < hash_of(instruction.getOperand(0))) {
      instruction.getOperandUse(0).swap(instruction.getOperandUse(1));
    }
    std::size_t hash = 0;
    if (const auto* comparison = dyn_cast<llvm::CmpInst>(&instruction)) hash = comparison->getPredicate();
    if (const auto* member = dyn_cast<llvm::ExtractValueInst>(&instruction)) hash = member->getIndices().front();
    for (const llvm::Value* operand : instruction.operand_values()) hash = llvm::hash_combine(hash, hash_of(operand));
    return hash;
  }

  llvm::DenseMap<const llvm::Value*, std::size_t> hashes_;
};

}  // namespace

void put_in_order(llvm::Function& function) {
  order_blocks(function);
  order_locals(function);
  const Sorter sorter(function);
  for (BasicBlock& block : function) {
    sorter.sort_phis(block);
    sorter.sort_body(block);
  }
}

}  // namespace equiv::prover::passes
