// `equiv probe` and `equiv doctor`, as a user runs them.
#include <cstdlib>

#include <gmock/gmock.h>

#include "core/system/toolchain.h"
#include "gate/tests/fixture.h"

namespace equiv::testing {
namespace {

using nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class Probe : public ::testing::Test, protected Workspace {
 protected:
  Probe() {
    write_files(repository(), {{"include/lib.h",
                                "namespace lib { namespace detail { int clamp(int); }\n"
                                "using detail::clamp; }"},
                               {"src/a.cpp",
                                "#include \"lib.h\"\n"
                                "int lib::detail::clamp(int x) { return x < 0 ? 0 : x; }\n"
                                "[[gnu::used]] int wide(long double x) { return x; }\n"},
                               {"src/b.c", "int needs_flag(void) { return LIMIT; }\n"},
                               {"tests/t.c", "int mock(void) { return 0; }\n"}});
  }
};

TEST_F(Probe, ReportsAsJson) {
  const Answer answer = equiv({"probe", "--format", "json"});
  ASSERT_EQ(answer.status, 0) << answer.errors;
  const json report = answer.report();
  EXPECT_EQ(report["schema"], 1);
  EXPECT_EQ(report["summary"], json({{"public", 2}, {"fuzz", 1}, {"prove", 2}}));
  EXPECT_EQ(report["functions"][0], json::parse(R"json({
    "function": "lib::detail::clamp", "signature": "int lib::detail::clamp(int)", "file": "src/a.cpp", "line": 2,
    "public": true, "path": "lib::clamp", "header": "include/lib.h", "hidden": false, "fuzz": true, "prove": true,
    "blockers": []})json"));
  EXPECT_EQ(report["blockers"][0], json::parse(R"({
    "reason": "unsupported-type", "blocks": "fuzz", "affected": 1, "share": 0.5, "alone": 1,
    "about": [{"what": "long double", "affected": 1, "share": 0.5, "alone": 1}]})"));
  EXPECT_EQ(report["not_compiled"][0]["file"], "src/b.c");
}

TEST_F(Probe, ShowsCountsBlockersAndFilesThatDoNotCompile) {
  const std::string text = equiv({"probe"}).output;
  EXPECT_THAT(text, HasSubstr("2 public functions"));
  EXPECT_THAT(text, ContainsRegex("1 +50% +fuzz-admissible"));
  EXPECT_THAT(text, ContainsRegex("1 +50% +1 +long double"));
  EXPECT_THAT(text, HasSubstr("src/b.c:1: use of undeclared identifier 'LIMIT'"));
}

TEST_F(Probe, ListsOneLineAFunction) {
  const std::string text = equiv({"probe", "--list", "--", "-DLIMIT=1"}).output;
  EXPECT_EQ(std::ranges::count(text, '\n'), 3) << text;
  EXPECT_THAT(text, ContainsRegex("lib::clamp +include/lib.h +src/a.cpp:2"));
  EXPECT_THAT(text, ContainsRegex("wide +hidden +src/a.cpp:3"));
}

TEST_F(Probe, TakesOneFile) {
  EXPECT_EQ(equiv({"probe", "tests/t.c", "--format", "json"}).report()["summary"]["public"], 1);
}

TEST_F(Probe, RefusesWhatHoldsNoCode) {
  write_file(repository() / "notes/todo.txt", "");
  for (const char* place : {"missing", "notes", "notes/todo.txt"}) {
    const Answer answer = equiv({"probe", place});
    EXPECT_EQ(answer.status, 2);
    EXPECT_THAT(answer.errors, HasSubstr(place));
  }
}

TEST_F(Probe, AgreesWithTheGateThatAReexportIsPublic) {
  const auto version = [](const std::string& limit) {
    return "namespace lib { namespace detail { inline bool big(int x) { return x > " + limit +
           "; } } using detail::big; }";
  };
  const Answer answer = check({.before = version("1"), .after = version("2"), .file = "lib.hpp"});
  EXPECT_EQ(answer.of("lib::detail::big")["public"], true);
  EXPECT_EQ(answer.status, 1);
}

class Doctor : public ::testing::Test {
 protected:
  // Returns the exit status, and keeps each check by its name.
  int examine(const fs::path& path, const fs::path& cache) {
    const ProcessResult completion =
        run({.arguments = {EQUIV_BINARY, "doctor", "--format", "json"},
             .environment = {"PATH=" + path.string(), "EQUIV_CACHE_DIR=" + cache.string()}});
    const json report = json::parse(completion.output);
    for (const json& check : report["checks"]) checks_[check["name"]] = check;
    return completion.code;
  }

  fs::path folder_with(std::initializer_list<const char*> programs) const {
    fs::path folder = write_files(scratch_.path() / "bin", {});
    for (const char* program : programs) fs::create_symlink(toolchain::find_program(program).value(), folder / program);
    return folder;
  }

  ScratchFolder scratch_;
  std::map<std::string, json> checks_;
};

TEST_F(Doctor, PassesWithoutTheOptionalTools) {
  EXPECT_EQ(examine(folder_with({"cvc5"}), scratch_.path() / "cache"), 0);
  for (const auto& [name, check] : checks_) EXPECT_EQ(check["ok"], check["required"]) << check;
  EXPECT_TRUE(checks_.contains("self-check"));
  EXPECT_THAT(checks_.at("ninja")["fix"], HasSubstr("apt-get install ninja-build"));
}

TEST_F(Doctor, NamesThePackageOfASolverThatIsMissingOrBroken) {
  const fs::path bin = folder_with({"git"});
  fs::create_symlink(toolchain::find_program("true").value(), bin / "cvc5");
  EXPECT_EQ(examine(bin, scratch_.path() / "cache"), 2);
  EXPECT_EQ(checks_.at("cvc5")["ok"], false);
  EXPECT_THAT(checks_.at("cvc5")["fix"], HasSubstr("apt-get install cvc5"));
  EXPECT_EQ(checks_.at("clang")["ok"], true);
}

TEST_F(Doctor, NamesTheVariableForACacheThatCannotBeWritten) {
  // Permissions would not stop root.
  write_file(scratch_.path() / "file", "");
  EXPECT_EQ(examine(std::getenv("PATH"), scratch_.path() / "file/cache"), 2);
  EXPECT_THAT(checks_.at("cache")["detail"], HasSubstr("file/cache is not writable"));
  EXPECT_THAT(checks_.at("cache")["fix"], HasSubstr("EQUIV_CACHE_DIR"));
  EXPECT_EQ(checks_.at("self-check")["ok"], true);
}

}  // namespace
}  // namespace equiv::testing
