// Which files a change makes the probe compile. Each case has a bystander, which includes the same header and must be
// left alone unless the case says otherwise.
#include "probe/program/scope.h"

#include <gmock/gmock.h>

#include "probe/tests/project.h"

namespace equiv::testing {
namespace {

struct Case {
  std::string name;
  Files files;
  Files edits;
  std::vector<std::string> compiled;
  Flags flags;
  std::vector<std::string> built;  // by a library's build; none if there is no build
};

const Files kCommon{{"api.h", "int f(int);\nint g(int);\nint other(int);\n"},
                    {"bystander.c", "#include \"api.h\"\nint other(int x) { return x; }"},
                    {"f.c", "#include \"api.h\"\nint f(int x) { return x; }"}};
const Files kEdit{{"f.c", "#include \"api.h\"\nint f(int x) { return -x; }"}};

Files headers_of_n() {
  Files files{{"n.hpp", "#define N 1"}};
  for (const std::string name : {"a", "b", "c", "d"})
    files[name + ".hpp"] = "#include \"n.hpp\"\ninline int " + name + "() { return N; }";
  return files;
}

const std::vector<Case> kCases{
    {"TheChangedFileAlone", {}, kEdit, {"f.c"}},
    {"NoCallerOfWhatStaysTheSame",
     {{"g.c", "int f(int); int g(int x) { return f(x); }"}},
     {{"f.c", "int f(int y) { return y; }"}},
     {"f.c"}},
    {"CallersToAnyDepth",
     {{"g.c", "int f(int); int g(int x) { return f(x); }"}, {"h.c", "int g(int); int h(int x) { return g(x); }"}},
     kEdit,
     {"f.c", "g.c", "h.c"}},
    {"CalleesButNotTheirOtherCallers",
     {{"g.c", "int g(int x) { return x; }"}, {"h.c", "#include \"api.h\"\nint h(int x) { return g(x); }"}},
     {{"f.c", "#include \"api.h\"\nint f(int x) { return g(x); }"}},
     {"f.c", "g.c"}},
    {"ACallerThroughAMacro",
     {{"m.h", "#include \"api.h\"\n#define TWICE(x) f(f(x))"},
      {"g.c", "#include \"m.h\"\nint g(int x) { return TWICE(x); }"}},
     kEdit,
     {"f.c", "g.c"}},
    {"ACallerThroughAFlag",
     {{"g.c", "#include \"api.h\"\nint g(int x) { return CALL(x); }"}},
     kEdit,
     {"bystander.c", "f.c", "g.c"},
     {"-DCALL=f"}},
    {"ACallerThatPastesTheName",
     {{"op.h", "int op_add(int);"},
      {"op.c", "int op_add(int x) { return x; }"},
      {"g.c", "#include \"op.h\"\n#define OP(n) op_##n\nint g(int x) { return OP(add)(x); }"}},
     {{"op.c", "int op_add(int x) { return 1; }"}},
     {"g.c", "op.c"}},
    {"ADefinitionThatPastesTheName",
     {{"op.c", "#define OP(n) int op_##n(int x) { return x; }\nOP(add)"}},
     {{"f.c", "int op_add(int); int f(int x) { return op_add(x); }"}},
     {"f.c", "op.c"}},
    {"ACallerThatPastesItsDeclarationToo",
     {{"net.h", "int net_init(void);"},
      {"net.c", "int net_init(void) { return 1; }"},
      {"g.c", "#define INIT(m) extern int m##_init(void); return m##_init();\nint g(void) { INIT(net) }"}},
     {{"net.c", "int net_init(void) { return 2; }"}},
     {"g.c", "net.c"}},
    {"CallersOfWhatAPrivateClassOverrides",
     {{"s.hpp", "struct S { virtual int area() const = 0; };"},
      {"s.cpp",
       "#include \"s.hpp\"\nnamespace { struct T : S { int area() const { return 1; } }; } S *make() { return new T; "
       "}"},
      {"g.cpp", "#include \"s.hpp\"\nint twice(const S &s) { return 2 * s.area(); }"}},
     {{"s.cpp",
       "#include \"s.hpp\"\nnamespace { struct T : S { int area() const { return 2; } }; } S *make() { return new T; "
       "}"}},
     {"g.cpp", "s.cpp"}},
    {"WhatWalksItsSection",
     {{"g.c", "extern const int __start_cmds[]; int g(int i) { return __start_cmds[i]; }"}},
     {{"f.c", "__attribute__((used, section(\"cmds\"))) static const int entry = 1;"}},
     {"f.c", "g.c"}},
    {"CallersOfVendoredCodeThatIsNamedLikeAField",
     {{"vendor/z.c", "int crc(int x) { return x; }"},
      {"g.c", "struct s { int crc; }; int g(int x) { return crc(x); }"}},
     {{"vendor/z.c", "int crc(int x) { return 1; }"}},
     {"g.c", "vendor/z.c"}},
    {"EverythingOnceAnAddressIsKept",
     {{"table.c", "int f(int); int (*const handler)(int) = f;"}},
     kEdit,
     {"bystander.c", "f.c", "table.c"}},
    {"ReadersOfAFragmentOfAnyName",
     {{"g.c", "int g(int x) { return\n#include \"data/list\"\n; }"},
      {"data/list", "#include \"../n.txt\""},
      {"n.txt", "1"}},
     {{"n.txt", "2"}},
     {"g.c"}},
    {"AReaderWhoseIncludeIsAMacro",
     {{"g.c", "#define H \"n.h\"\n#include H\nint g(int x) { return N; }"}, {"n.h", "#define N 1"}},
     {{"n.h", "#define N 2"}},
     {"g.c"}},
    {"AReaderOfAHeaderThatHasCome",
     {{"g.c", "#if __has_include(\"local.h\")\nint g(int x) { return 1; }\n#endif"}},
     {{"local.h", ""}},
     {"g.c", "local.h"}},
    {"UsersOfADestructor",
     {{"lock.hpp", "struct Lock { ~Lock(); };\nLock take();"},
      {"lock.cpp", "#include \"lock.hpp\"\nint n; Lock::~Lock() { n = 1; }"},
      {"g.cpp", "#include \"lock.hpp\"\nvoid g() { take(); }"}},
     {{"lock.cpp", "#include \"lock.hpp\"\nint n; Lock::~Lock() { n = 2; }"}},
     {"g.cpp", "lock.cpp"}},
    {"UsersOfAnOperator",
     {{"v.hpp", "struct V { int x; };\nint operator+(V, V);"},
      {"v.cpp", "#include \"v.hpp\"\nint operator+(V a, V b) { return a.x; }"},
      {"g.cpp", "#include \"v.hpp\"\nint g() { return V{1} + V{2}; }"}},
     {{"v.cpp", "#include \"v.hpp\"\nint operator+(V a, V b) { return b.x; }"}},
     {"g.cpp", "v.cpp"}},
    {"WhatSetsItsGlobalBeforeMain",
     {{"set.c", "extern int n; void set(void) { n = 5; }"},
      {"boot.c", "void set(void); __attribute__((constructor)) static void boot(void) { set(); }"}},
     {{"f.c", "int n; int f(int x) { return n; }"}},
     {"boot.c", "f.c", "set.c"}},
    {"WhatMakesItsArgument",
     {{"list.h", "typedef struct node { struct node *next; } list;"},
      {"make.c", "#include \"list.h\"\nlist *make(void) { return 0; }"}},
     {{"f.c", "#include \"list.h\"\nint f(list *l) { return 0; }"}},
     {"f.c", "make.c"}},
    {"CallersOfCodeThatMeansAnotherField",
     {{"s.c", "struct s { int a, b; }; int get(void *p) { return ((struct s *)p)->a; }"},
      {"g.c", "int get(void *); int use(void *p) { return get(p); }"}},
     {{"s.c", "struct s { int b, a; }; int get(void *p) { return ((struct s *)p)->b; }"}},
     {"g.c", "s.c"}},
    {"CallersOfVendoredCode",
     {{"vendor/a.c", "int deep(int); int top(int x) { return deep(x); }"},
      {"vendor/b.c", "int deep(int x) { return x; }"},
      {"g.c", "int top(int); int g(int x) { return top(x); }"}},
     {{"vendor/b.c", "int deep(int x) { return 1; }"}},
     {"g.c", "vendor/a.c", "vendor/b.c"}},
    {"NoExampleAndNoTest",
     {{"examples/e.c", "int f(int); int main(void) { return f(1); }"},
      {"tests/t.c", "int f(int); int t(void) { return f(1); }"}},
     kEdit,
     {"f.c"}},
    {"ASourceOfAnotherPlatform",
     {{"g.c", "int g(int x) { return x; }"},
      {"h.c", "int g(int); int h(int x) { return g(x); }"},
      {"g_aix.c", "int f(int); int g(int x) { return f(x); }"}},
     kEdit,
     {"f.c", "g.c", "g_aix.c", "h.c"},
     {},
     {"bystander.c", "f.c", "g.c", "h.c"}},
    {"CallersThroughSourcesThatTheBuildNeedsAndDoesNotList",
     {{"a.c", "int f(int); int inner(int x) { return f(x); }"},
      {"b.c", "int inner(int); int outer(int x) { return inner(x); }"},
      {"h.c", "int outer(int); int h(int x) { return outer(x); }"}},
     kEdit,
     {"a.c", "b.c", "f.c", "h.c"},
     {},
     {"bystander.c", "f.c", "h.c"}},
    {"ManyHeadersOneByOne", headers_of_n(), {{"n.hpp", "#define N 2"}}, {"a.hpp", "b.hpp", "c.hpp", "d.hpp"}},
};

class Scope : public ::testing::TestWithParam<Case> {};

TEST_P(Scope, Compiles) {
  const ScratchFolder scratch;
  const auto write = [&](Side side) {
    const fs::path folder = write_files(write_files(scratch.path() / name_of(side), kCommon), GetParam().files);
    return write_files(folder, side == Side::New ? GetParam().edits : Files());
  };
  const probe::Tree before(snapshot_of(write(Side::Old)), {}, {});
  const probe::Tree after(snapshot_of(write(Side::New)), {}, {});
  probe::CompileSetup setup{.stated = {.common = GetParam().flags}};
  for (const std::string& source : GetParam().built) {
    setup.build.system = probe::BuildSystem::CMake;
    setup.build.compilations.push_back({.source = source, .role = probe::Role::Library});
  }
  const probe::CompileCommands old_commands(before, setup);
  const probe::CompileCommands new_commands(after, setup);
  const Cache cache(scratch.path() / "cache");
  probe::Indexer indexer({}, cache, 1);
  const probe::IdentifierIndex identifiers({&before, &after}, 1);
  probe::Loader loader({&old_commands, &new_commands}, identifiers, indexer);
  probe::load_scope({&old_commands, &new_commands}, {}, identifiers, loader);

  std::vector<std::string> compiled;
  for (const auto& index : loader.loaded(1)) {
    EXPECT_EQ(index->error, "");
    compiled.push_back(index->unit.path);
  }
  EXPECT_EQ(compiled, GetParam().compiled);
  if (std::ranges::count(compiled, "bystander.c") == 0) EXPECT_FALSE(fs::exists(after.root() / "bystander.c"));
}

INSTANTIATE_TEST_SUITE_P(, Scope, ::testing::ValuesIn(kCases), [](const auto& row) { return row.param.name; });

}  // namespace
}  // namespace equiv::testing
