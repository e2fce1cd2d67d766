// Two versions of a helper may agree in all but the flags that they raise, or under all but one rounding mode.
#include <fmt/format.h>

#include "gate/tests/effort.h"
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

struct UnderCaller {
  std::string name;
  int status = 0;
  std::string caller;
  std::string was;
  std::string is;
  std::string type = "double";
};

const std::string kTestsFlags = "h(a, b); return raised();";

const UnderCaller kEdits[] = {
    {"caller_tests_flags", 3, kTestsFlags, "return b == 0 ? 0 : a / b;", "double q = a / b; return b == 0 ? 0 : q;"},
    {"caller_rounds", 3, "fesetround(FE_DOWNWARD); return h(a, b);", "double t = 10; return a * (1 / t);",
     "return a * 0.1;"},
    {"comparison_no_longer_quiet", 3, kTestsFlags, "return isless(a, b);", "return a < b;"},
    {"caller_ignores_flags", 0, "return h(a, b);", "return isless(a, b);", "return a < b;"},
    {"helper_without_floats", 0, "h(1, 2); return raised();", "return a & b;", "int c = a & b; return c;", "int"},
};

class FloatEnvironments : public History, public ::testing::WithParamInterface<UnderCaller> {};

TEST_P(FloatEnvironments, KeepAProofFromTheCallersThatUseThem) {
  const UnderCaller& row = GetParam();
  for (const std::string& body : {row.was, row.is}) {
    commit({{"a.c", fmt::format("#include <fenv.h>\n#include <math.h>\n"
                                "static {0} h({0} a, {0} b) {{ {1} }}\n"
                                "static int raised(void) {{ return fetestexcept(FE_INVALID | FE_DIVBYZERO); }}\n"
                                "double f(double a, double b) {{ {2} }}\n",
                                row.type, body, row.caller)}});
  }
  const Answer answer = diff(with_ample_time({"HEAD~1", "HEAD", "--no-hunt"}));
  EXPECT_EQ(answer.status, row.status) << answer.output << answer.errors;
}

INSTANTIATE_TEST_SUITE_P(Edits, FloatEnvironments, ::testing::ValuesIn(kEdits),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace equiv::testing
