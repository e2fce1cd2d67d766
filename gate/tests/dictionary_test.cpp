#include "gate/judging/dictionary.h"

#include <gmock/gmock.h>

#include "gate/tests/pair.h"
#include "harness/fuzzing/fuzzer.h"

namespace equiv::testing {
namespace {

using gate::mine_dictionary;
using ::testing::Contains;
using ::testing::IsSupersetOf;
using ::testing::Not;

template <class T>
std::vector<T> touched(const harness::Dictionary::List<T>& list) {
  return {list.entries.begin(), list.entries.begin() + list.touched};
}

TEST(Dictionary, HoldsWhatTheSourceSuggestsWithWhatChangedFirst) {
  const std::string head =
      "#include <string.h>\n#define HOUR (60 * 60)\n/* Takes \"1h30m\" or `2d`. */\n"
      "int f(const char *s, double x) {\n  if (!strcmp(s, \"never\") || *s == '#') return x > 2.5;\n";
  const Pair pair({.before = head + "  return 24 * HOUR;\n}", .after = head + "  return 25 * HOUR;\n}"});
  const harness::Dictionary dictionary =
      mine_dictionary(pair.subjects, {{R"(void t() { f("from a test", 777); })", R"(g("elsewhere"))"}});

  EXPECT_THAT(touched(dictionary.integers), IsSupersetOf({86399, 86400, 86401, 90000}));
  EXPECT_THAT(touched(dictionary.integers), Not(Contains('#')));
  EXPECT_THAT(dictionary.integers.entries, IsSupersetOf({3600, int{'#'}, 777}));
  EXPECT_THAT(dictionary.reals.entries, Contains(std::bit_cast<std::uint64_t>(2.5)));
  EXPECT_THAT(dictionary.strings.entries, IsSupersetOf({"never", "1h30m", "2d", "from a test"}));
  EXPECT_THAT(dictionary.strings.entries, Not(Contains("elsewhere")));
}

TEST(Dictionary, FindsABoundaryThatChanceDoesNot) {
  const Pair pair(
      {.before = "int f(int x) { return x > 1234 * 98765; }", .after = "int f(int x) { return x >= 1234 * 98765; }"});
  const ScratchFolder scratch;
  const Cache cache(scratch.path());
  harness::ModuleBuilder builder(cache, {});
  const std::vector<ApiFunction> none;
  for (const Side side : kSides) builder.announce(harness::link_plan_of(pair.subjects, none, *pair.contract(), side));
  harness::Executor executor(builder, pair.subjects, none, *pair.contract(), harness::Isolation::Sandbox);
  const auto fuzz = [&](harness::Dictionary dictionary, std::uint64_t draws, std::uint64_t seed) {
    return harness::Fuzzer(executor).fuzz({.dictionary = std::move(dictionary),
                                           .wanted = {Divergence::Result},
                                           .seed = seed,
                                           .seconds = 200,
                                           .most_draws = draws,
                                           .uses_comparisons = false},
                                          Deadline());
  };

  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const harness::FuzzResult with = fuzz(mine_dictionary(pair.subjects, {}), 30'000, seed);
    ASSERT_TRUE(with.witness);
    EXPECT_EQ(with.witness->account().input, "x = 121876010");
    const harness::FuzzResult without = fuzz({}, 200'000, seed);
    EXPECT_FALSE(without.witness);
    EXPECT_EQ(without.executions, 200'000);
  }
}

}  // namespace
}  // namespace equiv::testing
