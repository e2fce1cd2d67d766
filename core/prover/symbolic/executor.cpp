#include "core/prover/symbolic/executor.h"

#include <bit>

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/prover/models/models.h"
#include "core/prover/program/linked_module.h"
#include "core/prover/program/patterns.h"
#include "core/prover/semantics/block_executor.h"
#include "core/prover/symbolic/operations.h"
#include "core/prover/symbolic/trace.h"

namespace equiv::prover {
namespace {

using llvm::BasicBlock;
using llvm::dyn_cast;

constexpr std::size_t kMostInstructions = 1'000'000;
constexpr unsigned kDeepestCall = 64;
constexpr unsigned kDeepestBoundedCall = 256;
// Trips on which the inputs decide whether a loop goes on: one for each bit of a word and one for the last test,
// or more if the loop also has a test that the inputs do not touch.
constexpr unsigned kMostOpenTrips = 65;
constexpr unsigned kMostCountedTrips = 1025;

// A solver is asked whether anything goes further after 5 trips or calls, then 9, 17, 33 and so on.
bool is_time_to_ask(unsigned repeats) { return repeats >= 5 && std::has_single_bit(repeats - 1); }

// What the calls of one execution share.
struct Execution {
  SymbolicState& machine;
  const ExecutionContext& surroundings;
  std::map<const llvm::Function*, Schedule> schedules;
  std::size_t instructions = 0;
};

// The model that stands in for the call, if any, with the arguments made to fit it.
llvm::Function* fitted_model(const llvm::CallBase& call, llvm::Function& callee,
                             std::vector<SymbolicValue>& arguments) {
  if (!llvm::isa<llvm::MemIntrinsic>(call)) return model_for(call, callee);
  const Term length = arguments[2].front().bits;
  if (length.is_constant() || length.width() != 64) return nullptr;
  arguments.pop_back();
  if (llvm::isa<llvm::MemSetInst>(call)) arguments[1].front() = arguments[1].front().resized(32);
  return model_for(call, callee);
}

Scalar distance_between(const Scalar& to, const Scalar& from) {
  const Term far = to.bits.like(std::numeric_limits<std::int64_t>::max());
  return Scalar::integer(ite(equal(to.block, from.block), to.bits - from.bits, far));
}

// One call of one function.
class Frame final : BlockExecutor<Path, SymbolicValue> {
 public:
  Frame(Execution& execution, llvm::Function& function, const Frame* caller, bool is_guarded)
      : BlockExecutor(execution.schedules.try_emplace(&function, function).first->second, execution.machine.path),
        execution_(execution),
        machine_(execution.machine),
        function_(function),
        caller_(caller),
        is_guarded_(is_guarded) {}

  // The result means nothing if the state is left on a dead path.
  SymbolicValue run(llvm::ArrayRef<SymbolicValue> arguments) {
    const BlockId first_local = machine_.blocks().size();
    for (const llvm::Argument& parameter : function_.args()) bind(parameter, arguments[parameter.getArgNo()]);
    if (machine_.path.is_dead()) return {};
    waiting_[&function_.getEntryBlock()].push_back({machine_.path});
    run_steps(nullptr);
    if (returns_.empty()) {
      machine_.path.end();
      return {};
    }
    for (Arrival& arrival : returns_) {
      std::erase_if(arrival.state.changed, [&](const auto& entry) {
        return entry.first >= first_local && machine_.block(entry.first).kind == Block::Kind::Local;
      });
    }
    return merge(std::move(returns_)).front();
  }

 private:
  void bind(const llvm::Argument& parameter, SymbolicValue value) {
    if (parameter.hasByValAttr()) {
      const std::uint64_t size = parameter.getPassPointeeByValueCopySize(function_.getDataLayout());
      if (size > kLargestBlock) throw Unmodelled{"it passes a very large struct by value"};
      value = {machine_.copy_to_local("a parameter", value.front(), size)};
    }
    values_[&parameter] = std::move(value);
  }

  SymbolicValue value_of(const llvm::Value& value) override {
    if (llvm::isa<llvm::PoisonValue>(value) && !value.getType()->isAggregateType()) {
      throw Unmodelled{"it uses a constant whose value is undefined"};
    }
    if (const auto* constant = dyn_cast<llvm::Constant>(&value)) {
      return datum_of(*constant, machine_.pool(), execution_.surroundings.addresses, function_.getDataLayout());
    }
    const auto known = values_.find(&value);
    if (known == values_.end()) throw Unmodelled{"it uses an operand that has no model"};
    return known->second;
  }

  std::vector<SymbolicValue> values_of(llvm::User::const_op_range operands) {
    std::vector<SymbolicValue> values;
    for (const llvm::Use& operand : operands) values.push_back(value_of(*operand));
    return values;
  }

  Term absorb(const Path& other) override { return state_.absorb(other, machine_.blocks()); }

  void run_loop(const llvm::Loop& loop) override {
    const BasicBlock* header = loop.getHeader();
    Term entering = waiting_condition(*header);
    for (unsigned trips = 1, open_trips = 0;; ++trips) {
      counted_loops_.erase(&loop);
      exit_tests_[&loop].clear();
      run_steps(&loop);
      if (!waiting_.contains(header)) return;
      const Term again = waiting_condition(*header);
      if (std::exchange(entering, again) == again) continue;
      ++open_trips;
      if (machine_.unwind_limits() != nullptr && cut_loop(loop, open_trips)) return;
      if (machine_.unwind_limits() != nullptr || !is_time_to_ask(open_trips)) continue;

      const std::string name = source_name(function_);
      const Answer goes_on = execution_.surroundings.check_guess(
          fmt::format("a loop in {} ends within {} trips", name, trips), again & ~machine_.events().crashes);
      if (goes_on == Answer::Unsat) {
        waiting_.erase(header);
        return;
      }
      const bool is_hopeless = counted_loops_.contains(&loop)
                                   ? open_trips >= kMostCountedTrips
                                   : open_trips >= kMostOpenTrips || goes_on == Answer::Unknown;
      if (is_hopeless) give_up(fmt::format("a loop in {} has no fixed trip count", name));
    }
  }

  // Returns whether the loop has reached its unwind limit.
  bool cut_loop(const llvm::Loop& loop, unsigned open_trips) {
    const std::string site = fmt::format("a loop in {}\n{}", source_name(function_), loop.getHeader()->getName().str());
    if (open_trips < machine_.unwind_limits()->trips(site)) return false;
    arrive_at(*loop.getHeader());
    machine_.cut_if(always(), site, exit_tests_[&loop]);
    return true;
  }

  Term waiting_condition(const BasicBlock& block) const {
    return any_holds(machine_.pool(), waiting_.at(&block), [](const Arrival& one) { return one.state.condition(); });
  }

  void run_block(const BasicBlock& block) override try {
    const std::vector<SymbolicValue> incoming = arrive_at(block);
    for (const auto& [phi, value] : llvm::zip(block.phis(), incoming)) values_[&phi] = value;
    for (const llvm::Instruction& instruction : llvm::make_range(block.getFirstNonPHIIt(), block.end())) {
      if (machine_.path.is_dead()) return;
      keep_to_limits();
      if (const auto* call = dyn_cast<llvm::CallBase>(&instruction)) {
        values_[call] = run_call(*call);
        // Nothing that throws here has a model, so an invoke goes on as a call does.
        if (const auto* invoke = dyn_cast<llvm::InvokeInst>(call)) go(block, *invoke->getNormalDest(), always());
      } else if (instruction.isTerminator()) {
        leave(instruction);
      } else {
        const std::vector<SymbolicValue> operands = values_of(instruction.operands());
        watch(instruction, operands);
        values_[&instruction] = perform(machine_, instruction, operands);
      }
    }
  } catch (const Unmodelled& unmodelled) {
    machine_.abandon(unmodelled.why);
  }

  void watch(const llvm::Instruction& instruction, llvm::ArrayRef<SymbolicValue> operands) const {
    if (Coverage* coverage = execution_.surroundings.coverage) coverage->note(machine_, instruction, operands);
  }

  void keep_to_limits() {
    give_up_if_passed(execution_.surroundings.deadline);
    if (++execution_.instructions > kMostInstructions || machine_.pool().size() > kMostTerms) {
      give_up(fmt::format("{} runs too long to be unrolled", source_name(function_)));
    }
  }

  void leave(const llvm::Instruction& terminator) {
    if (const std::optional<SanitizerCheck> check = as_check(terminator)) {
      run_check(*check, value_of(*terminator.getOperand(0)).front());
      go(*terminator.getParent(), *check->next, always());
    } else if (const auto* exit = dyn_cast<llvm::ReturnInst>(&terminator)) {
      run_return(exit->getReturnValue());
    } else if (!follow(terminator)) {
      throw Unmodelled{fmt::format("it may come to an instruction that has no model: {}", terminator.getOpcodeName())};
    }
  }

  Term condition_of(const llvm::Instruction& terminator) override {
    const BasicBlock& block = *terminator.getParent();
    const Scalar value = value_of(*terminator.getOperand(0)).front();
    machine_.use(value.word());
    machine_.doubt_if(nonzero(value.block), "it computes with an address");
    for (const llvm::Loop* loop = schedule_.loop_of(block); loop != nullptr && loop->isLoopExiting(&block);
         loop = loop->getParentLoop()) {
      exit_tests_[loop].push_back(value.bits);
    }
    if (llvm::isa<llvm::SwitchInst>(terminator)) watch(terminator, SymbolicValue{Scalar::integer(value.bits)});
    return value.bits;
  }

  // The check is no part of the user's code, so its own branch on an uninitialised value is not a plain fault.
  void run_check(const SanitizerCheck& check, const Scalar& condition) {
    machine_.use_silently(condition.word());
    const Term fails = ~condition.unset & (check.passes_if ? ~condition.bits : condition.bits);
    check.is_for_overflow() ? machine_.overflow_if(fails) : machine_.crash_if(fails);
  }

  void run_return(const llvm::Value* returned) {
    const SymbolicValue result = returned != nullptr ? value_of(*returned) : SymbolicValue();
    if (caller_ != nullptr && function_.hasRetAttribute(llvm::Attribute::NoUndef)) {
      for (const Scalar& part : result) machine_.use(part.word());
    } else if (caller_ != nullptr && returned != nullptr && !is_packed_struct(*returned)) {
      // C allows this if the caller ignores the result, and MemorySanitizer does not.
      machine_.silent_fault_if(nonzero(result.front().unset), source_name(function_) + " may return no value");
    }
    if (!machine_.path.is_dead()) returns_.push_back({machine_.path, {result}});
  }

  SymbolicValue run_call(const llvm::CallBase& call) {
    if (call.isInlineAsm()) throw Unmodelled{"it uses assembly"};
    const std::vector<SymbolicValue> arguments = values_of(call.args());
    for (unsigned position = 0; position < arguments.size(); ++position) {
      for (const Scalar& part : arguments[position]) {
        if (call.paramHasAttr(position, llvm::Attribute::NoUndef)) machine_.use(part.word());
        if (!call.paramHasAttr(position, llvm::Attribute::NonNull)) continue;
        machine_.silent_fault_if(equal(part.block, kNoBlock), "it may pass null where that is ruled out");
      }
    }
    watch(call, arguments);
    if (auto* callee = dyn_cast<llvm::Function>(call.getCalledOperand())) return enter(call, *callee, arguments);
    return run_indirect_call(call, arguments);
  }

  SymbolicValue run_indirect_call(const llvm::CallBase& call, llvm::ArrayRef<SymbolicValue> arguments) {
    const Scalar pointer = value_of(*call.getCalledOperand()).front();
    machine_.use(pointer.word());
    const Path before = machine_.path;
    std::vector<Arrival> returns;
    for (const BlockId id : pointer.targets()) try {
        machine_.path = before;
        machine_.path.assume(equal(pointer.block, id));
        if (machine_.path.is_dead()) continue;
        llvm::Function* callee = machine_.block(id).function;
        const std::string why = "it calls through a pointer whose target is not known";
        if (callee == nullptr && machine_.block(id).kind != Block::Kind::Callback) throw Unmodelled{why};
        machine_.doubt_if(nonzero(pointer.bits), why);
        const SymbolicValue result = callee != nullptr ? enter(call, *callee, arguments)
                                                       : leave_for(call, fmt::format("callback {}", id), arguments);
        if (!machine_.path.is_dead()) returns.push_back({machine_.path, {result}});
      } catch (const Unmodelled& unmodelled) {
        machine_.abandon(unmodelled.why);
      }
    return returns.empty() ? SymbolicValue() : merge(std::move(returns)).front();
  }

  SymbolicValue enter(const llvm::CallBase& call, llvm::Function& callee, llvm::ArrayRef<SymbolicValue> arguments) {
    if (callee.isDeclaration()) return enter_declared(call, callee, arguments);
    if (callee.getName() == kDistanceOfModels) return {distance_between(arguments[0].front(), arguments[1].front())};
    if (callee.hasWeakAnyLinkage()) throw Unmodelled{source_name(callee) + " is weak, so a program may bring its own"};
    if (callee.isVarArg()) throw Unmodelled{source_name(callee) + " takes a variable number of arguments"};
    if (call.getFunctionType() != callee.getFunctionType()) {
      throw Unmodelled{source_name(callee) + " is called with another type than it is defined with"};
    }
    cut_recursion(callee, arguments);
    return Frame(execution_, callee, this, is_guarded_ || llvm::isa<llvm::InvokeInst>(call)).run(arguments);
  }

  SymbolicValue enter_declared(const llvm::CallBase& call, llvm::Function& callee,
                               llvm::ArrayRef<SymbolicValue> arguments) {
    const std::string name = callee.getName().str();
    if (execution_.surroundings.outside_functions.contains(name)) return leave_for(call, name, arguments);
    if (throws(name) || name == "_Znwm" || name == "_Znam") require_free_way_out(call);
    if (llvm::isa<llvm::MemMoveInst>(call) || (name == "memmove" && arguments.size() == 3)) {
      machine_.note_move(arguments[0].front(), arguments[1].front());
    }
    for (const auto& [operand, argument] : llvm::zip(call.args(), arguments)) {
      if (operand->getType()->isPointerTy() && length_of_range(call) != nullptr)
        machine_.note_handed_over(argument.front());
    }
    std::vector<SymbolicValue> passed = arguments;
    llvm::Function* model = fitted_model(call, callee, passed);
    if (model == nullptr) return call_library(machine_, call, callee, arguments);
    if (llvm::isa<llvm::MemCpyInst>(call) || is_listed(name, "memcpy strcpy strncpy strcat"))
      machine_.note_copy(arguments[0].front(), arguments[1].front(), kLargestBlock);
    const SymbolicValue result = Frame(execution_, *model, this, /*is_guarded=*/true).run(passed);
    return call.getType()->isVoidTy() ? SymbolicValue() : result;
  }

  SymbolicValue leave_for(const llvm::CallBase& call, const std::string& name,
                          llvm::ArrayRef<SymbolicValue> arguments) {
    require_free_way_out(call);
    return call_outside(machine_, call, name, arguments);
  }

  void require_free_way_out(const llvm::CallBase& call) const {
    if (call.doesNotThrow() || !(is_guarded_ || llvm::isa<llvm::InvokeInst>(call))) return;
    throw Unmodelled{"an exception may pass a destructor, a handler or noexcept"};
  }

  // Ends the path if no run really nests calls this deep.
  void cut_recursion(const llvm::Function& callee, llvm::ArrayRef<SymbolicValue> arguments) {
    unsigned depth = 0;
    unsigned repeats = 0;
    for (const Frame* frame = this; frame != nullptr; frame = frame->caller_, ++depth) {
      if (&frame->function_ == &callee) ++repeats;
    }
    if (machine_.unwind_limits() != nullptr && depth < kDeepestBoundedCall) {
      const std::string site = "the recursion in " + source_name(callee);
      if (repeats < machine_.unwind_limits()->trips(site)) return;
      return machine_.cut_if(always(), site, bits_of(words_of(flattened(arguments))));
    }
    if (depth < kDeepestCall && !is_time_to_ask(repeats)) return;
    const std::string name = source_name(callee);
    const Answer goes_on = execution_.surroundings.check_guess(
        fmt::format("{} is not called here from {} calls of itself", name, repeats), machine_.here(always()));
    if (goes_on == Answer::Unsat) {
      machine_.path.end();
    } else if (goes_on == Answer::Unknown || depth >= kDeepestCall) {
      give_up(fmt::format("the recursion in {} has no fixed depth", name));
    }
  }

  Execution& execution_;
  SymbolicState& machine_;
  llvm::Function& function_;
  const Frame* caller_;  // null in the function that is judged
  bool is_guarded_;      // an exception would not go straight to that function's caller
  llvm::DenseMap<const llvm::Value*, SymbolicValue> values_;
  std::map<const llvm::Loop*, std::vector<Term>> exit_tests_;  // of this trip
};

}  // namespace

SymbolicValue execute(SymbolicState& machine, llvm::Function& function, llvm::ArrayRef<SymbolicValue> arguments,
                      const ExecutionContext& surroundings) {
  for (const llvm::Argument& parameter : function.args()) {
    if (!parameter.hasAttribute(llvm::Attribute::NonNull)) continue;
    machine.silent_fault_if(equal(arguments[parameter.getArgNo()].front().block, kNoBlock),
                            "it may be given null, which its declaration rules out");
  }
  Execution execution{machine, surroundings};
  return Frame(execution, function, nullptr, /*is_guarded=*/false).run(arguments);
}

}  // namespace equiv::prover
