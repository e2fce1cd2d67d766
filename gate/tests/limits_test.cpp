// Sources past each of the limits in docs/reference/sandbox.md are refused by name, and those below them are judged.
#include <gmock/gmock.h>

#include "gate/tests/limited_workspace.h"

namespace equiv::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string repeated(std::size_t count, std::string_view pattern) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

Answer judge(const std::string& after) {
  return LimitedWorkspace({.before = "int f(int x) { return x; }", .after = after}).sh("check --no-hunt --budget 60");
}

std::string refusal_of(const std::string& after) { return judge(after).of(nullptr).value("detail", ""); }

std::string returning(const std::string& expression) { return "\nint f(int x) { return " + expression + "; }"; }

TEST(Limit, OnAFile) {
  EXPECT_THAT(refusal_of(std::string(65 << 20, ' ') + returning("x")), HasSubstr("larger than 64 MiB"));
  EXPECT_THAT(refusal_of("#include \"/dev/zero\"" + returning("x")), HasSubstr("a device or a pipe"));
}

TEST(Limit, OnAnExpression) {
  EXPECT_THAT(judge(returning("x" + repeated(2000, " | 0"))).verdicts(), ElementsAre("f EQUIVALENT"));
  for (const std::string_view pattern : {"x | ", "x, ", "x ? 1 : ", "- "})
    EXPECT_THAT(refusal_of(returning(repeated(60'000, pattern) + "x")), HasSubstr("the limit")) << pattern;
  EXPECT_THAT(refusal_of(returning(repeated(60'000, "(") + "x" + repeated(60'000, ")"))), HasSubstr("nesting level"));
}

TEST(Limit, LeavesALongTableAlone) {
  EXPECT_THAT(judge("static const int t[] = {" + repeated(40'000, "{0}, ") + "};" + returning("x | 0")).verdicts(),
              ElementsAre("f EQUIVALENT"));
}

TEST(Limit, OnStatements) {
  EXPECT_THAT(refusal_of("int f(int x) { " + repeated(30'000, "if (x == {0}) return 0; else ") + "return x; }"),
              HasSubstr("nests deeper than the limit"));
}

TEST(Limit, OnMacros) {
  const std::string doubling = repeated(40, "#define A{0} A{1} A{1}\n") + "#define A40\n";
  EXPECT_THAT(refusal_of(doubling + returning("A0 x")), HasSubstr("2 million macros"));
}

TEST(Limit, OnTypes) {
  EXPECT_THAT(
      refusal_of(repeated(3000, "struct s{0} {{ struct s{1} *next; }};") + "int f(struct s0 *p) { return !p; }"),
      HasSubstr("more than 2000 others"));
}

TEST(Limit, OnFunctionsInAChange) {
  const Answer answer = LimitedWorkspace({.before = repeated(20'001, "int f{0}(void) {{ return 0; }}\n"),
                                          .after = repeated(20'001, "int f{0}(void) {{ return 1; }}\n")})
                            .sh("check");
  EXPECT_EQ(answer.status, 2);
  EXPECT_THAT(answer.errors, HasSubstr("affects 20001 functions, and the limit is 20000"));
}

}  // namespace
}  // namespace equiv::testing
