// Which headers of a project are compared, and what the rest of the project has to say about an edit to one.
#include <gmock/gmock.h>

#include "probe/api/tests/changes.h"

namespace equiv::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(SeveralHeaders, OnlyThoseForCallersCount) {
  const auto with = [](const std::string& n) {
    return Files{{"include/a.h", "#include \"detail/b.h\"\n#define A (B + 1)\n"},
                 {"include/detail/b.h", "#define B " + n + "\n#define SPARE_ " + n + "\nint helper" + n + "(void);\n"},
                 {"include/detail/unread.h", "#define D " + n + '\n'},
                 {"src/c.h", "#define C " + n + '\n'}};
  };
  EXPECT_THAT(changes_between(with("1"), with("2")), ElementsAre("macro A", "macro B"));
}

TEST(SeveralHeaders, WhateverOneIncludesCounts) {
  const auto with = [](const std::string& n) {
    return Files{{"include/a.h", "#include \"../src/limits.def\"\n"}, {"src/limits.def", "#define N " + n + '\n'}};
  };
  EXPECT_THAT(changes_between(with("1"), with("2")), ElementsAre("macro N"));
}

TEST(SeveralHeaders, OneUnderIncludeMayHaveAnyExtension) {
  for (const std::string path : {"include/lib/Core", "include/rates.inl", "include/rates.def"}) {
    const Files before{{path, "#define N 1\n"}};
    EXPECT_THAT(changes_between(before, {{path, "#define N 2\n"}}), ElementsAre("macro N")) << path;
    EXPECT_THAT(changes_between(before, {{path, "#define N 1 /* one */\n"}}), IsEmpty()) << path;
  }
  const Files table{{"include/rows.def", "ROW(1)\n"}};
  EXPECT_THAT(changes_between(table, {{"include/rows.def", "ROW(2)\n"}}), ElementsAre("header include/rows.def"));
  EXPECT_THAT(changes_between(table, {{"include/rows.def", "ROW(1)  // first\n"}}), IsEmpty());
}

TEST(SeveralHeaders, OneThatMovesOrIsRenamedIsLostToItsIncluders) {
  const Files before{{"opts.h", "#define N 1\n"}};
  EXPECT_THAT(changes_between(before, {{"options.h", "#define N 1\n"}}), ElementsAre("header opts.h"));
  EXPECT_THAT(changes_between(before, {{"include/opts.h", "#define N 1\n"}}), ElementsAre("header opts.h"));
}

TEST(SeveralHeaders, OneThatNeedsAHeaderOfCxxIsNotReadAsC) {
  const auto with = [](const std::string& body) {
    return Files{
        {"a.hpp", "#include <cstddef>\n#if defined(__cplusplus)\nextern \"C\" int g();\n#endif\ninline int f() { " +
                      body + " }\n"}};
  };
  EXPECT_THAT(changes_between(with("return 1;"), with("return +1;")), IsEmpty());
}

TEST(SeveralHeaders, ASignatureWithABodyIsLeftToTheEngines) {
  const auto with = [](const std::string& type) {
    return Files{{"a.h", "void f(" + type + " n);\n"}, {"a.c", "void f(" + type + " n) {}\n"}};
  };
  EXPECT_THAT(changes_between(with("int"), with("long")), IsEmpty());
}

TEST(SeveralHeaders, ANewTypeIsListedIfTheProjectTakesTheAddress) {
  const auto listed = [](const std::string& use) {
    const auto with = [&](const std::string& qualifier) {
      return Files{{"a.hpp", "inline void f(" + qualifier + " char*) {} struct S { void g() " + qualifier + " {} };\n"},
                   {"tests/t.cpp", "void test(S s, int g) { " + use + "; }\n"}};
    };
    return changes_between(with(""), with("const"));
  };
  EXPECT_THAT(listed("void (*p)(char*) = f"), ElementsAre("function f"));
  EXPECT_THAT(listed("run(&S::g)"), ElementsAre("function S::g"));
  EXPECT_THAT(listed("f(0); s.g(); s.S::g(); run(g) /* f */"), IsEmpty());
}

TEST(SeveralHeaders, AGainedTraitIsListedIfTheProjectAsksAboutIt) {
  const auto listed = [](const std::string& trait) {
    const auto with = [&](const std::string& body) {
      return Files{{"a.hpp", "struct S { S() " + body + " };\n"}, {"tests/t.cpp", "bool b = std::" + trait + "<S>;\n"}};
    };
    return changes_between(with("{}"), with("= default;"));
  };
  EXPECT_THAT(listed("is_trivial_v"), ElementsAre("class S"));
  EXPECT_THAT(listed("is_empty_v"), IsEmpty());
}

TEST(SeveralHeaders, TheBodyOfOneOverloadDoesNotSpeakForAnother) {
  const auto with = [](const std::string& type) {
    return Files{{"a.hpp", "void f(); void f(" + type + ");\n"}, {"a.cpp", "#include \"a.hpp\"\nvoid f() {}\n"}};
  };
  EXPECT_THAT(changes_between(with("int"), with("long")), ElementsAre("function f"));
}

TEST(SeveralHeaders, EachMustGiveOnItsOwnWhatItGave) {
  const auto with = [](const std::string& inner, const std::string& other) {
    return Files{{"all.h", "#include \"b.h\"\n#include \"a.h\"\n"}, {"a.h", inner}, {"b.h", "#pragma once\n" + other}};
  };
  const Files before = with("#include \"b.h\"\nint f(void);\n", "int g(void);\n");
  EXPECT_THAT(changes_between(before, with("int f(void);\n", "int g(void);\n")), ElementsAre("header b.h"));
  EXPECT_THAT(changes_between(before, with("#include \"b.h\"\nint f(void), g(void);\n", "")),
              ElementsAre("function g"));
  EXPECT_THAT(changes_between(before, with("#include \"b.h\"\n", "int f(void), g(void);\n")), IsEmpty());
}

TEST(SeveralHeaders, ANewOneMayNotHideOneOfTheSystems) {
  const Files before{{"include/a.h", "int f(void);\n"}};
  const auto with = [&](const std::string& path) { return Files{*before.begin(), {path, "int g(void);\n"}}; };
  EXPECT_THAT(changes_between(before, with("include/time.h")), ElementsAre("header include/time.h"));
  EXPECT_THAT(changes_between(before, with("include/a/time.h")), IsEmpty());
}

TEST(SeveralHeaders, MayNotShareAGuard) {
  const auto guarded = [](const std::string& name) { return "#ifndef " + name + "\n#define " + name + "\n#endif\n"; };
  const auto with = [&](const std::string& name) { return Files{{"a.h", guarded("A_H")}, {"b.h", guarded(name)}}; };
  EXPECT_THAT(changes_between(with("B_H"), with("A_H")), ElementsAre("header b.h"));
  EXPECT_THAT(changes_between(with("B_H"), with("LIB_B_H")), IsEmpty());
}

TEST(SeveralHeaders, OneMayNotDefineWhatAnotherTests) {
  const auto with = [](const std::string& text) {
    return Files{{"a.h", text}, {"b.h", "#ifdef SMALL\n#define CAP 1\n#endif\n"}};
  };
  EXPECT_THAT(changes_between(with("\n"), with("#define SMALL 1\n")), ElementsAre("macro SMALL"));
  EXPECT_THAT(changes_between(with("\n"), with("#define OTHER 1\n")), IsEmpty());
}

TEST(SeveralHeaders, ADroppedIncludeMayNotTakeADeclarationWithIt) {
  const auto with = [](const std::string& text, const std::string& comment = "") {
    return Files{
        {"a.h", text}, {"b.h", "#define FAST 1\nstruct w { int n; };\n" + comment}, {"c.h", "#include \"b.h\"\n"}};
  };
  const Files before = with("#include \"b.h\"\n");
  EXPECT_THAT(changes_between(before, with("struct w;\n")), ElementsAre("header b.h"));
  EXPECT_THAT(changes_between(before, with("struct w;\n", "// edited\n")), ElementsAre("header b.h"));
  EXPECT_THAT(changes_between(before, with("#include \"c.h\"\n")), IsEmpty());
}

TEST(SeveralHeaders, ADroppedIncludeMayNotTakeAnOverloadWithIt) {
  const auto with = [](const std::string& includes) {
    return Files{
        {"a.hpp", includes + "int f(bool);\n"}, {"b.hpp", "int f(const char*);\n"}, {"c.hpp", "int f(bool);\n"}};
  };
  const Files before = with("#include \"b.hpp\"\n#include \"c.hpp\"\n");
  EXPECT_THAT(changes_between(before, with("#include \"c.hpp\"\n")), ElementsAre("overload f"));
  EXPECT_THAT(changes_between(before, with("#include \"b.hpp\"\n")), IsEmpty());
}

TEST(SeveralHeaders, AreReadWithoutADefinitionThatUsersNoLongerGet) {
  const Files files{{"a.h", "#ifdef WIDE\ntypedef long word;\n#else\ntypedef int word;\n#endif\n"}, {"a.c", ""}};
  const auto handing_on = [](const Flags& flags) {
    return probe::CompileSetup{
        .build = {.compilations = {{.source = "a.c", .flags = {"-DWIDE", "-DFAST"}}, {.flags = flags}}}};
  };
  const probe::CompileSetup both = handing_on({"-DWIDE", "-DFAST"});
  EXPECT_THAT(changes_between(files, files, {both, handing_on({"-DFAST"})}), ElementsAre("alias word"));
  EXPECT_THAT(changes_between(files, files, {both, handing_on({"-DWIDE"})}), IsEmpty());
}

TEST(SeveralHeaders, AnInstalledOneIsPrivateOnlyIfItsNameEndsSo) {
  const auto with = [](const std::string& n) {
    return Files{{"private_key.h", "#define BITS " + n + '\n'}, {"key_private.h", "#define ROUNDS " + n + '\n'}};
  };
  const probe::CompileSetup setup{.build = {.installed = {"private_key.h", "key_private.h"}}};
  EXPECT_THAT(changes_between(with("1"), with("2"), {setup, setup}), ElementsAre("macro BITS"));
}

TEST(SeveralHeaders, ADeclarationMayMoveButAHeaderMayNotGo) {
  const Files before{{"include/a.h", "#include \"b.h\"\n#define A 1\n"}, {"include/b.h", "#define B 1\n"}};
  EXPECT_THAT(changes_between(before, {{"include/a.h", "#include \"b.h\"\n#include \"c.h\"\n"},
                                       {"include/b.h", "#define B 1\n"},
                                       {"include/c.h", "#define A 1\n"}}),
              IsEmpty());
  EXPECT_THAT(changes_between(before, {{"include/a.h", "#define A 1\n#define B 1\n"}}),
              ElementsAre("header include/b.h"));
}

TEST(SeveralHeaders, OneThatCannotStandAloneIsReadThroughASourceOrListed) {
  const auto with = [](const std::string& n, const std::string& source) {
    return Files{{"a.h", "word f(void);\n#define N " + n + '\n'}, {"a.c", source}};
  };
  const std::string source = "typedef int word;\n#include \"a.h\"\n";
  EXPECT_THAT(changes_between(with("1", source), with("2", source)), ElementsAre("macro N"));
  EXPECT_THAT(changes_between(with("1", source), with("1 /* one */", source)), IsEmpty());
  EXPECT_THAT(changes_between(with("1", ""), with("2", "")), ElementsAre("header a.h"));
}

}  // namespace
}  // namespace equiv::testing
