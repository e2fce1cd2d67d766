// The verdict on an edit as a whole: how far up its callers are judged, and what an UNKNOWN says was run.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "gate/tests/effort.h"

namespace equiv::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

std::string callers_of(std::string_view helper, int count) {
  std::string text;
  for (int i = 0; i < count; ++i)
    text += fmt::format("unsigned api{0}(unsigned x) {{ return {1}(x) + {0}; }}\n", i, helper);
  return text;
}

Sources with_helper(const std::string& before, const std::string& after, const std::string& callers) {
  const auto source = [&](const std::string& value) {
    return "static unsigned h(unsigned x) { return " + value + "; }\n" + callers;
  };
  return {.before = source(before), .after = source(after)};
}

TEST(Edits, AreProvedOnceForAllTheirCallers) {
  const Answer answer = Workspace().check(with_helper("x + x", "2 * x", callers_of("h", 30)), with_ample_time());
  EXPECT_EQ(answer.status, 0);
  EXPECT_EQ(answer.report()["edits"][0]["verdict"], "EQUIVALENT");
  EXPECT_EQ(answer.of("api29")["through"], "h");
  EXPECT_EQ(answer.of("api29")["certificate"], answer.of("h")["certificate"]);
}

TEST(Edits, DoNotLendTheirProofToACallerThatAlsoUsesAChangedTable) {
  const auto source = [](const char* value, int entry) {
    return fmt::format(
        "static const unsigned t[] = {{1, {}}};\nstatic unsigned h(unsigned x) {{ return {}; }}\n"
        "unsigned f(unsigned x) {{ return h(t[x & 1]); }}\n",
        entry, value);
  };
  const Answer answer =
      Workspace().check({.before = source("x + x", 2), .after = source("2 * x", 3)}, with_ample_time());
  EXPECT_EQ(answer.of("f")["verdict"], "DIVERGES");
}

TEST(Edits, EndAtTheirWitnessAndLeaveTheOtherCallersListed) {
  const Answer answer = Workspace().check(with_helper("x > 9", "x >= 9", callers_of("h", 100)), with_ample_time());
  EXPECT_EQ(answer.status, 1);
  EXPECT_EQ(answer.report()["edits"][0]["verdict"], "DIVERGES");
  EXPECT_EQ(answer.of("api99")["reason"], "through-callee");
}

TEST(Edits, NameOnlyTheEndsOfALongChain) {
  std::string chain = "unsigned f0(unsigned x) { return h(x); }\n";
  for (int i = 1; i < 40; ++i) chain += fmt::format("unsigned f{}(unsigned x) {{ return f{}(x) + 1; }}\n", i, i - 1);
  const json cause = Workspace().check(with_helper("x + x", "2 * x", chain), with_ample_time()).of("f39")["cause"];
  EXPECT_EQ(cause["chain"].size(), 8);
  EXPECT_EQ(cause["chain"].front(), "f38");
  EXPECT_EQ(cause["name"], "h");
}

// The edit to the type has more functions than get a turn, and only the last of them differs.
TEST(Edits, KeepADifferenceThatTheSearchOfAnotherFunctionFinds) {
  const auto source = [](const std::string& type) {
    std::string text = "class Sum {\n " + type + " total = 0;\n public:\n";
    for (int i = 0; i < 20; ++i) text += fmt::format("  void add{0}(unsigned char x);\n", i);
    text += "  unsigned long value() const;\n};\n";
    for (int i = 0; i < 20; ++i) text += fmt::format("void Sum::add{0}(unsigned char x) {{ total += x; }}\n", i);
    return text + "unsigned long Sum::value() const { return total; }\n";
  };
  const Answer answer =
      Workspace().check({.before = source("unsigned long"), .after = source("unsigned char"), .file = "lib.cpp"},
                        with_ample_time({"--no-prove"}));
  EXPECT_EQ(answer.status, 1);
}

TEST(Edits, StopAtTheFirstDivergenceIfAskedTo) {
  const auto source = [](int limit) {
    return fmt::format("int f(int x) {{ return x > {0}; }}\nint g(int x) {{ return x < {0}; }}\n", limit);
  };
  const Answer answer =
      Workspace().check({.before = source(1), .after = source(2)}, with_ample_time({"--fail-fast", "-j", "1"}));
  EXPECT_EQ(answer.status, 1);
  EXPECT_EQ(answer.report()["summary"]["diverges"], 1);
  EXPECT_THAT(answer.report()["stopped"].get<std::string>(), HasSubstr("--fail-fast"));
}

TEST(Edits, ThatNoEntryPointReachesNameTheSettingForThat) {
  const std::string head = "__attribute__((used)) static int h(void) { return ";
  const Answer answer = Workspace().check({.before = head + "1; }", .after = head + "2; }"},
                                          with_ample_time({"--write", "text=/dev/stderr"}));
  EXPECT_EQ(answer.status, 3);
  EXPECT_THAT(answer.errors, HasSubstr("list it in gate.entry-points"));
}

TEST(Main, EndAlikeByReturningAndByExiting) {
  const auto judged = [](const std::string& ending) {
    const std::string head = "#include <stdlib.h>\nint main(void) { ";
    return Workspace().check({.before = head + "exit(2); }", .after = head + ending + "; }"}, with_ample_time());
  };
  EXPECT_NE(judged("return 2").of("main")["verdict"], "DIVERGES");
  EXPECT_EQ(judged("return 3").of("main")["witnesses"][0]["new"], "exits with status 3");
}

Sources with_table(const std::string& index) {
  const auto source = [&](int entry) {
    return fmt::format(
        "static const char t[1 << 20] = {{[0] = 1, [777 * 1001] = {}, [1048575] = 1}};\n"
        "int f(unsigned i) {{ return t[{}]; }}\n",
        entry, index);
  };
  return {.before = source(1), .after = source(2)};
}

TEST(Edits, ToATableHaveTheirEntriesTried) {
  const Answer answer = Workspace().check(with_table("i < 1 << 20 ? i : 0"), with_fixed_search({"--no-prove"}, 2000));
  EXPECT_EQ(answer.of("f")["witnesses"][0]["input"], "i = 777777");
}

TEST(Edits, ToATableAreNeverExercised) {
  const Answer answer =
      Workspace().check(with_table("i & 15"), with_fixed_search({"--no-prove", "--allow", "exercised"}));
  EXPECT_EQ(answer.status, 3);
  EXPECT_THAT(answer.report()["edits"][0]["barrier"].dump(), HasSubstr("edited entries of t"));
}

TEST(Edits, ToAFieldAreOneForAllMethods) {
  const auto source = [](const std::string& type) {
    return "class A {\n " + type +
           " n = 0;\n public:\n  int a();\n  int b();\n};\nint A::a() { return n++; }\nint A::b() { return n--; }\n";
  };
  const Answer answer = Workspace().check({.before = source("short"), .after = source("long"), .file = "lib.cpp"},
                                          {"--no-prove", "--no-hunt"});
  EXPECT_EQ(answer.of("A::a")["edit"], answer.of("A::b")["edit"]);
  EXPECT_EQ(answer.of("A::a")["cause_kind"], "type");
}

TEST(Edits, ToAnOperatorTemplateAreCountedInItsInstantiations) {
  const auto source = [](const std::string& value) {
    return "struct A {\n  template <class T>\n  unsigned operator[](T x) const { return " + value +
           "; }\n};\nunsigned f(unsigned x) { return A()[x]; }\n";
  };
  const Answer answer = Workspace().check({.before = source("x & 1"), .after = source("x % 2"), .file = "lib.cpp"},
                                          with_fixed_search({"--no-prove", "--function", "f"}));
  EXPECT_EQ(answer.of("f")["exercised"], true);
}

struct Row {
  const char* name;
  const char* before;
  const char* after;
  const char* barrier = nullptr;  // null if it is exercised
  std::vector<int> unreached;
};

// No square leaves 3 when it is divided by 4.
const Row kRows[]{
    {"AllOfItRuns", "unsigned f(unsigned x) {\n  return x & 1;\n}", "unsigned f(unsigned x) {\n  return x % 2;\n}"},
    {"BothWaysOfACondition", "int f(int x) {\n  if (x > 4) return 1;\n  return 0;\n}",
     "int f(int x) {\n  if (x >= 5) return 1;\n  return 0;\n}"},
    {"ALineBehindACondition",
     "unsigned f(unsigned x) {\n  if (x * x % 4 == 3) {\n    return 7;\n  }\n  return 0;\n}",
     "unsigned f(unsigned x) {\n  if (x * x % 4 == 3) {\n    return 8;\n  }\n  return 0;\n}",
     "no input made `x * x % 4 == 3` true",
     {3}},
    {"ADeletedLine",
     "unsigned f(unsigned x) {\n  if (x * x % 4 == 3) {\n    x++;\n    x *= 3;\n  }\n  return x;\n}",
     "unsigned f(unsigned x) {\n  if (x * x % 4 == 3) {\n    x *= 3;\n  }\n  return x;\n}",
     "of the old version",
     {3}},
    {"AConditionThatGoesOneWay", "int f(unsigned x) {\n  if (x * x % 4 == 3) return 1;\n  return 0;\n}",
     "int f(unsigned x) {\n  if (x * x % 4 == 2) return 1;\n  return 0;\n}", "`x * x % 4 == 2` true"},
    {"AConditionInAMacro",
     "#define IS(x, n) (x * x % 4 == n)\nint f(unsigned x) {\n  if (IS(x, 3))\n    return 1;\n  return 0;\n}",
     "#define IS(x, n) (x * x % 4 == n)\nint f(unsigned x) {\n  if (IS(x, 2))\n    return 1;\n  return 0;\n}",
     "a condition in `IS`"},
    {"ANewHelper",
     "unsigned f(unsigned x) {\n  return x;\n}",
     "static unsigned h(unsigned x) {\n  if (x * x % 4 == 3)\n    x++;\n  return x;\n}\nunsigned f(unsigned x) {\n  "
     "return h(x);\n}",
     "`x * x % 4 == 3` true",
     {3}},
    {"AUseOfAnEditedMacro",
     "#define K 1\nunsigned f(unsigned x) {\n  if (x * x % 4 == 3)\n    return K;\n  return 0;\n}",
     "#define K 2\nunsigned f(unsigned x) {\n  if (x * x % 4 == 3)\n    return K;\n  return 0;\n}",
     "true",
     {4}},
    {"OnlyBeforeAFault",
     "int f(int x) {\n  if (x == 5) {\n    x = 1;\n    return *(volatile int *)0;\n  }\n  return 0;\n}",
     "int f(int x) {\n  if (x == 5) {\n    x = 2;\n    return *(volatile int *)0;\n  }\n  return 0;\n}",
     "`x == 5` true",
     {3}},
};

class Exercised : public ::testing::TestWithParam<Row> {};

TEST_P(Exercised, OnlyIfAllOfTheEditRan) {
  const Row& row = GetParam();
  for (const char* file : {"lib.c", "lib.cpp"}) {
    const Answer answer = Workspace().check({.before = row.before, .after = row.after, .file = file},
                                            with_fixed_search({"--no-prove", "--allow", "exercised"}));
    const json edit = answer.report()["edits"][0];
    EXPECT_EQ(answer.status, row.barrier == nullptr ? 0 : 3) << file;
    EXPECT_EQ(answer.of("f")["exercised"], row.barrier == nullptr);
    EXPECT_EQ(edit["exercised"], row.barrier == nullptr);
    EXPECT_EQ(edit["unreached"].value(file, std::vector<int>()), row.unreached);
    if (row.barrier != nullptr) EXPECT_THAT(edit["barrier"].dump(), HasSubstr(row.barrier));
  }
}

INSTANTIATE_TEST_SUITE_P(, Exercised, ::testing::ValuesIn(kRows), [](const auto& one) { return one.param.name; });

TEST(Edits, AreNotExercisedOnceAnInternalFunctionDiffers) {
  const Answer answer = Workspace().check(with_helper("x", "x & 255", "unsigned f(unsigned char x) { return h(x); }"),
                                          with_fixed_search({"--no-prove", "--allow", "exercised"}));
  EXPECT_EQ(answer.status, 3);
  EXPECT_EQ(answer.of("f")["exercised"], false);
}

}  // namespace
}  // namespace equiv::testing
