// The FunctionSummary's events. summary_inputs.cpp and summary_operations.cpp have its terms.
#include "core/prover/summary/function_summary.h"

#include <fmt/format.h>
#include <llvm/IR/InlineAsm.h>

#include "core/model/text.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover::summary {
namespace {

using llvm::dyn_cast;
using Kind = Event::Kind;
using Style = SymbolNotation::Style;

std::string key_of(Term term) { return term.is(Op::Call) ? "call " + term->symbol->name : term->name; }

// By Clang's SanitizerHandler numbers: +, *, negation and -.
bool is_overflow(const llvm::ConstantInt* check) {
  return check != nullptr && llvm::is_contained({0UL, 12UL, 13UL, 21UL}, check->getZExtValue());
}

// Empty for a check that goes without saying, as that a pointer is not null.
std::string_view fault_of(const llvm::ConstantInt* check) {
  if (check == nullptr) return "uninitialised value";
  if (is_overflow(check)) return "signed overflow";
  switch (check->getZExtValue()) {
    case 1: return "unreachable code";
    case 3: return "bad division";
    case 5: return "float out of range";
    case 10:
    case 22: return "";
    case 11: return "missing return";
    case 18: return "index out of bounds";
    case 20: return "bad shift";
    default: return "undefined behaviour";
  }
}

std::string name_of_effect(const llvm::Instruction& instruction) {
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr)
    return std::string(instruction.isVolatile() ? "volatile_" : (instruction.isAtomic() ? "atomic_" : "")) +
           instruction.getOpcodeName();
  if (const auto* assembly = dyn_cast<llvm::InlineAsm>(call->getCalledOperand()))
    return fmt::format("asm({})", c_literal(assembly->getAsmString()));
  const auto* callee = dyn_cast<llvm::Function>(call->getCalledOperand());
  if (callee == nullptr) return "";
  if (callee->getName() == "__assert_fail") return "abort";
  return callee->isIntrinsic() ? base_name(*callee).str() : source_name(*callee);
}

}  // namespace

SymbolNotation* SymbolNotations::find(Term term) {
  const auto found = term.is(Op::Call) || term.is(Op::Variable) ? meanings_.find(key_of(term)) : meanings_.end();
  return found != meanings_.end() ? &found->second : nullptr;
}

Term SymbolNotations::add(Term term, SymbolNotation meaning) {
  meaning.age = meaning.is_name_or_read() ? meanings_.size() + 1 : 0;
  if (meaning.is_name()) names_.insert(meaning.text.substr(0, meaning.text.find('.')));
  meanings_.try_emplace(key_of(term), std::move(meaning));
  return term;
}

std::string SymbolNotations::new_name(const std::string& stem, bool may_be_bare) {
  for (unsigned number = 1;; ++number) {
    std::string name = may_be_bare && number == 1 ? stem : stem + std::to_string(number);
    if (names_.insert(name).second) return name;
  }
}

FunctionSummary::FunctionSummary(TermPool& pool, const Subject& subject, const llvm::Function& function,
                                 lockstep::Counterparts& counterparts, FixedArguments fixed)
    : pool_(pool),
      subject_(subject),
      function_(function),
      fixed_(std::move(fixed)),
      layouts_(subject, *function.getParent()) {
  vocabulary_.result = &layouts_.of(subject.function.result);
  name_globals(counterparts);
}

Term FunctionSummary::read(const llvm::LoadInst& load, Term when, Term address, Term value) {
  if (!is_call(value, lockstep::byte_arrays::kLoad)) return value;
  const Term read = uninterpreted(fmt::format("read {}", value->id), value.width(), address);
  const ValueSort sort = load.getType()->isIntegerTy(1) ? ValueSort() : sort_of(*load.getType());
  add({.kind = Kind::Read, .when = when, .operands = {{read, sort}}});
  return vocabulary_.add(read, {.style = Style::Read, .sort = sort});
}

void FunctionSummary::write(const llvm::StoreInst& store, Term when, Term address, Term value) {
  add({.kind = Kind::Write,
       .when = when,
       .operands = {{address, {ValueSort::Kind::Pointer}}, {value, sort_of(*store.getValueOperand()->getType())}}});
}

Term FunctionSummary::effect(const llvm::Instruction& instruction, Term when, llvm::ArrayRef<Term> operands) {
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  if (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::ubsantrap) {
    fault(when, pool_.truth(true), llvm::cast<llvm::ConstantInt>(call->getArgOperand(0)));
    return {};
  }
  Event& event = add(
      {.when = when, .text = name_of_effect(instruction), .never_returns = call != nullptr && call->doesNotReturn()});
  if (event.text == "std::__glibcxx_assert_fail")
    event = {.kind = Kind::Fault,
             .when = when,
             .text = "broken precondition of the standard library",
             .operands = {{pool_.truth(true)}}};
  // The last operand of memcpy and its kin only says whether it is volatile.
  for (const auto& [term, use] :
       llvm::zip(operands.drop_back(llvm::isa<llvm::MemIntrinsic>(instruction) ? 1 : 0), instruction.operands()))
    event.operands.push_back({term, sort_of(*use->getType())});
  if (instruction.getType()->isVoidTy()) return {};
  event.result = pool_.variable("result", width_of(*instruction.getType(), instruction.getDataLayout()));
  return vocabulary_.add(event.result, {.text = vocabulary_.new_name("r"), .sort = sort_of(*instruction.getType())});
}

// Only a handler that may catch it is followed. What is merely cleaned up on the way out would bury the rest.
Term FunctionSummary::throws(const llvm::CallBase& call) {
  const auto* invoke = dyn_cast<llvm::InvokeInst>(&call);
  if (invoke == nullptr || invoke->getLandingPadInst()->getNumClauses() == 0) return pool_.truth(false);
  Event& made = open_.back().body.back();
  made.text = made.text.empty() ? "" : "try " + made.text;
  if (std::exchange(made.never_returns, false)) return pool_.truth(true);
  const Term threw = pool_.variable("threw", 1);
  add({.when = Term(made.when), .text = "it_threw", .result = threw});
  return vocabulary_.add(threw, {.text = vocabulary_.new_name("threw"), .sort = kTruth});
}

void FunctionSummary::fault(Term when, Term fails, const llvm::ConstantInt* check) {
  if (!(when & fails).is_false() && !fault_of(check).empty())
    add({.kind = Kind::Fault,
         .when = when & fails,
         .text = std::string(fault_of(check)),
         .operands = {{fails}},
         .is_overflow = is_overflow(check)});
}

void FunctionSummary::enter_loop(const llvm::BasicBlock& header, Term when) {
  open_.push_back({.kind = Kind::Loop, .when = when});
  open_headers_.push_back(&header);
  loops_.push_back(&header);
}

void FunctionSummary::leave_loop(const lockstep::Loop& loop) {
  Event told = std::move(open_.back());
  open_.pop_back();
  auto phi = open_headers_.back()->phis().begin();
  open_headers_.pop_back();
  told.goes_on = loop.goes_on;
  for (const lockstep::Variable& variable : loop.variables) {
    if (variable.kind != lockstep::Variable::Kind::Number) continue;
    const ValueSort sort = sort_of(*phi++->getType());
    const std::string name =
        vocabulary_.new_name(variable.name.starts_with('(') ? "v" : variable.name, /*may_be_bare=*/true);
    told.variables.push_back(vocabulary_.add(variable.now, {.text = name, .sort = sort}));
    told.operands.push_back({variable.first, sort});
    told.next.push_back({variable.next, sort});
  }
  add(std::move(told));
}

void FunctionSummary::returns(Term when, Term result) {
  Event& event = add({.kind = Kind::Return, .when = when});
  if (result.exists()) event.operands.push_back({result, sort_of(*function_.getReturnType())});
}

// It comes before the return, which then needs no condition.
void FunctionSummary::lets_through(Term when) {
  Events& events = open_.back().body;
  const bool has_returned = !events.empty() && events.back().kind == Kind::Return;
  events.insert(events.end() - (has_returned ? 1 : 0), {.when = when, .text = "rethrow", .never_returns = true});
}

Events FunctionSummary::finish() {
  if (!fixed_.empty()) {
    throw SetupError(
        fmt::format("{} has no argument {}; {}", subject_.function.name, fixed_.begin()->first,
                    inputs_.empty() ? "none can be fixed" : fmt::format("it has {}", fmt::join(inputs_, ", "))));
  }
  return std::move(open_.front().body);
}

}  // namespace equiv::prover::summary
