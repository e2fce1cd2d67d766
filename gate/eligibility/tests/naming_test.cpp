// How callers name each function, and through which header.
#include "probe/ast/naming.h"

#include <gmock/gmock.h>

#include "probe/tests/project.h"

namespace equiv::testing {
namespace {

struct Row {
  std::string name;
  Files files;
  std::vector<std::string> expected;  // for each function: "NAME = PATH in HEADER", "NAME hidden" or "NAME internal"
};

const std::string kClamp = "#pragma once\nnamespace lib::detail { int clamp(int); int other(int); }\n";
const std::string kClampSource = R"(#include "detail/clamp.h"
  int lib::detail::clamp(int x) { return x; }
  int lib::detail::other(int x) { return x; })";
const std::string kReexport = "#include \"detail/clamp.h\"\nnamespace lib { using detail::clamp; }\n";

const Row kRows[] = {
    {"DeclaredOrNot",
     {{"a.h", "int f(void);"},
      {"a.c",
       "#include \"a.h\"\nint f(void) { return 1; } int g(void) { return 2; } static int h(void) { return 3; }"}},
     {"f = f in a.h", "g hidden", "h internal"}},
    {"HeaderThatItsSourceDoesNotInclude",
     {{"a.h", "int f(void);"}, {"a.c", "int f(void) { return 1; }"}},
     {"f = f in a.h"}},
    {"StaticWithTheNameOfADeclaration",
     {{"a.h", "int f(void);"}, {"a.c", "static int f(void) { return 1; }"}},
     {"f internal"}},
    {"InternalHeader",
     {{"a_internal.h", "int f(void);"}, {"a.c", "#include \"a_internal.h\"\nint f(void) { return 1; }"}},
     {"f hidden"}},
    {"InternalHeaderBehindAPublicOne",
     {{"impl/f.h", "#pragma once\nint f(void);"},
      {"a.h", "#include \"impl/f.h\""},
      {"a.c", "#include \"impl/f.h\"\n#include \"a.h\"\nint f(void) { return 1; }"}},
     {"f = f in a.h"}},
    {"HiddenVisibility",
     {{"a.h", "__attribute__((visibility(\"hidden\"))) int f(void);"},
      {"a.c", "#include \"a.h\"\nint f(void) { return 1; }"}},
     {"f internal"}},
    {"InlineNamespace",
     {{"a.hpp", "namespace lib { inline namespace v2 { inline int f() { return 1; } } }"}},
     {"lib::f = lib::f in a.hpp"}},
    {"UsingDeclaration",
     {{"detail/clamp.h", kClamp}, {"lib.h", kReexport}, {"a.cpp", "#include \"lib.h\"\n" + kClampSource}},
     {"lib::detail::clamp = lib::clamp in lib.h", "lib::detail::other internal"}},
    {"UsingDeclarationThatTheSourceDoesNotSee",
     {{"detail/clamp.h", kClamp}, {"lib.h", kReexport}, {"a.cpp", kClampSource}},
     {"lib::detail::clamp = lib::clamp in lib.h", "lib::detail::other internal"}},
    {"UsingDeclarationThatOneUnitSees",
     {{"detail/clamp.h", "namespace lib::detail { static inline int clamp(int x) { return x; } }"},
      {"lib.h", kReexport},
      {"a.cpp", "#include \"detail/clamp.h\""},
      {"b.cpp", "#include \"lib.h\""}},
     {"lib::detail::clamp = lib::clamp in lib.h"}},
    {"UsingInASource",
     {{"detail/clamp.h", kClamp},
      {"lib.h", "#include \"detail/clamp.h\""},
      {"a.cpp", "#include \"lib.h\"\nnamespace lib { using namespace detail; }\n" + kClampSource}},
     {"lib::detail::clamp internal", "lib::detail::other internal"}},
    {"UsingDirectiveAndANameThatHides",
     {{"a.hpp", R"(namespace lib {
         namespace detail { inline int f() { return 1; } inline int g() { return 2; } using namespace lib; }
         using namespace detail;
         inline int g() { return 3; }
       })"}},
     {"lib::detail::f = lib::f in a.hpp", "lib::detail::g internal", "lib::g = lib::g in a.hpp"}},
    {"NamespaceAlias",
     {{"a.hpp", R"(namespace lib {
         namespace impl::text { inline int f() { return 1; } }
         namespace text = impl::text;
         inline int g() { return 2; }
       }
       namespace l = lib;)"}},
     {"lib::impl::text::f = lib::text::f in a.hpp", "lib::g = lib::g in a.hpp"}},
    {"TypeAlias",
     {{"a.hpp", R"(namespace lib {
         namespace detail {
           class Box { int n; int secret() { return n; } public: Box() : n(1) {} int get() { return secret(); }
                       using Self = Box; friend bool operator<(Box, Box) { return true; } };
           inline bool operator==(const Box&, const Box&) { return true; }
           struct Unseen { int get() { return 0; } };
         }
         typedef detail::Box Crate;
       })"}},
     {"lib::detail::Box::secret internal", "lib::detail::Box::Box = lib::Crate in a.hpp",
      "lib::detail::Box::get = lib::Crate::get in a.hpp", "lib::detail::operator< = operator< in a.hpp",
      "lib::detail::operator== = operator== in a.hpp", "lib::detail::Unseen::get internal"}},
    {"Bases",
     {{"a.hpp", R"(namespace detail {
         struct Open { int f() { return 1; } };
         struct Closed { int g() { return 2; } int h() { return 3; } };
       }
       struct Widget : detail::Open, private detail::Closed { using Closed::g; };)"}},
     {"detail::Open::f = Widget::f in a.hpp", "detail::Closed::g = Widget::g in a.hpp", "detail::Closed::h internal"}},
    {"Templates",
     {{"a.hpp", R"(namespace detail {
         template <class T> T twice(T x) { return x + x; }
         template <class T> struct Box { T get() { return 0; } };
       }
       using detail::twice;
       using IntBox = detail::Box<int>;
       inline int f() { return twice(IntBox().get()); })"}},
     {"detail::twice = twice in a.hpp", "detail::twice = twice<int> in a.hpp",
      "detail::Box::get = IntBox::get in a.hpp", "f = f in a.hpp"}},
    {"SpecialisationInASource",
     {{"a.hpp", "namespace lib { template <class T> T zero(); }"},
      {"a.cpp", "#include \"a.hpp\"\ntemplate <> int lib::zero<int>() { return 0; }"}},
     {"lib::zero = lib::zero<int> in a.hpp"}},
    {"AliasOfWhatIsNeverInstantiated",
     {{"a.hpp", R"(namespace detail { template <class T> struct Box { T get() { return 0; } }; }
       template <class T> using Crate = detail::Box<T>;)"}},
     {"detail::Box::get = Crate::get in a.hpp"}},
};

class Naming : public ::testing::TestWithParam<Row> {};

TEST_P(Naming, IsTheCallers) {
  const Project project(GetParam().files);
  for (const auto& index : project.program().units()) ASSERT_EQ(index->error, "");
  const probe::ProgramNames names(project.program().units());
  std::set<std::string> found;
  for (const probe::Node* node : project.program().entries()) {
    const Function function = names.complete(node->definition->function, *node->index);
    if (function.kind == Function::Kind::Initialiser || function.symbol.starts_with(probe::kVirtualFunctionsOf))
      continue;
    const std::string standing = function.path.empty() ? " hidden" : " = " + function.path + " in " + function.header;
    found.insert(function.name + (function.is_public ? standing : " internal" + function.path));
  }
  EXPECT_THAT(found, ::testing::UnorderedElementsAreArray(GetParam().expected));
}

INSTANTIATE_TEST_SUITE_P(All, Naming, ::testing::ValuesIn(kRows), [](const auto& row) { return row.param.name; });

TEST(Reexports, ArePublicInTheUnitThatDefinesThem) {
  const Project project({{"detail/clamp.h", kClamp}, {"lib.h", kReexport}, {"a.cpp", kClampSource}});
  const probe::UnitIndexes merged = probe::with_reexports_public(project.program().units());
  const probe::Graph graph(merged);
  std::map<std::string, bool> is_public;
  for (const probe::Node& node : graph.nodes()) is_public[node.readable_name()] = node.definition->function.is_public;
  EXPECT_TRUE(is_public.at("lib::detail::clamp"));
  EXPECT_FALSE(is_public.at("lib::detail::other"));
  EXPECT_EQ(merged.back(), project.program().units().back()) << "a unit that gains nothing is not copied";
}

}  // namespace
}  // namespace equiv::testing
