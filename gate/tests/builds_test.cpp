// Each version is judged under its own flags, wherever they come from.
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using Builds = History;
using nlohmann::json;

const std::string kLimit = "int f(void) { return LIMIT; }\n";
// The same function only where N is a power of two.
const std::string kModulo = "#ifndef N\n#define N 10\n#endif\nunsigned f(unsigned x) { return x % N; }\n";
const std::string kMask = "#ifndef N\n#define N 10\n#endif\nunsigned f(unsigned x) { return x & (N - 1); }\n";

std::string cmake(const std::string& rest) { return "cmake_minimum_required(VERSION 3.16)\nproject(p C)\n" + rest; }
std::string cmake_with(const std::string& definition) {
  return cmake("add_library(p a.c)\ntarget_compile_definitions(p PRIVATE " + definition + ")\n");
}
std::string make_with(const std::string& flags) { return "libp.a: a.o\n\tar r $@ $^\nCFLAGS = " + flags + "\n"; }
std::string database_with(const std::string& flags) {
  return R"([{"directory": "/elsewhere", "file": "a.c", "command": "ccache cc -c a.c )" + flags + "\"}]";
}

struct System {
  std::string name;
  std::string file;
  std::function<std::string(const std::string&)> defining;
};

const std::vector<System> kSystems{
    {"cmake", "CMakeLists.txt", cmake_with},
    {"make", "Makefile", [](const std::string& macro) { return make_with("-D" + macro); }},
    {"meson", "meson.build",
     [](const std::string& macro) { return "project('p', 'c')\nlibrary('p', 'a.c', c_args: '-D" + macro + "')\n"; }},
    {"compile-commands", "compile_commands.json", [](const std::string& macro) { return database_with("-D" + macro); }},
    {"layout", "equiv.toml", [](const std::string& macro) { return "[build]\nflags = ['-D" + macro + "']\n"; }}};

class EachBuild : public History, public ::testing::WithParamInterface<System> {};

TEST_P(EachBuild, MakesAChangeOfADefinitionAlone) {
  const auto& [name, file, defining] = GetParam();
  const Answer answer = between({{"a.c", kLimit}, {file, defining("LIMIT=1")}}, {{file, defining("LIMIT=2")}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
  EXPECT_EQ(answer.of("f")["cause"]["name"], "LIMIT");
  EXPECT_EQ(answer.report()["build"]["new"], name);
}

INSTANTIATE_TEST_SUITE_P(, EachBuild, ::testing::ValuesIn(kSystems));

TEST_F(Builds, OutrankOneAnotherInOrder) {
  between({{"a.c", kModulo}, {"Makefile", make_with("-DN=3")}, {"CMakeLists.txt", cmake_with("N=8")}},
          {{"a.c", kMask}});
  EXPECT_THAT(diff().verdicts(), ElementsAre("f EQUIVALENT"));
  write_files(repository(), {{"build/compile_commands.json", database_with("-DN=5")}});
  EXPECT_THAT(diff().verdicts(), ElementsAre("f DIVERGES"));
  write_files(repository(), {{"equiv.toml", "build.flags = ['-DN=4']"}});
  EXPECT_THAT(diff().verdicts(), ElementsAre("f EQUIVALENT"));
  EXPECT_THAT(diff({"HEAD~1", "HEAD", "--", "-DN=6"}).verdicts(), ElementsAre("f DIVERGES"));
}

TEST_F(Builds, DoNotTrustADatabaseThatPredatesTheChange) {
  const Answer answer = between(
      {{"a.c", kLimit}, {"Makefile", make_with("-DLIMIT=1")}, {"compile_commands.json", database_with("-DLIMIT=2")}},
      {{"Makefile", make_with("-DLIMIT=2")}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
}

TEST_F(Builds, LendADatabasesFlagsToASourceThatItPredates) {
  const Answer answer = between({{"old.c", kModulo}, {"compile_commands.json", database_with("-DN=8")}, {"a.c", ""}},
                                {{"a.c", kMask}}, {}, {"old.c"});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f EQUIVALENT"));
}

TEST_F(Builds, FollowAGeneratedHeaderToTheFileThatFeedsIt) {
  const Answer answer =
      between({{"a.c", "#include \"config.h\"\n" + kLimit},
               {"config.h.in", "#define LIMIT @limit@\n"},
               {"LIMIT", "1"},
               {"CMakeLists.txt", cmake("file(READ LIMIT limit)\nconfigure_file(config.h.in config.h)\n"
                                        "add_library(p a.c)\ninclude_directories(${CMAKE_BINARY_DIR})\n")}},
              {{"LIMIT", "2"}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
  EXPECT_EQ(git({"status", "--short", "--ignored"}), "");
}

TEST_F(Builds, PassAChangeOfWarningsAndListWhatOnlyGccKnows) {
  const Answer answer = between({{"a.c", kModulo}, {"Makefile", make_with("-fconserve-stack")}},
                                {{"Makefile", make_with("-fconserve-stack -Wall -g")}});
  EXPECT_EQ(answer.status, 0);
  EXPECT_THAT(answer.report()["build"]["dropped_flags"], ElementsAre("-fconserve-stack"));
}

TEST_F(Builds, GiveNoVerdictUnderAFlagThatCannotBeKept) {
  const Answer answer =
      between({{"a.c", kModulo}, {"Makefile", make_with("-DN=8 -fsingle-precision-constant")}}, {{"a.c", kMask}});
  EXPECT_EQ(answer.of("f")["reason"], "unsupported-flag");
  write_files(repository(), {{"equiv.toml", "build.drop-flags = ['-fsingle-precision-constant']"}});
  EXPECT_THAT(diff().verdicts(), ElementsAre("f EQUIVALENT"));
}

TEST_F(Builds, DoNotPassCodeThatIsTheSameOnlyWithoutSuchAFlag) {
  const Answer answer =
      between({{"a.c", "double f(void) { return 0.1; }"}, {"Makefile", make_with("-fsingle-precision-constant")}},
              {{"a.c", "double f(void) { return 0.1L; }"}});
  EXPECT_EQ(answer.of(nullptr)["reason"], "unsupported-flag");
}

TEST_F(Builds, CountSuchAFlagAsAChange) {
  EXPECT_THAT(between({{"a.c", kModulo}, {"Makefile", make_with("")}}, {{"Makefile", make_with("-m32")}}).verdicts(),
              Contains("f UNKNOWN"));
}

TEST_F(Builds, GiveNoVerdictThatAnUnreadableOneCouldOverturn) {
  const std::string other = "int g(int x) { return x; }";
  const Answer answer = between(
      {{"a.c", kModulo}, {"b.c", other}, {"CMakeLists.txt", cmake_with("N=8") + "find_package(Absent REQUIRED)"}},
      {{"a.c", kMask}, {"b.c", "int g(int x) { return 0; }"}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("g DIVERGES", "f UNKNOWN"));
  EXPECT_EQ(answer.of("f")["reason"], "build-unreadable");
  EXPECT_THAT(answer.of("f")["detail"], HasSubstr("Absent"));
}

TEST_F(Builds, AreNotReadForAChangeThatCannotConcernThem) {
  const Answer answer = between({{"a.c", kLimit}, {"CMakeLists.txt", "install(FILES README.md)\nbroken("}},
                                {{"README.md", "a"}, {"data.json", "1"}});
  EXPECT_EQ(answer.report()["build"], nullptr);
  EXPECT_EQ(answer.status, 0);
}

TEST_F(Builds, ReportAChangedFlagInTheSystemThatWasNotUsed) {
  between({{"a.c", kLimit}, {"CMakeLists.txt", cmake_with("LIMIT=1")}, {"Makefile", make_with("-DLIMIT=1")}},
          {{"Makefile", make_with("-DLIMIT=1 -Wall")}});
  EXPECT_EQ(diff().status, 0);
  commit({{"Makefile", make_with("-DLIMIT=2")}});
  EXPECT_THAT(diff().verdicts(), ElementsAre("Makefile UNKNOWN"));
}

TEST_F(Builds, LeaveUncheckedASourceThatTheyDoNotCompile) {
  const Answer answer = between({{"a.c", ""}, {"b.c", kModulo}, {"Makefile", make_with("-DN=8")}}, {{"b.c", kMask}});
  EXPECT_EQ(answer.report()["unchecked"],
            json::parse(R"([{"file": "b.c", "line": null, "reason": "outside-build", "edit": 0}])"));
  write_files(repository(), {{"equiv.toml", "files.include = ['b.c']"}});
  EXPECT_THAT(diff().verdicts(), ElementsAre("f EQUIVALENT"));
}

TEST_F(Builds, JudgeEachWayInWhichASourceIsCompiled) {
  const std::string two = cmake_with("N=8") + "add_library(q a.c)\ntarget_compile_definitions(q PRIVATE N=6)\n";
  EXPECT_THAT(between({{"a.c", kModulo}, {"CMakeLists.txt", two}}, {{"a.c", kMask}}).verdicts(),
              ElementsAre("f DIVERGES", "f EQUIVALENT"));
}

TEST_F(Builds, DecideWhichDefinitionIsLinked) {
  const std::string lists = cmake("add_library(p a.c weak.c contrib/strong.c)");
  const Answer answer = between({{"a.c", "int h(void); int f(void) { return h(); }"},
                                 {"weak.c", "__attribute__((weak)) int h(void) { return 0; }"},
                                 {"contrib/strong.c", "int h(void) { return 1; }"},
                                 {"CMakeLists.txt", lists}},
                                {{"a.c", "int f(void) { return 0; }"}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
}

TEST_F(Builds, OutrankTheNameOfAFolder) {
  const Answer answer =
      between({{"src/testing/a.c", kModulo}, {"CMakeLists.txt", cmake("add_library(p src/testing/a.c)")}},
              {{"src/testing/a.c", kMask}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
}

TEST_F(Builds, AreReadAgainWhenAnInputBehindAWildcardChanges) {
  const Answer answer = between({{"a.c", kLimit},
                                 {"conf/x.conf", "L = 1"},
                                 {"Makefile", make_with("-DLIMIT=$(L)") + "include $(wildcard conf/*.conf)"}},
                                {{"conf/x.conf", "L = 2"}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
}

TEST_F(Builds, DoNotTrustADatabaseOfALaterCommit) {
  between({{"a.c", kModulo}, {"Makefile", make_with("-DN=8")}}, {{"a.c", kMask}});
  write_files(repository(),
              {{"Makefile", make_with("-DN=6")}, {"build/compile_commands.json", database_with("-DN=6")}});
  EXPECT_THAT(diff().verdicts(), ElementsAre("f EQUIVALENT"));
}

TEST_F(Builds, LeaveUncheckedADefinitionThatOnlyAnotherConfigurationHas) {
  const auto lists = [](const std::string& n) { return cmake_with("$<$<CONFIG:MinSizeRel>:N=" + n + ">"); };
  const Answer answer = between({{"a.c", kModulo}, {"CMakeLists.txt", lists("5")}}, {{"CMakeLists.txt", lists("6")}});
  EXPECT_EQ(answer.report()["unchecked"],
            json::parse(R"([{"file": "CMakeLists.txt", "line": 4, "reason": "inactive-branch", "edit": 0}])"));
  write_files(repository(), {{"equiv.toml", "build.options = ['-DCMAKE_BUILD_TYPE=MinSizeRel']"}});
  EXPECT_THAT(diff().verdicts(), ElementsAre("f DIVERGES"));
  write_files(repository(), {{"equiv.toml", "build.options = ['-DMISTYPED=ON']"}});
  EXPECT_THAT(diff().errors, HasSubstr("no option MISTYPED"));
}

TEST_F(Builds, ThatAreNeverRunStillCastDoubt) {
  EXPECT_EQ(between({{"a.c", kModulo}, {"Makefile.am", "AM_CPPFLAGS = -DN=8"}}, {{"a.c", kMask}}).of("f")["reason"],
            "build-unreadable");
}

TEST_F(Builds, ThatLackAnIncludedMakefileAreUnreadable) {
  const Answer answer = between({{"a.c", kModulo},
                                 {"Makefile", make_with("") + "include config.mk"},
                                 {"configure", "echo CFLAGS=-DN=8 >config.mk"}},
                                {{"a.c", kMask}});
  EXPECT_THAT(answer.of("f")["detail"], HasSubstr("config.mk"));
}

TEST_F(Builds, PassAnEditToAnotherSystemThatSetsNoFlag) {
  EXPECT_EQ(between({{"a.c", kModulo}, {"CMakeLists.txt", cmake_with("N=8")}, {"BUILD.bazel", ""}},
                    {{"BUILD.bazel", "licenses(['notice'])"}})
                .status,
            0);
}

TEST_F(Builds, GiveAHeaderOnlyLibraryTheFlagsThatItsTestsShare) {
  const Answer answer =
      between({{"a.h", kModulo},
               {"tests/s.c", ""},
               {"tests/t.c", ""},
               {"Makefile", "CFLAGS = -DN=8\nall: tests/s.o tests/t.o\ntests/s.o: CFLAGS += -Dunsigned=broken"}},
              {{"a.h", kMask}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f EQUIVALENT"));
}

TEST_F(Builds, GiveAHeaderTheDefinitionsThatOnlyItsUsersGet) {
  const auto lists = [](const std::string& n) {
    return cmake("add_library(p a.c)\ntarget_compile_definitions(p INTERFACE N=" + n + ")");
  };
  const std::string header = "#ifndef N\n#define N 1\n#endif\nstatic inline int g(void) { return N; }";
  const Answer answer = between({{"a.h", header}, {"a.c", "#include \"a.h\""}, {"CMakeLists.txt", lists("5")}},
                                {{"CMakeLists.txt", lists("6")}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("g DIVERGES"));
}

TEST_F(Builds, FindASourceThatOnlyALaterGoalCompiles) {
  const Answer answer =
      between({{"a.c", ""}, {"b.c", kModulo}, {"Makefile", make_with("-DN=8") + "all: libp.a b.o"}}, {{"b.c", kMask}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f EQUIVALENT"));
}

TEST_F(Builds, PassAnUntrackedDatabase) {
  commit({{"a.c", kModulo}});
  write_files(repository(), {{"compile_commands.json", database_with("-DN=8")}});
  EXPECT_EQ(diff({}).status, 0);
}

TEST_F(Builds, ReportAChangedPreset) {
  const auto presets = [](const std::string& n) {
    return R"({"configurePresets": [{"name": "p", "cacheVariables": {"N": ")" + n + R"("}}]})";
  };
  EXPECT_THAT(between({{"a.c", kModulo}, {"CMakeLists.txt", cmake_with("N=8")}, {"CMakePresets.json", presets("5")}},
                      {{"CMakePresets.json", presets("6")}})
                  .verdicts(),
              ElementsAre("CMakePresets.json UNKNOWN"));
}

TEST_F(Builds, SayThatADatabaseFitsNoSource) {
  const Answer answer = between({{"b.c", kModulo}, {"compile_commands.json", database_with("")}}, {{"b.c", kMask}});
  EXPECT_THAT(answer.report()["notes"], Contains(HasSubstr("none of the project's sources")));
}

TEST_F(Builds, GiveAHeaderOnlyLibraryTheFlagsOfItsUsers) {
  const std::string lists = cmake("add_library(p INTERFACE)\ntarget_compile_definitions(p INTERFACE N=8)\n");
  EXPECT_THAT(between({{"a.h", kModulo}, {"CMakeLists.txt", lists}}, {{"a.h", kMask}}).verdicts(),
              ElementsAre("f EQUIVALENT"));
}

}  // namespace
}  // namespace equiv::testing
