// A public template is judged through its instantiations, and stays UNKNOWN where they cannot answer for it.
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using Templates = History;
using ::testing::UnorderedElementsAre;

std::vector<std::string> signatures_of(const Answer& answer) {
  std::vector<std::string> signatures;
  const nlohmann::json report = answer.report();
  for (const auto& result : report["results"]) signatures.push_back(result["signature"]);
  return signatures;
}

TEST_F(Templates, DivergeThroughAPlausibleInstantiation) {
  const auto header = [](const std::string& byte, const std::string& start) {
    return "template <class " + byte + "> int f(const " + byte + " *data, unsigned long size) { return size > " +
           start + " ? data[0] : 0; }";
  };
  const Answer answer = between({{"a.hpp", header("T", "0")}}, {{"a.hpp", header("Byte", "1")}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
  EXPECT_THAT(answer.of("f")["signature"], HasSubstr("f<unsigned char>"));
  EXPECT_TRUE(answer.report()["added"].empty());
}

TEST_F(Templates, TakeArgumentsFromTestsAndSettings) {
  const Answer answer =
      between({{"a.hpp", "namespace ns { template <class T> bool f(T x) { return x > 1; } }"},
               {"equiv.toml", "[templates]\ninstantiate = ['ns::f<long>', 'f<nothing>', 'ns::g<int>']"},
               {"tests/a.cpp",
                "#include <absent/test.h>\n#include \"../a.hpp\"\nenum Local { kOne };\n"
                "TEST(A, B) { EXPECT_TRUE(ns::f(short(2))); ns::f(kOne); }"}},
              {{"a.hpp", "namespace ns { template <class T> bool f(T x) { return x >= 2; } }"}});
  EXPECT_THAT(signatures_of(answer), UnorderedElementsAre("bool ns::f<long>(long)", "bool ns::f<short>(short)"));
  EXPECT_EQ(answer.status, 0);
  EXPECT_THAT(answer.report()["notes"].get<std::vector<std::string>>(),
              UnorderedElementsAre(HasSubstr("cannot instantiate f<nothing>: "),
                                   HasSubstr("no public template is named ns::g")));
}

TEST_F(Templates, AreTriedWithMoreThanTheLibraryUses) {
  const std::string use = "\ninline int g(int a) { return f(a, a); }";
  const Answer answer =
      between({{"a.hpp", "template <class T> T f(T a, T b) { return a > b ? a : b; }" + use}},
              {{"a.hpp", "template <class T> T f(T a, T b) { int c = a > b ? a : b; return c; }" + use}});
  EXPECT_EQ(answer.status, 1);
  EXPECT_THAT(signatures_of(answer), ::testing::Contains(HasSubstr("f<unsigned long>")));
}

TEST_F(Templates, AreTriedWithAClassWhereThatCanMatter) {
  const auto status_of = [&](const std::string& before, const std::string& after) {
    const std::string start = "#include <utility>\ntemplate <class T> void f(T& a, T& b) { ";
    return between({{"a.hpp", start + before + " }"}}, {{"a.hpp", start + after + " }"}}).status;
  };
  EXPECT_EQ(status_of("a = b;", "a = std::move(b);"), 1);
  EXPECT_EQ(status_of("a = b + a;", "a += b;"), 1);
}

TEST_F(Templates, AreJudgedNoLessStrictlyOnceATestInstantiatesThem) {
  const auto verdicts = [&](const std::string& body) {
    const auto header = [](const std::string& text) {
      return "namespace detail { template <class> struct Traits { using type = int; };\n"
             "template <class T> bool g(typename Traits<T>::type x) { " +
             text +
             " } }\n"
             "template <class Size> bool f(Size x) { return detail::g<Size>(x); }";
    };
    return between({{"a.hpp", header("return !(x < 2);")}, {"tests/a.cpp", "#include \"../a.hpp\"\nbool b = f(1u);"}},
                   {{"a.hpp", header(body)}})
        .verdicts();
  };
  EXPECT_THAT(verdicts("return x > 1;"), ::testing::Contains("f UNKNOWN"));
  EXPECT_THAT(verdicts("if (!(x < 2)) return true; return false;"), ::testing::Each("f EQUIVALENT"));
}

struct Gap {
  std::string name;
  Both<std::string> header;
  std::vector<std::string> verdicts;
};

const std::vector<Gap> kGaps{
    {"NoneWhenTheSignatureChanges",
     {"template <class Size> auto f(Size x, int n) { return x > 1 ? n * 2 : 0; }",
      "template <class Size> int f(Size x, int n) { return x > 1 ? n + n : 0; }"},
     {"f EQUIVALENT"}},
    {"AnotherOperator",
     {"template <class Size> bool f(Size x, Size y) { return !(x == y); }",
      "template <class Size> bool f(Size x, Size y) { return x != y; }"},
     {"f EQUIVALENT", "f UNKNOWN"}},
    {"OperandsSwapped",
     {"template <class Size> Size f(Size x, Size y) { return x & y; }",
      "template <class Size> Size f(Size x, Size y) { return y & x; }"},
     {"f EQUIVALENT", "f UNKNOWN"}},
    {"ACopyForAReference",
     {"template <class Size> Size f(Size x) { auto& y = x; return y; }",
      "template <class Size> Size f(Size x) { auto y = x; return y; }"},
     {"f EQUIVALENT", "f UNKNOWN"}},
    {"AConversionOnTheWay",
     {"template <class Size> bool f(Size x, Size y) { Size sum = x + y; return sum > 0; }",
      "template <class Size> bool f(Size x, Size y) { return x + y > 0; }"},
     {"f EQUIVALENT", "f UNKNOWN"}},
    {"ALimitBeyondTheGuesses",
     {"template <unsigned N> unsigned f() { const unsigned most = 4096; return N < most ? N : most; }",
      "template <unsigned N> unsigned f() { const unsigned most = 1024; return N < most ? N : most; }"},
     {"f EQUIVALENT", "f EQUIVALENT", "f UNKNOWN"}},
    {"ANamedLimitBeyondTheGuesses",
     {"namespace detail { const unsigned kRoom = 32; } template <class Size> bool f(Size) { return sizeof(Size) <= "
      "detail::kRoom; }",
      "namespace detail { const unsigned kRoom = 16; } template <class Size> bool f(Size) { return sizeof(Size) <= "
      "detail::kRoom; }"},
     {"f UNKNOWN"}},
    {"AnEffectBeforeACopyThatMayThrow",
     {"template <class Size> Size f(Size x, int& n) { Size y; y = x; n = 1; return y; }",
      "template <class Size> Size f(Size x, int& n) { Size y; n = 1; y = x; return y; }"},
     {"f EQUIVALENT", "f UNKNOWN"}},
    {"NoInstantiationIsAffected",
     {"template <class Size> Size f(Size x) { return x; }",
      "template <class Size> Size f(Size x) { return unsigned(x); }"},
     {"f UNKNOWN"}},
    {"ArmThatNoneCompiles",
     {"template <class Size> bool f(Size x) { if constexpr (sizeof x > 4) return true; return x > 1; }",
      "template <class Size> bool f(Size x) { if constexpr (sizeof x > 4) return false; return x >= 2; }"},
     {"f EQUIVALENT", "f UNKNOWN"}},
    {"NoneForAClassThatItNeverLeadsTo",
     {"template <class T> T f(T x) { return x.size(); } struct A { enum { kOne = 1 }; int size(); };"
      "inline int A::size() { return kOne; }",
      "template <class T> T f(T x) { return x.size(); }\nstruct A { enum { kOne = 1 }; int size(); };"
      "inline int A::size() { int one = kOne; return one; }"},
     {"A::size EQUIVALENT"}},
    {"OneCeasesToCompile",
     {"template <class T> bool f(T x) { return x > 1; }", "template <class T> bool f(T x) { return (x | 0) >= 2; }"},
     {"f EQUIVALENT", "f EQUIVALENT", "f EQUIVALENT", "f UNKNOWN"}},
};

class TemplateGaps : public History, public ::testing::WithParamInterface<Gap> {};

TEST_P(TemplateGaps, KeepThePatternUnknown) {
  const Answer answer = between({{"a.hpp", GetParam().header.before}}, {{"a.hpp", GetParam().header.after}});
  EXPECT_THAT(answer.verdicts(), ::testing::UnorderedElementsAreArray(GetParam().verdicts));
}

INSTANTIATE_TEST_SUITE_P(Templates, TemplateGaps, ::testing::ValuesIn(kGaps),
                         [](const auto& test) { return test.param.name; });

TEST_F(Templates, CountInAProbeThroughTheirInstantiations) {
  commit(
      {{"a.hpp", "template <class T> T f(T x) { return x; }"}, {"equiv.toml", "templates.instantiate = ['f<long>']"}});
  const nlohmann::json summary = equiv({"probe", "--format", "json"}).report()["summary"];
  EXPECT_EQ(summary["public"], 1);
  EXPECT_EQ(summary["fuzz"], 1);

  commit({{"equiv.toml", "templates.instantiate = ['f<long']"}});
  EXPECT_THAT(equiv({"probe"}).errors, HasSubstr("equiv.toml:1: 'f<long' is not a template with its arguments"));
}

}  // namespace
}  // namespace equiv::testing
