// Versions in different languages: C against C++, and LLVM IR against either or against itself.
#include <gmock/gmock.h>

#include "core/system/toolchain.h"
#include "gate/tests/effort.h"
#include "gate/tests/fixture.h"

namespace equiv::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

class Port : public ::testing::Test, protected Workspace {
 protected:
  Answer check(const Files& files, const Arguments& arguments) const {
    write_files(repository(), files);
    Arguments all{"check", "--format", "json"};
    append(all, arguments);
    return equiv(all);
  }

  void emit_ir(const std::string& source, const std::string& level, const std::string& file) const {
    ASSERT_TRUE(run({.arguments = {toolchain::clang(), "-x", "c", level, "-g", file.ends_with(".ll") ? "-S" : "-c",
                                   "-emit-llvm", "-o", repository() / file, "-"},
                     .input = source})
                    .succeeded());
  }
};

TEST_F(Port, PairsCWithCxxByNameAndItsTypesByNameOrPlace) {
  const Answer answer = check({{"old.c", R"(
      struct point { int x, y; };
      enum colour { RED, GREEN };
      int mangled(int x) { return x / 2; }
      int linked(unsigned x) { return x % 2; }
      _Bool negate(_Bool b) { return !b; }
      int scoped(int x) { return x > 3; }
      int lib_clamp(int x) { return x < 0 ? 0 : x; }
      int overloaded(int x) { return x ^ 1; }
      int mix(const struct point *p) { return p->x ^ p->y; }
      int is_green(enum colour c) { return c == GREEN; }
      int letter_size(void) { return sizeof 'a'; })"},
                               {"new.cpp", R"(
      struct Point { int across, down; };
      enum class Colour { Red, Green };
      int mangled(int x) { return x / 2; }
      extern "C" int linked(unsigned x) { return x & 1; }
      bool negate(bool b) { return b ? false : true; }
      namespace lib { int scoped(int x) { return x >= 4; } int clamp(int x) { return x > 0 ? x : 0; } }
      int overloaded(int x) { return 1 ^ x; }
      long overloaded(long x) { return x; }
      int mix(const Point &p) { return p.down ^ p.across; }
      int is_green(Colour c) { return Colour::Green == c; }
      int letter_size() { return sizeof 'a'; })"}},
                              {"old.c", "new.cpp", "--no-hunt"});
  EXPECT_THAT(answer.verdicts(),
              UnorderedElementsAre("letter_size DIVERGES", "mangled EQUIVALENT", "linked EQUIVALENT",
                                   "negate EQUIVALENT", "lib::scoped EQUIVALENT", "lib::clamp EQUIVALENT",
                                   "overloaded EQUIVALENT", "mix EQUIVALENT", "is_green EQUIVALENT"));
  EXPECT_THAT(answer.report()["removed"], IsEmpty());
}

TEST_F(Port, LeavesAnAmbiguousNameToTheUser) {
  const Files files{{"old.c", "int f(int x) { return x > 3; }"},
                    {"new.cpp",
                     "namespace a { int f(int x) { return x >= 4; } }\n"
                     "namespace b { int f(int x) { return x >= 5; } }"}};
  EXPECT_THAT(check(files, {"old.c", "new.cpp"}).report()["removed"], SizeIs(1));
  EXPECT_EQ(check(files, {"old.c", "new.cpp", "--function", "f", "--new-function", "a::f"}).status, 0);
}

TEST_F(Port, NeverGivesNullToAReference) {
  const Files files{{"a.c", "int f(const int *p) { return p ? *p : -1; }"},
                    {"b.cpp", "int f(const int &p) { return p; }"}};
  EXPECT_NE(check(files, with_fixed_search({"a.c", "b.cpp"})).of("f")["verdict"], "DIVERGES");
  EXPECT_NE(check(files, with_fixed_search({"b.cpp", "a.c"})).of("f")["verdict"], "DIVERGES");
}

const std::string kLibrary = R"(
    struct pair { int a, b; };
    struct big { long a, b, c; };
    int total;
    static int low(int x) { return x & 3; }
    int add(int a, int b) { return a + b; }
    int larger(int a, int b) { return a > b ? a : b; }
    _Bool is_odd(unsigned char c) { return c % 2; }
    unsigned guarded(unsigned x, unsigned n) { return n < 32 ? x << n : 0; }
    struct pair flip(struct pair p) { return (struct pair){p.b, p.a}; }
    long second(struct big b) { return b.b; }
    int get(const int *p) { return p ? *p : -1; }
    void keep(int x) { total = low(x); })";

TEST_F(Port, SourceIsEquivalentToItsOwnIrAndTheCertificateVerifies) {
  emit_ir(kLibrary, "-O0", "plain.ll");
  emit_ir(kLibrary, "-O2", "optimised.bc");
  for (const Arguments& sides : {Arguments{"lib.c", "plain.ll"}, Arguments{"optimised.bc", "lib.c"}}) {
    const Answer answer = check({{"lib.c", kLibrary}}, {sides[0], sides[1], "--no-hunt"});
    EXPECT_THAT(answer.verdicts(), AllOf(SizeIs(8), Each(EndsWith(" EQUIVALENT")))) << answer.output;
    EXPECT_EQ(answer.status, 0);
    const Answer verified = equiv({"verify", answer.of("flip")["certificate"]});
    EXPECT_EQ(verified.status, 0) << verified.output;
  }
}

TEST_F(Port, IrThatIsWrittenByHandIsProvedOrReplayed) {
  const Answer answer = check({{"old.c", R"(
      int above(int x) { return x > 9; }
      unsigned twice(unsigned x) { return 2 * x; }
      unsigned next(unsigned x) { return x + 1; }
      int last(const char *s) { int c = 0; while (*s) c = *s++; return c; }
      int wide(int x) { return x; })"},
                               {"new.ll", R"(
      define i32 @above(i32 %x) {
        %c = icmp sge i32 %x, 9
        %r = zext i1 %c to i32
        ret i32 %r
      }
      define i32 @_ZN4port5twice17h0123456789abcdefE(i32 %x) {
        %r = shl i32 %x, 1
        ret i32 %r
      }
      define i32 @next(i32 %x) {
        %r = add nsw i32 %x, 1
        ret i32 %r
      }
      define i32 @last(ptr %s) {
        %c = load i8, ptr %s
        %r = sext i8 %c to i32
        ret i32 %r
      }
      define i64 @wide(i64 %x) { ret i64 %x })"}},
                              {"old.c", "new.ll"});
  EXPECT_EQ(answer.of("above")["witnesses"][0]["input"], "x = 9");
  EXPECT_EQ(answer.of("port::twice")["verdict"], "EQUIVALENT");
  EXPECT_EQ(answer.of("next")["kind"], "new-fault");
  EXPECT_EQ(answer.of("last")["kind"], "result");
  EXPECT_EQ(answer.of("wide")["detail"], "its lowered type is i32 (i32) in old.c, but i64 (i64) in new.ll");
}

TEST_F(Port, AFaultThatIrMayHaveLostIsNoDivergence) {
  const std::string source = "int grows(int a) { return a + 1 > a; }";
  emit_ir(source, "-O2", "lib.ll");
  for (const Arguments& sides : {Arguments{"lib.c", "lib.ll"}, Arguments{"lib.ll", "lib.c"}}) {
    const json result = check({{"lib.c", source}}, {sides[0], sides[1], "--no-hunt"}).of("grows");
    EXPECT_EQ(result["verdict"], "UNKNOWN");
    EXPECT_THAT(result["detail"].get<std::string>(), HasSubstr("may have lost that fault"));
  }
}

TEST_F(Port, IrAgainstIrTakesItsShapesFromItsTypes) {
  const auto module = [](const std::string& beyond, const std::string& eighth, const std::string& load) {
    return R"(
      define i32 @shift(i32 %x, i32 %n) {
        %s = shl i32 %x, %n
        %small = icmp ult i32 %n, 32
        %r = select i1 %small, i32 %s, i32 )" +
           beyond + "\nret i32 %r }\ndefine i32 @eighth(i32 %x) { %r = " + eighth +
           "\nret i32 %r }\ndefine i32 @same(ptr %p) { %r = load i32, ptr %p\nret i32 %r }\n"
           "define i32 @other(ptr %p) { " +
           load + "\nret i32 %r }";
  };
  const Answer answer =
      check({{"old.ll", module("0", "udiv i32 %x, 8", "%r = load i32, ptr %p")},
             {"new.ll", module("1", "lshr i32 %x, 3", "%q = getelementptr i32, ptr %p, i64 1\n%r = load i32, ptr %q")}},
            {"old.ll", "new.ll", "--all", "--no-hunt"});
  // Both shift too far wherever they differ, and neither uses that result.
  EXPECT_THAT(answer.verdicts(),
              UnorderedElementsAre("shift DIVERGES", "eighth EQUIVALENT", "same EQUIVALENT", "other UNKNOWN"));
}

TEST_F(Port, BadIrIsASetUpError) {
  emit_ir(kLibrary, "-O0", "whole.bc");
  const std::string bitcode = read_file(repository() / "whole.bc").value();
  const std::vector<std::array<std::string, 3>> cases{
      {"a.ll", "define i32 @f( {", "line 1"},
      {"a.ll", "define i32 @f() { %a = add i32 %b, 1\n%b = add i32 1, 1\nret i32 %a }", "does not dominate"},
      {"a.ll", "define i1 @f(i32 %x) { %r = icmp samesign ult i32 %x, 1\nret i1 %r }", "from a later LLVM"},
      {"a.bc", bitcode.substr(0, bitcode.size() / 8 * 4), "malformed"},
      {"a.ll", "target triple = \"wasm32-unknown-unknown\"\ndefine void @f() { ret void }", "is IR for wasm32"},
  };
  for (const auto& [file, text, complaint] : cases) {
    const Answer answer = check({{"old.c", "void f(void) {}"}, {file, text}}, {"old.c", file});
    EXPECT_EQ(answer.status, 2) << complaint;
    EXPECT_THAT(answer.errors, HasSubstr(complaint));
  }
}

}  // namespace
}  // namespace equiv::testing
