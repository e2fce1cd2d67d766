#include "core/prover/symbolic/globals.h"

#include <fmt/format.h>

#include "core/ir/canonical.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover {
namespace {

using Kind = Block::Kind;

Block block_for(llvm::GlobalValue& global) {
  if (global.hasExternalWeakLinkage())
    return {.kind = Kind::Unknown, .name = source_name(global) + ", which may be absent"};
  if (auto* function = llvm::dyn_cast<llvm::Function>(&global)) {
    return {.kind = Kind::Function, .name = "the code of " + source_name(global), .function = function};
  }
  const auto& variable = llvm::cast<llvm::GlobalVariable>(global);
  const auto opaque = [&](std::string_view why) {
    return Block{.kind = Kind::Opaque, .name = fmt::format("{}, which {}", source_name(global), why)};
  };
  if (variable.isDeclaration()) return opaque("is defined outside the project");
  const std::uint64_t size = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  if (size > kLargestBlock) return opaque("is too large");
  if (!variable.isConstant() && holds_pointer(variable.getValueType()))
    return opaque("is a global that holds a pointer");
  const auto* array = llvm::dyn_cast<llvm::ArrayType>(variable.getValueType());
  const bool has_rows = array != nullptr && array->getElementType()->isArrayTy() && size > 0;
  return {.kind = variable.isConstant() ? Kind::Constant : Kind::Global,
          .name = source_name(global),
          .symbol = global.getName().str(),
          .size = size,
          .row_size = has_rows ? size / array->getNumElements() : 0,
          .has_identity = has_identity(variable),
          .is_addressable = !variable.isConstant() && !variable.hasAtLeastLocalUnnamedAddr()};
}

Term hold_the_same(const BlockContents& a, const BlockContents& b, std::uint64_t size) {
  Term same = a.is_alive();
  for_each_word(size, [&](std::uint64_t offset, unsigned bytes) {
    const Scalar x = a.read(offset, bytes);
    const Scalar y = b.read(offset, bytes);
    same &= equal(x.bits, y.bits) & equal(x.unset | y.unset, 0) & equal(x.block | y.block, kNoBlock);
  });
  return same;
}

}  // namespace

Globals::Globals(const Both<Subject>& subjects, const Both<LinkedModule>& programs,
                 const std::map<std::string, BlockId>& inputs, Both<SymbolicState>& machines)
    : machines_(machines), pool_(machines.before.pool()), is_initial_(pool_.truth(true)) {
  for (const Side side : kSides) {
    llvm::Module& module = *programs[side].module;
    for (llvm::GlobalValue& global : module.global_values()) {
      const auto input = inputs.find(global.getName().str());
      addresses_[side][&global] = input != inputs.end() ? input->second : machines[side].add_block(block_for(global));
    }
    for (const llvm::GlobalVariable& variable : module.globals()) {
      if (inputs.contains(variable.getName().str())) {
        const std::uint64_t size = machines[side].block(addresses_[side].at(&variable)).size;
        if (variable.isConstant() || size != variable.getDataLayout().getTypeAllocSize(variable.getValueType())) {
          give_up(source_name(variable) + " is not defined as its type says");
        }
        continue;
      }
      const auto is_this = [&](const PublicGlobal& global) { return global.symbol == variable.getName(); };
      fill(side, variable, llvm::any_of(subjects[side].public_globals, is_this));
    }
  }
  // Outside code may call back into the library.
  for (const auto& [symbol, state] : states_) {
    for (const Side side : kSides) {
      if (state.blocks[side]) machines[side].exposed.push_back(*state.blocks[side]);
    }
  }
}

void Globals::fill(Side side, const llvm::GlobalVariable& variable, bool is_public) {
  Block& block = machines_[side].block(addresses_[side].at(&variable));
  try {
    if (block.kind == Kind::Constant) *block.initial = initial_contents(side, variable);
    if (block.kind != Kind::Global) return;
    if (is_public) throw Unmodelled{};
    fill_private(side, variable);
  } catch (const Unmodelled&) {
    block.kind = Kind::Opaque;
    block.name += ", whose contents cannot be described";
  }
}

void Globals::fill_private(Side side, const llvm::GlobalVariable& variable) {
  const BlockId id = addresses_[side].at(&variable);
  Block& block = machines_[side].block(id);
  const BlockContents initial = initial_contents(side, variable);
  const std::string definition = ir::canonical_form(variable).text;
  const auto [entry, is_new] =
      states_.try_emplace(variable.getName().str(), State{block.name, definition, *block.initial, block.size});
  State& state = entry->second;
  if (state.definition != definition) give_up(fmt::format("the type or initial value of {} has changed", block.name));
  if (is_new) {
    for_each_word(block.size, [&](std::uint64_t offset, unsigned bytes) {
      state.on_entry.write(offset, Scalar::integer(pool_.variable(block.name, bytes * 8)));
    });
    is_initial_ &= hold_the_same(state.on_entry, initial, block.size);
  }
  state.blocks[side] = id;
  block.fields = words_of_block(block.size);
  *block.initial = state.on_entry;
}

BlockContents Globals::initial_contents(Side side, const llvm::GlobalVariable& variable) const {
  const llvm::DataLayout& layout = variable.getDataLayout();
  BlockContents contents(pool_.truth(true));
  // In static storage, padding and whatever else has no value is zero.
  for_each_word(layout.getTypeAllocSize(variable.getValueType()), [&](std::uint64_t offset, unsigned bytes) {
    contents.write(offset, Scalar::integer(pool_.constant(bytes * 8, 0)));
  });
  const auto leaves = leaves_of(*variable.getValueType(), layout);
  const SymbolicValue values = datum_of(*variable.getInitializer(), pool_, addresses_[side], layout);
  for (const auto& [leaf, value] : llvm::zip_equal(leaves, values)) {
    if (value.unset.is_zero()) contents.write(leaf.offset, value.resized(leaf.bytes() * 8));
  }
  return contents;
}

std::vector<std::string> Globals::private_names() const {
  std::vector<std::string> names;
  for (const auto& [symbol, state] : states_) names.push_back(state.name);
  return names;
}

Term Globals::is_left_alike() const {
  Term alike = pool_.truth(true);
  for (const auto& [symbol, state] : states_) {
    // A version that never names it leaves it as it was.
    const auto on_exit = [&](Side side) -> const BlockContents& {
      return state.blocks[side] ? machines_[side].contents(*state.blocks[side]) : state.on_entry;
    };
    alike &= hold_the_same(on_exit(Side::Old), on_exit(Side::New), state.size);
  }
  return alike;
}

}  // namespace equiv::prover
