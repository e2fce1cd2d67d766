// What a change is taken to be: moves, renames, causes, and code in the shapes that real projects give it.
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using Changes = History;
using Projects = History;
using nlohmann::json;

struct CauseCase {
  std::string name;
  Both<std::string> header;
  std::string body;
  std::string kind;
  std::vector<std::string> chain;
};

const std::vector<CauseCase> kCauses{
    {"Macro",
     {"#define IN 1\n#define OUT (IN)", "#define IN 2\n#define OUT (IN)"},
     "return OUT;",
     "macro",
     {"g", "IN"}},
    {"MacroInACondition", {"#define ON", ""}, "\n#ifdef ON\nreturn 1;\n#endif\nreturn 0;", "macro", {"g", "ON"}},
    {"MacroInAString", {"#define V \"1\"", "#define V \"2\""}, "const char *v = V; return *v;", "macro", {"g", "V"}},
    {"Typedef",
     {"typedef int a; typedef a b;", "typedef char a; typedef a b;"},
     "b y = x; return y;",
     "type",
     {"g", "a"}},
    {"Struct", {"struct s { int a; };", "struct s { int a, b; };"}, "return sizeof(struct s);", "type", {"g", "s"}},
    {"Enumerator", {"enum { A, B };", "enum { B, A };"}, "return A;", "constant", {"g", "A"}},
    {"Constant", {"static const int k = 1;", "static const int k = 2;"}, "return k;", "constant", {"g", "k"}},
    {"Table",
     {"static const int t[] = {1, 2};", "static const int t[] = {1, 3};"},
     "return t[x & 1];",
     "variable",
     {"g", "t"}},
    {"Callee",
     {"static int h(void) { return 1; }", "static int h(void) { return 2; }"},
     "return h();",
     "function",
     {"g", "h"}}};

class Causes : public History, public ::testing::WithParamInterface<CauseCase> {};

TEST_P(Causes, AreNamedWithTheChainOfCalls) {
  const CauseCase& row = GetParam();
  const json result =
      between({{"a.h", row.header.before},
               {"a.c", "#include \"a.h\"\nstatic int g(int x) { " + row.body + " }\nint f(int x) { return g(x); }"}},
              {{"a.h", row.header.after}}, {"--no-hunt", "--no-prove"})
          .of("f");
  EXPECT_EQ(result["cause_kind"], row.kind);
  EXPECT_EQ(result["cause"], json({{"name", row.chain.back()}, {"chain", row.chain}}));
}

INSTANTIATE_TEST_SUITE_P(, Causes, ::testing::ValuesIn(kCauses), [](const auto& row) { return row.param.name; });

TEST_F(Changes, NameAFlagAsTheCause) {
  const json result = between({{"a.c", "int f(char c) { return c; }"}, {"equiv.toml", ""}},
                              {{"equiv.toml", "build.flags = ['-funsigned-char']"}})
                          .of("f");
  EXPECT_EQ(result["cause"]["name"], "-funsigned-char");
}

TEST_F(Changes, AreNoneWhenAFileWithPrivateStateMoves) {
  const std::string counter = "static int n;\nint next(void) { return ++n; }\n#ifdef X\nint x;\n#endif\n";
  const Answer answer = between({{"a.c", counter}}, {{"src/counter.c", counter}}, {}, {"a.c"});
  EXPECT_THAT(answer.verdicts(), IsEmpty());
  EXPECT_EQ(answer.status, 0);
}

TEST_F(Changes, KeepSameNamedStaticsApartAcrossAMove) {
  const auto file = [](const std::string& name, const std::string& value) {
    return "static int h(void)\n{ return " + value + "; }\nint " + name + "(void) { return h(); }\n";
  };
  const Answer answer = between({{"a.c", file("f", "1")}, {"b.c", file("g", "2")}},
                                {{"src/a.c", file("f", "1")}, {"src/b.c", file("g", "1")}}, {}, {"a.c", "b.c"});
  EXPECT_THAT(answer.verdicts(), ElementsAre("g DIVERGES", "h DIVERGES"));
  EXPECT_EQ(answer.of("h")["file"], "src/b.c");
}

TEST_F(Changes, FollowARenameThatACallerShows) {
  const Answer answer = between({{"a.c", "int old(int x) { return x; } int f(int x) { return old(x); }"}},
                                {{"a.c", "int fresh(int x) { return x | 1; } int f(int x) { return fresh(x); }"}});
  EXPECT_EQ(answer.of("fresh")["verdict"], "DIVERGES");
  EXPECT_EQ(answer.report()["renamed"][0]["old"]["function"], "old");
}

TEST_F(Changes, CountARenamedPublicFunctionAsRemoved) {
  const Answer answer = between({{"a.c", "int old(int x) { return x; }"}}, {{"a.c", "int fresh(int x) { return x; }"}});
  EXPECT_EQ(answer.report()["renamed"][0]["new"]["function"], "fresh");
  EXPECT_EQ(answer.report()["removed"][0]["function"], "old");
  EXPECT_EQ(answer.status, 3);
}

TEST_F(Changes, DoNotTakeALookalikeForARename) {
  const Answer answer = between({{"a.c", "int add(int a, int b) { return a + b; }"}},
                                {{"a.c", "int sub(int a, int b) { return a - b; }"}});
  EXPECT_THAT(answer.verdicts(), IsEmpty());
  EXPECT_THAT(answer.report()["renamed"], IsEmpty());
}

TEST_F(Changes, TellOverloadsAndInstantiationsApart) {
  const auto file = [](const std::string& wide) {
    return "int f(int) { return 1; }\nint f(long) { return " + wide +
           "; }\n"
           "namespace detail { template <class T> int t(T x) { return f(x); } }\n"
           "int narrow() { return detail::t(1); }\nint wide() { return detail::t(1L); }";
  };
  const Answer answer = between({{"a.cpp", file("1")}}, {{"a.cpp", file("2")}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES", "wide DIVERGES", "detail::t DIVERGES"));
  EXPECT_EQ(answer.of("detail::t")["signature"], "int detail::t<long>(long)");
}

TEST_F(Changes, ReachWhatWalksASection) {
  const std::string entry = "__attribute__((used, section(\"cmds\"))) static const int entry = ";
  const Answer answer = between(
      {{"a.c", entry + "1;"}, {"b.c", "extern const int __start_cmds[]; int f(void) { return *__start_cmds; }"}},
      {{"a.c", entry + "2;"}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f UNKNOWN"));
}

TEST_F(Changes, LeaveOutABranchThatHoldsOnlyAnError) {
  const auto check = [](const std::string& n) {
    return "#if 1\n#else\n#endif\n#define V " + n + "\n#if V != " + n + "\n#error mismatch\n#endif\n";
  };
  EXPECT_EQ(between({{"a.c", check("1")}}, {{"a.c", check("2")}}).status, 0);
}

TEST_F(Changes, ToAFunctionThatAnotherHeaderExportsArePublic) {
  const auto file = [](const std::string& n) {
    return "#include \"detail/d.hpp\"\nint lib::detail::f() { return " + n + "; }";
  };
  const Answer answer = between({{"detail/d.hpp", "namespace lib::detail { int f(); }"},
                                 {"lib.hpp", "#include \"detail/d.hpp\"\nnamespace lib { using namespace detail; }"},
                                 {"d.cpp", file("1")}},
                                {{"d.cpp", file("2")}});
  EXPECT_EQ(answer.of("lib::detail::f")["public"], true);
}

TEST_F(Changes, ToADefaultWithAnEffectAreNotProved) {
  const std::string head = "int calls; int bump() { return ++calls; }\n";
  const Answer answer = between({{"a.cpp", head + "int f() { return 5; }"}},
                                {{"a.cpp", head + "int f(int k = (bump(), 5)) { return k; }"}});
  EXPECT_EQ(answer.of("f")["reason"], "signature-changed");
}

TEST_F(Projects, MayBeASingleHeader) {
  const auto header = [](const std::string& value) {
    return "int f(void);\n#ifdef TINY_IMPLEMENTATION\nint f(void) { return " + value + "; }\n#endif\n";
  };
  const Answer answer = between({{"tiny.h", header("1")}, {"g.c", "#include \"tiny.h\"\nint g(void) { return f(); }"}},
                                {{"tiny.h", header("2")}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("g DIVERGES", "f DIVERGES"));
  EXPECT_THAT(answer.report()["unchecked"], IsEmpty());
}

TEST_F(Projects, MayBeOldC) {
  const Answer answer =
      between({{"a.h", "int base;"},
               {"a.c", "#include \"a.h\"\nf(s) char *s; { return scale() + atoi(\"1\"); }\nscale() { return base; }"},
               {"b.c", "#include \"a.h\"\nint base = 5;"}},
              {{"b.c", "#include \"a.h\"\nint base = 6;"}}, {"--function", "f"});
  EXPECT_EQ(answer.of("f")["witnesses"][0]["new"], "returns 7; base = 6");
}

TEST_F(Projects, MayDeclareVendoredCodeInABlock) {
  const Answer answer =
      between({{"a.c", "int f(void) { extern int z(void); return z(); }"}, {"vendor/z.c", "int z(void) { return 1; }"}},
              {{"vendor/z.c", "int z(void) { return 2; }"}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
}

TEST_F(Projects, MayBeOldCxx) {
  const auto file = [](const std::string& text) { return "int f() throw(int) { return strlen(\"" + text + "\"); }"; };
  const Answer answer = between({{"a.cpp", file("a")}}, {{"a.cpp", file("ab")}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
  EXPECT_THAT(answer.report()["notes"],
              ElementsAre(HasSubstr("a.cpp compiles only as C++14 and with standard headers")));
}

TEST_F(Projects, MayReachAHeaderThroughALink) {
  fs::create_directories(repository() / "include");
  fs::create_directory_symlink("../src", repository() / "include/lib");
  const std::string once = "#pragma once\nstatic const int k = ";
  const Answer answer = between(
      {{"src/k.h", once + "1;"}, {"src/a.c", "#include <lib/k.h>\n#include \"k.h\"\nint f(void) { return k; }"}},
      {{"src/k.h", once + "2;"}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
}

TEST_F(Projects, MayBeSavedInAnyWay) {
  const auto files = [](const std::string& value) {
    Files all{
        {"Gr\xc3\xb6\xc3\x9f"
         "e \xe9/k v.hxx",
         "\xef\xbb\xbf// caf\xe9\r\n#define K \\\r\n " + value + "\r\n"}};
    for (const std::string extension : {"c", "cc", "cxx", "C", "hpp"})
      all["f " + extension + '.' + extension] =
          "\xef\xbb\xbf#include \"k v.hxx\"\r\nint f_" + extension + "(void) { return K; }";
    return all;
  };
  EXPECT_EQ(between(files("1"), files("2")).report()["summary"],
            json({{"diverges", 5}, {"equivalent", 0}, {"unknown", 0}}));
}

}  // namespace
}  // namespace equiv::testing
