// What steers the fuzzer: new coverage, the comparisons that failed, long inputs and samples.
#include <gtest/gtest.h>

#include "harness/runner/comparisons.h"
#include "harness/runner/long_inputs.h"
#include "harness/runner/novelty.h"
#include "harness/runner/sample_sweep.h"

extern "C" void __wrap___sanitizer_cov_trace_const_cmp4(std::uint32_t constant, std::uint32_t value);

namespace equiv::harness {
namespace {

const Dictionary kNoWords;

bool is_new(std::uintptr_t edge, int times, bool is_kept = true) {
  novelty::take(/*is_kept=*/false, /*heeds_comparisons=*/false);
  while (times-- > 0) novelty::note_edge(edge);
  return novelty::take(is_kept, /*heeds_comparisons=*/false);
}

TEST(Novelty, LiesInAnEdgeOrInTheBucketOfItsCount) {
  EXPECT_TRUE(is_new(0x100, 1));
  EXPECT_FALSE(is_new(0x100, 1));
  EXPECT_TRUE(is_new(0x100, 4));
  EXPECT_FALSE(is_new(0x100, 7));
  EXPECT_TRUE(is_new(0x100, 256));
  EXPECT_FALSE(is_new(0x100, 128));
}

TEST(Novelty, IsLeftForAnInputThatCanBeKept) {
  EXPECT_FALSE(is_new(0x200, 1, /*is_kept=*/false));
  EXPECT_TRUE(is_new(0x200, 1));
}

TEST(Novelty, LiesInANearerComparison) {
  const auto is_new_distance = [](std::uint64_t value) {
    novelty::note_comparison(0x300, 0xff, value);
    return novelty::take(/*is_kept=*/true, /*heeds_comparisons=*/true);
  };
  EXPECT_TRUE(is_new_distance(0));
  EXPECT_FALSE(is_new_distance(0));
  EXPECT_TRUE(is_new_distance(0xfe));
}

std::optional<Comparison> drawn_after(std::optional<std::uint8_t> step, std::uint32_t constant, std::uint32_t value) {
  novelty::is_screening = true;  // libFuzzer is not there to be told
  forget_comparisons();
  watch_comparisons(step);
  __wrap___sanitizer_cov_trace_const_cmp4(constant, value);
  MutationSource entropy(1, kNoWords);
  return draw_comparison(entropy);
}

TEST(Comparisons, AreOfferedSignExtendedWithTheirStep) {
  const Comparison drawn = drawn_after(3, 77, -2U).value();
  EXPECT_EQ(drawn.seen, -2ULL);
  EXPECT_NEAR(drawn.wanted, 77, 1);
  EXPECT_EQ(drawn.step, 3);
}

TEST(Comparisons, ArePassedOverIfEqualOrUnwatched) {
  EXPECT_FALSE(drawn_after(3, 77, 77));
  EXPECT_FALSE(drawn_after(std::nullopt, 77, 5));
}

TEST(LongInputs, TakeALengthThatTheCodeNamesOnceOrdinaryWorkHasPaidForIt) {
  const Contract contract{.forms = {{.kind = domain::Record{{{.form = 1}}}},
                                    {.kind = domain::Pointer{.element = 2, .extent = domain::PointerExtent::String}},
                                    {.kind = domain::Integer(), .size = {1, 1}}}};
  const InputDomain inputs(contract);
  LongInputs long_inputs(inputs, {.integers = {{70'000}, 1}});
  EXPECT_FALSE(long_inputs.is_due());
  long_inputs.note_ordinary_work(1'000'000);
  EXPECT_TRUE(long_inputs.is_due());
  MutationSource entropy(1, kNoWords);
  EXPECT_EQ(longest_run_in(long_inputs.stretched(inputs.simplest(), entropy).value()), 70'000);
}

TEST(SampleSweep, TriesEachSampleWholeAndThenEnds) {
  const Contract contract{.forms = {{.kind = domain::Record{{{.form = 1}}}},
                                    {.kind = domain::Pointer{.element = 2, .extent = domain::PointerExtent::String}},
                                    {.kind = domain::Integer(), .size = {1, 1}}}};
  const InputDomain inputs(contract);
  const Dictionary dictionary{.samples = {{"<a/>", "<b></b>"}}};
  SampleSweep sweep(inputs, dictionary);
  MutationSource entropy(1, kNoWords);
  std::set<std::string> tried;
  for (int mutant = 0; mutant < 1000; ++mutant) {
    if (Value input = inputs.simplest(); sweep.is_due() && sweep.apply(input, entropy))
      tried.insert(input.items[kArguments].items.front().bytes);
  }
  EXPECT_EQ(tried, (std::set<std::string>{"<a/>", "<b></b>"}));
  EXPECT_FALSE(sweep.is_due() || sweep.is_due() || sweep.is_due());
}

}  // namespace
}  // namespace equiv::harness
