// The terms for floats, against this machine's own arithmetic; and what solvers make of calls.
#include "core/prover/smt/floats.h"

#include <bit>
#include <cmath>

#include <gtest/gtest.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "core/prover/smt/solver.h"

namespace equiv::prover {
namespace {

using llvm::CmpInst;
using llvm::Instruction;

const std::vector<double> kReals{0.0, -0.0, 1, -1, 2, 0.5, 0.1, 3, -7.25, 5e-324, 0x1p1023, INFINITY, -INFINITY, NAN};

class Floats : public ::testing::Test {
 protected:
  Term real(double value) { return pool.constant(64, std::bit_cast<std::uint64_t>(value)); }

  Term term_of(Instruction* instruction, llvm::ArrayRef<Term> operands) {
    instruction->insertInto(block, block->end());
    return float_operation(*instruction, operands).value_or(Term());
  }
  Term binary(Instruction::BinaryOps op, Term a, Term b) {
    return term_of(llvm::BinaryOperator::Create(op, any, any), {a, b});
  }
  Term compare(CmpInst::Predicate predicate, Term a, Term b) {
    return term_of(new llvm::FCmpInst(predicate, any, any), {a, b});
  }
  static Answer answer_to(Term goal) { return SolverQuery("name", "?", goal).settle(Deadline()); }

  llvm::LLVMContext context;
  llvm::Value* any = llvm::PoisonValue::get(llvm::Type::getDoubleTy(context));
  llvm::Module module{"floats", context};
  llvm::BasicBlock* block =
      llvm::BasicBlock::Create(context, "",
                               llvm::Function::Create(llvm::FunctionType::get(any->getType(), false),
                                                      llvm::Function::ExternalLinkage, "f", module));
  TermPool pool;
  Term x = pool.variable("x", 64);
  Term y = pool.variable("y", 64);
};

// A constant operand brings the rewrites into play.
TEST_F(Floats, ComputeAsTheMachineDoes) {
  for (const double a : kReals) {
    Model model;
    model.assign(x->name, real(a)->value);
    for (const double b : kReals) {
      for (const auto& [op, result] : {std::pair(Instruction::FAdd, a + b), std::pair(Instruction::FSub, a - b),
                                       std::pair(Instruction::FMul, a * b), std::pair(Instruction::FDiv, a / b)}) {
        EXPECT_TRUE(model.satisfies(are_the_same_float(binary(op, x, real(b)), real(result))))
            << a << ' ' << op << ' ' << b;
      }
      for (const auto& [predicate, holds] : {std::pair(CmpInst::FCMP_OEQ, a == b), std::pair(CmpInst::FCMP_UNE, a != b),
                                             std::pair(CmpInst::FCMP_OLT, a < b), std::pair(CmpInst::FCMP_OGE, a >= b),
                                             std::pair(CmpInst::FCMP_UNO, std::isunordered(a, b))}) {
        EXPECT_EQ(model.satisfies(compare(predicate, x, real(b))), holds) << a << ' ' << predicate << ' ' << b;
      }
    }
  }
}

TEST_F(Floats, ShowTheirTheoryOnlyWhenItIsNeeded) {
  const Term one = real(1);
  SolverQuery congruent("name", "?",
                        equal(x, y) & ~equal(binary(Instruction::FAdd, x, one), binary(Instruction::FAdd, one, y)));
  EXPECT_EQ(congruent.settle(Deadline()), Answer::Unsat);
  EXPECT_EQ(congruent.query().script.find("(fp.add"), std::string::npos);

  const Term is_one = equal(x, one);
  SolverQuery computed("name", "?", is_one & ~equal(binary(Instruction::FAdd, x, real(3)), real(4)));
  EXPECT_EQ(computed.settle(Deadline()), Answer::Unsat);
  EXPECT_NE(computed.query().script.find("(fp.add"), std::string::npos);
}

TEST_F(Floats, UnknownFunctionsAreOnlyFunctions) {
  const auto f = [&](Term a, Term b) { return uninterpreted("f", 8, {x, x, a, b}); };
  EXPECT_EQ(answer_to(equal(x, y) & ~equal(f(x, y), f(y, x))), Answer::Unsat);
  EXPECT_EQ(answer_to(~equal(f(x, y), f(y, x))), Answer::Sat);
  EXPECT_EQ(answer_to(~equal(uninterpreted("f", 8, x), uninterpreted("g", 8, x))), Answer::Sat);
  EXPECT_EQ(pool.named("n", 8), pool.named("n", 8));
  EXPECT_NE(pool.named("n", 8), pool.named("m", 8));
}

}  // namespace
}  // namespace equiv::prover
