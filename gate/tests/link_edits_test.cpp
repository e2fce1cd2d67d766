// Edits that change no function's code, and yet change what the linker or the loader does.
#include <gmock/gmock.h>

#include "gate/tests/effort.h"
#include "gate/tests/word_diff.h"

namespace equiv::testing {
namespace {

struct Case {
  std::string name;
  std::string said;  // in the report; empty if the change passes
  Files files;       // one that is empty in a version is not there
};

void PrintTo(const Case& test, std::ostream* out) { *out << test.name; }

class LinkEdits : public ::testing::TestWithParam<Case> {};

TEST_P(LinkEdits, AreReported) {
  const Case& test = GetParam();
  const Workspace workspace;
  for (const Side side : kSides) {
    Files files;
    for (const auto& [path, text] : test.files) {
      fs::remove(workspace.repository() / path);
      if (const std::string version = version_of(text, side); !version.empty()) files.emplace(path, version);
    }
    workspace.commit(files);
  }
  const Answer answer = workspace.diff(with_ample_time({"HEAD~1", "HEAD", "--no-hunt"}));
  EXPECT_EQ(answer.status, test.said.empty() ? 0 : 3) << answer.output;
  EXPECT_THAT(answer.report().dump(), ::testing::HasSubstr(test.said));
}

const std::string kMerged = "keeps one of them";
const std::string kHalf = "inline int scale(int x) { return x / 2; } int f(int x) { return scale(x); }";
const std::string kQuarter =
    "[-static-]{+inline+} int scale(int x) { return x / 4; } int g(int x) { return scale(x); }";
const std::string kOptions = "struct Options { int base = 10; }; int f() { Options o; return o.base; }";
const std::string kCounts = " int next() { static int n; return n ^= 1; }";
const std::string kExport = "[-__attribute__((visibility(\"default\")))-] int f(int x) { return x; }";
const std::string kCallsH = " int h(int x) { return x / 2; } int f(int x) { return h(x); }";
const std::string kLevel = "int level; int f(void) { return level; }";

const std::string kObjects = ": $(patsubst %.c,%.o,$(wildcard *.c))\n";
const std::string kShared = "libp.so" + kObjects + "\t$(CC) -shared -o $@ $^\n";
const std::string kArchive = "libp.a" + kObjects + "\t$(AR) r $@ $^\n";
const std::string kLosesStatic = "[-static-] int half(int x) { return x / 2; } int f(int x) { return half(x); }";
const std::string kHook = " int hook(void) { return 1; }";
const std::string kWeakHook = "__attribute__((weak)) int hook(void) { return 0; } int g(void) { return hook(); }";
const std::string kTwoArchives = "add_library(a a.c)\nadd_library(b b.c)";
const std::string kSine = " double sin(double); double wave(double x) { return sin(x); }";

const std::string kSetsLevel = "extern int level; __attribute__((constructor)) static void set(void) { level = ";
const std::string kTakesId = "int next(); int id = next();";

std::string cmake(const std::string& text) { return "cmake_minimum_required(VERSION 3.16)\nproject(p C CXX)\n" + text; }

// clang-format off
const std::vector<Case> kCases{
    {"InlineTakesAName", kMerged, {{"a.cpp", kHalf}, {"b.cpp", kQuarter}}},
    {"InlineTakesTheNameInAHeader", kMerged,
     {{"a.h", "inline int scale(int x) { return x / 2; }"}, {"a.cpp", "#include \"a.h\"\nint f(int x) { return scale(x); }"}, {"b.cpp", kQuarter}}},
    {"InlineTakesANameInAnotherLibrary", "",
     {{"a.cpp", kHalf}, {"b.cpp", kQuarter}, {"CMakeLists.txt", cmake("add_library(a a.cpp)\nadd_library(b b.cpp)")}}},
    {"InlineIsAnEqualCopy", "",
     {{"a.cpp", kHalf}, {"b.cpp", "[-static-]{+inline+} int scale(int x) { return x / 2; } int g(int x) { return scale(x); }"}}},
    {"EqualCopiesShareState", kMerged,
     {{"a.cpp", "inline" + kCounts + "int f() { return next(); }"}, {"b.cpp", "int g();{+inline" + kCounts + "int h() { return next(); }+}"}}},
    {"OldClashIsLeftAlone", "",
     {{"a.cpp", kHalf}, {"b.cpp", "inline int scale(int x) { return x / 4; } int g(int x) { return scale(x); } {+int h() { return 1; }+}"}}},
    {"OldClashIsEnded", "kept one of them",
     {{"a.cpp", kHalf}, {"b.cpp", "[-inline-]{+static+} int scale(int x) { return x / 4; } int g(int x) { return scale(x); }"}}},
    {"TemplateTakesAName", kMerged,
     {{"a.cpp", "template <class T> T scale(T x) { return x / 2; } int f(int x) { return scale(x); }"},
      {"b.cpp", "{+template <class T> T scale(T x) { return x / 4; }+} int g(int x) { return [-x / 4-]{+scale(x)+}; }"}}},
    {"ImplicitConstructorTakesAName", kMerged,
     {{"a.cpp", kOptions}, {"b.cpp", "[-namespace {-] struct Options { int base = 16; }; [-}-] int g() { Options o; return o.base; }"}}},
    {"ClassInAnUnnamedNamespace", "",
     {{"a.cpp", kOptions}, {"b.cpp", "{+namespace { struct Options { int base = 16; }; }+} int g() { return [-16-]{+Options().base+}; }"}}},
    {"SecondStrongDefinition", "refuses that", {{"a.c", "int h(int x) { return x; }"}, {"b.c", "[-static-]" + kCallsH}}},
    {"OnlyStrongDefinition", "", {{"a.c", "static int h(int x) { return x; } int g(int x) { return h(x); }"}, {"b.c", "[-static-]" + kCallsH}}},
    {"AlternativesBothGrow", "", {{"a.c", "int f(void) { return 1; } {+int g(void) { return 1; }+}"}, {"b.c", "int f(void) { return 2; } {+int g(void) { return 2; }+}"}}},
    {"InlineInC", "no external definition", {{"a.c", "[-static-] inline" + kCallsH}}},
    {"InlineInCWithAnExternalDefinition", "", {{"a.c", "[-static-]{+extern+} inline" + kCallsH}}},
    {"InlineInCThatIsAlwaysInlined", "", {{"a.c", "[-static-] inline __attribute__((always_inline))" + kCallsH}}},
    {"InlineInAHeaderOfC", "no external definition", {{"a.h", "[-static-] inline int h(int x) { return x; }"}, {"a.c", "#include \"a.h\""}}},
    {"InlineInAHeaderOfCIsNew", "", {{"a.h", "int f(void);{+inline int h(int x) { return x; }+}"}, {"a.c", "#include \"a.h\""}}},
    {"InlineInCIsDefinedElsewhere", "",
     {{"h.h", "inline int h(int x) { return x / 2; }"}, {"h.c", "#include \"h.h\"\nextern int h(int);"},
      {"a.c", "{+#include \"h.h\"+}\nint f(int x) { return [-x / 2-]{+h(x)+}; }"}}},
    {"InlineInCLosesItsDefinition", "no external definition",
     {{"api.h", "int f(int);"}, {"src/h.h", "inline int h(int x) { return x / 2; }"}, {"src/h.c", "#include \"h.h\"\n[-extern int h(int);-]"},
      {"src/a.c", "#include \"h.h\"\nint f(int x) { return h(x); }"}, {"equiv.toml", "[files]\npublic-headers = [\"api.h\"]"}}},
    {"HookIsNoLongerWeak", "may define its own", {{"a.h", "void hook(void);"}, {"a.c", "#include \"a.h\"\n[-__attribute__((weak))-] void hook(void) {}"}}},
    {"HookIsMadeWeak", "", {{"a.h", "void hook(void);"}, {"a.c", "#include \"a.h\"\n{+__attribute__((weak))+} void hook(void) {}"}}},
    {"HeaderFunctionIsNoLongerInline", "each file that includes", {{"a.hpp", "[-inline-] int f(int x) { return x; }"}}},
    {"ExportIsLost", "marked for export",
     {{"a.c", kExport}, {"CMakeLists.txt", cmake("set(CMAKE_C_VISIBILITY_PRESET hidden)\nadd_library(p SHARED a.c)")}}},
    {"ExportWasNotNeeded", "", {{"a.c", kExport}, {"CMakeLists.txt", cmake("add_library(p SHARED a.c)")}}},
    {"NewSourcePrints", "uses puts",
     {{"a.c", kLevel}, {"b.c", "{+int puts(const char *); __attribute__((constructor)) static void hello(void) { puts(\"hi\"); }+}"}}},
    {"NewSourceSetsAGlobal", "uses level", {{"a.c", kLevel}, {"b.cpp", "{+extern \"C\" int level; static int done = (level = 3);+}"}}},
    {"RenamePassesAConstructor", "changes places with c.c",
     {{"a.c", kLevel}, {"b.c", "[-" + kSetsLevel + "1; }-]"}, {"c.c", kSetsLevel + "2; }"}, {"z.c", "{+" + kSetsLevel + "1; }+}"}}},
    {"RenameKeepsItsPlace", "",
     {{"a.c", kLevel}, {"b.c", "[-" + kSetsLevel + "1; }-]"}, {"c.c", kSetsLevel + "2; }"}, {"b2.c", "{+" + kSetsLevel + "1; }+}"}}},
    {"RenamePassesAReader", "changes places with c.cpp",
     {{"a.cpp", kCounts}, {"b.cpp", "[-" + kTakesId + "-]"}, {"c.cpp", "extern int id; int copy = id;"}, {"z.cpp", "{+" + kTakesId + "+}"}}},
    {"RenamePassesAStranger", "",
     {{"a.cpp", kCounts}, {"b.cpp", "[-" + kTakesId + "-]"}, {"c.cpp", "int* own = new int;"}, {"z.cpp", "{+" + kTakesId + "+}"}}},
    {"HelperOfASharedLibraryIsExported", "definition of the name replaces it",
     {{"Makefile", kShared}, {"a.c", kLosesStatic}}},
    {"HelperOfAnArchiveIsExported", "clashes with a user's", {{"Makefile", kArchive}, {"a.c", kLosesStatic}}},
    {"HelperOfAProgramsArchiveIsExported", "",
     {{"a.c", kLosesStatic}, {"main.c", "int main(void) { return 0; }"},
      {"CMakeLists.txt", cmake("add_library(a a.c)\nadd_executable(app main.c)\ntarget_link_libraries(app a)\ninstall(TARGETS app)")}}},
    {"AnotherLibraryOutranksAWeakDefinition", "strong in libb.a, weak in liba.a",
     {{"a.c", kWeakHook}, {"b.c", kLevel + "{+" + kHook + "+}"}, {"CMakeLists.txt", cmake(kTwoArchives)}}},
    {"AnotherLibraryStopsOutrankingIt", "strong in libb.a, weak in liba.a",
     {{"a.c", kWeakHook}, {"b.c", "{+__attribute__((weak))+}" + kHook}, {"CMakeLists.txt", cmake(kTwoArchives)}}},
    {"AnotherLibraryAlwaysOutrankedIt", "",
     {{"a.c", kWeakHook + "// [-a-]{+b+}"}, {"b.c", kHook + "{+" + kLevel + "+}"}, {"CMakeLists.txt", cmake(kTwoArchives)}}},
    {"HelperHasANameOfTheCLibrary", "for its users too", {{"a.c", kLevel + "{+ char *dirname(char *p) { return p; }+}"}}},
    {"StaticHelperHasSuchAName", "", {{"a.c", kLevel + "{+ static char *dirname(char *p) { return p; }+}"}}},
    {"HeaderOnlyLibraryGainsASource", "which users must now link",
     {{"a.h", "[-static inline-] int f(void)[- { return 1; }-]{+;+}"}, {"a.c", "{+int f(void) { return 1; }+}"}}},
    {"MembersAreMerged", "linked by all users of a.c",
     {{"Makefile", kArchive}, {"a.c", "int hook(void); int f(void) { return hook(); } {+" + kHook + "+}"}, {"b.c", "[-" + kHook + "-]"}}},
    {"MemberGainsALibrary", "linked by all users of a.c",
     {{"Makefile", kArchive}, {"a.c", kHook + "{+" + kSine + "+}"}, {"b.c", kLevel + "[-" + kSine + "-]"}}},
    {"FunctionChangesItsMember", "",
     {{"Makefile", kArchive}, {"a.c", kLevel + "{+" + kHook + "+}"}, {"b.c", kSine + "[-" + kHook + "-]"}}},
    {"MemberLeavesItsStartUpCode", "brings the start-up code of a.c",
     {{"Makefile", kArchive}, {"a.c", kSetsLevel + "1; } [-" + kLevel + "-]"}, {"b.c", "{+" + kLevel + "+}"}}},
    {"OtherMemberHasAnInlineCopy", "",
     {{"Makefile", "liba.a: a.o b.o\n\tar rcs $@ $^\n"}, {"e.h", "struct E { virtual ~E(); };\n"}, {"a.cpp", "#include \"e.h\"\nE::~E() {}\n"},
      {"b.cpp", "#include \"e.h\"\nint count; int start = ++count;\nvoid f() { {+int unused = 0; +}throw E(); }"}}},
    {"MemberIsSplit", "", {{"Makefile", kArchive}, {"a.c", kHook + "[-" + kSine + "-]"}, {"b.c", "{+" + kSine + "+}"}}},
    {"NewSourceBuildsItsOwnObjects", "",
     {{"a.c", kLevel}, {"b.cpp", "{+#include <iostream>\n#include <vector>\nstatic std::vector<std::string> names{\"a\"}; int g() { return names.size(); }+}"}}},
};
// clang-format on

TEST(LinkEditsOfOneFunction, AreReported) {
  const Workspace workspace;
  for (const Side side : kSides) workspace.commit({{"a.cpp", kHalf}, {"b.cpp", version_of(kQuarter, side)}});
  const Answer answer = workspace.diff(with_ample_time({"HEAD~1", "HEAD", "--no-hunt", "--function", "g"}));
  EXPECT_EQ(answer.status, 3) << answer.output;
  EXPECT_THAT(answer.report().dump(), ::testing::HasSubstr(kMerged));
}

INSTANTIATE_TEST_SUITE_P(, LinkEdits, ::testing::ValuesIn(kCases), [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace equiv::testing
