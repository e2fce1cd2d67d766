#include <gmock/gmock.h>

#include "core/model/obstacle.h"
#include "probe/tests/project.h"

namespace equiv::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Includes, AreInferredFromTheLayout) {
  const Project project(Files{{"src/a.c", "#include <net/url.h>\n#include \"util.h\"\nint f(void) { return A + B; }"},
                              {"include/net/url.h", "#define A 1"},
                              {"src/common/util.h", "#define B 2"},
                              {"tests/util.h", "#error"}});
  EXPECT_TRUE(project.subject("f").literals.integers.contains(3));
}

TEST(Includes, AreNotGuessedWhereTwoHeadersFit) {
  const Files files{{"a.c", "#include \"board.h\"\nint f(void) { return A; }"},
                    {"x/board.h", "#define A 1"},
                    {"y/board.h", "#define A 2"}};
  EXPECT_THAT(Project(files).program().units().front()->error, HasSubstr("a.c:1: 'board.h' file not found"));
  EXPECT_THAT(Project(files, {"-Iy"}).subject("f").literals.integers, ElementsAre(2));
}

TEST(Includes, PreferTheSystemsStandardHeaders) {
  const Project project(
      Files{{"a.c", "#include <stdint.h>\nint32_t f(void) { return 0; }"}, {"compat/stdint.h", "#error"}});
  EXPECT_EQ(project.program().units().front()->error, "");
}

TEST(Flags, ThatClangRejectsAreASetupError) {
  EXPECT_THROW(Project(Files{{"a.c", ""}}, {"-fno-such-flag"}), SetupError);
}

TEST(Units, LeaveOutASourceThatAnotherIncludes) {
  const Project project(Files{{"a.c", "typedef int T;\n#include \"data.c\"\n"}, {"data.c", "T f(void) { return 1; }"}});
  EXPECT_EQ(project.program().units().size(), 1);
  EXPECT_EQ(project.subject("f").function.file, "data.c");
}

TEST(Functions, ArePublicWhenOutsideCodeCanNameThem) {
  const Project project(Files{{"a.cpp", R"(#include "a.hpp"
    namespace n { int open() { return 0; } namespace detail { int helper() { return 0; } } }
    namespace { int anonymous() { return 0; } }
    static int local() { return 0; }
    class C { int secret() { return 0; } public: int shown() { return 0; } };)"},
                              {"a.hpp", "static inline int in_header() { return 0; }"}});
  for (const char* name : {"n::open", "C::shown", "in_header"})
    EXPECT_TRUE(project.subject(name).function.is_public) << name;
  for (const char* name : {"n::detail::helper", "anonymous", "local", "C::secret"}) {
    EXPECT_FALSE(project.subject(name).function.is_public) << name;
  }
}

TEST(Subjects, TellSystemSymbolsFromUndefinedOnes) {
  const Subject subject =
      Project(Files{{"a.c", "#include <stdlib.h>\nint beep(int); int f(char *s) { return beep(atoi(s)); }"}})
          .subject("f");
  EXPECT_THAT(subject.system_symbols, ElementsAre("atoi"));
  EXPECT_THAT(subject.undefined_symbols, ElementsAre("beep"));
}

TEST(Subjects, NameASymbolThatTwoFilesDefineDifferently) {
  const Project project(Files{{"a.c", "int g(void); int f(void) { return g(); }"},
                              {"x.c", "int g(void) { return 1; }"},
                              {"y.c", "int g(void) { return 2; }"}});
  EXPECT_THAT(project.subject("f").ambiguous_symbols, ElementsAre("g"));
}

TEST(Subjects, KnowOfAnOverflowThatClangFolded) {
  const Project project(
      Files{{"a.c", "int f(void) { static const int k = 2147483647 + 1; return k; }\nint g(void) { return 1; }"}});
  EXPECT_TRUE(project.subject("f").has_folded_fault);
  EXPECT_FALSE(project.subject("g").has_folded_fault);
}

TEST(Subjects, CountWhatCalleesInOtherFilesDoWithAPointer) {
  const Project project(Files{{"a.c", "int g(const char *); int f(const char *s) { return g(s); }"},
                              {"b.c", "int g(const char *s) { int n = 0; if (s) while (s[n]) n++; return n; }"}});
  const PointerUse use = project.subject("f").function.parameters.at(0).use;
  EXPECT_TRUE(use.has(Use::Scanned) && use.has(Use::NullTested));
  EXPECT_FALSE(use.has(Use::Written) || use.has(Use::Escapes));
}

}  // namespace
}  // namespace equiv::testing
