#include "harness/runner/oracle.h"

#include <gtest/gtest.h>

namespace equiv::harness {
namespace {

constexpr std::int64_t kFuel = 1000;

// For the function of module.c. With `operations`, an input is a sequence of calls of so many copies of it.
Job job_for(std::size_t operations) {
  const Form integer{.kind = domain::Integer{.is_signed = true}, .size = {4, 4}};
  const Form frame{.kind = domain::Record{{{.name = "x", .form = 1}}}, .size = {16, 16}};
  const auto exports = [&](const std::string& thunk) { return Exports{std::vector(operations + 1, thunk)}; };
  return {.contract = {.forms = {frame, integer},
                       .result = 1,
                       .operations = std::vector(operations, Operation{.result = 1})},
          .modules = {EQUIV_TEST_MODULE, EQUIV_TEST_MODULE},
          .exports = {exports("old_f"), exports("new_f")},
          .may_print = false,
          .fuzz = FuzzPlan()};
}

Value call_with(std::uint64_t x) { return {.items = {{.items = {{.bits = x}}}, {}}}; }

// Each step is an operation and its argument.
Value sequence_of(const std::vector<std::pair<std::uint64_t, std::uint64_t>>& steps) {
  Value input{.items = {{}, {}}};
  std::string label(1, '\0');
  for (const auto& [operation, x] : steps) {
    ++label.front();
    input.items[kArguments].items.push_back({.bits = operation, .bytes = label, .items = {{.items = {{.bits = x}}}}});
  }
  return input;
}

struct Pair {
  explicit Pair(std::size_t operations = 0) : job(job_for(operations)) {}

  std::optional<Divergence> divergence_on(const Value& input) {
    oracle.run(input, kFuel);
    return oracle.difference() ? std::optional(oracle.difference()->kind) : std::nullopt;
  }
  const Outcome& last(Side side) const { return oracle.trace(side).back(); }

  const Job job;
  Caller caller{job};
  std::uint64_t executions = 0;
  Oracle oracle{caller, executions, /*seed=*/1};
};

TEST(Oracle, StartsEachRunFromTheLoadedState) {
  Pair pair;
  EXPECT_EQ(pair.divergence_on(call_with(0)), std::nullopt);
  EXPECT_EQ(pair.divergence_on(call_with(0)), std::nullopt);
  EXPECT_EQ(pair.last(Side::New).result.bits, pair.last(Side::Old).result.bits);
  EXPECT_TRUE(pair.oracle.has_completed(call_with(0)));
  EXPECT_EQ(pair.executions, 2);
}

TEST(Oracle, TellsTheKindOfEachDifference) {
  Pair pair;
  EXPECT_EQ(pair.divergence_on(call_with(1)), Divergence::Result);
  EXPECT_EQ(pair.divergence_on(call_with(6)), Divergence::Result);
  EXPECT_EQ(pair.last(Side::New).exit_status, 2);
  EXPECT_EQ(pair.divergence_on(call_with(2)), Divergence::NewFault);
  EXPECT_EQ(pair.last(Side::New).fault, Fault::DoubleFree);
  EXPECT_EQ(pair.divergence_on(call_with(0)), std::nullopt);
  EXPECT_EQ(pair.last(Side::New).fault, Fault::None);
}

TEST(Oracle, TakesAFaultAndAFailedAssertToAgree) {
  Pair pair;
  EXPECT_EQ(pair.divergence_on(call_with(5)), std::nullopt);
  EXPECT_TRUE(pair.last(Side::Old).fails_assert());
  EXPECT_FALSE(pair.oracle.has_completed(call_with(5)));
}

TEST(Oracle, TakesAHangForNoDifference) {
  Pair pair;
  EXPECT_EQ(pair.divergence_on(call_with(3)), std::nullopt);
  EXPECT_TRUE(pair.oracle.has_one_side_hung());
  EXPECT_FALSE(pair.oracle.is_useful(call_with(3)));
}

TEST(Oracle, RunsTheNewVersionOnlyAfterAnEdit) {
  Pair pair;
  const auto progress = std::make_unique<Progress>();
  std::uint64_t calls = 0;
  const auto address =
      reinterpret_cast<std::uintptr_t>(&calls) - reinterpret_cast<std::uintptr_t>(pair.caller.module(Side::Old).base());
  const EditCounters edits({.counters = {{{address, 1}}, {}}}, pair.caller, *progress);
  pair.oracle.run(call_with(1), kFuel, /*looks_around=*/false, &edits);
  EXPECT_TRUE(pair.oracle.has_ended_alike());
  ++calls;
  pair.oracle.run(call_with(1), kFuel, /*looks_around=*/false, &edits);
  EXPECT_TRUE(pair.oracle.difference());
}

TEST(Oracle, CutsASequenceAfterTheCallThatDiffers) {
  Pair pair(2);
  const Value input = sequence_of({{1, 0}, {0, 1}, {1, 0}});
  ASSERT_EQ(pair.divergence_on(input), Divergence::Result);
  EXPECT_EQ(pair.oracle.as_far_as_difference(input), sequence_of({{1, 0}, {0, 1}}));
}

TEST(Oracle, BlamesTheJudgedFunctionOnlyForWhatNeedsIt) {
  Pair pair(2);
  EXPECT_TRUE(pair.oracle.belongs_to_judged(sequence_of({{1, 0}, {0, 1}}), kFuel));
  EXPECT_FALSE(pair.oracle.belongs_to_judged(sequence_of({{0, 0}, {1, 1}}), kFuel));
}

}  // namespace
}  // namespace equiv::harness
