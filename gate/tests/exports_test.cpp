// A caller that was written against the header has to link, and to compute with what it gets back as it did.
#include <gmock/gmock.h>

#include "gate/tests/effort.h"
#include "gate/tests/word_diff.h"

namespace equiv::testing {
namespace {

struct Case {
  std::string name;
  std::string list;  // of the report, which has one entry; empty if the change passes
  std::string header;
  std::string source;
  std::string file = "lib.cpp";
};

void PrintTo(const Case& test, std::ostream* out) { *out << test.name; }

class Exports : public ::testing::TestWithParam<Case> {};

TEST_P(Exports, AreKept) {
  const Case& test = GetParam();
  const Workspace workspace;
  for (const Side side : kSides)
    workspace.commit({{"lib.h", version_of(test.header, side)}, {test.file, version_of(test.source, side)}});
  const Answer answer = workspace.diff(with_ample_time({"HEAD~1", "HEAD", "--no-hunt"}));
  EXPECT_EQ(answer.status, test.list.empty() ? 0 : 3) << answer.output;
  if (!test.list.empty()) EXPECT_EQ(answer.report()[test.list].size(), 1) << answer.output;
}

const std::string kInclude = "#include \"lib.h\"\n";
const std::string kPoint = "struct P { int x, y; }; ";
const std::string kTemplate = kInclude + "template <class T> T f(T x) { return x; } template int f<int>(int);";

// clang-format off
const std::vector<Case> kCases{
    {"DefinitionDrifts", "removed", "int f(int *p);", kInclude + "int f({+const +}int *p) { return *p; }"},
    {"BothMoveTogether", "", "int f({+const +}int *p);", kInclude + "int f({+const +}int *p) { return *p; }"},
    {"ExternCIsLost", "removed", "extern \"C\" int f(int);", "[-" + kInclude + "-]int f(int x) { return x; }"},
    {"MadeInlineInASource", "removed", "struct S { int v; int f() const; };",
     kInclude + "{+inline +}int S::f() const { return v; } int g(S s) { return s.f(); }"},
    {"MadeInlineInTheHeader", "", "struct S { int v; int f() const[-;-]{+ { return v; }+} };",
     kInclude + "[-int S::f() const { return v; }-] int g(S s) { return s.f(); }"},
    {"InstantiationDropped", "removed", "template <class T> T f(T);", kTemplate + "[-template long f<long>(long);-]"},
    {"ParameterWidened", "changed", "int f(unsigned{+ long+});", kInclude + "int f(unsigned{+ long+} x) { return x > 9; }", "lib.c"},
    {"ParameterWidenedWithNoHeader", "changed", "", "int f([-int-]{+long+} x) { return x > 9; }", "lib.c"},
    {"FlagMadeANumber", "changed", "int f([-bool-]{+int+});", kInclude + "int f([-bool-]{+int+} x) { return x; }"},
    {"ParameterKeepsItsWidth", "", "int f(long{+ long+});", kInclude + "int f(long{+ long+} x) { return x > 9; }", "lib.c"},
    {"ParameterNarrowed", "", "int f([-long-]{+int+});", kInclude + "int f([-long-]{+int+} x) { return x & 1; }", "lib.c"},
    {"NumberMadeAReference", "changed", "int f(const int{+&+});", kInclude + "int f(const int{+&+} x) { return x; }"},
    {"StructMadeAReference", "", kPoint + "int f(const P{+&+});", kInclude + "int f(const P{+&+} p) { return p.x; }"},
    {"StructThatACallbackCanChange", "changed", kPoint + "int f(const P{+&+}, void (*)());",
     kInclude + "int f(const P{+&+} p, void (*tell)()) { tell(); return p.x; }"},
    {"ConstructorDefaultedInTheSource", "", "struct S { S(); int n = 1; };", kInclude + "S::S() [-{}-]{+= default;+}"},
    {"ConstructorDefaultedInTheHeader", "", "struct S { S(){+ = default+}; int n{+ = 1+}; };", kInclude + "[-S::S() : n(1) {}-]"},
    {"ConstructorDefaultedWithAnotherValue", "changed", "class S { int n{+ = 2+}; public: S(){+ = default+}; };", kInclude + "[-S::S() : n(1) {}-]"},
    {"DestructorDefaultedInTheHeader", "", "struct S { virtual ~S(){+ = default+}; };", kInclude + "[-S::~S() {}-]"},
    {"ResultMadeUnsigned", "changed", "[-int-]{+unsigned+} f(unsigned char);",
     kInclude + "[-int-]{+unsigned+} f(unsigned char x) { return x; }", "lib.c"},
    {"ResultWidened", "changed", "[-int-]{+long+} f(unsigned char);",
     kInclude + "[-int-]{+long+} f(unsigned char x) { return x; }", "lib.c"},
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(, Exports, ::testing::ValuesIn(kCases), [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace equiv::testing
