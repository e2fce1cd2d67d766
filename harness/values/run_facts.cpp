// The facts that take a run to tell.
#include <algorithm>

#include "harness/values/facts.h"
#include "harness/values/member_facts.h"

namespace equiv::harness {
namespace {

constexpr int kVariations = 12;

// A project's own assertion says why it aborts. Where the other version faults, any abort says that the input is bad.
bool is_refused_by_abort(const Outcome& before, const Outcome& after) {
  if (before.ending == Ending::Faulted) return after.ending == Ending::Aborted;
  return before.ending == Ending::Aborted &&
         (before.fails_assert() || !before.standard_error.empty() || after.ending == Ending::Faulted);
}

const Form& result_of(const Form& callback, const Contract& contract) {
  return contract[contract[callback.element()].members().front().form];
}

class RunCheck {
 public:
  RunCheck(const Value& input, const Both<Trace>& traces, const InputDomain& inputs, const RunInput& run)
      : input_(input), traces_(traces), inputs_(inputs), contract_(inputs.contract()), run_(run) {}

  const InputFact* broken_by_callback() const {
    const InputFact* broken = nullptr;
    for_each_with_facts(input_, contract_, [&](const Form& form, const Value& answers, std::string_view name) {
      if (!form.is<domain::Callback>() || form.is_comparator() ||
          contract_[form.element()].members().front().role != Role::Free)
        return;
      for (const Side side : kSides) {
        if (broken == nullptr) broken = broken_by_answers(form, answers, name, traces_[side]);
      }
    });
    return broken;
  }

  const InputFact* broken_by_call(const Difference& difference) const {
    for (std::size_t step = 0; step <= difference.step; ++step) {
      const Form& frame = contract_[contract_.is_sequence() ? operation_at(step).arguments : contract_.arguments];
      for (const InputFact& fact :
           traces_.before[step].ending != Ending::Skipped ? std::span(frame.facts) : std::span<const InputFact>()) {
        if (breaks(fact, frame, step, difference)) return &fact;
      }
    }
    return nullptr;
  }

 private:
  const Operation& operation_at(std::size_t step) const {
    return contract_.operations[input_.items[kArguments].items[step].bits];
  }

  template <class V>
  V& arguments_at(V& input, std::size_t step) const {
    return contract_.is_sequence() ? input.items[kArguments].items[step].items.front() : input.items[kArguments];
  }

  const InputFact* broken_by_answers(const Form& form, const Value& answers, std::string_view name,
                                     const Trace& trace) const {
    std::size_t turn = 0;
    for (const Outcome& outcome : trace) {
      for (const Value& call : outcome.calls.items) {
        if (!call.bytes.ends_with(name) || call.items.size() != form.members().size()) continue;
        const std::size_t index = answers.bits != 0 ? std::min(turn++, answers.items.size() - 1) : turn++;
        const Value result = index < answers.items.size() ? answers.items[index].items.front() : Value();
        const auto evaluate = [&](const Operand& operand) -> std::optional<Number> {
          if (operand.kind == Operand::Kind::Result) return number_of(result_of(form, contract_), result, contract_);
          if (operand.kind == Operand::Kind::Number) return operand.number;
          if (operand.kind == Operand::Kind::Call) return std::nullopt;
          return number_of(contract_[form.members()[operand.member].form], call.items[operand.member], contract_);
        };
        for (const InputFact& fact : form.facts) {
          if (!numbers_meet(fact, evaluate)) return &fact;
        }
      }
    }
    return nullptr;
  }

  bool breaks(const InputFact& fact, const Form& frame, std::size_t step, const Difference& difference) const {
    const Outcome& before = traces_.before[difference.step];
    const Outcome& after = traces_.after[difference.step];
    const bool is_rejected = before.rejects_input() || after.rejects_input();
    if (fact.claim == Claim::Passes) return step == difference.step && is_refused_by_abort(before, after);
    if (fact.claim == Claim::Arbitrary) return true;
    // Nothing tells well-formed data from the rest.
    if (fact.claim == Claim::Trusted) return is_rejected || !fact.operands.empty();
    if (fact.claim == Claim::Unread) {
      return std::ranges::any_of(fact.operands, [&](const Operand& operand) {
        // No other object is at hand, so its precondition is taken to be what either version then trips over.
        if (contract_[frame.members()[operand.member].form].is<domain::Object>()) return is_rejected;
        return depends_on(frame, step, operand.member, difference);
      });
    }
    if (!is_about_numbers(fact.claim)) return false;
    if (fact.operands.back().kind == Operand::Kind::Result) return has_failed(fact, step);
    if (std::ranges::count(fact.operands, Operand::Kind::Call, &Operand::kind) == 0) return false;
    // The old version goes on with a negative length where the new one refuses.
    if (fact.source == InputFact::Source::Name)
      return step == difference.step && after.rejects_input() && leaves_negative(step, fact.operands.back().name);
    const Value& arguments = arguments_at(input_, step);
    return !numbers_meet(fact, [&](const Operand& operand) {
      return operand.kind == Operand::Kind::Call ? observed_at(input_, step, operand.name)
                                                 : evaluate_in(arguments, operand, frame, inputs_.parts());
    });
  }

  // In both versions alike, by a fact about what the call returns if it succeeds. Another result is a witness.
  bool has_failed(const InputFact& fact, std::size_t step) const {
    const Form& form = contract_[contract_.is_sequence() ? operation_at(step).result : contract_.result];
    const auto results = for_both([&](Side side) {
      const Outcome& outcome = traces_[side][step];
      return outcome.ending == Ending::Returned ? number_of(form, outcome.result, contract_) : std::nullopt;
    });
    return results.same() && !numbers_meet(fact, [&](const Operand& operand) {
             return operand.kind == Operand::Kind::Result ? results.before : operand.number;
           });
  }

  // As a size_t, a negative length is 2^63 or more.
  bool leaves_negative(std::size_t step, const std::string& observer) const {
    Value repeated = input_;
    std::vector<Value>& steps = repeated.items[kArguments].items;
    steps.resize(step + 1);
    std::uint8_t label = 1;
    while (std::ranges::count(steps, label, label_of) > 0) ++label;
    steps.emplace_back(steps.back()).bytes.front() = static_cast<char>(label);
    const Number length = observed_at(repeated, step + 1, observer).value_or(0);
    return length < 0 || length >= 0x1p63L;
  }

  // What the old version's observer says of the step's first argument, when it is called in that step's place.
  std::optional<Number> observed_at(const Value& input, std::size_t step, const std::string& name) const {
    for (const Operation& observer : contract_.operations) {
      if (observer.name != name || !observer.is_observer || arguments_at(input, step).items.empty()) continue;
      Value asked = input;
      std::vector<Value>& steps = asked.items[kArguments].items;
      steps.resize(step + 1);
      steps.back().bits = &observer - contract_.operations.data();
      steps.back().items.front().bits = 0;
      steps.back().items.front().items.resize(1);
      if (!inputs_.accepts(asked)) continue;
      if (const Trace trace = run_(Side::Old, asked); trace.size() > step && trace[step].ending == Ending::Returned)
        return number_of(contract_[observer.result], trace[step].result, contract_);
    }
    return std::nullopt;
  }

  bool depends_on(const Form& frame, std::size_t step, std::uint32_t position, const Difference& difference) const {
    if (frame.members()[position].role == Role::Length) position = frame.members()[position].partner;
    const Domain& domain = inputs_.parts()[frame.members()[position].form];
    MutationSource entropy(1);
    for (int trial = 0; trial < kVariations; ++trial) {
      Value varied = input_;
      Value& item = arguments_at(varied, step).items[position];
      // The simplest values first, since they meet the most preconditions.
      if (trial < kVariations / 2 || item.state != State::Present) item = domain.simplest();
      if (trial > 2 || !contract_[frame.members()[position].form].is<domain::Integer>()) {
        for (int change = 0; change < trial % (kVariations / 2) + trial / (kVariations / 2); ++change)
          domain.mutate(item, entropy);
      } else {
        item.bits = trial;
      }
      if (varied == input_ || !inputs_.accepts(varied)) continue;
      const auto traces = for_both([&](Side side) { return run_(side, varied); });
      const auto ends_well = [&](Side side) {
        return traces[side].size() > difference.step && traces[side][difference.step].is_clean();
      };
      if (std::ranges::all_of(kSides, ends_well) && !first_difference(traces)) return true;
    }
    return false;
  }

  const Value& input_;
  const Both<Trace>& traces_;
  const InputDomain& inputs_;
  const Contract& contract_;
  const RunInput& run_;
};

}  // namespace

const InputFact* fact_against(const Value& input, const Both<Trace>& traces, const InputDomain& inputs,
                              const RunInput& run) {
  const std::optional<Difference> difference = first_difference(traces);
  if (!difference || !has_facts(inputs.contract())) return nullptr;
  if (const InputFact* broken = fact_broken_by(input, inputs.parts())) return broken;
  const RunCheck check(input, traces, inputs, run);
  const InputFact* broken = check.broken_by_callback();
  return broken != nullptr ? broken : check.broken_by_call(*difference);
}

}  // namespace equiv::harness
