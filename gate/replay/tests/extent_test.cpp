// On which inputs a function diverges: its witnesses, its region and its impact.
#include "gate/tests/history.h"
#include "gate/tests/word_diff.h"

namespace equiv::testing {
namespace {

using nlohmann::json;

// The budget is ample for a busy machine, and nothing here uses it up.
Answer judged(const Workspace& workspace, const std::string& text, const Files& unchanged, Arguments options) {
  append(options, {"--budget", "100"});
  return workspace.check(
      {.before = version_of(text, Side::Old), .after = version_of(text, Side::New), .unchanged = unchanged}, options);
}

json exactly(const std::string& diverging, const std::string& total, const std::string& domain) {
  return {{"method", "exact"}, {"diverging", diverging}, {"total", total}, {"domain", domain}};
}

TEST(Extent, ARegionIsProvedAndCounted) {
  const Workspace workspace;
  const Answer answer =
      judged(workspace, R"(
    enum colour { RED, GREEN, BLUE };
    int gap(int n) { return n > [-100-]{+103+}; }
    int apart(long n) { return [-0-]{+n == -7 || n == 5000000000+}; }
    int half(int x) { return [-x / 2-]{+x >> 1+}; }
    int either(unsigned char a, _Bool b, enum colour c) { return [-0-]{+(a > 9 && b) || c == BLUE+}; }
    int ranged(int n) { return n < [-60-]{+99+}; }
    int faults(int a, int b) { return [-b == 0 ? 0 : -]a % (b & 1 ? 3 : b); }
    int related(unsigned char a, unsigned char b) { return a [-<-]{+<=+} b; }
  )",
             {{"equiv.toml", "[[function]]\nname = 'ranged'\nranges = { n = [1, 64] }\n"}}, {"--no-hunt"});
  const auto expect = [&](const char* function, const json& region, const json& impact) {
    EXPECT_EQ(answer.of(function)["region"], region) << function;
    EXPECT_EQ(answer.of(function)["impact"], impact) << function;
  };
  expect("gap", "101 <= n <= 103", exactly("3", "4294967296", "int"));
  expect("apart", "n == -7 || n == 5000000000", exactly("2", "18446744073709551616", "long"));
  expect("half", "x <= -1 && (x & 1) == 1", exactly("1073741824", "4294967296", "int"));
  expect("either", "c == BLUE || (a >= 10 && b)",
         exactly("1004", "1536", "a: unsigned char, b: _Bool, c: enum colour"));
  expect("ranged", "n >= 60", exactly("5", "64", "n: int in [1, 64]"));
  expect("faults", "b == 0", exactly("4294967296", "18446744073709551616", "a: int, b: int"));
  expect("related", nullptr, exactly("256", "65536", "a: unsigned char, b: unsigned char"));

  std::set<std::string> inputs;
  const json gap = answer.of("gap");
  for (const json& witness : gap["witnesses"]) {
    inputs.insert(witness["input"]);
    EXPECT_EQ(json::parse(read_file(witness["file"].get<std::string>()).value())["input"], witness["input"]);
  }
  EXPECT_THAT(inputs, ElementsAre("n = 101", "n = 102", "n = 103"));
  EXPECT_EQ(answer.of("apart")["witnesses"].size(), 2U);
}

TEST(Extent, WithoutAProofInputsAreCountedOrSampled) {
  const Answer answer = judged(Workspace(), R"(
    #include <stddef.h>
    int thirds(unsigned n) { return [-0-]{+n % 3 == 0+}; }
    int real(double x) { return x > [-0.5-]{+0.75+}; }
    int required(signed char n) { return n > [-0-]{+20+}; }
    int bytes(const unsigned char *data, size_t size) { return size > 0 && data[0] > [-7-]{+9+}; }
    int text(const char *s) { return *s == [-'a'-]{+'b'+}; }
    int unset(unsigned char n) { int x; if (n != 9) x = 1; return n == 1 ? [-0-]{+1+} : x + [-0-]{+(n == 9)+}; }
  )",
                               {{"equiv.toml", R"(
    function = [{ name = "real", ranges = { x = [0, 1] } }, { name = "required", requires = "n >= 11" },
                { name = "bytes", ranges = { size = [0, 1] } }]
  )"}},
                               {"--no-prove", "--witnesses", "2"});
  for (const auto& [function, share] : {std::pair("thirds", 1.0 / 3), std::pair("real", 0.25)}) {
    const json impact = answer.of(function)["impact"];
    ASSERT_EQ(impact["method"], "interval") << function;
    EXPECT_LT(impact["low"], share);
    EXPECT_GT(impact["high"], share);
    EXPECT_LT(impact["high"].get<double>() - impact["low"].get<double>(), 0.03);
  }
  EXPECT_EQ(answer.of("real")["impact"]["domain"], "x: double in [0.0, 1.0] by value");
  EXPECT_EQ(answer.of("required")["impact"], exactly("10", "117", "signed char, where the input is valid"));
  EXPECT_EQ(answer.of("bytes")["impact"], exactly("2", "257", "data: unsigned char[0 to 1]"));
  EXPECT_EQ(answer.of("text")["impact"],
            (json{{"method", "lower-bound"}, {"diverging", "2"}, {"domain", "valid inputs"}}));
  // Both versions fault at 9, which only one of the builds can see.
  EXPECT_EQ(answer.of("unset")["impact"]["diverging"], "1");
}

}  // namespace
}  // namespace equiv::testing
