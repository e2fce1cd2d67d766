// Both versions are executed on the same symbolic inputs, every run to its end, and no input tells them apart.
#include "core/prover/unrolling/verification_conditions.h"

namespace equiv::prover {
namespace {

// A variable has one behaviour, its initial value, so the one input that there is will show any difference.
ProofAttempt only_input(const Contract& contract) {
  Value globals;
  globals.items.assign(contract.globals.size(), {.state = Value::State::Absent});
  return {.candidates = {{{.items = {Value(), globals}}}},
          .obstacle = {Reason::NoProof, "its type or initial value has changed"}};
}

}  // namespace

ProofAttempt prove_by_unrolling(const ProofProblem& problem) {
  if (problem.contract != nullptr && problem.subjects.before.function.kind == Function::Kind::Variable) {
    return only_input(*problem.contract);
  }
  require_two_functions(problem);
  const auto encoding = encode(problem, /*unwind_limits=*/nullptr,
                               "both versions were unrolled into formulas, and no input tells them apart");
  return check_conditions(*encoding, /*bounds=*/{}, problem.deadline);
}

}  // namespace equiv::prover
