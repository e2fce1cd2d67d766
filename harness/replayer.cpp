#include "harness/replayer.h"

#include <fmt/format.h>

#include "core/model/libc.h"
#include "harness/account.h"

namespace equiv::harness {
namespace {

constexpr std::uint8_t kFill = 0xaa;
constexpr std::uint8_t kOtherFill = 0x55;
constexpr int kRepeats = 3;

bool can_instrument_all(const Subject& subject) {
  return !subject.has_assembly && libc::are_ordinary(subject.system_symbols);
}

bool agree(const Outcome& a, const Outcome& b) { return a.is_clean() && b.is_clean() && !differ(a, b); }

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

}  // namespace

std::variant<Obstacle, Witness> Replayer::replay(const Candidate& candidate, const Deadline& deadline) const {
  if (!rig_.inputs().accepts(candidate.input))
    return Obstacle{Reason::ReplayDisagrees, "a suspected input is not one that a caller could give"};
  Both<Outcome> outcomes;
  try {
    on_both_sides([&](Side side) { outcomes[side] = settled_outcome(side, candidate.input, deadline); });
  } catch (const Blocked& blocked) {
    return blocked.obstacle();
  }
  Witness::Account account = account_of(rig_.inputs(), candidate.input, outcomes);
  if (!compare(outcomes)) return why_no_witness(outcomes, account);
  return Witness(candidate.input, outcomes, std::move(account));
}

Outcome Replayer::settled_outcome(Side side, const Value& input, const Deadline& deadline) const {
  const auto call = [&](Build build, std::uint8_t fill = kFill) {
    return rig_.call(build, {side, input, fill}, deadline);
  };
  const auto doubt = [&](Reason reason, std::string_view what) {
    return Blocked(reason, fmt::format("with {}, the {} version {}", rig_.inputs().print(input), name_of(side), what));
  };
  const auto confirmed = [&](Outcome outcome, Build build) {
    if (outcome.ending == Ending::Faulted && call(build).ending != Ending::Faulted)
      throw doubt(Reason::Nondeterministic, "faults only now and then");
    return outcome;
  };

  const Outcome sanitized = call(Build::Address);
  if (!sanitized.is_clean()) return confirmed(sanitized, Build::Address);
  const bool is_instrumented = can_instrument_all(rig_.subjects()[side]);
  if (is_instrumented) {
    if (const Outcome checked = call(Build::Memory); !checked.is_clean()) return confirmed(checked, Build::Memory);
  }

  Outcome plain = call(Build::Plain);
  if (!plain.is_clean()) throw doubt(Reason::ReplayDisagrees, "ends well only under sanitizers");
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    if (!agree(plain, call(Build::Plain))) throw doubt(Reason::Nondeterministic, "does not do the same twice");
  }
  if (const Outcome refilled = call(Build::Plain, kOtherFill); !agree(plain, refilled)) {
    // Once more each way, so that a clock that has just ticked is not taken for the fill.
    if (is_instrumented || !agree(plain, call(Build::Plain)) || !agree(refilled, call(Build::Plain, kOtherFill))) {
      throw doubt(Reason::Nondeterministic, "depends on what fresh memory holds");
    }
    return {.ending = Ending::Faulted, .detail = "use of an uninitialised value"};
  }
  if (!agree(plain, sanitized)) throw doubt(Reason::ReplayDisagrees, "behaves otherwise under sanitizers than without");
  return plain;
}

}  // namespace equiv::harness
