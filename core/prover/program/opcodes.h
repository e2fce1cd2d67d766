// LLVM's integer operations, as both symbolic executors hand them to the solver.
#pragma once

#include <optional>

#include <llvm/IR/Instruction.h>

#include "core/prover/smt/term.h"

namespace equiv::prover {

inline std::optional<Op> op_of(unsigned opcode) {
  using llvm::Instruction;
  switch (opcode) {
    case Instruction::And: return Op::And;
    case Instruction::Or: return Op::Or;
    case Instruction::Xor: return Op::Xor;
    case Instruction::Add: return Op::Add;
    case Instruction::Sub: return Op::Sub;
    case Instruction::Mul: return Op::Mul;
    case Instruction::UDiv: return Op::UDiv;
    case Instruction::URem: return Op::URem;
    case Instruction::SDiv: return Op::SDiv;
    case Instruction::SRem: return Op::SRem;
    case Instruction::Shl: return Op::Shl;
    case Instruction::LShr: return Op::LShr;
    case Instruction::AShr: return Op::AShr;
    default: return std::nullopt;
  }
}

}  // namespace equiv::prover
