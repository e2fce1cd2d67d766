// `equiv diff` on small repositories: which versions it reads, what it lists, and how it exits.
#include <gmock/gmock.h>

#include "core/system/digest.h"
#include "gate/tests/effort.h"
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

const std::string kOriginal = "int f(int x) { return x > 0 ? x : 0; }\n";
const std::string kRefactored = "int f(int x) { if (x < 1) return 0; return x; }\n";
const std::string kBroken = "int f(int x) { return x > 1 ? x : 0; }\n";

std::map<fs::path, std::string> snapshot(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    files[entry.path()] = digest_of(read_file(entry.path()).value_or("")) +
                          std::to_string(entry.last_write_time().time_since_epoch().count());
  }
  return files;
}

using Diff = History;

TEST_F(Diff, PassesAChangeThatAffectsNothing) {
  const Answer answer = between({{"a.c", kOriginal}}, {{"a.c", "// Clamps.\n" + kOriginal}, {"README", "hello"}});
  EXPECT_THAT(answer.verdicts(), IsEmpty());
  EXPECT_EQ(answer.status, 0);
}

TEST_F(Diff, ProvesMethodsWhoseFieldsHaveMoved) {
  const auto meter = [](const std::string& fields, const std::string& step) {
    return Files{
        {"meter.h", "class Meter { " + fields + " public: void add(int); void skip(int); long left() const; };"},
        {"meter.cpp",
         "#include \"meter.h\"\nvoid Meter::add(int n) { used += n; }\n"
         "long Meter::left() const { return limit - used; }\n"
         "void Meter::skip(int n) { " +
             step + " }"}};
  };
  const Answer answer = between(meter("unsigned used = 0; long limit = 9;", "used += n;"),
                                meter("long limit = 9; unsigned used = 0;", "limit += n;"));
  EXPECT_EQ(answer.of("Meter::add")["verdict"], "EQUIVALENT");
  EXPECT_EQ(answer.of("Meter::left")["verdict"], "EQUIVALENT");
  EXPECT_EQ(answer.of("Meter::skip")["verdict"], "DIVERGES");
}

TEST_F(Diff, ReadsRevisionsAsGitDoes) {
  commit({{"a.c", kOriginal}});
  git({"checkout", "-q", "-b", "topic"});
  commit({{"a.c", kRefactored}});
  git({"checkout", "-q", "main"});
  commit({{"a.c", kBroken}});
  EXPECT_THAT(diff({"main...topic"}).verdicts(), ElementsAre("f EQUIVALENT"));
  EXPECT_THAT(diff({"main..topic"}).verdicts(), ElementsAre("f DIVERGES"));
  EXPECT_THAT(diff({}).verdicts(), IsEmpty());
}

TEST_F(Diff, ReadsTheIndexAndTheWorkingTreeAndWritesToNeither) {
  commit({{"a.c", kOriginal}});
  write_files(repository(), {{"a.c", kRefactored}});
  git({"add", "a.c"});
  write_files(repository(), {{"a.c", "#include \"untracked.h\"\n"}, {"untracked.h", kBroken}});
  const auto before = snapshot(repository());
  EXPECT_THAT(diff({"--staged"}).verdicts(), ElementsAre("f EQUIVALENT"));
  EXPECT_THAT(diff({}).verdicts(), ElementsAre("f DIVERGES"));
  EXPECT_EQ(snapshot(repository()), before);
}

TEST_F(Diff, NamesTheHelperThatMadeACallerDiverge) {
  const std::string caller =
      "static int g(int x) { return f(x); } int h(int x) { return g(x); } int other(void) { return 0; }";
  const Answer answer = between({{"a.c", kOriginal}, {"b.c", "int f(int);" + caller}}, {{"a.c", kBroken}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES", "h DIVERGES", "g DIVERGES"));
  EXPECT_EQ(answer.of("h")["cause"], nlohmann::json::parse(R"({"name": "f", "chain": ["g", "f"]})"));
  EXPECT_EQ(answer.of("g")["public"], false);
}

TEST_F(Diff, LetsAHelperDifferWhereNoCallerCanTell) {
  const std::string caller = "int g(unsigned char x) { return f(x + 2); }";
  const Answer answer = between({{"a.c", "static " + kOriginal + caller}}, {{"a.c", "static " + kBroken + caller}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES", "g EQUIVALENT"));
  EXPECT_EQ(answer.of("f")["harmless"], true);
  EXPECT_EQ(answer.status, 0);
}

TEST_F(Diff, CountsAHelperAsUnknownWhileItsCallersAre) {
  const std::string caller = "int g(unsigned n) { int s = 0; while (n--) s ^= f(n % 9 + 2); return s; }";
  EXPECT_EQ(between({{"a.c", "static " + kOriginal + caller}}, {{"a.c", "static " + kBroken + caller}},
                    with_fixed_search({"--no-prove"}))
                .status,
            3);
}

TEST_F(Diff, CountsAHelperAsDivergingWhenNoCallerCanBeRun) {
  const std::string caller = "int g(int (*get)(void)) { return f(get()); }";
  EXPECT_EQ(between({{"a.c", "static " + kOriginal + caller}}, {{"a.c", "static " + kBroken + caller}}).status, 1);
}

TEST_F(Diff, ListsAFunctionWhoseSameCodeNowMeansAnotherField) {
  const std::string head = "#include \"h.h\"\n";
  const Answer answer =
      between({{"h.h", "struct h;"}, {"a.c", head + "struct h { int a, b; }; int f(struct h *p) { return p->a; }"}},
              {{"a.c", head + "struct h { int b, a; }; int f(struct h *p) { return p->b; }"}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f UNKNOWN"));
}

TEST_F(Diff, JudgesLibraryCodeThatIsOnlyNamedLikeATest) {
  const Answer answer = between({{"hit_test.c", kOriginal}, {"unit_test.c", "int main(void) { return 0; }"}},
                                {{"hit_test.c", kBroken}, {"unit_test.c", "int main(void) { return 1; }"}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
  EXPECT_THAT(answer.report()["skipped"], ElementsAre("unit_test.c"));
}

TEST_F(Diff, ReportsAnInactiveBranchThatUsesAChangedMacro) {
  const Answer answer =
      between({{"a.c", "#include \"a.h\"\n#ifdef WIDE\nint w = N;\n#endif\n"}, {"a.h", "#define N 1"}},
              {{"a.h", "#define N 2"}});
  EXPECT_EQ(answer.report()["unchecked"],
            nlohmann::json::parse(R"([{"file": "a.c", "line": 3, "reason": "inactive-branch", "edit": null}])"));
}

TEST_F(Diff, ReportsASpaceThatChangesWhatAnInactiveBranchMeans) {
  const auto status_of = [&](const std::string& was, const std::string& is) {
    const auto files = [](const std::string& code) {
      return Files{{"a.c", "int f(void) { return 1; }\n#ifdef ELSEWHERE\n" + code + "\n#endif\n"}};
    };
    return between(files(was), files(is)).status;
  };
  EXPECT_EQ(status_of("int g(int a, int b) { return a++ + b; }", "int g(int a, int b) { return a + ++b; }"), 3);
  EXPECT_EQ(status_of("#define G(x) -1", "#define G (x) -1"), 3);
  EXPECT_EQ(status_of("#define G\nint g;", "#define G int g;"), 3);
  EXPECT_EQ(status_of("#define G(x) x++ +1\nint g=G(2);", "# define G( x ) x ++ + 1  // same\nint g =\n  G (2);"), 0);
}

TEST_F(Diff, FollowsAHelpersNewNameIntoAnInactiveBranch) {
  const auto source = [](const std::string& helper, const std::string& used_elsewhere) {
    return "static int " + helper +
           "(int x) { return x / 2; }\nstatic int other(int x) { return x; }\nint f(int x) {\n" +
           "#ifdef ELSEWHERE\nx = " + used_elsewhere + "(x);\n#endif\nreturn other(" + helper + "(x)); }";
  };
  EXPECT_EQ(between({{"a.c", source("half", "half")}}, {{"a.c", source("halve", "halve")}}).status, 0);
  EXPECT_EQ(between({{"a.c", source("half", "half")}}, {{"a.c", source("halve", "other")}}).status, 3);
}

TEST_F(Diff, PassesAMacroThatIsAHintOrNothing) {
  const auto source = [](const std::string& attribute) {
    return "#ifdef __GNUC__\n#define MARK __attribute__((" + attribute + "))\n#else\n#define MARK\n#endif\n" +
           "int f(int x) { MARK int y = x; return y; }";
  };
  const Files plain{{"a.c", "int f(int x) { int y = x; return y; }"}};
  EXPECT_EQ(between(plain, {{"a.c", source("unused")}}).status, 0);
  EXPECT_EQ(between(plain, {{"a.c", source("aligned(8)")}}).status, 3);
}

TEST_F(Diff, ReadsTheIndexThatGitGivesAHook) {
  commit({{"a.c", kOriginal}});
  const fs::path hook = repository() / ".git/hooks/pre-commit";
  write_file(hook, "#!/bin/sh\nEQUIV_CACHE_DIR=../cache exec '" EQUIV_BINARY "' diff --staged\n");
  fs::permissions(hook, fs::perms::owner_all);
  write_files(repository(), {{"a.c", kBroken}});
  EXPECT_THAT([&] { git({"commit", "-qam", "broken"}); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("DIVERGES")));
}

TEST_F(Diff, FollowsAFunctionToAnotherFile) {
  const Answer answer = between({{"a.c", kOriginal}}, {{"a.c", ""}, {"src/b.c", kRefactored}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f EQUIVALENT"));
  EXPECT_EQ(answer.status, 0);
}

TEST_F(Diff, DoesNotPassARemovedFunctionUnlessAllowed) {
  const Answer answer = between({{"a.c", kOriginal}}, {{"a.c", "int g(void) { return 0; }"}});
  EXPECT_EQ(answer.report()["removed"][0]["function"], "f");
  EXPECT_EQ(answer.report()["added"][0]["function"], "g");
  EXPECT_EQ(answer.status, 3);
  EXPECT_EQ(diff({"HEAD~1", "HEAD", "--allow", "unchecked"}).status, 3);
  EXPECT_EQ(diff({"HEAD~1", "HEAD", "--allow", "unchecked,removed"}).status, 0);
  EXPECT_EQ(diff({"HEAD~1", "HEAD", "--allow", "unknown"}).status, 0);
}

TEST_F(Diff, DoesNotPassAFixedFaultUnlessAllowed) {
  EXPECT_EQ(between({{"a.c", "int f(int x) { return 9 / x; }"}}, {{"a.c", "int f(int x) { return x ? 9 / x : 0; }"}},
                    with_fixed_search())
                .status,
            1);
  EXPECT_EQ(diff(with_fixed_search({"HEAD~1", "HEAD", "--allow", "fixed-fault"})).status, 0);
}

TEST_F(Diff, ReportsAChangedFileThatDoesNotCompile) {
  const Answer answer =
      between({{"a.c", kOriginal}, {"windows.c", "#include <windows.h>"}}, {{"a.c", "int f(int x) { return y; }"}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("a.c UNKNOWN"));
  EXPECT_THAT(answer.of(nullptr)["detail"], HasSubstr("a.c:1: use of undeclared identifier 'y'"));
  EXPECT_THAT(answer.report()["removed"], IsEmpty());
  EXPECT_EQ(answer.status, 3);
}

TEST_F(Diff, ReportsWhatItDoesNotCompile) {
  const auto files = [](const std::string& n) {
    return Files{{"a.c", "\n#ifdef WIDE\nint w = " + n + ";\n#endif\n"},
                 {"b.s", n},
                 {"tests/t.c", n},
                 {"Makefile", "CFLAGS = -DN=" + n}};
  };
  const Answer answer = between(files("1"), files("2"));
  EXPECT_EQ(answer.report()["unchecked"],
            nlohmann::json::parse(R"([{"file": "a.c", "line": 3, "reason": "inactive-branch", "edit": 1},
                                      {"file": "b.s", "line": null, "reason": "other-language", "edit": 2}])"));
  EXPECT_THAT(answer.report()["skipped"], ElementsAre("tests/t.c"));
  EXPECT_EQ(answer.of(nullptr)["reason"], "build-file-changed");
  EXPECT_EQ(answer.status, 3);
}

TEST_F(Diff, TakesAnIncludePathInTheCheckoutToMeanEachVersionsOwn) {
  const Answer answer = between(
      {{"a.c", "#include <n.h>\nint f(void) { return N; }"}, {"x/n.h", "#define N 1"}, {"y/n.h", "#define N 5"}},
      {{"x/n.h", "#define N 2"}}, {"--", "-I" + (repository() / "x").string()});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
}

TEST_F(Diff, NarrowsToAFunctionOrAPath) {
  between({{"a.c", kOriginal}, {"sub/b.c", "int g(void) { return 1; }"}},
          {{"a.c", kRefactored}, {"sub/b.c", "int g(void) { return 2; }"}}, {"--function", "f"});
  EXPECT_THAT(diff({"HEAD~1", "HEAD", "--function", "f"}).verdicts(), ElementsAre("f EQUIVALENT"));
  EXPECT_THAT(equiv({"diff", "HEAD~1", "HEAD", "--format", "json", "--path", "."}, "sub").verdicts(),
              ElementsAre("g DIVERGES"));
}

TEST_F(Diff, LeavesUnknownWhatTheTimeoutCutsOff) {
  const Answer answer = between({{"a.c", kOriginal}}, {{"a.c", kBroken}}, {"--timeout", "1e-9"});
  EXPECT_EQ(answer.report()["results"][0]["file"], "a.c");
  EXPECT_EQ(answer.report()["results"][0]["reason"], "timeout");
  EXPECT_EQ(answer.status, 3);
}

TEST_F(Diff, StopsABuildToolAtTheTimeoutAndTakesNoOtherFlags) {
  const Answer answer = between({{"Makefile", "X := $(shell sleep 1000)\nall: a.o\n"}, {"a.c", kOriginal}},
                                {{"a.c", kBroken}}, {"--timeout", "0.5"});
  EXPECT_EQ(answer.report()["results"][0]["reason"], "timeout");
  EXPECT_THAT(answer.report()["notes"], IsEmpty());
  EXPECT_EQ(answer.status, 3);
}

TEST_F(Diff, GivesTheSameVerdictsFromAWarmOrADamagedCache) {
  EXPECT_THAT(between({{"a.c", kOriginal}}, {{"a.c", kBroken}}).verdicts(), ElementsAre("f DIVERGES"));
  EXPECT_THAT(diff().verdicts(), ElementsAre("f DIVERGES"));
  for (const auto& entry : fs::recursive_directory_iterator(path() / "cache/store")) {
    if (entry.is_regular_file()) fs::resize_file(entry.path(), entry.file_size() / 2);
  }
  EXPECT_THAT(diff().verdicts(), ElementsAre("f DIVERGES"));
}

TEST_F(Diff, NamesTheCauseOfEachSetupError) {
  EXPECT_THAT(diff().errors, HasSubstr("cannot open a git repository"));
  commit({{"a.c", kOriginal}});
  const std::map<Arguments, std::string> causes{{{"HEAD~1", "HEAD"}, "'HEAD~1'"},
                                                {{"--function", "ff"}, "function ff"},
                                                {{"--path", "nowhere"}, "path nowhere"},
                                                {{"--budget", "soon"}, "'soon'"},
                                                {{"--allow", "all"}, "all"},
                                                {{"--staged", "HEAD", "HEAD"}, "--staged"},
                                                {{"--", "-fno-such-flag"}, "-fno-such-flag"},
                                                {{"--colour"}, "--colour"}};
  for (const auto& [arguments, cause] : causes) {
    const Answer answer = diff(arguments);
    EXPECT_EQ(answer.status, 2) << cause;
    EXPECT_THAT(answer.errors, HasSubstr(cause));
    EXPECT_EQ(answer.output, "");
  }
}

}  // namespace
}  // namespace equiv::testing
