// The TraceBuilder's state, and its accesses to memory. calls.cpp has the rest.
#include "core/prover/lockstep/trace_builder.h"

#include <fmt/format.h>

namespace equiv::prover::lockstep {
namespace {

using llvm::dyn_cast;

// No private local can be compared with another, so they may all lie here.
constexpr std::uint64_t kPrivateAddress = std::uint64_t{1} << 40;

Memory select(Term condition, const Memory& then, const Memory& otherwise) {
  return {ite(condition, then.bytes, otherwise.bytes), ite(condition, then.unset, otherwise.unset)};
}

Term start_of_time(TermPool& pool) { return pool.named("start", kAddressWidth); }

State first_state(TermPool& pool, const Premises& premises) {
  State state{PathCondition(pool), FaultsMet(pool.truth(false))};
  state.clock = state.epoch = start_of_time(pool);
  state.exception = pool.constant(kAddressWidth, 0);
  state.math_error = pool.constant(32, 0);
  state.shared = {pool.named("memory", kAddressWidth), premises.memory_is_set
                                                           ? uniform_byte_array(pool.constant(8, 0))
                                                           : pool.named("unset memory", kAddressWidth)};
  return state;
}

const llvm::GlobalVariable* as_table(const llvm::Value* origin) {
  const auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(origin);
  return variable != nullptr && variable->isConstant() && variable->hasInitializer() ? variable : nullptr;
}

}  // namespace

Term State::absorb(const State& other) {
  const Term is_other = PathCondition::absorb(other);
  for (const auto part :
       {&FaultsMet::has_crashed, &FaultsMet::has_overflowed, &FaultsMet::has_used_unset, &FaultsMet::has_passed_null})
    faults.*part = ite(is_other, other.faults.*part, faults.*part);
  for (const auto part : {&State::clock, &State::epoch, &State::exception, &State::math_error})
    this->*part = ite(is_other, other.*part, this->*part);
  shared = select(is_other, other.shared, shared);
  for (auto [own, theirs] : llvm::zip_equal(privates, other.privates))
    own = {select(is_other, theirs.memory, own.memory), ite(is_other, theirs.is_alive, own.is_alive)};
  return is_other;
}

TraceBuilder::TraceBuilder(TermPool& pool, const llvm::Function& function, const TraceContext& setting,
                           const Premises& premises, Trace& trace)
    : state(first_state(pool, premises)),
      pool_(pool),
      side_(setting.counterparts.side_of(function)),
      layout_(function.getDataLayout()),
      setting_(setting),
      premises_(premises),
      trace_(trace),
      constants_(pool, setting.counterparts, layout_),
      locals_(locals_of(function)) {
  // A listener must be told of every access.
  for (auto& [slot, local] : locals_) local.is_private &= listener() == nullptr;
  for (const llvm::Argument& argument : function.args()) {
    BitValue word = BitValue::set(argument_of(pool, argument));
    if (!argument.hasAttribute(llvm::Attribute::NoUndef) && !argument.getType()->isPointerTy())
      word.unset = pool.named(fmt::format("unset argument {}", argument.getArgNo()), word.bits.width());
    if (argument.getType()->isPointerTy()) trace_.addresses.push_back(word.bits);
    define(argument, listener() ? BitValue::set(listener()->argument(argument)) : word);
  }
  for (const auto& [slot, local] : locals_) {
    define(*slot, BitValue::set(local.is_private ? pool.constant(kAddressWidth, kPrivateAddress)
                                                 : pool.named(local.name, kAddressWidth)));
    if (!local.is_private) {
      note_object(*slot, local.size);
      if (listener()) listener()->local(*llvm::cast<llvm::AllocaInst>(slot), value_of(*slot).bits);
      continue;
    }
    private_positions_[slot] = state.privates.size();
    state.privates.push_back({Memory::filled(BitValue::uninitialised(pool, 8)), pool.truth(!local.is_scoped)});
  }
}

BitValue TraceBuilder::value_of(const llvm::Value& value) {
  if (const auto* constant = dyn_cast<llvm::Constant>(&value)) return constants_.word_of(*constant);
  const auto known = values_.find(&value);
  if (known == values_.end()) give_up("it uses an operand that has no model");
  return {state.decided(known->second.bits), known->second.unset};
}

std::vector<BitValue> TraceBuilder::values_of(llvm::User::const_op_range operands) {
  std::vector<BitValue> values;
  for (const llvm::Use& operand : operands) values.push_back(value_of(*operand));
  return values;
}

void TraceBuilder::report_unset() {
  if (listener())
    listener()->fault(state.condition(), std::exchange(state.faults.has_used_unset, pool_.truth(false)), nullptr);
}

void TraceBuilder::define_computed(const llvm::Instruction& instruction, llvm::ArrayRef<BitValue> operands,
                                   BitValue value) {
  if (listener()) value.bits = listener()->computed(instruction, bits_of(operands), value.bits);
  define(instruction, value);
}

void TraceBuilder::add_checkpoint(Checkpoint checkpoint) {
  checkpoint.is_reached = is_live();
  checkpoint.clock = state.clock;
  checkpoint.side = side_;
  checkpoint.has_passed_null = state.faults.has_passed_null;
  checkpoint.values.push_back(state.faults.has_overflowed);
  checkpoint.values.push_back(state.faults.has_used_unset);
  checkpoint.values.push_back(std::exchange(state.math_error, state.math_error.like(0)));
  if (checkpoint.kind != Checkpoint::Kind::Loop && !trace_.loops.empty()) checkpoint.loop = trace_.loops.size() - 1;
  if (!checkpoint.is_reached.is_false()) trace_.checkpoints.push_back(std::move(checkpoint));
}

Memory TraceBuilder::memory_left() {
  Memory memory = state.shared;
  const Term zero = pool_.constant(kAddressWidth, 0);
  for (const auto& [slot, local] : locals_) {
    if (local.is_private) continue;
    memory.copy(value_of(*slot).bits, Memory::filled(BitValue::set(pool_.constant(8, 0))), zero, zero.like(local.size));
  }
  return memory;
}

void TraceBuilder::for_each_part(llvm::function_ref<void(Variable::Kind, const std::string&, Term&)> visit) {
  const auto visit_memory = [&](const std::string& name, Memory& memory) {
    visit(Variable::Kind::ByteArray, name, memory.bytes);
    visit(Variable::Kind::ByteArray, "unset " + name, memory.unset);
  };
  visit(Variable::Kind::Clock, "(clock)", state.clock);
  visit(Variable::Kind::Clock, "(epoch)", state.epoch);
  visit_memory("(memory)", state.shared);
  for (const auto& [slot, local] : locals_) {
    if (!local.is_private) continue;
    State::Private& own = state.privates[private_positions_.at(slot)];
    visit_memory(local.name, own.memory);
    visit(Variable::Kind::Mask, "life of " + local.name, own.is_alive);
  }
}

// Of a variable that is there throughout the call.
std::optional<std::uint64_t> TraceBuilder::lasting_size_of(const llvm::Value* object) const {
  if (const auto* local = locals_.find(object); local != locals_.end())
    return local->second.is_scoped ? std::nullopt : std::optional(local->second.size);
  const auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(object);
  // A declaration need not say how large an array or a struct is.
  if (variable == nullptr || variable->hasExternalWeakLinkage() ||
      (variable->isDeclaration() && !variable->getValueType()->isSingleValueType()))
    return std::nullopt;
  return layout_.getTypeAllocSize(variable->getValueType());
}

void TraceBuilder::note_object(const llvm::Value& object, std::uint64_t size) {
  if (!noted_objects_.insert(&object).second) return;
  // Constants may be merged, and two declarations may be names for one variable.
  const auto* global = dyn_cast<llvm::GlobalVariable>(&object);
  const bool is_alone = global == nullptr || (!global->isDeclaration() && !global->isConstant());
  trace_.objects.push_back({value_of(object).bits, pool_.constant(kAddressWidth, size), is_alone});
  trace_.addresses.push_back(trace_.objects.back().address);
}

Term TraceBuilder::is_valid(AccessKind access, const llvm::Value* origin, Term address, Term size) {
  const Term otherwise = is_allowed(access, state.epoch, address, size);
  if (const std::optional<std::uint64_t> room = lasting_size_of(origin)) {
    note_object(*origin, *room);
    return is_within(address, size, value_of(*origin).bits, size.like(*room)) | otherwise;
  }
  const auto* argument = llvm::dyn_cast_or_null<llvm::Argument>(origin);
  Term is_known = pool_.truth(false);
  Term is_read_only = is_known;
  for (const auto& [position, buffer] : premises_.buffers) {
    // That a write may also land in another argument's buffer would only slow the solver.
    if (access == AccessKind::Write && argument != nullptr && argument->getArgNo() != position) continue;
    const Term is_here = is_within(address, size, buffer.start, buffer.size);
    is_known |= is_here;
    if (access == AccessKind::Write && buffer.may_be_read_only)
      is_read_only |= is_here & pool_.named(fmt::format("argument {} is read-only", position), 1);
  }
  // Any call may have freed them.
  const Term is_still_there = equal(state.epoch, start_of_time(pool_));
  return ((is_known & is_still_there) | otherwise) & ~(is_read_only & is_still_there);
}

TraceBuilder::Place TraceBuilder::reach(AccessKind access, const llvm::Value& pointer, Term size) {
  if (pointer.getType()->getPointerAddressSpace() != 0) give_up("it uses another address space");
  const BitValue address = value_of(pointer);
  state.faults.use(address);
  if (size.is_constant()) bytes_moved += size->value.getZExtValue();
  const auto require = [&](Term holds) { state.faults.has_crashed |= nonzero(size) & ~holds; };
  const llvm::Value* origin = origin_of(pointer);
  if (const auto position = private_positions_.find(origin); position != private_positions_.end()) {
    State::Private& own = state.privates[position->second];
    require(own.is_alive &
            is_within(address.bits, size, value_of(*origin).bits, size.like(locals_.find(origin)->second.size)));
    return {&own.memory, address.bits};
  }
  if (const llvm::GlobalVariable* table = as_table(origin)) {
    const Term offset = address.bits - value_of(*table).bits;
    const Term room = size.like(layout_.getTypeAllocSize(table->getValueType()));
    require(pool_.truth(access == AccessKind::Read) & is_within(offset, size, size.like(0), room));
    note_object(*table, room->value.getZExtValue());
    table_ = constants_.contents_of(*table);
    return {&table_, offset};
  }
  require(is_valid(access, origin, address.bits, size));
  return {&state.shared, address.bits};
}

void TraceBuilder::load(const llvm::LoadInst& instruction) {
  const unsigned size = layout_.getTypeStoreSize(instruction.getType());
  const unsigned width = width_of(*instruction.getType(), layout_);
  const Place place = reach(AccessKind::Read, *instruction.getPointerOperand(), pool_.constant(kAddressWidth, size));
  BitValue value = place.memory->load(place.address, size);
  if (listener()) {
    const Term address = value_of(*instruction.getPointerOperand()).bits;
    return define(instruction,
                  BitValue::set(listener()->read(instruction, state.condition(), address, value.bits)).resized(width));
  }
  value = value.resized(width);
  if (const llvm::GlobalVariable* table = as_table(origin_of(*instruction.getPointerOperand())))
    value.bits = constants_.narrowed(*table, place.address, value.bits);
  define(instruction, value);
}

void TraceBuilder::store(const llvm::StoreInst& instruction) {
  const llvm::Value& value = *instruction.getValueOperand();
  const unsigned size = layout_.getTypeStoreSize(value.getType());
  const Place place = reach(AccessKind::Write, *instruction.getPointerOperand(), pool_.constant(kAddressWidth, size));
  const BitValue stored = value_of(value).resized(8 * size);
  place.memory->store(place.address, stored);
  if (listener())
    listener()->write(instruction, state.condition(), value_of(*instruction.getPointerOperand()).bits, stored.bits);
}

void TraceBuilder::transfer(const llvm::MemIntrinsic& call) {
  const BitValue length = value_of(*call.getLength()).resized(kAddressWidth);
  state.faults.use(length);
  const auto* copy = dyn_cast<llvm::MemTransferInst>(&call);
  const Place from =
      copy != nullptr ? reach(AccessKind::Read, *copy->getRawSource(), length.bits) : Place{nullptr, length.bits};
  const Memory source = copy != nullptr ? *from.memory : Memory::filled(value_of(*call.getArgOperand(1)));
  const Place to = reach(AccessKind::Write, *call.getRawDest(), length.bits);
  // Clang assigns a struct to itself with memcpy, so an exact overlap is allowed.
  if (llvm::isa<llvm::MemCpyInst>(call) && to.memory == from.memory) {
    state.faults.has_overflowed |= ~equal(to.address, from.address) & nonzero(length.bits) &
                                   ~are_apart(to.address, length.bits, from.address, length.bits);
  }
  to.memory->copy(to.address, source, from.address, length.bits);
}

// To form a pointer outside its buffer is undefined, so a proof that knows the buffer must not lean on one.
void TraceBuilder::check_bounds(const llvm::GetElementPtrInst& address) {
  const auto* argument = llvm::dyn_cast_or_null<llvm::Argument>(origin_of(address));
  const auto known = argument == nullptr ? premises_.buffers.end() : premises_.buffers.find(argument->getArgNo());
  if (known == premises_.buffers.end() || !known->second.is_exact) return;
  const Term pointer = value_of(address).bits;
  state.faults.has_overflowed |= ~is_within(pointer, pointer.like(0), known->second.start, known->second.size);
}

Term TraceBuilder::perform(const llvm::Instruction& instruction) {
  trace_.uses_floats |= instruction.getType()->isFloatingPointTy();
  if (const auto* call = dyn_cast<llvm::CallBase>(&instruction)) return perform_call(*call);
  const auto* slot = dyn_cast<llvm::AllocaInst>(&instruction);
  if (slot != nullptr && slot->isStaticAlloca()) return pool_.truth(false);

  if (slot != nullptr || instruction.isVolatile() || instruction.isAtomic()) {
    record_effect(instruction, {.difference = "their volatile or atomic accesses, or their arrays of variable length"},
                  values_of(instruction.operands()));
  } else if (const auto* read = dyn_cast<llvm::LoadInst>(&instruction)) {
    load(*read);
  } else if (const auto* write = dyn_cast<llvm::StoreInst>(&instruction)) {
    store(*write);
  } else if (const auto* pad = dyn_cast<llvm::LandingPadInst>(&instruction)) {
    catch_exception(*pad);
  } else if (const std::vector<BitValue> operands = values_of(instruction.operands());
             const std::optional<BitValue> value = evaluate(instruction, operands, state.faults)) {
    define_computed(instruction, operands, *value);
    if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(&instruction)) check_bounds(*address);
  } else {
    give_up(fmt::format("it uses the instruction {} in a way that has no model", instruction.getOpcodeName()));
  }
  return pool_.truth(false);
}

}  // namespace equiv::prover::lockstep
