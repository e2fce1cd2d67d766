// What the probe admits, what it says blocks the rest, and that the gate then does as it said.
#include "gate/eligibility/eligibility.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "gate/changes/api_functions.h"
#include "gate/judging/judge.h"
#include "gate/tests/fixture.h"
#include "harness/fuzzing/fuzzer.h"

namespace equiv::testing {
namespace {

using gate::Engine;
using Strings = std::vector<std::string>;

const gate::Settings kSettings{.jobs = 2};

Strings in_words(const std::vector<gate::Blocker>& blockers) {
  Strings words;
  for (const auto& [obstacle, about] : blockers)
    words.push_back(fmt::format("{}: {}", name_of(obstacle.reason), about));
  return words;
}

struct BlockerRow {
  std::string name;
  std::string source;
  Strings fuzz;
  Strings prove;
  std::string function = "f";
};

const BlockerRow kBlockerRows[] = {
    {"None", "int f(int x, const int *y) { return x < *y; }", {}, {}},
    {"EachParameterAndTheResult",
     "union U { int i; }; struct H; int use(H *h) { return h != 0; }\n"
     "long double f(U u, int n, int (*g)(int, ...), H *h, U v) { return g(u.i + n + v.i) + use(h); }",
     {"unsupported-type: U", "unsupported-type: function pointer", "needs-object: H", "unsupported-type: long double"}},
    {"KindAndParameters",
     "class A { A(); int n; public: int f(long double x, ...) { return x + n; } };",
     {"needs-object: A", "unsupported-function: variable arguments", "unsupported-type: long double"},
     {},
     "A::f"},
    {"Template",
     "template <class T> int f(T x) { return x.odd(); }",
     {"unsupported-function: template"},
     {"unsupported-function: template"}},
    {"Operator", "struct P { int x; }; bool operator<(P a, P b) { return a.x < b.x; }", {}, {}, "operator<"},
    {"ProtectedMember",
     "class A { protected: int f(int x) { return x; } };",
     {"unsupported-function: protected member"},
     {},
     "A::f"},
    {"Callback", "int f(int (*g)(int)) { return g(1); }", {}, {}},
    {"BufferKeepsItsLength",
     "int f(const unsigned char *data, unsigned long size, long double x) { return size ? data[size - 1] + x : 0; }",
     {"unsupported-type: long double"}},
    {"LoopsCallsAndVolatiles",
     "int g(int); int f(const char *s) { volatile int x = 1; while (*s) x = g(*s++); return x; }"},
    {"JumpIntoALoop",
     "int f(int n) { if (n & 1) goto in; while (n > 9) { n /= 2; in: n -= 3; } return n; }",
     {},
     {"no-proof: it jumps into the middle of a loop"}},
    {"RoundingMode",
     "#include <cfenv>\ndouble f(double x) { std::fesetround(FE_UPWARD); return x / 3; }",
     {},
     {"no-proof: it may change how floats are rounded"}},
};

class Blockers : public ::testing::TestWithParam<BlockerRow> {};

TEST_P(Blockers, AreAllFound) {
  const BlockerRow& row = GetParam();
  const gate::BlockerList found =
      blockers_of(Project({{"a.cpp", row.source}}).subject(row.function), {}, kSettings.engines);

  EXPECT_THAT(in_words(found.fuzz), ::testing::UnorderedElementsAreArray(row.fuzz));
  EXPECT_THAT(in_words(found.prove), ::testing::UnorderedElementsAreArray(row.prove));
}

INSTANTIATE_TEST_SUITE_P(All, Blockers, ::testing::ValuesIn(kBlockerRows),
                         [](const auto& row) { return row.param.name; });

TEST(Eligibility, CountsWhatEachBlockerBlocksAlone) {
  const Project project({{"a.h", "static inline int shared(int x) { return x; }\nextern int counter;"},
                         {"b.c", "#include \"a.h\"\nint counter = 1;"},
                         {"a.c", R"(#include "a.h"
                            union U { int i; };
                            long double lost(void);
                            int one(long double x) { return x; }
                            int two(long double x, union U u) { return x + u.i; }
                            int three(long double x) { return x + lost(); }
                            static int internal(long double x) { return x; })"}});
  const gate::Eligibility found = eligibility_of(project.program(), kSettings);
  EXPECT_EQ(found.functions.size(), 5);
  EXPECT_EQ(found.count_public(), 4);
  EXPECT_EQ(found.count_admitted(Engine::Fuzz), 1);
  Strings rows;
  for (const gate::BlockerCount& reason : tally(found, Engine::Fuzz)) {
    rows.push_back(fmt::format("{} {} {}", reason.name, reason.affected, reason.alone));
    for (const gate::BlockerCount& part : reason.parts)
      rows.push_back(fmt::format("- {} {} {}", part.name, part.affected, part.alone));
  }
  EXPECT_EQ(rows, (Strings{"unsupported-type 3 2", "- long double 3 1", "- union U 1 0", "undefined-symbol 1 0",
                           "- lost 1 0"}));
}

TEST(Doubt, AboutAnyUnitKeepsAFunctionFromBothEngines) {
  const Project project({{"a.c", "int g(int); int f(int x) { return g(x); }"}, {"b.c", "int g(int x) { return x; }"}});
  const Subject sound = project.subject("f");
  Subject doubted = sound;
  Unit callees = *sound.units.at(1);
  callees.doubt = {Reason::UnsupportedFlag, "Clang has no -fodd"};
  doubted.units[1] = std::make_shared<const Unit>(callees);

  const gate::BlockerList blockers = blockers_of(doubted, {}, kSettings.engines);
  EXPECT_EQ(in_words(blockers.fuzz), Strings{"unsupported-flag: Clang has no -fodd"});
  EXPECT_EQ(in_words(blockers.prove), in_words(blockers.fuzz));

  const ScratchFolder scratch;
  const Cache cache(scratch.path());
  gate::Judge judge(kSettings.engines, cache, {});
  for (const Both<Subject>& pair : {Both<Subject>{sound, doubted}, Both<Subject>{doubted, sound}}) {
    gate::Stats stats;
    const Verdict verdict = judge.decide(judge.open(pair, {}), stats);
    ASSERT_EQ(verdict.name(), "UNKNOWN");
    EXPECT_EQ(verdict.obstacle()->reason, Reason::UnsupportedFlag);
    EXPECT_EQ(stats.executions, 0);
  }
}

const Files kVariedTree{{"include/text.h", R"(#include <stddef.h>
       typedef struct { int x, y; unsigned flag : 1; } point;
       typedef enum { RED, GREEN } colour;
       struct parser;
       size_t count(const char *text, char c);
       static inline int sign(int x) { return (x > 0) - (x < 0); }
       inline int halve(int x) { return x / 2; })"},
                        {"src/text.c", R"(#include <stdio.h>
       #include <stdlib.h>
       #include "text.h"
       int calls;
       struct parser { char *cursor; };
       size_t count(const char *text, char c) { size_t n = 0; for (; *text; ++text) n += *text == c; return n; }
       static unsigned sum(const unsigned char *data, size_t size) { unsigned s = 0; while (size) s += data[--size]; return s; }
       point flip(point p, colour c) { calls = c; return (point){p.y, p.x, c == RED}; }
       void split(unsigned n, unsigned out[2]) { out[0] = n / 10; out[1] = n % 10; }
       void greet(_Bool loudly) { puts(loudly ? "HI" : "hi"); }
       const char *name(colour c) { return c == RED ? "red" : "green"; }
       struct parser *open_parser(void) { return calloc(1, sizeof(struct parser)); }
       void close_parser(struct parser *p) { free(p); }
       int report(const char *format, ...) { return *format; }
       int nowhere(void);
       int stubbed(void) { return nowhere(); }
       long double wide(long double x) { return x; })"},
                        {"src/shapes.cpp", R"(
       extern "C" unsigned long count(const char *, char);
       namespace geo {
       namespace { double square(double x) { return x * x; } }
       inline namespace v2 { double area(double r) { return square(r); } float area(float w, float h) { return w * h; } }
       enum class Side : char { Left, Right };
       struct Pair { int a, b; static int first(const Pair& p) { return p.a; } int second() const { return b; } };
       template <class T> T larger(T a, T b) { return a < b ? b : a; }
       int& pick(Pair& p, Side side = Side::Left) { return side == Side::Left ? p.a : p.b; }
       long spaces(const char* text) { return larger<long>(count(text, ' '), 1); }
       int checked(int x) { if (x < 0) throw x; return x; }
       })"}};

TEST(Eligibility, AdmitsOnlyWhatADriverCanBeBuiltFor) {
  const Project project(kVariedTree);
  const ScratchFolder scratch;
  const Cache cache(scratch.path());
  harness::ModuleBuilder builder(cache, {});
  const gate::Eligibility found = eligibility_of(project.program(), kSettings);
  ASSERT_THAT(found.broken_files, ::testing::IsEmpty());

  gate::ApiFunctions api_functions({&project.program(), &project.program()});
  std::vector<gate::FunctionPair> admitted;
  for (const gate::Eligibility::Entry& entry : found.functions) {
    const auto node = std::ranges::find(project.program().entries(), entry.function.symbol,
                                        [](const probe::Node* other) { return other->symbol->name; });
    const Subject subject = project.program().subject_of(**node);
    gate::FunctionPair opened = gate::admit({subject, subject}, api_functions.of({*node, *node}), kSettings.engines);
    ASSERT_EQ(entry.admits(Engine::Fuzz), !opened.why_not_runnable) << entry.function.signature;
    if (opened.why_not_runnable) continue;
    for (const Side side : kSides)
      builder.announce(harness::link_plan_of(opened.subjects, opened.api_functions, *opened.contract, side));
    admitted.push_back(std::move(opened));
  }
  EXPECT_GE(admitted.size(), 17);
  EXPECT_LT(admitted.size(), found.functions.size());

  parallel_for(admitted.size(), kSettings.jobs, [&](std::size_t i) {
    SCOPED_TRACE(admitted[i].subjects.after.function.signature);
    harness::Executor executor(builder, admitted[i].subjects, admitted[i].api_functions, *admitted[i].contract,
                               harness::Isolation::Sandbox);
    const harness::FuzzResult fuzzed = harness::Fuzzer(executor).fuzz(
        {.wanted = harness::kinds_above(std::nullopt), .seconds = 60, .most_draws = 200}, Deadline());
    EXPECT_GT(fuzzed.completions, 0) << (fuzzed.obstacle ? fuzzed.obstacle->detail : "");
    EXPECT_FALSE(fuzzed.witness);
  });
}

// REWRITE(x) is x in both versions, in ways that only a solver sees to be the same.
TEST(Eligibility, AdmitsToProofWhatTheGateThenProves) {
  const std::string functions = R"(
    #include <stdio.h>
    struct pair { unsigned a, b; };
    static unsigned state;
    unsigned plain(unsigned x) { return REWRITE(x); }
    unsigned fields(const struct pair *p) { return REWRITE(p->a) ^ p->b; }
    unsigned counted(unsigned x) { for (int i = 0; i < 4; ++i) x ^= x >> 3; return REWRITE(x); }
    unsigned bounded(unsigned char x) { unsigned n = 0; for (; x; x >>= 1) ++n; return REWRITE(n); }
    unsigned stateful(unsigned x) { return state += REWRITE(x); }
    unsigned unbounded(unsigned n) { unsigned s = 0; while (n--) s ^= n; return REWRITE(s); }
    unsigned text(const char *s) { unsigned n = 0; while (s[n]) ++n; return REWRITE(n); }
    unsigned real(float x) { unsigned n = x > 1; return REWRITE(n); }
    unsigned prints(unsigned x) { putchar('.'); return REWRITE(x); }
    unsigned variadic(unsigned x, ...) { return REWRITE(x); }
    unsigned folded(unsigned x) { return x == 7 ? 2147483647 + 1 : REWRITE(x); })";
  const Sources sources{.before = "#define REWRITE(x) (x)" + functions,
                        .after = "#define REWRITE(x) (((x) & 0xf0u) + ((x) & ~0xf0u))" + functions};
  const Answer judged = Workspace().check(sources, {"--no-hunt"});
  Strings admitted;
  for (const auto& entry : eligibility_of(Project(sources.files(Side::Old)).program(), kSettings).functions) {
    EXPECT_EQ(judged.of(entry.function.name)["verdict"], entry.admits(Engine::Prove) ? "EQUIVALENT" : "UNKNOWN")
        << entry.function.name;
    if (entry.admits(Engine::Prove)) admitted.push_back(entry.function.name);
  }
  EXPECT_THAT(admitted,
              ::testing::IsSupersetOf({"plain", "fields", "counted", "bounded", "stateful", "unbounded", "text"}));
}

}  // namespace
}  // namespace equiv::testing
