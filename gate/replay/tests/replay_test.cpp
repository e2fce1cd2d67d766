// What is done with a witness later: replayed, debugged, tried first, and run as a test.
#include "core/model/text.h"
#include "core/system/toolchain.h"
#include "gate/tests/effort.h"
#include "gate/tests/history.h"
#include "gate/tests/word_diff.h"

namespace equiv::testing {
namespace {

using nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::SizeIs;

constexpr const char* kOld = "int f(int n) { return n > 100; }\n";
constexpr const char* kNew = "int f(int n) { return n > 103; }\n";
const Arguments kOneWitness = with_fixed_search({"--witnesses", "1"});

class Replays : public History {
 protected:
  // A copy of the file alone, with the cache that it lay in gone.
  std::string carried_off(const Answer& answer, const std::string& function) const {
    const fs::path copy = path() / (function + ".json");
    fs::copy_file(answer.of(function).at("witnesses").at(0).at("file"), copy);
    fs::remove_all(path() / "cache" / "evidence");
    return copy;
  }

  std::string edited(const std::string& file, const std::function<void(json&)>& edit) const {
    json witness = json::parse(read_file(file).value());
    edit(witness);
    write_file(path() / "edited.json", witness.dump());
    return path() / "edited.json";
  }

  Answer replay(const std::string& file, Arguments options = {}) const {
    options.insert(options.begin(), {"replay", file});
    return equiv(options);
  }
};

TEST_F(Replays, NeedNothingButTheFileAndRefuseADamagedOne) {
  write_file(path() / "elsewhere/limit.h", "#define LIMIT 100\n");
  write_file(path() / "beside.h", "#define MORE 3\n");
  const std::string includes = "#include \"limit.h\"\n#include \"../beside.h\"\n";
  const std::string file = carried_off(check({.before = includes + "int f(int n) { return n > LIMIT; }",
                                              .after = includes + "int f(int n) { return n > LIMIT + MORE; }",
                                              .flags = {"-I", path() / "elsewhere"}},
                                             kOneWitness),
                                       "f");
  for (const char* gone : {"old", "new", "cache", "beside.h"}) fs::remove_all(path() / gone);
  write_file(path() / "elsewhere/limit.h", "#define LIMIT 7\n");

  const Answer again = replay(file, {"--format", "json"});
  EXPECT_EQ(again.status, 1) << again.output << again.errors;
  EXPECT_EQ(again.report()["input"], "n = 101");
  EXPECT_EQ(again.report()["new"], "returns 0");

  const auto with_another_input = [](json& witness) { witness["value"]["items"][0]["items"][0]["bits"] = "5"; };
  EXPECT_EQ(replay(edited(file, with_another_input)).status, 0);

  const auto expect = [&](int status, const std::string& words, const std::function<void(json&)>& edit) {
    const Answer answer = replay(edited(file, edit));
    EXPECT_EQ(answer.status, status) << words;
    EXPECT_THAT(answer.output + answer.errors, HasSubstr(words));
  };
  expect(2, "has schema 2", [](json& witness) { witness["schema"] = 2; });
  expect(2, "is not a witness", [](json& witness) { witness = json::array(); });
  expect(2, "is damaged", [](json& witness) { witness.erase("old"); });
  expect(2, "is damaged", [](json& witness) { witness.erase("texts"); });
  expect(2, "has been altered", [](json& witness) {
    for (json& text : witness["texts"]) text["size"] = 1;
  });
  expect(3, "is not one that both", [](json& witness) { witness["contract"]["arguments"] = 99; });
  expect(3, "-fplugin=x.so",
         [](json& witness) { witness["derivation"]["old"]["units"][0]["flags"].push_back("-fplugin=x.so"); });
}

TEST_F(Replays, TryAFixInPlaceOfTheNewVersion) {
  const std::string file = carried_off(between({{"lib.c", kOld}}, {{"lib.c", kNew}}, kOneWitness), "f");
  EXPECT_EQ(replay(file, {"--against", "HEAD"}).status, 1);
  EXPECT_EQ(replay(file, {"--against", "HEAD~1"}).status, 0);
  EXPECT_EQ(replay(file, {"--against", "no-such-branch"}).status, 2);

  const auto with = [&](const Files& files) {
    write_files(repository(), files);
    return replay(file, {"--against", "."});
  };
  EXPECT_EQ(with({{"lib.c", "int limit(void); int f(int n) { return n > limit(); }"},
                  {"limit.c", "int limit(void) { return 100; }"}})
                .status,
            0);
  const Answer broken = with({{"lib.c", "int f(int n) { return n > ; }"}});
  EXPECT_EQ(broken.status, 3);
  EXPECT_THAT(broken.output, HasSubstr("lib.c does not compile"));
  EXPECT_EQ(with({{"lib.c", "int g(int n) { return n > 100; }"}}).status, 3);
  EXPECT_EQ(with({{"lib.c", "int f(const char *s) { return *s; }"}}).status, 3);
}

TEST_F(Replays, FollowASequenceToAVersionWithOtherFunctionsAndFields) {
  const auto source = [](const std::string& fields, const std::string& limit, const std::string& more = "") {
    return Files{{"lib.c", "#include <stdlib.h>\nstruct tally { " + fields + " };\n" + more +
                               "struct tally *tally_new(void) { return calloc(1, sizeof(struct tally)); }\n"
                               "void tally_free(struct tally *t) { free(t); }\n"
                               "int tally_add(struct tally *t) { return t->n < " +
                               limit + " ? ++t->n : -1; }\n"},
                 {"lib.h", "struct tally;\n"}};
  };
  const std::string file = carried_off(between(source("int n;", "2"), source("int n;", "1"), kOneWitness), "tally_add");
  EXPECT_EQ(replay(file).status, 1);
  write_files(repository(), source("int n;", "1 + 1", "void tally_clear(struct tally *t) { t->n = 0; }\n"));
  const Answer fixed = replay(file, {"--against", "."});
  EXPECT_EQ(fixed.status, 0) << fixed.output;
  EXPECT_THAT(fixed.output, HasSubstr("new     returns 2"));
}

TEST_F(Replays, StopInGdbAtTheCall) {
  if (!toolchain::find_program("gdb")) GTEST_SKIP() << "gdb is not installed";
  const std::string file = carried_off(between({{"lib.c", kOld}}, {{"lib.c", kNew}}, kOneWitness), "f");
  const Answer debugged = replay(file, {"--debug", "--gdb=-batch", "--gdb=-ex", "--gdb=print n + 1"});
  EXPECT_THAT(debugged.output, ContainsRegex("f \\(n=101\\) at .*lib.c:1")) << debugged.errors;
  EXPECT_THAT(debugged.output, HasSubstr("return n > 103"));
  EXPECT_THAT(debugged.output, HasSubstr("$1 = 102"));
  EXPECT_EQ(debugged.status, 1);
}

TEST_F(Replays, EarlierWitnessesAndCorporaAreTriedFirst) {
  const auto judged = [&](const std::string& text, Arguments options) {
    append(options, {"--no-prove", "--witnesses", "1"});
    return check({.before = version_of(text, Side::Old), .after = version_of(text, Side::New)}, options);
  };
  const Answer first = judged(R"(
    int f(unsigned long x) { return [-0-]{+x == 912345678123+}; }
    int g(unsigned long x) { if (x == 912345678123) return 1; return [-0-]{+x - x+}; }
  )",
                              with_fixed_search());
  ASSERT_THAT(first.verdicts(), ElementsAre("f DIVERGES", "g UNKNOWN"));
  // Nothing in this source suggests that number.
  const Answer second = judged(R"(
    #define HAS_HASH(x) ((x *= 0x9e3779b97f4a7c15, x ^ x >> 29) * 0xbf58476d1ce4e5b9 == 0x563dd322de2a8ab8)
    int f(unsigned long x) { return [-0-]{+HAS_HASH(x)+}; }
    int g(unsigned long x) { return [-0-]{+HAS_HASH(x)+}; }
  )",
                               with_ample_time());
  for (const char* function : {"f", "g"}) EXPECT_EQ(second.of(function)["witnesses"][0]["input"], "x = 912345678123");
}

class EmittedTests : public History {
 protected:
  // Builds each as the comment at its head says, in the folder of each version.
  void expect_to_tell_apart(const Answer& answer, const std::string& function) const {
    const json tests = answer.of(function).at("tests");
    ASSERT_THAT(tests, SizeIs(1)) << function << ": " << answer.report()["notes"];
    const std::string source = read_file(tests[0].get<std::string>()).value();
    std::string script = "set -e\n";
    for (const std::string_view line : split(source, '\n')) {
      if (line.starts_with(" *   clang")) script += std::string(line.substr(line.find(' ', 5))) + '\n';
    }
    const std::string compiler =
        toolchain::clang().string() + (source.find("gtest") != std::string::npos ? " --driver-mode=g++" : "");
    script.insert(script.find('\n') + 1, compiler);
    script.replace(script.find(" TEST "), 6, " \"$1\" ");
    const std::string program = script.substr(script.rfind(' ') + 1, script.size() - script.rfind(' ') - 2);
    for (const Side side : kSides) {
      const Command build{.arguments = {"/bin/sh", "-c", script, "sh", tests[0]},
                          .directory = path() / name_of(side),
                          .environment = {"PATH=/usr/bin:/bin"}};
      const ProcessResult built = run(build);
      ASSERT_TRUE(built.succeeded()) << built.errors << source;
      const ProcessResult ran =
          run({.arguments = {build.directory / program}, .environment = {"ASAN_OPTIONS=symbolize=0"}});
      EXPECT_EQ(ran.succeeded(), side == Side::Old) << ran.errors << source;
    }
  }

  Answer emitted(const std::string& file, const std::string& text, const Files& unchanged = {}) const {
    return check({.before = version_of(text, Side::Old),
                  .after = version_of(text, Side::New),
                  .file = file,
                  .unchanged = unchanged},
                 with_fixed_search({"--emit-tests", path() / "tests", "--witnesses", "1"}, kManyCalls));
  }
};

TEST_F(EmittedTests, InCPassOnTheOldVersionAndFailOnTheNew) {
  const Answer answer = emitted("lib.c", R"(
    #include <stdarg.h>
    #include <stdio.h>
    #include <stdlib.h>
    struct point { int x; double y; };
    struct point number(const char *s, int *out) {
      struct point p = {1, 0.0};
      if (s[0] == '?' && s[1] == '?' && s[2] == '/') p.y = [-0.0-]{+-0.0+}, *out = [-7-]{+8+};
      return p;
    }
    void output(int n) { if (n == 2) printf([-"*/ two"-]{+"2"+}); }
    void callback(void (*visit)(int)) { visit(1); visit([-2-]{+3+}); }
    void leaves(int n) { if (n == 4) [-exit(3)-]{+exit(0)+}; }
    int fault(const int *v, size_t n) { return n == 2 ? *(v + [-1-]{+2+}) * 0 : 0; }
    int variadic(const char *format, ...) {
      va_list rest;
      va_start(rest, format);
      const int length = vsnprintf(NULL, 0, format, rest);
      va_end(rest);
      return length[--]{+ + 1+};
    }
  )");
  for (const char* function : {"number", "output", "callback", "leaves", "fault"})
    expect_to_tell_apart(answer, function);
  EXPECT_THAT(answer.of("variadic")["tests"], IsEmpty());
  EXPECT_THAT(answer.report()["notes"].dump(), HasSubstr("a variable number of arguments"));
}

TEST_F(EmittedTests, InCxxMakeTheirObjectsAndCatchWhatIsThrown) {
  const Answer answer = emitted("lib.cpp", R"(
    #include "lib.h"
    int Tally::add() { if (n_ == [-1-]{+2+}) throw "full"; return ++n_; }
  )",
                                {{"lib.h", "class Tally { public: int add(); private: int n_ = 0; };"}});
  expect_to_tell_apart(answer, "Tally::add");
}

}  // namespace
}  // namespace equiv::testing
