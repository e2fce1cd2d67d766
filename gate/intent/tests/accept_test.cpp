// equiv accept, the file that it writes, and the settings of the gate.
#include "gate/tests/effort.h"
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using ::testing::AllOf;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

constexpr const char* kFile = "equiv-accepted.toml";

// A waiver does not depend on a verdict, so most runs here need neither engine, and all their results are UNKNOWN.
Arguments unjudged(Arguments arguments) {
  append(arguments, {"--no-hunt", "--no-prove"});
  return arguments;
}

std::string returning(const std::string& name, int value) {
  return "int " + name + "(void) { return " + std::to_string(value) + "; }\n";
}

// Such as "f" for one that is accepted itself, and "g<f" for one that is through f.
std::vector<std::string> accepted_in(const Answer& answer) {
  const nlohmann::json report = answer.report();
  std::vector<std::string> names;
  for (const nlohmann::json& result : report.at("results")) {
    if (result.at("accepted").is_null()) continue;
    const nlohmann::json& through = result["accepted"].at("through");
    names.push_back(result["function"].get<std::string>() +
                    (through.is_null() ? "" : '<' + through.get<std::string>()));
  }
  return names;
}

class Accept : public History {
 protected:
  // Finds that one function diverges, and accepts that.
  Answer sign_off(const std::string& function, Arguments revisions = {}, const std::string& reason = "meant") {
    append(revisions, {"--function", function, "--no-hunt"});
    diff(revisions);
    const Answer answer = equiv({"accept", function, "--reason", reason});
    EXPECT_EQ(answer.status, 0) << answer.errors;
    return answer;
  }

  void edit(const Files& files) { write_files(repository(), files); }
  std::string file() const { return read_file(repository() / kFile).value_or(""); }
};

TEST_F(Accept, HoldsOnceCommittedAndInAnotherCloneButNotForALaterEdit) {
  const std::string head = "#include <assert.h>\n#include \"n.h\"\nstatic int calls;\n";
  const auto source = [&](const std::string& limit) {
    return head + "int f(int n) { assert(n != 7); ++calls; return n > " + limit + "; }\n";
  };
  commit({{"src/a.c", source("N")}, {"src/n.h", "#define N 100\n"}});
  edit({{"src/a.c", source("N + 1")}});
  EXPECT_EQ(diff(with_ample_time()).status, 1);
  const std::string reason = "a \"wider\" limit\\\n[[accepted]]\n# \x1b[2J \xc3\xa9";
  EXPECT_THAT(equiv({"accept", "f", "--reason", reason}, "src").output, HasSubstr("n = 101: old returns 1"));
  EXPECT_THAT(file(), AllOf(HasSubstr("version = 1\n"), HasSubstr("function = \"f\"\n"), Not(HasSubstr("\x1b"))));
  commit({});

  // The comment changes the file's digest, so that only the fingerprint can vouch for the code.
  const Workspace other;
  other.git({"clone", "-q", repository(), "."});
  other.commit({{"src/a.c", "// Moved down a line.\n" + source("N + 1")}});
  const Answer elsewhere = other.diff(with_ample_time({"HEAD~2", "HEAD"}));
  EXPECT_EQ(elsewhere.status, 0);
  EXPECT_EQ(elsewhere.of("f")["verdict"], "DIVERGES");
  EXPECT_EQ(elsewhere.of("f")["accepted"]["reason"], reason);
  EXPECT_THAT(elsewhere.report()["callouts"], ElementsAre("the change adds equiv-accepted.toml, to accept f"));

  edit({{"src/n.h", "#define N 200\n"}});
  const Answer later = diff(unjudged({"HEAD~1"}));
  EXPECT_EQ(later.status, 3);
  EXPECT_THAT(later.report()["notes"], Contains("f was accepted before its code last changed, so it is judged afresh"));
}

TEST_F(Accept, CoversTheCallersThatHaveNoOtherEditOnTheirWay) {
  const auto source = [](int version) {
    const std::string n = std::to_string(version);
    return "static " + returning("cause", version) + "static " + returning("other", version) +
           "int direct(void) { return cause(); }\n"
           "int twice_removed(void) { return direct() + 1; }\n"
           "int recursive(int n) { return n > 0 ? recursive(n - 1) : cause(); }\n"
           "static int (*const table[])(void) = {direct};\n"
           "int indirect(int i) { return table[i](); }\n"
           "int by_both(void) { return cause() + other(); }\n"
           "int above_both(void) { return by_both(); }\n"
           "int edited(void) { return cause() + " +
           n +
           "; }\n"
           "int new_text(int i) { return cause() + \"" +
           n +
           "\"[i]; }\n"
           "static const int data[] = {" +
           n +
           ", 5};\n"
           "int new_data(int i) { return cause() + data[i]; }\n" +
           (version == 1 ? "struct p { int x, y; };\nint moved(struct p *p) { return cause() + p->x; }\n"
                         : "struct p { int y, x; };\nint moved(struct p *p) { return cause() + p->y; }\n");
  };
  commit({{"a.c", source(1)}});
  commit({{"a.c", source(2)}});
  sign_off("cause", {"HEAD^!"});
  const Answer whole = diff(unjudged({"HEAD^!"}));
  EXPECT_THAT(accepted_in(whole), UnorderedElementsAre("cause", "direct<cause", "twice_removed<cause",
                                                       "recursive<cause", "indirect<cause"));
  EXPECT_THAT(whole.report()["callouts"], ElementsAre(HasSubstr("in your checkout, but not by the new version's")));

  const Answer narrow = diff({"HEAD^!", "--function", "direct", "--function", "by_both", "--no-hunt"});
  EXPECT_THAT(narrow.verdicts(), ElementsAre("direct DIVERGES", "by_both DIVERGES"));
  EXPECT_THAT(accepted_in(narrow), ElementsAre("direct<cause"));
  EXPECT_EQ(narrow.status, 1);

  std::vector<std::string> of_shards;
  for (const char* shard : {"1/2", "2/2"}) append(of_shards, accepted_in(diff(unjudged({"HEAD^!", "--shard", shard}))));
  EXPECT_THAT(of_shards, ::testing::UnorderedElementsAreArray(accepted_in(whole)));
}

TEST_F(Accept, TakesACauseThatHasOnlyItsCallersWitness) {
  const auto source = [](int value) {
    return "static int helper(int n, __builtin_va_list *rest) { return rest ? __builtin_va_arg(*rest, int) : n ^ " +
           std::to_string(value) + "; }\nint f(int n) { return helper(n, 0); }\n";
  };
  ASSERT_THAT(between({{"a.c", source(1)}}, {{"a.c", source(2)}}, with_fixed_search()).verdicts(),
              ElementsAre("f DIVERGES", "helper UNKNOWN"));
  EXPECT_THAT(equiv({"accept", "helper", "--reason", "meant"}).output, HasSubstr("through f, n = "));
  EXPECT_EQ(diff(unjudged({"HEAD^!"})).status, 0);
}

TEST_F(Accept, LapsesOnAnEditThatLeavesTheCodeAsItIs) {
  const auto source = [](const char* modes, int fallback, int step) {
    return std::string("namespace ns { enum Mode { ") + modes +
           " };\nint f(Mode m, int n = " + std::to_string(fallback) + ") { return m + (n & 1) + " +
           std::to_string(step) + "; } }\n";
  };
  commit({{"a.cpp", source("A, B", 0, 1)}});
  edit({{"a.cpp", source("A, B", 0, 2)}});
  sign_off("f");
  EXPECT_THAT(accepted_in(diff(unjudged({}))), ElementsAre("ns::f"));
  for (const std::string& later : {source("B, A", 0, 2), source("A, B", 1, 2)}) {
    edit({{"a.cpp", later}});
    EXPECT_THAT(accepted_in(diff(unjudged({}))), IsEmpty()) << later;
  }
}

// As Windows saves it, from an equiv whose fingerprints were not this one's. Later releases must go on reading this.
constexpr const char* kFirstFormat =
    "\xef\xbb\xbfversion = 1\r\n\r\n# Agreed in review.\r\n[[accepted]]\r\nfunction = 'f'\r\n"
    "signature = 'int f(void)'\r\nfile = 'a.c'\r\nreason = 'two'\r\nexample = ''\r\n"
    "old = { code = 'other', sources = 'dd021d09b6f310c913b617f320c3e4e0' }\r\n"
    "new = { code = 'other', sources = 'baa150723c71f53f7b3878ae40dc73a9' }";

TEST_F(Accept, OfTheFirstFormatHoldsUnderAnotherCompilerAndIsKeptAsWritten) {
  commit({{"a.c", returning("f", 1)}, {"0.c", returning("g", 1)}});
  edit({{"a.c", returning("f", 2)}, {"0.c", returning("g", 2)}, {kFile, kFirstFormat}});
  EXPECT_THAT(accepted_in(diff(unjudged({}))), ElementsAre("f"));
  EXPECT_THAT(accepted_in(diff({"--no-hunt", "--no-prove", "--", "-DOTHER"})), IsEmpty());
  sign_off("g");
  const std::string_view entry = std::string_view(kFirstFormat).substr(std::string_view(kFirstFormat).find('#'));
  EXPECT_THAT(file(), AllOf(HasSubstr("function = \"g\"\r\n"), HasSubstr(std::string(entry))));
  EXPECT_THAT(accepted_in(diff(unjudged({}))), UnorderedElementsAre("f", "g"));
}

TEST_F(Accept, PrunesOnlyWhatCanBeOfNoMoreUse) {
  const auto sources = [](int merged, int earlier, int again, int gone) {
    return Files{{"merged.c", returning("merged", merged)},
                 {"earlier.c", returning("earlier", earlier)},
                 {"again.c", returning("again", again)},
                 {"gone.c", gone == 0 ? "" : returning("gone", gone)}};
  };
  commit(sources(1, 1, 1, 1));
  edit(sources(2, 1, 1, 1));
  sign_off("merged");
  commit({});
  edit(sources(2, 2, 2, 2));
  diff({"--no-hunt"});
  EXPECT_EQ(equiv({"accept", "earlier", "again", "gone", "--reason", "first"}).status, 0);
  commit({});
  git({"update-ref", "refs/remotes/origin/HEAD", "HEAD~1"});

  edit(sources(2, 2, 3, 0));
  diff({"--no-hunt"});
  EXPECT_THAT(equiv({"accept", "again", "--reason", "second"}).output,
              AllOf(HasSubstr("merged  (its change has been merged)"), HasSubstr("gone  (the function is gone)"),
                    HasSubstr("again  (its code has changed again)")));
  EXPECT_THAT(accepted_in(diff(unjudged({"HEAD~1"}))), ElementsAre("earlier"));

  diff(unjudged({}));
  EXPECT_THAT(equiv({"accept", "--prune"}).output, HasSubstr("earlier  (the last diff did not use it)"));
  EXPECT_THAT(file(), AllOf(HasSubstr("second"), Not(HasSubstr("first"))));
}

TEST_F(Accept, NamesTheCauseOfEachRefusalAndLeavesTheFileAlone) {
  const auto expect_refusal = [&](Arguments arguments, const std::string& cause) {
    const std::string before = file();
    arguments.insert(arguments.begin(), "accept");
    const Answer answer = equiv(arguments);
    EXPECT_EQ(answer.status, 2) << cause;
    EXPECT_THAT(answer.errors, HasSubstr(cause));
    EXPECT_EQ(file(), before);
  };
  commit({{"a.c", "#define N 1\nint f(void) { return N; }\nunsigned g(unsigned x) { return x + x; }"}});
  expect_refusal({"f", "--reason", "r"}, "run equiv diff first");
  edit({{"a.c", "#define N 2\nint f(void) { return N; }\nunsigned g(unsigned x) { return x * 2; }"}});
  diff({"--no-hunt", "--path", "a.c"});
  expect_refusal({"f"}, "--reason");
  expect_refusal({"f", "--reason", "\xff"}, "UTF-8");
  expect_refusal({"--reason", "r"}, "name the function");
  expect_refusal({"--prune"}, "a diff of the whole change");
  expect_refusal({"f", "h", "--reason", "r"}, "lists no function h; what diverged is f");
  expect_refusal({"g", "--reason", "r"}, "g was EQUIVALENT");
  expect_refusal({"N", "--reason", "r"}, "accept what diverges through it: f");

  const std::map<std::string, std::string> causes{
      {"version = 2\n[new]", "equiv-accepted.toml:1: version 2 needs a later equiv"},
      {"[[accepted]]", "must open with: version = 1"},
      {"version = 1\n[[accepted]]\nfunction = 'f'\nreason = 'r'", "equiv-accepted.toml:2: an entry needs 'old'"},
      {"version = 1\n[[accepted]]\nreasn = 'r'", "the nearest valid key is 'reason'"},
      {"version = 1\n<<<<<<< HEAD\n", "a merge conflict"}};
  for (const auto& [text, cause] : causes) {
    edit({{kFile, text}});
    expect_refusal({"f", "--reason", "r"}, cause);
    EXPECT_THAT(diff({}).errors, HasSubstr(cause));
  }
}

using Gate = History;

TEST_F(Gate, CallsOutAChangeThatLoosensItAndCanKeepToTheBasesSettings) {
  const Answer loosened =
      between({{"a.c", returning("lib_version", 1)}},
              {{"a.c", returning("lib_version", 2)}, {"equiv.toml", "gate.ignore = ['*_version']"}}, {"--no-hunt"});
  EXPECT_EQ(loosened.status, 0);
  EXPECT_EQ(loosened.of("lib_version")["verdict"], "DIVERGES");
  EXPECT_EQ(loosened.of("lib_version")["ignored"], "*_version");
  EXPECT_THAT(loosened.report()["callouts"], ElementsAre(HasSubstr("the change adds equiv.toml")));

  const Answer held = diff({"HEAD^!", "--no-hunt", "--settings-from", "HEAD~1"});
  EXPECT_EQ(held.status, 1);
  EXPECT_THAT(held.report()["callouts"], ElementsAre(HasSubstr("keeps to the settings of HEAD~1")));
  EXPECT_THAT(diff({"--settings-from", "nowhere"}).errors, HasSubstr("cannot find the revision 'nowhere'"));
  EXPECT_THAT(diff({"--settings-from", ""}).errors, HasSubstr("needs a revision"));

  write_files(repository(), {{"equiv.toml", "gate.ignroe = []"}});
  EXPECT_THAT(diff({"--settings-from", "HEAD"}).errors, HasSubstr("the nearest valid key is 'ignore'"));
  commit({{"equiv.toml", ""}, {kFile, "version = 1\n"}});
  EXPECT_THAT(diff().report()["callouts"],
              ElementsAre(HasSubstr("edits equiv.toml"), HasSubstr("accepts nothing new")));
  git({"rm", "-q", "equiv.toml", kFile});
  EXPECT_THAT(diff({}).report()["callouts"],
              ElementsAre(HasSubstr("deletes equiv.toml"), HasSubstr("deletes equiv-accepted.toml")));
}

}  // namespace
}  // namespace equiv::testing
