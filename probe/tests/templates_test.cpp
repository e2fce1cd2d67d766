// Which instantiations the probe makes of a template that nothing uses.
#include "probe/compile/templates.h"

#include <gmock/gmock.h>

#include "probe/tests/project.h"

namespace equiv::testing {
namespace {

struct Row {
  std::string name;
  std::string header;
  std::vector<std::string> requested;  // by signature
  std::string standard = "-std=c++20";
};

const std::vector<Row> kRows{
    {"Numbers",
     "template <class T> T f(T x) { return x + 1; }",
     {"int f<int>(int)", "double f<double>(double)", "unsigned long f<unsigned long>(unsigned long)"}},
    {"IntegersOnly",
     "template <class T> void f(T x) { x >>= 1; }",
     {"void f<int>(int)", "void f<unsigned int>(unsigned int)", "void f<unsigned long>(unsigned long)"}},
    {"IteratorsInOldCxx",
     "template <class u16_it, class octet_it> void f(u16_it &from, octet_it to) { *to++ = *from++; }",
     {"void f<const unsigned short *, char *>(const unsigned short *&, char *)"},
     "-std=c++98"},
    {"Container",
     "template <class C> int f(const C &all) { return all.size(); }",
     {"int f<std::vector<int>>(const std::vector<int> &)"}},
    {"CallableAndValue",
     "template <int N, class F> int f(F g) { return g(N, N); }",
     {"int f<4, int (*)(int, int)>(int (*)(int, int))", "int f<10, int (*)(int, int)>(int (*)(int, int))"}},
    {"MembersOneByOne",
     "template <class Real> struct B { B() {} void bad() { *p %= 2; } void good(); Real *p; "
     "template <int N> void with() {} }; template <class U> void B<U>::good() {}",
     {"B<double>::B()", "void B<double>::good()", "void B<double>::with<4>()", "void B<double>::with<10>()"}},
    {"SharedHelperThatFails",
     "namespace detail { template <class T> void h(T x) { x %= 2; } }\n"
     "template <class Real> void f(Real x) { detail::h(x); } template <class Real> void g(Real x) { detail::h(x); }\n"
     "template <class Real> void ok(Real) {}",
     {"void ok<double>(double)"}},
    {"EndlessRecursion",
     "template <int N> int a() { return a<N + 1>(); } template <int N> int b() { return N; }",
     {"int b<4>()", "int b<10>()"},
     "-ftemplate-depth=20"},
    {"OverloadThatNoCallReaches",
     "template <class Real> int f(Real) { return 0; } template <class Real> requires true long f(Real) { return 1; }",
     {"long f<double>(double)"}},
    {"Policy", "template <class P> int f() { return P::value; }", {}},
};

class Instantiations : public ::testing::TestWithParam<Row> {};

TEST_P(Instantiations, AreThePlausibleOnesThatCompile) {
  const ScratchFolder scratch;
  const Cache cache(scratch.path() / "cache");
  const probe::Tree tree(write_files(scratch.path() / "tree", {{"a.hpp", GetParam().header}}));
  probe::Indexer indexer({}, cache, 1);
  const probe::CompileCommands commands(tree, {.stated = {.common = {GetParam().standard}}});
  std::vector<probe::LoadedVersion> versions{{&commands, probe::Program(commands, indexer).units()}};
  std::vector<std::string> notes;
  probe::instantiate_templates(versions, std::nullopt, indexer, notes);

  ASSERT_EQ(versions.front().units.front()->error, "");
  const probe::Program program(tree, versions.front().units);
  std::vector<std::string> requested;
  for (const probe::Node* node : program.entries()) {
    if (node->definition->demand == probe::EmissionReason::Request)
      requested.push_back(node->definition->function.signature);
  }
  EXPECT_THAT(requested, ::testing::UnorderedElementsAreArray(GetParam().requested));
}

INSTANTIATE_TEST_SUITE_P(Templates, Instantiations, ::testing::ValuesIn(kRows),
                         [](const auto& test) { return test.param.name; });

TEST(TemplateId, IsNamesAndBalancedBrackets) {
  const auto id = probe::parse_template_id("::ns::Ring<std::pair<int, int>, 4>::map<long>");
  ASSERT_TRUE(id);
  EXPECT_EQ(id->name, "ns::Ring::map");
  EXPECT_THAT(id->arguments, ::testing::ElementsAre("std::pair<int, int>, 4", "long"));
  for (const char* text : {"", "f", "<int>", "f<int", "f<int>::g", "f<(int>)", "f<int; int x>", "f<int\n>x"})
    EXPECT_FALSE(probe::parse_template_id(text)) << text;
}

}  // namespace
}  // namespace equiv::testing
