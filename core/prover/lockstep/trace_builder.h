// The state of one version while it is traced, and what each instruction does to it, apart from those that transfer
// control.
#pragma once

#include <set>

#include <llvm/IR/IntrinsicInst.h>

#include "core/prover/lockstep/constants.h"
#include "core/prover/lockstep/locals.h"
#include "core/prover/lockstep/premises.h"
#include "core/prover/lockstep/trace.h"
#include "core/prover/lockstep/walk_observer.h"
#include "core/prover/semantics/evaluate.h"
#include "core/prover/semantics/path_condition.h"

namespace equiv::prover::lockstep {

// What is known of the code around the function.
struct TraceContext {
  Counterparts& counterparts;
  const std::set<std::string>& system_symbols;
  bool may_read_errno = false;  // which libm sets
  WalkObserver* listener = nullptr;
};

// The library declares these pure. Unless the TraceContext says that errno may be read, they are taken to be.
bool sets_errno_though_pure(const llvm::Function& function);

// Which faults a run has met so far. Only a crash ends the comparison: after the others, both versions must still do
// the same, so to call something one of those that is none can lose a proof but cannot make a false one.
struct FaultsMet final : FaultSink {
  explicit FaultsMet(Term never)
      : has_crashed(never), has_overflowed(never), has_used_unset(never), has_passed_null(never) {}

  void crash_if(Term condition) override { has_crashed |= condition; }
  void overflow_if(Term condition) override { has_overflowed |= condition; }
  void silent_fault_if(Term condition, const std::string& /*why*/) override { has_overflowed |= condition; }
  // Memory has no types here, so any two pointers in it would seem to be. Valid ones are not.
  void misaligned_if(Term /*condition*/) override {}
  void use(const BitValue& value) override { has_used_unset |= nonzero(value.unset); }
  void use_silently(const BitValue& value) override { use(value); }
  void spread(const BitValue& /*operand*/, bool /*is_factor*/) override {}

  Term has_crashed;
  Term has_overflowed;
  Term has_used_unset;
  Term has_passed_null;  // with no bytes, to memcpy or its kin. The new version need not do so where the old one does.
};

struct State : PathCondition {
  struct Private {
    Memory memory;
    Term is_alive;
  };

  FaultsMet faults;
  Term clock;
  Term epoch;       // the time of the last call that could allocate or free
  Term exception;   // the one in flight, on the way to a handler
  Term math_error;  // what libm has put in errno since the last checkpoint, or 0
  Memory shared;
  std::vector<Private> privates;

  // Takes in the runs of another. Returns a condition that holds on those and not on its own.
  Term absorb(const State& other);
};

class TraceBuilder {
 public:
  TraceBuilder(TermPool& pool, const llvm::Function& function, const TraceContext& setting, const Premises& premises,
               Trace& trace);

  TermPool& pool() const { return pool_; }
  BitValue value_of(const llvm::Value& value);
  void define(const llvm::Value& value, const BitValue& word) { values_[&value] = word; }

  // Throws ObstacleError if the instruction has no model. After a call, returns whether it threw.
  Term perform(const llvm::Instruction& instruction);

  WalkObserver* listener() const { return setting_.listener; }
  // Tells the listener, if there is one, of the uses of uninitialised values since it was last told.
  void report_unset();

  // The runs that come here without a crash.
  Term is_live() const { return state.condition() & ~state.faults.has_crashed; }
  void add_checkpoint(Checkpoint checkpoint);
  // The shared memory without the locals in it, as the caller will find it.
  Memory memory_left();
  // Each part of the state that a loop may change.
  void for_each_part(llvm::function_ref<void(Variable::Kind, const std::string& name, Term& part)> visit);

  State state;
  std::uint64_t bytes_moved = 0;  // by all loads and stores so far

 private:
  struct Place {
    Memory* memory = nullptr;
    Term address;
  };

  std::vector<BitValue> values_of(llvm::User::const_op_range operands);
  void note_object(const llvm::Value& object, std::uint64_t size);
  std::optional<std::uint64_t> lasting_size_of(const llvm::Value* object) const;
  Term is_valid(AccessKind access, const llvm::Value* origin, Term address, Term size);
  Place reach(AccessKind access, const llvm::Value& pointer, Term size);
  void define_computed(const llvm::Instruction& instruction, llvm::ArrayRef<BitValue> operands, BitValue value);
  void load(const llvm::LoadInst& instruction);
  void store(const llvm::StoreInst& instruction);
  void transfer(const llvm::MemIntrinsic& call);
  void check_bounds(const llvm::GetElementPtrInst& address);
  bool mark(const llvm::CallBase& call);
  std::optional<BitValue> value_of_call(const llvm::CallBase& call, llvm::ArrayRef<BitValue> arguments);
  bool call_read_only(const llvm::CallBase& call, llvm::ArrayRef<BitValue> arguments);
  Term perform_call(const llvm::CallBase& call);
  void catch_exception(const llvm::LandingPadInst& pad);
  void record_effect(const llvm::Instruction& instruction, Checkpoint checkpoint, llvm::ArrayRef<BitValue> operands);

  TermPool& pool_;
  Side side_;
  const llvm::DataLayout& layout_;
  const TraceContext& setting_;
  const Premises& premises_;
  Trace& trace_;
  Constants constants_;
  Locals locals_;
  llvm::DenseMap<const llvm::Value*, std::size_t> private_positions_;
  llvm::DenseMap<const llvm::Value*, BitValue> values_;
  std::set<const llvm::Value*> noted_objects_;
  Memory table_;  // the constant that was reached last
};

}  // namespace equiv::prover::lockstep
