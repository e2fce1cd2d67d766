// Laws that must hold for any value, and that RapidCheck tries on random ones.
#include <rapidcheck/gtest.h>

#include <cmath>

#include <gmock/gmock.h>

#include "core/model/outcome.h"
#include "core/verdict/impact.h"
#include "gate/tests/pair.h"
#include "harness/values/input.h"

namespace equiv::testing {
namespace {

Value any_value(int depth = 2, bool is_exact = false) {
  Value value{.state = static_cast<Value::State>(*rc::gen::inRange(0, is_exact ? 2 : 5))};
  if (is_exact && value.state == Value::State::Absent) return value;
  value.bits = *rc::gen::arbitrary<std::uint64_t>();
  value.bytes = *rc::gen::arbitrary<std::string>();
  for (int count = depth > 0 ? *rc::gen::inRange(0, 4) : 0; count > 0; --count)
    value.items.push_back(any_value(depth - 1, is_exact));
  return value;
}

std::string encoded(const Value& value) {
  std::string bytes;
  encode(value, bytes);
  return bytes;
}

// From few choices, so that two often agree.
Outcome any_outcome() {
  return {.ending = static_cast<Ending>(*rc::gen::resize(100, rc::gen::inRange(0, 8))),
          .exception = {*rc::gen::element<std::string>("int", "E")},
          .exit_status = *rc::gen::element(0, 3),
          .result = {.bits = *rc::gen::element(0U, 1U)},
          .error_number = *rc::gen::element(0, 0, ERANGE),
          .standard_output = *rc::gen::element<std::string>("", "", "x")};
}

RC_GTEST_PROP(Encoding, GivesTheValueBackWhateverTheStorageHeld, ()) {
  const Value value = any_value();
  Value decoded = any_value();
  RC_ASSERT(decode(encoded(value), decoded) && decoded == value);
}

RC_GTEST_PROP(Encoding, RefusesLessOrMoreThanOneValue, ()) {
  const std::string bytes = encoded(any_value());
  Value decoded;
  RC_ASSERT(!decode(bytes.substr(0, *rc::gen::inRange<std::size_t>(0, bytes.size())), decoded));
  RC_ASSERT(!decode(bytes + *rc::gen::arbitrary<char>(), decoded));
}

RC_GTEST_PROP(Comparing, ExactValuesDifferJustIfTheyAreUnequal, ()) {
  const Value a = any_value(2, /*is_exact=*/true);
  const Value b = any_value(2, /*is_exact=*/true);
  RC_ASSERT(!differ(a, a));
  RC_ASSERT(differ(a, b) == (a != b));
}

RC_GTEST_PROP(Comparing, SwappingTheVersionsSwapsNewAndFixedFaults, ()) {
  const Outcome a = any_outcome();
  const Outcome b = any_outcome();
  RC_ASSERT(!compare(a, a));
  RC_ASSERT((compare(a, b) == Divergence::Result) == (compare(b, a) == Divergence::Result));
  RC_ASSERT((compare(a, b) == Divergence::NewFault) == (compare(b, a) == Divergence::FixedFault));
  if (!a.has_ended()) RC_ASSERT(!compare(a, b));
}

const Contract& contract_of_many_kinds() {
  static const std::string kSource =
      "enum mode { A, B = 4 }; struct point { short x; unsigned flag : 1; double weight; int grid[2][2]; };\n"
      "long f(const char *name, const int *data, unsigned long count, struct point p, enum mode m, _Bool b) {\n"
      "  return *name + (count ? data[count - 1] : 0) + p.x + m + b; }";
  static const Pair kPair({.before = kSource, .after = kSource});
  return *kPair.contract();
}

Value any_input(const harness::InputDomain& inputs) {
  const harness::Dictionary no_words;
  harness::MutationSource entropy(*rc::gen::arbitrary<std::uint64_t>(), no_words);
  Value input = inputs.simplest();
  for (int count = *rc::gen::inRange(0, 200); count > 0; --count) inputs.mutate(input, entropy);
  return input;
}

RC_GTEST_PROP(Mutating, MakesOnlyValidInputs, ()) {
  const harness::InputDomain inputs(contract_of_many_kinds());
  RC_ASSERT(inputs.accepts(any_input(inputs)));
}

RC_GTEST_PROP(Shrinking, KeepsWhatMattersAndGrowsNothing, (char letter)) {
  const harness::InputDomain inputs(contract_of_many_kinds());
  Value input = any_input(inputs);
  const auto trait = [&] { return inputs.print(input).find(letter) != std::string::npos; };
  const bool had_trait = trait();
  const std::uint64_t longest = harness::longest_run_in(input);
  inputs.shrink(input, [&] { return trait() == had_trait; });
  RC_ASSERT(inputs.accepts(input) && trait() == had_trait && harness::longest_run_in(input) <= longest);
}

RC_GTEST_PROP(Shrinking, EndsAtOneInputIfNothingMatters, ()) {
  const harness::InputDomain inputs(contract_of_many_kinds());
  Both<Value> shrunk{any_input(inputs), inputs.simplest()};
  for (const Side side : kSides) inputs.shrink(shrunk[side], [] { return true; });
  RC_ASSERT(inputs.print(shrunk.before) == inputs.print(shrunk.after));
}

// Straight from the binomial distribution.
double chance_of_at_least(int hits, int samples, double share) {
  double sum = 0;
  for (int k = hits; k <= samples; ++k) {
    sum += std::exp(std::lgamma(samples + 1) - std::lgamma(k + 1) - std::lgamma(samples - k + 1)) * std::pow(share, k) *
           std::pow(1 - share, samples - k);
  }
  return sum;
}

RC_GTEST_PROP(Interval, LeavesTwoAndAHalfPercentInEachTail, ()) {
  const int samples = *rc::gen::inRange(1, 300);
  const int hits = *rc::gen::inRange(0, samples + 1);
  const SampledShare share(hits, samples);
  RC_ASSERT(share.low() <= share.point_estimate() && share.point_estimate() <= share.high());
  const double above_low = chance_of_at_least(hits, samples, share.low());
  const double above_high = chance_of_at_least(hits + 1, samples, share.high());
  RC_ASSERT((hits == 0 ? share.low() : std::abs(above_low - 0.025)) < 1e-6);
  RC_ASSERT((hits == samples ? 1 - share.high() : std::abs(above_high - 0.975)) < 1e-6);
}

}  // namespace
}  // namespace equiv::testing
