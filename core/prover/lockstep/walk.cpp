#include "core/prover/lockstep/walk.h"

#include <fmt/format.h>

#include "core/prover/semantics/block_executor.h"
#include "core/prover/smt/floats.h"

namespace equiv::prover::lockstep {
namespace {

using llvm::BasicBlock;
using llvm::dyn_cast;
using Kind = Checkpoint::Kind;

constexpr unsigned kMostCountedTrips = 128;
constexpr std::size_t kMostUnrolledTerms = 20'000;
constexpr std::size_t kMostLoops = 256;

// "i" for the phi that LLVM calls i.0, or i.addr.1.
std::string variable_name(const llvm::PHINode& phi) {
  const llvm::StringRef name = phi.getName().split('.').first;
  return name.empty() ? "(unnamed)" : name.str();
}

class Walk final : BlockExecutor<State, BitValue> {
 public:
  Walk(const llvm::Function& function, const Schedule& schedule, TraceBuilder& machine, Trace& trace,
       const Premises& premises, const WalkPlan& plan, const Deadline& deadline)
      : BlockExecutor(schedule, machine.state),
        function_(function),
        premises_(premises),
        plan_(plan),
        deadline_(deadline),
        trace_(trace),
        machine_(machine) {}

  void run() && {
    waiting_[&function_.getEntryBlock()].push_back({state_});
    run_steps(nullptr);
    if (!returns_.empty()) finish(merge(std::move(returns_)));
    if (!throws_.empty()) {
      merge(std::move(throws_));
      if (machine_.listener()) machine_.listener()->lets_through(state_.condition());
      machine_.add_checkpoint({.kind = Kind::Exception,
                               .label = "throw",
                               .difference = "the exceptions that they let through",
                               .values = {state_.exception},
                               .memory = machine_.memory_left()});
    }
  }

 private:
  void finish(const std::vector<BitValue>& result) {
    if (machine_.listener())
      machine_.listener()->returns(state_.condition(), result.empty() ? Term() : result.front().bits);
    Checkpoint checkpoint{.kind = Kind::Return,
                          .label = "return",
                          .difference = "their results, their faults or the memory that they leave",
                          .memory = machine_.memory_left()};
    for (BitValue word : result) {
      const llvm::Type& type = *function_.getReturnType();
      if (premises_.nans_are_alike && (type.isFloatTy() || type.isDoubleTy()))
        word.bits = ite(is_nan(word.bits), word.bits.like(-1), word.bits);
      checkpoint.values = {word.bits, word.unset};
    }
    machine_.add_checkpoint(std::move(checkpoint));
  }

  BitValue value_of(const llvm::Value& value) override { return machine_.value_of(value); }
  Term absorb(const State& other) override { return state_.absorb(other); }

  // Returns whether any run comes round again.
  bool run_trips(const llvm::Loop& loop, unsigned trips) {
    for (; trips > 0 && waiting_.contains(loop.getHeader()); --trips) run_steps(&loop);
    return waiting_.contains(loop.getHeader());
  }

  void run_loop(const llvm::Loop& loop) override {
    if (plan_.most_trips) {
      if (!run_trips(loop, *plan_.most_trips)) return;
      arrive_at(*loop.getHeader());
      return machine_.add_checkpoint({.kind = Kind::Overrun, .label = "overrun", .difference = "how long they run"});
    }
    const bool is_unrolled = plan_.unrolls_counted && !plan_.kept_whole.contains(loop.getHeader());
    for (unsigned trips = 0; is_unrolled && trips < kMostCountedTrips; ++trips) {
      counted_loops_.erase(&loop);
      if (!run_trips(loop, 1)) return;
      if (!counted_loops_.contains(&loop)) break;
    }
    const auto planned = plan_.loop_alignments.find(trace_.loops.size());
    const LoopAlignment loop_alignment = planned != plan_.loop_alignments.end() ? planned->second : LoopAlignment();
    if (run_trips(loop, loop_alignment.peeled)) run_any_trip(loop, loop_alignment);
    if (waiting_.contains(loop.getHeader())) run_any_trip(loop, LoopAlignment());
  }

  // Leaves the runs that a split loop hands over waiting at its header.
  void run_any_trip(const llvm::Loop& loop, const LoopAlignment& loop_alignment) {
    const BasicBlock& header = *loop.getHeader();
    const std::size_t place = trace_.loops.size();
    if (place == kMostLoops) give_up("it has too many loops");
    std::vector<BitValue> values = arrive_at(header);
    machine_.add_checkpoint({.kind = Kind::Loop,
                             .label = fmt::format("enter {}", place),
                             .difference = fmt::format("when they enter loop {}", place + 1),
                             .loop = place});
    Loop traced{.is_entered = machine_.is_live(),
                .is_repeated = never(),
                .goes_on = never(),
                .is_innermost = loop.isInnermost()};
    for_each_variable(header, values, [&](Variable::Kind kind, const std::string& name, Term& part) {
      const Term now = machine_.pool().variable(name, part.width());
      traced.variables.push_back({.kind = kind, .name = name, .now = now, .first = part, .next = part});
      part = machine_.listener() && kind == Variable::Kind::Mask ? now.like(0) : now;
    });
    traced.hands_over = loop_alignment.is_split ? machine_.pool().variable("hands over", 1) : never();
    Arrival remainder{state_, values};
    remainder.state.assume(traced.hands_over);
    state_.assume(~traced.hands_over);
    trace_.loops.push_back(std::move(traced));

    if (machine_.listener()) machine_.listener()->enter_loop(header, state_.condition());
    const std::uint64_t moved_before = machine_.bytes_moved;
    waiting_[&header].push_back({state_, std::move(values)});
    if (run_trips(loop, loop_alignment.stride)) note_repeat(header, place);
    trace_.loops[place].bytes_moved = machine_.bytes_moved - moved_before;
    trace_.loops[place].stops_at_once = exit_tests_.contains(&header) ? exit_tests_.at(&header) : never();
    if (machine_.listener()) machine_.listener()->leave_loop(trace_.loops[place]);
    if (loop_alignment.is_split) waiting_[&header].push_back(std::move(remainder));
  }

  void note_repeat(const BasicBlock& header, std::size_t place) {
    std::vector<BitValue> values = arrive_at(header);
    machine_.add_checkpoint({.kind = Kind::Loop,
                             .label = fmt::format("repeat {}", place),
                             .difference = fmt::format("the trips that they make round loop {}", place + 1),
                             .loop = place});
    trace_.loops[place].is_repeated = machine_.is_live();
    trace_.loops[place].goes_on = state_.condition();
    auto variable = trace_.loops[place].variables.begin();
    for_each_variable(header, values, [&](Variable::Kind, const std::string&, Term& part) { variable++->next = part; });
  }

  void for_each_variable(const BasicBlock& header, std::vector<BitValue>& values,
                         llvm::function_ref<void(Variable::Kind, const std::string&, Term&)> visit) {
    machine_.for_each_part(visit);
    for (const auto& [phi, value] : llvm::zip_equal(header.phis(), values)) {
      visit(Variable::Kind::Number, variable_name(phi), value.bits);
      visit(Variable::Kind::Mask, "unset " + variable_name(phi), value.unset);
    }
  }

  void run_block(const BasicBlock& block) override {
    give_up_if_passed(deadline_);
    if (machine_.pool().size() > (plan_.most_trips ? kMostUnrolledTerms : kMostTerms)) give_up("it is too long");
    const std::vector<BitValue> incoming = arrive_at(block);
    for (const auto& [phi, value] : llvm::zip_equal(block.phis(), incoming)) machine_.define(phi, value);
    for (const llvm::Instruction& instruction : llvm::make_range(block.getFirstNonPHIIt(), block.end())) {
      if (state_.is_dead()) return;
      machine_.report_unset();
      if (const auto* invoke = dyn_cast<llvm::InvokeInst>(&instruction)) {
        const Term threw = machine_.perform(instruction);
        go(block, *invoke->getUnwindDest(), threw);
        go(block, *invoke->getNormalDest(), ~threw);
      } else if (instruction.isTerminator()) {
        leave(instruction);
      } else if (const Term threw = machine_.perform(instruction); !threw.is_false()) {
        throws_.push_back({state_});
        throws_.back().state.assume(threw);
        state_.assume(~threw);
      }
    }
  }

  Term never() const { return machine_.pool().truth(false); }

  Term condition_of(const llvm::Instruction& terminator) override {
    const BitValue value = machine_.value_of(*terminator.getOperand(0));
    state_.faults.use(value);
    machine_.report_unset();
    const BasicBlock* block = terminator.getParent();
    const llvm::Loop* loop = schedule_.loop_of(*block);
    if (llvm::isa<llvm::BranchInst>(terminator) && loop != nullptr && loop->isLoopExiting(block))
      exit_tests_[block] = loop->contains(terminator.getSuccessor(0)) ? ~value.bits : value.bits;
    return value.bits;
  }

  void leave(const llvm::Instruction& terminator) {
    if (const auto* exit = dyn_cast<llvm::ReturnInst>(&terminator)) {
      returns_.push_back({state_});
      if (exit->getReturnValue() != nullptr) returns_.back().values = {machine_.value_of(*exit->getReturnValue())};
    } else if (llvm::isa<llvm::ResumeInst>(terminator)) {
      state_.exception = extract(machine_.value_of(*terminator.getOperand(0)).bits, 0, kAddressWidth);
      throws_.push_back({state_});
    } else if (!follow(terminator) && !llvm::isa<llvm::UnreachableInst>(terminator)) {
      give_up(fmt::format("it uses the instruction {}, which has no model", terminator.getOpcodeName()));
    }
  }

  const llvm::Function& function_;
  const Premises& premises_;
  const WalkPlan& plan_;
  const Deadline& deadline_;
  Trace& trace_;
  TraceBuilder& machine_;
  std::vector<Arrival> throws_;
  std::map<const BasicBlock*, Term> exit_tests_;
};

}  // namespace

Trace trace_of(TermPool& pool, llvm::Function& function, const TraceContext& setting, const Premises& premises,
               const WalkPlan& plan, const Deadline& deadline) try {
  const Schedule schedule(function);
  Trace trace;
  TraceBuilder machine(pool, function, setting, premises, trace);
  Walk(function, schedule, machine, trace, premises, plan, deadline).run();
  return trace;
} catch (const Unmodelled&) {
  give_up("it jumps into the middle of a loop");
}

}  // namespace equiv::prover::lockstep
