#include "core/prover/summary/summary.h"

#include <deque>

#include "core/prover/lockstep/flatten.h"
#include "core/prover/lockstep/walk.h"
#include "core/prover/program/patterns.h"
#include "core/prover/summary/editing.h"
#include "core/prover/summary/statements.h"

namespace equiv::prover {
namespace {

constexpr std::size_t kMostFlattenings = 4;
constexpr double kShareOfSolvers = 0.5;

bool calls_own_code(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    const llvm::Function* callee = callee_of(instruction);
    if (callee == nullptr || callee->isDeclaration() || is_standard(*callee)) return false;
    return llvm::none_of(callee->users(), [&](const llvm::User* user) {
      return llvm::isa<llvm::CallBase>(user) && llvm::cast<llvm::CallBase>(user)->getFunction() == callee;
    });
  });
}

}  // namespace

std::vector<SummaryLine> summarise(const Subject& subject, const FixedArguments& fixed, const Deadline& deadline) {
  if (subject.function.kind == Function::Kind::Template) give_up("a template has no code until it is used");
  if (subject.has_folded_fault) give_up("the compiler folded undefined arithmetic on constants");
  // The machinery is made for two versions, so the function stands in for its own partner.
  const Both<LinkedModule> programs = for_both([&](Side) { return load_program(subject, deadline); });
  Both<llvm::Function*> functions =
      for_both([&](Side side) { return llvm::dyn_cast<llvm::Function>(programs[side].root); });
  if (functions.after == nullptr) give_up("it is no function");
  lockstep::Counterparts counterparts(programs);

  // A function that was passed as a pointer is called by name only once its taker has been inlined.
  std::deque<lockstep::FlatPair> flat;
  while (flat.empty() || (flat.size() < kMostFlattenings && calls_own_code(*functions.after)))
    functions = flat.emplace_back(functions, lockstep::InliningLevel::ForReading, counterparts, deadline).functions();

  // A loop is unrolled if that makes an end of it. One that is left in part is better shown whole.
  for (lockstep::WalkPlan plan{.unrolls_counted = true};;) {
    TermPool pool;
    summary::FunctionSummary summary(pool, subject, *functions.after, counterparts, fixed);
    lockstep::Premises premises = lockstep::no_premises(pool);
    premises.memory_is_set = true;
    const lockstep::TraceContext setting{
        .counterparts = counterparts, .system_symbols = subject.system_symbols, .listener = &summary};
    const std::size_t kept = plan.kept_whole.size();
    lockstep::trace_of(pool, *functions.after, setting, premises, plan, deadline);
    plan.kept_whole.insert(summary.loops().begin(), summary.loops().end());
    if (plan.kept_whole.size() > kept) continue;
    summary::Events events = summary.finish();
    summary::edit(events, summary.vocabulary(), deadline.within(deadline.remaining() * kShareOfSolvers));
    return summary::lines_of(events, summary.vocabulary());
  }
}

}  // namespace equiv::prover
