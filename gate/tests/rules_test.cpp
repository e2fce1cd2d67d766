// The user's word in equiv.toml: [[function]] and [[type]].
#include "core/system/files.h"
#include "gate/tests/effort.h"
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using ::testing::StartsWith;

// Each source has the two versions' texts as PICK(old, new).
class Ruled : public ::testing::Test, protected Workspace {
 protected:
  Answer judge(const std::string& rules, const std::string& source, Arguments options = {},
               const std::string& file = "lib.c", Files unchanged = {}) {
    unchanged["equiv.toml"] = rules;
    return check({.before = "#define PICK(a, b) a\n" + source,
                  .after = "#define PICK(a, b) b\n" + source,
                  .file = file,
                  .unchanged = std::move(unchanged)},
                 with_fixed_search(std::move(options)));
  }
};

std::string input_of(const nlohmann::json& result) { return result.at("witnesses").at(0).at("input"); }

void expect_no_difference(const nlohmann::json& result) {
  EXPECT_THAT(result.value("detail", result.dump()), StartsWith("no difference in")) << result;
}

TEST_F(Ruled, APreconditionIsNeverBrokenByAWitness) {
  const Answer answer = judge(R"toml(
    [[function]]
    name = "kept*"
    requires = ["n > 0", "100 / (n - 3) != 1000"]
    [[function]]
    name = "kept_and_broken"
    requires = "is_odd(n)"
    [[function]]
    name = "wraps"
    requires = "n > 0 && n < 10"
    [[function]]
    name = "mistyped"
    requires = "n = 1")toml",
                              R"(
    int is_odd(int n);
    int kept(int n) { return n <= 0 || n == 3 ? PICK(0, 1) : 5; }
    int kept_and_broken(int n) { return PICK(0, 1); }
    int wraps(int n) { return n < 0x7ffffff0 ? 0 : n + PICK(100, 101); }
    int mistyped(int n) { return PICK(0, 1); })",
                              {}, "lib.c", {{"odd.c", "int is_odd(int n) { return n % 2 && n > 4; }"}});
  expect_no_difference(answer.of("kept"));
  expect_no_difference(answer.of("wraps"));
  EXPECT_THAT(answer.of("kept")["detail"], HasSubstr("the prover works without the rule 'kept: requires n > 0'"));
  const nlohmann::json broken = answer.of("kept_and_broken");
  EXPECT_EQ(input_of(broken), "n = 5");
  EXPECT_THAT(broken["rules"], Contains("kept_and_broken: requires is_odd(n)"));
  EXPECT_EQ(nlohmann::json::parse(read_file(broken["witnesses"][0]["file"]).value())["rules"], broken["rules"]);
  EXPECT_THAT(answer.of("mistyped")["detail"], StartsWith(R"(requires = "n = 1", of mistyped, does not compile)"));
}

TEST_F(Ruled, RangesNarrowTheFuzzAndTheProof) {
  const Answer answer = judge(R"(
    [[function]]
    name = "*"
    ranges = { n = [1000003, 1000064], x = [0.25, 0.5], size = [3, 5], box.depth = [-9, -7] })",
                              R"(
    struct box { int depth; };
    int proved(int n) { return PICK(n > 7, 1); }
    int same(int n) { return PICK(n + 1, 1 + n); }
    int whole(int n) { return PICK(0, 1); }
    int real(double x) { return PICK(x * x < 0.0625, x > 0.4); }
    int length(const short *v, unsigned long size) { return PICK(0, 1) + v[size - 1]; }
    int field(const struct box *box) { return PICK(0, 1) + box->depth; })");
  const nlohmann::json proved = answer.of("proved");
  EXPECT_THAT(proved["rules"], ElementsAre("proved: ranges.n = [1000003, 1000064]"));
  EXPECT_EQ(nlohmann::json::parse(read_file(fs::path(proved["certificate"]) / "manifest.json").value())["rules"],
            proved["rules"]);
  EXPECT_EQ(answer.of("same")["verdict"], "EQUIVALENT");
  EXPECT_THAT(answer.of("same")["rules"], IsEmpty());
  EXPECT_EQ(input_of(answer.of("whole")), "n = 1000003");
  EXPECT_THAT(input_of(answer.of("real")), ::testing::MatchesRegex("x = 0\\.[45].*"));
  EXPECT_EQ(input_of(answer.of("length")), "v = {0, 0, 0}, size = 3");
  EXPECT_EQ(input_of(answer.of("field")), "box = &{.depth = -7}");
}

TEST_F(Ruled, SizesOutrankWhatIsInferred) {
  const Answer answer = judge(R"(
    [[function]]
    name = "*"
    sizes = { a = "k", b = "k", key = 4, text = "string" }
    [[function]]
    name = "misfit"
    sizes = { x = 2 })",
                              R"(
    int both(const int *a, const int *b, int k) { return k == 2 && b[PICK(1, 2)] > a[1] && 0; }
    int overrun(const unsigned char *key, int i) { return i >= 0 && i < PICK(4, 5) ? key[i] * 0 : 0; }
    int proved(const unsigned char *key, int i) { return PICK(key[i & 3], key[(unsigned)i % 4] + key[3] * 0); }
    int ends(const char *text) { return text[PICK(0, 1)] * 0; }
    int misfit(int x) { return PICK(0, 1); })");
  EXPECT_EQ(input_of(answer.of("both")), "a = {0, 0}, b = {0, 0}, k = 2");
  EXPECT_EQ(input_of(answer.of("overrun")), "key = {0, 0, 0, 0}, i = 4");
  EXPECT_EQ(input_of(answer.of("ends")), R"(text = "")");
  EXPECT_EQ(answer.of("proved")["verdict"], "EQUIVALENT");
  EXPECT_THAT(answer.of("proved")["rules"], ElementsAre("proved: sizes.key = 4"));
  EXPECT_EQ(answer.of("misfit")["reason"], "bad-rule");
}

TEST_F(Ruled, WhatIsIgnoredIsNoDifferenceAndTheRestStillIs) {
  const Answer answer = judge(R"(
    [[function]]
    name = "*"
    ignore = ["stderr", "stdout", "errno", "result.steps", "out.steps"]
    tolerance = 1e-9
    [[function]]
    name = "order*"
    result = "sign")",
                              R"(
    #include <errno.h>
    #include <stdio.h>
    struct found { int value, steps; };
    void talks(void) { fputs(PICK("a", "b"), stderr); puts(PICK("a", "b")); errno = PICK(1, 2); }
    struct found returned(int x) { return (struct found){x, PICK(1, 2)}; }
    void filled(struct found *out) { out->steps = PICK(1, 2); }
    void spoilt(struct found *out) { out->steps = PICK(1, 2); out->value += PICK(0, out->value == 9); }
    int order(short a, short b) { return PICK(a - b, (a > b) - (a < b)); }
    int order_wrong(short a, short b) { return PICK(a - b, a > b); }
    double near(short x) { return PICK(x / 10.0, x * 0.1); }
    float far(short x) { return x == 7 ? PICK(1.5f, 1.6f) : 0; })");
  expect_no_difference(answer.of("talks"));
  expect_no_difference(answer.of("near"));
  for (const char* name : {"returned", "filled", "order"}) EXPECT_EQ(answer.of(name)["scope"], "all-inputs") << name;
  EXPECT_THAT(answer.of("filled")["rules"], ElementsAre("filled: ignore out.steps"));
  EXPECT_EQ(answer.of("spoilt")["witnesses"][0]["new"], "returns; *out = {.value = 10, .steps = (ignored)}");
  EXPECT_EQ(answer.of("order_wrong")["witnesses"][0]["old"], "returns a negative number");
  EXPECT_EQ(answer.of("far")["witnesses"][0]["new"], "returns 1.6");
}

TEST_F(Ruled, APureExternalIsKnownOnlyByItsResults) {
  const Answer answer = judge("[[function]]\nname = 'cost'\npure = true", R"(
    int cost(int item);
    int cached(int x) { return PICK(cost(x) ^ cost(1) ^ cost(1), cost(x)); }
    int shifted(short x) { return cost(x + PICK(0, 1)); })");
  expect_no_difference(answer.of("cached"));
  EXPECT_THAT(input_of(answer.of("shifted")), HasSubstr("by its arguments"));
  EXPECT_THAT(answer.of("shifted")["rules"], ElementsAre("cost: pure"));
}

TEST_F(Ruled, OnlyTheStatedCallsMakeAndObserveAType) {
  const Answer answer = judge(R"toml(
    [[type]]
    name = "ring"
    make = "ring_setup(self, 1 + n % 4)"
    parameters = "unsigned char n"
    observe = ["ring_sum(self) - self->size"]
    [[type]]
    name = "cell"
    make = "(union cell){.whole = n}"
    parameters = "int n")toml",
                              R"(
    struct ring { int size, sum, pushes; };
    union cell { int whole; char part; };
    void ring_setup(struct ring *r, int size) { r->size = size; r->sum = r->pushes = 0; }
    struct ring ring_of_any_size(int size) { return (struct ring){size}; }
    int ring_sum(const struct ring *r) { return r->sum; }
    int ring_pushes(const struct ring *r) { return r->pushes; }
    void ring_touch(struct ring *r) { r->pushes += PICK(1, 2); if (r->size < 1) r->sum = PICK(1, 2); }
    void ring_fill(struct ring *r) { r->sum = r->size == 3 ? PICK(3, 4) : 0; }
    int cell_read(union cell c) { return c.whole == 2 ? PICK(0, 1) : 0; })",
                              {"--function", "ring_fill", "--function", "cell_read"});
  EXPECT_EQ(input_of(answer.of("ring_fill")),
            "struct ring a = {0}; ring_setup(&a, 1 + 2 % 4); ring_fill(&a); ring_sum(&a) - (&a)->size;");
  EXPECT_THAT(answer.of("ring_fill")["rules"], Contains("ring: make ring_setup(self, 1 + n % 4)"));
  EXPECT_EQ(input_of(answer.of("cell_read")), "union cell a = (union cell){.whole = 2}; cell_read(a);");
}

TEST_F(Ruled, AnUnstatedObserverSeesNothing) {
  const Answer answer = judge("[[type]]\nname = 'ring'\nmake = 'ring_open(4)'\nobserve = 'self->size'", R"(
    struct ring { int size, pushes; };
    struct ring ring_open(int size) { return (struct ring){size}; }
    int ring_pushes(struct ring *r) { return r->pushes; }
    void ring_touch(struct ring *r) { r->pushes += PICK(1, 2); if (r->size < 1) r->size = PICK(1, 2); })");
  expect_no_difference(answer.of("ring_touch"));
}

TEST_F(Ruled, RulesReachMethodsAndApiFunctions) {
  const Answer answer = judge(R"toml(
    [[type]]
    name = "net::Gauge"
    make = "net::Gauge::with_limit(10)"
    [[function]]
    name = "net::Gauge::add(int)"
    requires = "amount > 0 && amount <= self.room()"
    [[function]]
    name = "net::*"
    ignore = "exception-text")toml",
                              R"(
    namespace net {
    class Gauge {
      int level_ = 0, limit_;
      Gauge(int limit) : limit_(limit) {}
     public:
      static Gauge with_limit(int limit) { return limit; }
      int room() const { return limit_ - level_; }
      void add(int amount) { level_ += amount; }
      bool is_sound() const { return PICK(true, level_ >= 0 && level_ <= 10); }
      bool is_full() const { return level_ >= PICK(10, 11); }
      void check() const { throw PICK("a", "b"); }
    };
    })",
                              {}, "lib.cpp");
  expect_no_difference(answer.of("net::Gauge::is_sound"));
  expect_no_difference(answer.of("net::Gauge::check"));
  EXPECT_THAT(input_of(answer.of("net::Gauge::is_full")),
              StartsWith("net::Gauge a = net::Gauge::with_limit(10); a.add("));
}

TEST_F(Ruled, AnUnknownSaysWhichLinesWouldHelp) {
  const Files assembly{{"fast.s", "fast:\n  ret\n"}};
  const std::string source = R"(
    struct lock;
    union cell { int whole; char part; };
    int fast(int x);
    char *zError(int code);
    int locked(struct lock *held) { return held ? PICK(0, 1) : 0; }
    int read_cell(const union cell *c) { return c->whole + PICK(0, 1); }
    int apart(const char *p, int gap, const char *q) { return (p < q && *p == *q) + PICK(0, 1); }
    int calls_fast(int x) { return fast(x) ^ PICK(0, 1); }
    int calls_library(void) { return !zError(0) + PICK(0, 1); }
    int crashes(int n) { return *(volatile int *)0 + PICK(0, 1); })";
  const Answer answer = judge("", source, {"--no-prove"}, "lib.c", assembly);
  const std::map<std::string, std::string> remedies{
      {"locked", "[[type]]\nname = \"lock\"\nmake = \"...\""},
      {"read_cell", "[[type]]\nname = \"union cell\"\nmake = \"...\""},
      {"apart", "[[function]]\nname = \"apart\"\nsizes = { p = \"...\", q = \"...\" }"},
      {"calls_fast", "[[function]]\nname = \"fast\"\npure = true"},
      {"calls_library", "[build]\nlibraries = "},
      {"crashes", "[[function]]\nname = \"crashes\"\nranges = { n = [..., ...] }"}};
  for (const auto& [name, lines] : remedies) EXPECT_THAT(answer.of(name).value("remedy", ""), StartsWith(lines));

  const Answer mended = judge(R"toml(
    build.libraries = ["z"]
    type = [{ name = "lock", make = "(struct lock *)8" }, { name = "union cell", make = "(union cell){0}" }]
    function = [{ name = "apart", sizes = { p = 1, q = 1 } }, { name = "fast", pure = true }])toml",
                              source, {"--no-prove"}, "lib.c", assembly);
  for (const char* name : {"locked", "read_cell", "apart", "calls_fast", "calls_library"})
    EXPECT_EQ(mended.of(name)["verdict"], "DIVERGES") << mended.of(name);
}

TEST_F(Ruled, ANameThatFitsNothingGetsANote) {
  const Answer answer = judge(R"(
    function = [{ name = "g*" }, { name = "f", ranges.m = [0, 1] }, { name = "f", pure = true }, { name = "elsewhere" }]
    type = [{ name = "T", make = "1" }])",
                              "int f(int n) { return PICK(n + 1, 1 + n); }", {}, "lib.c",
                              {{"other.c", "int elsewhere(void) { return 0; }"}});
  EXPECT_THAT(answer.report()["notes"], ElementsAre(HasSubstr("rules for g*"), HasSubstr("for m of f"),
                                                    HasSubstr("calls f pure"), HasSubstr("the type T")));
}

TEST_F(Ruled, EachMistakeIsNamed) {
  const std::map<std::string, std::string> causes{
      {"[[function]]\nname = 'f'\nrange = 1", "equiv.toml:3: unknown key 'range'; the nearest valid key is 'ranges'"},
      {"requires = 'n'", "'requires', under [[function]]"},
      {"[function]\nname = 'f'", "write each function under [[function]]"},
      {"[[function]]\npure = true", "needs a name"},
      {"[[function]]\nrequires = 'n); } int g( {'", "its brackets do not match"},
      {"[[function]]\nrequires = 'n // big'", "it has a comment"},
      {"[[function]]\nranges.n = [2, 1]", "least and greatest"},
      {"[[function]]\nsizes.p = 0", "a count from 1"},
      {"[[function]]\nignore = ['exception_text!']", "cannot be ignored"},
      {"[[function]]\nresult = 'size'", "can only be \"sign\""},
      {"[[function]]\ntolerance = -1", "a number from 0"},
      {"[[type]]\nname = 'box'", "needs 'make' or 'observe'"},
      {"[[type]]\nname = 'box'\nmake = '...'", "yet to be written"},
      {"[[type]]\nname = 'box'\nobserve = 'size(b)'", "does not use 'self'"},
      {"[[type]]\nname = 'box'\nmake = 'open(n)'\nparameters = 'n'", "needs a type and a name"},
      {"[[type]]\nname = 'box'\nmake = 'box_opne()'",
       "make = \"box_opne()\", of the type box, does not compile at the end of lib.c: call to undeclared function"}};
  for (const auto& [text, cause] : causes) {
    const Answer answer = judge(text, "struct box;\nint f(struct box *b) { return PICK(0, 1); }");
    EXPECT_EQ(answer.status, 2) << text;
    EXPECT_THAT(answer.errors, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace equiv::testing
