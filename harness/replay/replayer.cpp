#include "harness/replay/replayer.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/protocol/misuse.h"
#include "harness/replay/description.h"
#include "harness/replay/overruns.h"
#include "harness/values/facts.h"
#include "harness/values/in_place.h"

namespace equiv::harness {
namespace {

constexpr int kRepeats = 3;

// The step that ends a trace is its last, but the ones that were skipped end nothing.
bool is_clean(const Trace& trace) { return trace.back().is_clean() || trace.back().ending == Ending::Skipped; }

bool agree(const Outcome& a, const Outcome& b) {
  return a.ending == Ending::Skipped ? b.ending == Ending::Skipped : a.is_clean() && b.is_clean() && !differ(a, b);
}

bool agree(const Trace& a, const Trace& b) {
  return std::ranges::equal(a, b, [](const Outcome& x, const Outcome& y) { return agree(x, y); });
}

// Nobody says how much a real function would write through a pointer, so equiv's stand-in may write too little.
bool may_leave_outputs_unset(const Contract& contract) {
  const auto is_output = [&](const domain::Member& member) {
    const Form& form = contract[member.form];
    return member.role == Role::MayAlias ||
           (form.is<domain::Pointer>() && member.role == Role::Free && !form.name.starts_with("const "));
  };
  return std::ranges::any_of(contract.forms, [&](const Form& form) {
    return form.is<domain::Callback>() && (std::ranges::any_of(form.members(), is_output) ||
                                           std::ranges::any_of(contract[form.element()].members(), is_output));
  });
}

Obstacle why_no_witness(const Both<Outcome>& outcomes, const Witness::Account& account) {
  for (const Side side : kSides) {
    if (outcomes[side].ending == Ending::Exhausted && outcomes[other(side)].is_clean()) {
      return {Reason::SuspectedHang,
              fmt::format("with {}, the {} version {}, but the {} one {}", account.input, name_of(other(side)),
                          account.outcomes[other(side)], name_of(side), account.outcomes[side])};
    }
  }
  return {Reason::ReplayDisagrees, fmt::format("a difference with {} did not hold up in replay (old: {}; new: {})",
                                               account.input, account.outcomes.before, account.outcomes.after)};
}

Obstacle obstacle_from(const InputFact& fact, const Witness::Account& account, const std::string& function) {
  const bool is_unread = fact.claim == InputFact::Claim::Unread;
  const bool is_up_to_callers = fact.claim != InputFact::Claim::Arbitrary && fact.claim != InputFact::Claim::Total;
  const std::string_view lead = is_up_to_callers ? "callers see to it that" : "it may be that";
  const std::string why =
      fmt::format("{} {}: {}", is_unread ? "that input may break" : lead, claim_of(fact), source_of(fact));
  if (fact.source == InputFact::Source::Rule)
    return {Reason::ReplayDisagrees, fmt::format("with {}, the versions differ, but {}", account.input, why)};
  return obstacle_of({account.input, account.outcomes, why}, function,
                     is_unread ? R"(requires = ["THE PRECONDITION"]  # or preconditions = false, if there is none)"
                               : "preconditions = true  # or false, if callers pass such an input");
}

Trace settled_trace(Executor& executor, Side side, const Value& input, const Deadline& deadline) {
  const auto call = [&](Build build, std::uint8_t fill = kFill) {
    return executor.call(build, {side, input, fill}, deadline);
  };
  const auto doubt = [&](Reason reason, std::string_view what) {
    return ObstacleError(
        reason, fmt::format("with {}, the {} version {}", executor.inputs().print(input), name_of(side), what));
  };
  const auto confirmed = [&](Trace trace, Build build) {
    if (trace.back().ending != Ending::Faulted) return trace;
    const Trace again = call(build);
    if (again.size() != trace.size() || again.back().ending != Ending::Faulted)
      throw doubt(Reason::Nondeterministic, "faults only now and then");
    return trace;
  };

  const Trace sanitized = call(Build::Address);
  if (!is_clean(sanitized)) return confirmed(sanitized, Build::Address);
  const bool is_instrumented = executor.can_instrument_all(side);
  if (is_instrumented) {
    if (const Trace checked = call(Build::Memory); !is_clean(checked)) return confirmed(checked, Build::Memory);
  }

  Trace plain = call(Build::Plain);
  if (!is_clean(plain)) throw doubt(Reason::ReplayDisagrees, "ends well only under sanitizers");
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    if (!agree(plain, call(Build::Plain))) throw doubt(Reason::Nondeterministic, "does not do the same twice");
  }
  if (const Trace refilled = call(Build::Plain, kOtherFill); !agree(plain, refilled)) {
    // Once more each way, so that a clock that has just ticked is not taken for the fill.
    if (is_instrumented || !agree(plain, call(Build::Plain)) || !agree(refilled, call(Build::Plain, kOtherFill))) {
      throw doubt(Reason::Nondeterministic, "depends on what fresh memory holds");
    }
    plain.erase(
        std::ranges::mismatch(plain, refilled, [](const Outcome& a, const Outcome& b) { return agree(a, b); }).in1,
        plain.end());
    plain.push_back({.ending = Ending::Faulted, .fault = Fault::UninitialisedUse});
    return plain;
  }
  if (!agree(plain, sanitized)) throw doubt(Reason::ReplayDisagrees, "behaves otherwise under sanitizers than without");
  return plain;
}

// What could not be looked at differs from nothing, and so agrees with nothing but its like.
bool are_seen_alike(const Value& a, const Value& b) {
  if (a.state != State::Present || b.state != State::Present) return a.state == b.state;
  return std::ranges::equal(a.items, b.items, are_seen_alike);
}

bool plainly_agree(const Outcome& a, const Outcome& b) {
  if (a.rejects_input() && b.rejects_input()) return true;
  if (!a.has_ended() || a.ending != b.ending) return false;
  return !a.resumes_caller() || (are_seen_alike(a.result, b.result) && are_seen_alike(a.arguments, b.arguments));
}

bool overflows(const Trace& trace) {
  const Outcome& last = trace.back();
  return last.ending == Ending::Faulted && (last.fault == Fault::SignedOverflow || last.fault == Fault::BadShift);
}

// See overruns.h.
bool do_both_overrun(Executor& executor, const Value& input, const Both<Trace>& traces, Side faulty,
                     const Deadline& deadline) {
  const Contract& contract = executor.inputs().contract();
  const Trace& trace = traces[faulty];
  const auto other_overruns = [&](const Value& similar) {
    if (!executor.inputs().accepts(similar)) return false;
    const Trace run = executor.call(Build::Address, {other(faulty), similar, kFill}, deadline);
    return run.size() == trace.size() && run.back().ending == Ending::Faulted && is_out_of_bounds(run.back().fault);
  };
  const Fault fault = trace.back().fault;
  if (!is_out_of_bounds(fault) && fault != Fault::BrokenPrecondition) return false;
  if (std::ranges::any_of(with_plain_contents(contract, input), other_overruns)) return true;
  return std::ranges::any_of(with_wild_indexes(contract, input), other_overruns) &&
         agree(executor.call(Build::Plain, {faulty, input, kFill}, deadline), traces[other(faulty)]);
}

}  // namespace

Both<Trace> Replayer::traces_of(const Value& input, const Deadline& deadline) const {
  if (!executor_.inputs().accepts(input))
    throw ObstacleError(Reason::ReplayDisagrees, "a suspected input is not one that a caller could give");
  Executor& executor = executor_.narrowed_to(input);
  Both<Trace> traces;
  on_both_sides([&](Side side) { traces[side] = settled_trace(executor, side, input, deadline); });
  for (const Side side : kSides) excuse_misuse(executor.inputs().contract(), input, {}, side, traces[side]);
  return traces;
}

bool ReplayResult::agrees_with(const ReplayResult& other) const { return agree(trace_, other.trace_); }

ReplayResult Replayer::replay_alone(const Value& input, const Deadline& deadline) const {
  if (!executor_.inputs().accepts(input))
    throw ObstacleError(Reason::ReplayDisagrees, "the input is not one of this function's");
  Executor& executor = executor_.narrowed_to(input);
  Trace trace = settled_trace(executor, Side::New, input, deadline);
  excuse_misuse(executor.inputs().contract(), input, {}, Side::New, trace);
  return {input, std::move(trace)};
}

std::optional<Witness> Replayer::contrast(const ReplayResult& first, const ReplayResult& second,
                                          const Deadline& deadline) const {
  const Both<Trace> traces{first.trace_, second.trace_};
  if (first.input_ != second.input_ || !first_difference(traces)) return std::nullopt;
  auto concluded = conclude({first.input_}, traces, deadline);
  auto* witness = std::get_if<Witness>(&concluded);
  return witness != nullptr ? std::optional(std::move(*witness)) : std::nullopt;
}

std::variant<Obstacle, Witness> Replayer::replay(const Candidate& candidate, const Deadline& deadline) const try {
  return conclude(candidate, traces_of(candidate.input, deadline), deadline);
} catch (const ObstacleError& blocked) {
  return blocked.obstacle();
}

std::variant<Obstacle, Witness, SameOutcomes> Replayer::retry(const Candidate& candidate,
                                                              const Deadline& deadline) const try {
  const Value& input = candidate.input;
  const Both<Trace> traces = traces_of(input, deadline);
  if (first_difference(traces)) {
    return std::visit([](auto ending) -> std::variant<Obstacle, Witness, SameOutcomes> { return ending; },
                      conclude(candidate, traces, deadline));
  }
  Executor& executor = executor_.narrowed_to(input);
  const std::size_t steps = executor.inputs().contract().is_sequence() ? input.items[kArguments].items.size() : 1;
  const std::size_t last = std::min(traces.before.size(), traces.after.size()) - 1;
  Witness::Account account = account_of(executor.inputs(), input, last, {traces.before[last], traces.after[last]});
  if (last + 1 < steps || !std::ranges::equal(traces.before, traces.after, plainly_agree)) {
    return Obstacle{Reason::ReplayDisagrees, fmt::format("the runs cannot be compared in full (old: {}; new: {})",
                                                         account.outcomes.before, account.outcomes.after)};
  }
  const auto wrapped = [&](Side side) { return executor.call(Build::Plain, {side, input, kFill}, deadline); };
  if (overflows(traces.before) && overflows(traces.after) && first_difference(for_both(wrapped)))
    return Obstacle{Reason::DiffersUnderFault, "both versions overflow, and their wrapped results differ"};
  return SameOutcomes{std::move(account)};
} catch (const ObstacleError& blocked) {
  return blocked.obstacle();
}

std::variant<Obstacle, Witness> Replayer::conclude(const Candidate& candidate, const Both<Trace>& traces,
                                                   const Deadline& deadline) const {
  Executor& executor = executor_.narrowed_to(candidate.input);
  const std::optional<Difference> difference = first_difference(traces);
  const Contract& contract = executor.inputs().contract();
  const std::vector<Value>& steps = candidate.input.items[kArguments].items;
  // A witness ends with the step that differs, so that both versions have been held to all the checks up to there.
  if (difference && contract.is_sequence() && difference->step + 1 < steps.size()) {
    Candidate shorter = candidate;
    shorter.input.items[kArguments].items.resize(difference->step + 1);
    return replay(shorter, deadline);
  }
  const std::size_t last = std::min(traces.before.size(), traces.after.size()) - 1;
  const auto outcomes = for_both([&](Side side) { return traces[side][last]; });
  Witness::Account account = account_of(executor.inputs(), candidate.input, last, outcomes);
  if (!difference) return why_no_witness(outcomes, account);
  const auto reads_unset = [&](Side side) {
    return outcomes[side].ending == Ending::Faulted && is_uninitialised(outcomes[side].fault);
  };
  const auto no_witness = [&](const std::string& why) {
    return Obstacle{Reason::ReplayDisagrees, fmt::format("with {}, {}", account.input, why)};
  };
  if (std::ranges::any_of(kSides, reads_unset)) {
    if (may_leave_outputs_unset(contract))
      return no_witness("one version reads what a stub or a callback might have set");
    if (std::ranges::any_of(contract.forms, &Form::is<domain::Union>))
      return no_witness("one version leaves unset what may be a union that is not in use");
  }
  if (contract.is_sequence() && std::ranges::count(steps, 0, &Value::bits) == 0)
    return no_witness("the versions differ before it is called");
  const Side faulty = difference->kind == Divergence::NewFault ? Side::New : Side::Old;
  if (difference->kind != Divergence::Result && do_both_overrun(executor, candidate.input, traces, faulty, deadline))
    return no_witness(
        fmt::format("the {} version {}; but on much the same input the other goes out of bounds too, "
                    "so callers may never give it",
                    name_of(faulty), account.outcomes[faulty]));
  const RunInput run = [&](Side side, const Value& input) {
    return executor_.narrowed_to(input).call(Build::Address, {side, input, kFill}, deadline);
  };
  if (const InputFact* fact = fact_against(candidate.input, traces, executor_.inputs(), run))
    return obstacle_from(*fact, account, executor.function_name());
  const auto run_old = [&](const Value& input) {
    return executor.call(Build::Plain, {Side::Old, input, kFill}, deadline).back();
  };
  switch (likelihood_in_place(executor.inputs(), candidate.input, run_old)) {
    case Likelihood::Likely: return Witness(candidate.input, outcomes, std::move(account));
    case Likelihood::Doubtful:
      return obstacle_of({account.input, account.outcomes,
                          "two arguments are one object, and on other inputs the old version gets that wrong"},
                         executor.function_name(), "aliasing = false  # or true, if callers pass one object twice");
    case Likelihood::Impossible: break;
  }
  return no_witness("the versions differ, but the old one does not work in place");
}

}  // namespace equiv::harness
