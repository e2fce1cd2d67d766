#include "core/prover/symbolic/abi.h"

#include <fmt/format.h>
#include <llvm/TargetParser/Triple.h>

#include "core/prover/program/linked_module.h"
#include "core/prover/symbolic/layout.h"

namespace equiv::prover {
namespace {

// Makes the IR's arguments, from left to right.
class ArgumentList {
 public:
  ArgumentList(SymbolicState& machine, const llvm::Function& function, BlockId frame)
      : machine_(machine), function_(function), frame_(frame) {}

  void add(SymbolicValue value) { values_.push_back(std::move(value)); }

  void add_parameter(const Form& form, std::uint64_t offset, std::uint64_t size, std::uint64_t data_size) {
    if (!form.is<domain::Record, domain::Array>()) {
      const std::uint64_t passed = function_.getDataLayout().getTypeStoreSize(next().getType());
      if (passed != size || next().hasByValAttr()) reject();
      add_piece(offset);
    } else if (is_piece(next())) {
      for (std::uint64_t passed = 0; passed < data_size;) {
        if (!is_piece(next())) reject();
        passed += llvm::alignTo(add_piece(offset + passed), kPointerBytes);
      }
    } else {
      if (!next().getType()->isPointerTy() || data_size == 0) reject();
      add({machine_.copy_to_local(form.name, Scalar::pointer(machine_.pool(), frame_, offset), size)});
    }
  }

  const std::vector<SymbolicValue>& finish() const {
    if (values_.size() != function_.arg_size() || function_.isVarArg()) reject();
    return values_;
  }

 private:
  [[noreturn]] static void reject() { give_up("its arguments are passed in a way that has no model"); }

  // A piece of a struct may hold padding, so Clang never marks it noundef, as it does every pointer to a struct.
  static bool is_piece(const llvm::Argument& argument) {
    return !argument.hasAttribute(llvm::Attribute::NoUndef) && !argument.hasByValAttr();
  }

  const llvm::Argument& next() const {
    if (values_.size() >= function_.arg_size()) reject();
    return *function_.getArg(values_.size());
  }

  std::uint64_t add_piece(std::uint64_t offset) {
    llvm::Type& type = *next().getType();
    SymbolicValue piece;
    for (const ScalarField& leaf : leaves_of(type, function_.getDataLayout())) {
      piece.push_back(machine_.contents(frame_).read(offset + leaf.offset, leaf.bytes()).resized(leaf.width));
    }
    add(std::move(piece));
    return function_.getDataLayout().getTypeStoreSize(&type);
  }

  SymbolicState& machine_;
  const llvm::Function& function_;
  BlockId frame_;
  std::vector<SymbolicValue> values_;
};

}  // namespace

BlockId call_with_frame(SymbolicState& machine, llvm::Function& function, const Contract& contract, Side side,
                        BlockId frame, const ExecutionContext& surroundings) try {
  const llvm::Triple target(function.getParent()->getTargetTriple());
  if (!target.isArch64Bit() || !target.isLittleEndian() || !(target.isX86() || target.isAArch64()) ||
      function.getDataLayout().getPointerSize() != kPointerBytes) {
    give_up(fmt::format("there is no model of {}", target.str()));
  }
  const Form& result_form = contract[contract.result];
  if (result_form.size[side] > kLargestBlock) give_up("there is too much data in its result");
  const BlockId result =
      machine.add_block({.kind = Block::Kind::Local, .name = "its result", .size = result_form.size[side]});
  machine.start_lifetime(result);
  const auto result_leaves = leaves_of(*function.getReturnType(), function.getDataLayout());

  ArgumentList arguments(machine, function, frame);
  const bool constructs = function.getReturnType()->isVoidTy() && data_size(contract, result_form, side) > 0;
  if (constructs || function.hasParamAttribute(0, llvm::Attribute::StructRet)) {
    arguments.add({Scalar::pointer(machine.pool(), result)});
  } else {
    const std::uint64_t returned =
        result_leaves.empty() ? 0 : result_leaves.back().offset + result_leaves.back().bytes();
    if (returned < data_size(contract, result_form, side) || (returned > 0 && result_form.size[side] == 0)) {
      give_up("its result is returned in a way that has no model");
    }
  }
  for (const domain::Member& parameter : contract[contract.arguments].members()) {
    if (parameter.role == domain::Member::Role::Added && side == Side::Old) continue;
    const Form& declared = contract[parameter.form];
    const Form& form = declared.is_by_value()[side] ? contract[declared.element()] : declared;
    arguments.add_parameter(form, parameter.bit_offset[side] / 8, form.size[side], data_size(contract, form, side));
  }

  const SymbolicValue returned = execute(machine, function, arguments.finish(), surroundings);
  for (const auto& [leaf, value] : llvm::zip(result_leaves, returned)) {
    machine.contents_to_write(result).write(leaf.offset, value.resized(leaf.bytes() * 8));
  }
  return result;
} catch (const Unmodelled& unmodelled) {
  give_up(unmodelled.why);
}

}  // namespace equiv::prover
