// What an instruction computes from its operands, and how that can go wrong. Both executors take it from here. They
// differ in their memories, and in what they make of a fault, which each says through its FaultSink.
#pragma once

#include <optional>

#include <llvm/IR/IntrinsicInst.h>

#include "core/prover/semantics/bit_value.h"

namespace equiv::prover {

// Is told the conditions under which the running instruction goes wrong.
class FaultSink {
 public:
  // Nothing can be said of the run afterwards.
  virtual void crash_if(Term condition) = 0;
  // Shipped code goes on with some value.
  virtual void overflow_if(Term condition) = 0;
  // It is undefined, but no sanitizer would say so. `why` completes "not proved: ...".
  virtual void silent_fault_if(Term condition, const std::string& why) = 0;
  // The same, for pointers that are not a whole number of elements apart.
  virtual void misaligned_if(Term condition) = 0;
  // The value decides something, so it must be initialised. MemorySanitizer does not see a silent use.
  virtual void use(const BitValue& value) = 0;
  virtual void use_silently(const BitValue& value) = 0;
  // A result counts as wholly uninitialised if any bit of this operand is, though the other bits might settle it. A
  // product can be settled by its other factor alone.
  virtual void spread(const BitValue& operand, bool is_factor) = 0;

 protected:
  ~FaultSink() = default;
};

// Nothing unless the instruction depends on its operands alone, and has a model. Those of a call are its arguments.
std::optional<BitValue> evaluate(const llvm::Instruction& instruction, llvm::ArrayRef<BitValue> operands,
                                 FaultSink& faults);
std::optional<BitValue> evaluate_intrinsic(const llvm::IntrinsicInst& call, llvm::ArrayRef<BitValue> operands,
                                           FaultSink& faults);

// `bits`, as the result of a computation in which every bit of every operand may matter.
BitValue computed_from(llvm::ArrayRef<BitValue> operands, Term bits, FaultSink& faults);
// The same for Add, Sub or Mul.
BitValue wrapping(Op op, const BitValue& a, const BitValue& b, FaultSink& faults);

// `start`, moved by the indices of a getelementptr. `on_element` hears of each that is into an array.
Term displaced(Term start, const llvm::GetElementPtrInst& address, llvm::ArrayRef<BitValue> indices,
               llvm::function_ref<void(Term index, std::uint64_t stride)> on_element = nullptr);

std::optional<Op> op_of(unsigned opcode);
Term holds(llvm::CmpInst::Predicate predicate, Term a, Term b);
// Whether Add, Sub or Mul gives another result than it would on unbounded integers.
Term overflows(Op op, Term a, Term b, bool is_signed);

}  // namespace equiv::prover
