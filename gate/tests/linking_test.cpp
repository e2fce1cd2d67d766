// What a function is linked with, and the flags under which its driver must compile.
#include <gmock/gmock.h>

#include "core/system/toolchain.h"
#include "gate/tests/fixture.h"

namespace equiv::testing {
namespace {

using ::testing::HasSubstr;

// The old version of f returns `value`, and the new one more when x is 3. The witness shows what `value` came to.
struct Program {
  std::string name;
  std::string shared;
  std::string value;
  int expected = 0;
  std::string file = "lib.c";
  Flags flags;
  Files unchanged;

  Sources sources() const {
    return {.before = shared + "\nint f(int x) { return " + value + "; }\n",
            .after = shared + "\nint f(int x) { return (" + value + ") + (x == 3); }\n",
            .file = file,
            .flags = flags,
            .unchanged = unchanged};
  }
};

void expect_witness(const nlohmann::json& result, int old_value) {
  ASSERT_EQ(result["verdict"], "DIVERGES") << result;
  EXPECT_THAT(result["witnesses"][0]["input"].get<std::string>(), ::testing::StartsWith("x = 3"));
  EXPECT_EQ(result["witnesses"][0]["old"], "returns " + std::to_string(old_value));
  EXPECT_EQ(result["witnesses"][0]["new"], "returns " + std::to_string(old_value + 1));
}

const Arguments kFuzzF{"--no-prove", "--function", "f"};

class Programs : public ::testing::TestWithParam<Program> {};

TEST_P(Programs, AreBuiltAndRun) {
  expect_witness(Workspace().check(GetParam().sources(), kFuzzF).of("f"), GetParam().expected);
}

const std::string kCxx = "lib.cpp";
const Files kTentative{{"state.h", "int counter; void reset(void);"},
                       {"state.c", "#include \"state.h\"\nvoid reset(void) { counter = 7; }"}};
const std::string kThrows = "#include <vector>\nstruct B { virtual int v() { return std::vector<int>(2, 7).at(1); } };";

// clang-format off
const Program kLinks[] = {
    {"main_beside_it", "int run(void); int main(void) { return run(); }", "7", 7},
    {"neighbour_with_an_undefined_symbol", "int lost(void); int g(void) { return lost(); } int (*table[])(void) = {g};", "7", 7},
    {"constructor_with_an_undefined_symbol", "void lost(void); __attribute__((constructor)) void g(void) { lost(); }", "7", 7},
    {"initialiser_with_an_undefined_symbol", "struct R { R(); ~R(); }; R registered;", "7", 7, kCxx},
    {"only_the_related_initialiser_runs", "int lost(); int other = lost(); int seven();", "seven()", 7, kCxx, {},
     {{"table.cpp", "static int make() { return 7; } static int kept = make(); int seven() { return kept; }"}}},
    {"unrelated_file_that_does_not_compile", "", "7", 7, "lib.c", {}, {{"broken.c", "#include <no/such/header.h>"}}},
    {"tentative_definitions", "#include \"state.h\"", "reset(), counter", 7, "lib.c", {}, kTentative},
    {"common_symbols", "#include \"state.h\"", "reset(), counter", 7, "lib.c", {"-fcommon"}, kTentative},
    {"c_calls_cxx", "int size(void);", "size()", 7, "lib.c", {},
     {{"size.cpp", "#include <string>\nextern \"C\" int size() { return std::string(7, 'a').size(); }"}}},
    {"cxx_calls_c", "extern \"C\" int seven(void);", "seven()", 7, kCxx, {},
     {{"seven.c", "int seven(void) { int class = 7; return class; }"}}},
    {"environ", "extern char **environ;", "environ != 0 ? 7 : 6", 7},
    {"system_library", "#include <zlib.h>", "(int)adler32(1, (const Bytef *)\"a\", 1)", 0x620062},
};

const Program kFlags[] = {
    {"no_exceptions_or_rtti", kThrows, "B().v()", 7, kCxx, {"-fno-exceptions", "-fno-rtti"}},
    {"hidden", "int g; int h(void) { return g = 7; }", "h()", 7, "lib.c", {"-fvisibility=hidden"}},
    {"hidden_inlines", kThrows, "B().v()", 7, kCxx, {"-fvisibility=hidden", "-fvisibility-inlines-hidden"}},
    {"c89", "int inline = 0, typeof = 0;", "7", 7, "lib.c", {"-std=c89", "-pedantic"}},
    {"ansi", "", "7", 7, "lib.c", {"-ansi"}},
    {"cxx98", kThrows, "B().v()", 7, kCxx, {"-std=c++98", "-pedantic"}},
    {"optimised", "#include <string.h>", "(int)strlen(\"seventy\")", 7, "lib.c", {"-O2", "-D_FORTIFY_SOURCE=2"}},
    {"optimised_cxx", kThrows, "B().v()", 7, kCxx, {"-O3"}},
    {"call_folded_away", "", "7", 7, kCxx, {"-O2"}},
    {"fast_math", "#include <math.h>\nstatic volatile double n = 49;", "(int)sqrt(n)", 7, "lib.c", {"-O2", "-ffast-math"}},
    {"native", "", "__builtin_popcount(x | 127) > 0", 1, "lib.c", {"-O3", "-march=native"}},
};
// clang-format on

const auto kNameOf = [](const auto& test) { return test.param.name; };
INSTANTIATE_TEST_SUITE_P(Linking, Programs, ::testing::ValuesIn(kLinks), kNameOf);
INSTANTIATE_TEST_SUITE_P(Flags, Programs, ::testing::ValuesIn(kFlags), kNameOf);

TEST(SystemLibraries, AreRecordedInTheWitness) {
  const Workspace workspace;
  const Program program{.shared = "#include <zlib.h>", .value = "(int)crc32(0, 0, 0)"};
  const nlohmann::json result = workspace.check(program.sources(), kFuzzF).of("f");
  const auto witness = nlohmann::json::parse(read_file(result.at("witnesses")[0]["file"]).value());
  ASSERT_EQ(witness["new"]["libraries"].size(), 1U);
  EXPECT_THAT(witness["new"]["libraries"][0].get<std::string>(), HasSubstr("/libz.so"));
  EXPECT_TRUE(witness["new"]["units"][0]["link_flags"].is_array());
}

// No sanitizer sees zlib fill the buffer, or allocate. The difference at n == 3 makes the replay run.
TEST(SystemLibraries, RaiseNoFalseFault) {
  const std::string pack =
      "#include <stdlib.h>\n#include <zlib.h>\nstatic int pack(void) { uLongf size = 64; Bytef *out = malloc(size);"
      "compress(out, &size, (const Bytef *)\"abc\", 3); int first = out[0] == 0x78 ? 7 : 0; free(out); return first; }";
  const Sources sources{.before = "int f(int x) { return 7; }",
                        .after = pack + "int f(int x) { return pack() + (x == 3); }"};
  expect_witness(Workspace().check(sources, kFuzzF).of("f"), 7);
}

TEST(SystemLibraries, LoadInTheSandboxFromAnyFolderThatIsNamed) {
  const Workspace workspace;
  const fs::path prefix = write_files(workspace.path() / "prefix", {{"seven.h", "int equiv_seven(void);"}});
  ASSERT_TRUE(run({.arguments = {toolchain::clang(), "-shared", "-fuse-ld=lld", "-Wl,-soname,libseven.so", "-xc", "-",
                                 "-o", prefix / "libseven.so"},
                   .input = "int equiv_seven(void) { return 7; }"})
                  .succeeded());
  Program program{.shared = "#include <seven.h>", .value = "equiv_seven()", .flags = {"-isystem", prefix}};
  const nlohmann::json unlinked = workspace.check(program.sources(), kFuzzF).of("f");
  EXPECT_EQ(unlinked["reason"], "build-failed");
  EXPECT_THAT(unlinked["detail"].get<std::string>(), HasSubstr("it needs equiv_seven, which no installed library"));

  append(program.flags, {"-L", prefix, "-lseven"});
  expect_witness(workspace.check(program.sources(), kFuzzF).of("f"), 7);
}

TEST(InlineConstant, IsJudgedThoughNothingTakesItsAddress) {
  const Sources sources{.before = "struct A { static constexpr int kMax = 3; };",
                        .after = "struct A { static constexpr int kMax = 4; };",
                        .file = "lib.hpp"};
  EXPECT_EQ(Workspace().check(sources).of("A::kMax")["verdict"], "DIVERGES");
}

}  // namespace
}  // namespace equiv::testing
