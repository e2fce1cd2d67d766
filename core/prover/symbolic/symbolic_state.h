// The state of one version while it is executed on symbolic inputs, and the operations on memory that can go wrong.
//
// A fault does not split the path. Its condition is noted and execution goes on, and whatever is noted later counts
// only where nothing has crashed before.
//
// Two runs that both fault agree, so calling something a fault that is none could prove a falsehood. Whatever is
// neither plainly defined nor plainly a fault is a Doubt, and a proof must show that no input meets it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Instructions.h>

#include "core/prover/semantics/evaluate.h"
#include "core/prover/semantics/path_condition.h"
#include "core/prover/semantics/schedule.h"
#include "core/prover/symbolic/memory.h"
#include "core/prover/symbolic/unwind_limits.h"

namespace equiv::prover {

// All the runs that have come to one point of the code: the condition under which they do, and their memory.
class Path : public PathCondition {
 public:
  using PathCondition::decided;
  using PathCondition::PathCondition;

  Scalar decided(const Scalar& value) const {
    return {decided(value.bits), decided(value.unset), decided(value.block)};
  }

  Term absorb(const Path& other, const std::vector<Block>& blocks);

  // The blocks that are not as they began. Paths share contents until one of them writes.
  std::map<BlockId, std::shared_ptr<BlockContents>> changed;
};

struct Doubt {
  Term when;
  std::string why;  // completes "not proved: ..."
  // Undefined, though no sanitizer would say so. It is harmless in a run that also faults.
  bool is_silent_fault = false;
};

// A run goes further than its UnwindLimits. All that is noted of it from then on means nothing.
struct UnwindCutoff {
  Term when;
  std::string site;
  std::vector<Term> causes;  // the values that made it go so far
};

// Some of those bytes may be read or written, in a block that callers can point to.
struct InputAccess {
  BlockId block = kNoBlock;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  bool is_write = false;
  Term when;
  Term stored;  // if it writes all of them
};

// The ranges of a memcpy, which must be one or lie apart.
struct InputCopy {
  InputAccess to;
  InputAccess from;
};

// A local that outside code has been handed, and may keep a pointer to.
struct EscapedLocal {
  BlockId block = kNoBlock;
  Term when;
  Term name;  // the trace when it was first handed over, which tells it from the others in both versions
};

// The inputs on which each thing happens.
struct Events {
  Term crashes;    // a fault after which nothing can be said
  Term overflows;  // a fault after which the run goes on with the wrapped value
  Term aborts;     // or ends in another way that its trace tells
  Term exits;
  Term exit_status;
  Term is_abandoned;          // the run met something with no model, and was followed no further
  Term last_trace;            // of a run that aborts or exits
  Term moves_between_inputs;  // with memmove, which suggests that they may overlap
  // The trace at the last call of outside code before any fault, or zero. That call may never have returned.
  Term last_call;
  Term overruns;  // a buffer that is not empty, whose length may then have been misread
  Term runs_out_of_memory;
  Term fails_assert;     // some of those that abort
  Term hands_over_null;  // to memcpy or its kin
  std::vector<Doubt> doubts;
  std::vector<UnwindCutoff> cuts;
  std::set<std::string> assumptions;
  std::vector<InputAccess> accesses;  // in an order that each run keeps
  std::vector<InputCopy> copies;
};

// Which of a run's allocations fails, from 1; or 0 for none.
Term failing_allocation(TermPool& pool);

class SymbolicState final : public FaultSink {
 public:
  // Without unwind limits nothing is cut off, and only what has a fixed size has a model.
  explicit SymbolicState(TermPool& pool, const UnwindLimits* unwind_limits = nullptr);

  TermPool& pool() const { return *pool_; }
  const Events& events() const { return events_; }
  const UnwindLimits* unwind_limits() const { return unwind_limits_; }

  // What happens on the current path.
  void crash_if(Term condition) override;
  void use(const BitValue& value) override { crash_if(nonzero(value.unset)); }
  void use_silently(const BitValue& value) override;
  void spread(const BitValue& operand, bool is_factor) override;
  void misaligned_if(Term condition) override;
  void overflow_if(Term condition) override { events_.overflows |= here(condition); }
  void doubt_if(Term condition, const std::string& why);
  void silent_fault_if(Term condition, const std::string& why) override;
  void cut_if(Term condition, const std::string& site, llvm::ArrayRef<Term> causes);
  void assume(const std::string& assumption) { events_.assumptions.insert(assumption); }
  void note_outside_call();
  void note_handed_over(const Scalar& pointer);
  void note_move(const Scalar& to, const Scalar& from);
  void note_copy(const Scalar& to, const Scalar& from, std::uint64_t bytes);
  // Returns the inputs on which it is the one that fails.
  Term count_allocation();
  void abandon(const std::string& why);
  void abort();
  void fail_assert();
  void exit(Term status);
  // The inputs that come here, uncrashed, and meet the condition.
  Term here(Term condition) const;

  // See trace.h.
  Term trace() const { return contents(kTraceBlock).read(0, kPointerBytes).bits; }
  void set_trace(Term trace) { contents_to_write(kTraceBlock).write(0, Scalar::integer(trace)); }
  Term error_number() const { return contents(kErrorNumberBlock).read(0, sizeof(int)).bits; }
  void set_error_number(Term number) { contents_to_write(kErrorNumberBlock).write(0, Scalar::integer(number)); }

  // A block whose contents are uninitialised. A local is not yet alive.
  BlockId add_block(Block block);
  const std::vector<Block>& blocks() const { return blocks_; }
  Block& block(BlockId id) { return blocks_.at(id); }
  Term extent_of(BlockId id) const;
  const BlockContents& contents(BlockId id) const;
  BlockContents& contents_to_write(BlockId id);
  void start_lifetime(BlockId id);
  void end_lifetime(BlockId id) { path.changed.erase(id); }

  // Up to its terminator, if every run has the same.
  std::optional<std::string> constant_string(const Scalar& pointer) const;
  Scalar load(const Scalar& pointer, unsigned bytes);
  void store(const Scalar& pointer, const Scalar& value);
  // As memmove does.
  void copy(const Scalar& to, const Scalar& from, std::uint64_t bytes);
  // For an argument that is passed by value. Returns a pointer to the new local.
  Scalar copy_to_local(const std::string& name, const Scalar& from, std::uint64_t bytes);
  Term points_into(const Scalar& pointer, Block::Kind kind) const;
  Scalar advance(const Scalar& pointer, Term bytes);
  // Notes a doubt wherever the answer depends on addresses, or on a case that the contract leaves out.
  void check_comparable(const Scalar& a, const Scalar& b, const llvm::ICmpInst& comparison);

  Path path;
  bool is_errno_named = false;  // by either version, which may then see what output does to it
  // The blocks that outside code can read and write without being handed them, in the same order in both versions.
  std::vector<BlockId> exposed{kErrorNumberBlock};
  std::vector<EscapedLocal> escaped;

 private:
  using Visitor = llvm::function_ref<void(Term is_here, BlockId block, std::uint64_t offset)>;

  // It is a write if something is stored.
  void for_each_place(const Scalar& pointer, unsigned bytes, Term stored, Visitor visit);
  InputAccess access_to(BlockId id, const Scalar& pointer, std::uint64_t bytes) const;
  void note_access(const InputAccess& access);
  bool admit(BlockId id, const Scalar& pointer, unsigned bytes, bool is_write);
  void check_distinct(const Scalar& a, BlockId in_a, const Scalar& b, BlockId in_b, const llvm::ICmpInst& comparison);

  TermPool* pool_;
  const UnwindLimits* unwind_limits_;
  std::vector<Block> blocks_;
  Events events_;
};

}  // namespace equiv::prover
