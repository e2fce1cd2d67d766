// A run in parts says what the whole run says, or nothing.
#include <fmt/format.h>

#include "gate/tests/effort.h"
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using nlohmann::json;

// The helper differs, but only above the bits that its callers keep.
Files library(const std::string& more) {
  return {{"lib.c", fmt::format("static unsigned helper(unsigned x) {{ return x{}; }}\n"
                                "unsigned low(unsigned x) {{ return helper(x) & 15; }}\n"
                                "unsigned lower(unsigned x) {{ return helper(x) & 3; }}\n",
                                more)}};
}

// All that does not depend on the clock or on the fuzzer's luck.
json settled(json report) {
  report.erase("seconds");
  for (json& result : report["results"]) {
    for (const char* key : {"stats", "witnesses", "impact", "region", "certificate"}) result.erase(key);
  }
  for (json& edit : report["edits"]) {
    for (const char* key : {"stats", "barrier", "unreached"}) edit.erase(key);
  }
  return report;
}

class Shards : public History {
 protected:
  Answer shard(const std::string& part, const std::string& file, Arguments options) {
    append(options, {"--shard", part, "--write", "json=" + file});
    return diff(options);
  }

  void edit(const std::string& file, const std::function<void(json&)>& change) {
    json report = json::parse(read_file(repository() / file).value());
    change(report);
    write_file(repository() / file, report.dump());
  }

  void expect_refusal(Arguments files, const std::string& complaint) {
    files.insert(files.begin(), "merge");
    const Answer answer = equiv(files);
    EXPECT_EQ(answer.status, 2);
    EXPECT_EQ(answer.output, "");
    EXPECT_THAT(answer.errors, HasSubstr(complaint));
  }
};

// `both` is edited too, so it falls to another shard than the helper that it calls.
TEST_F(Shards, MergeToTheWholeRunThoughAHelpersCallerIsElsewhere) {
  const auto with_both = [](Files files, const std::string& twice) {
    files["lib.c"] += "unsigned both(unsigned x) { return (helper(x) & 1) + " + twice + "; }\n";
    return files;
  };
  const Answer whole =
      between(with_both(library(""), "x + x"), with_both(library(" ^ 256"), "2 * x"), with_ample_time());
  EXPECT_EQ(whole.status, 0);
  const Arguments run = with_ample_time({"HEAD~1", "HEAD"});
  EXPECT_THAT(shard("1/3", "1.json", run).verdicts(), ElementsAre("both EQUIVALENT"));
  EXPECT_THAT(shard("2/3", "2.json", run).verdicts(),
              ElementsAre("helper DIVERGES", "low EQUIVALENT", "lower EQUIVALENT"));
  EXPECT_THAT(shard("3/3", "3.json", run).verdicts(), IsEmpty());

  const Arguments merge{"merge", "3.json", "1.json", "2.json", "--format", "json"};
  const Answer merged = equiv(merge);
  EXPECT_EQ(merged.status, 0);
  EXPECT_EQ(merged.of("helper")["harmless"], true);
  EXPECT_EQ(settled(merged.report()), settled(whole.report()));

  edit("1.json", [](json& report) { report["results"][0].update({{"scope", "bounded"}, {"bound", "x <= 9"}}); });
  EXPECT_EQ(equiv(merge).status, 3);
  edit("1.json", [](json& report) { report["results"][0]["ignored"] = "both"; });
  EXPECT_EQ(equiv(merge).status, 0) << "a helper passes once each of its callers is proved or waived";
}

TEST_F(Shards, KeepTheirPolicyAndAreRefusedUnlessEachIsThereOnce) {
  commit(library(""));
  commit(library(" + 1"));
  Files last = library(" + 2");
  last["broken.c"] = "int f(void) { return }";
  commit(last);
  const auto idle = [](Arguments options) {
    append(options, {"--no-hunt", "--no-prove"});
    return options;
  };
  const Arguments run = idle({"HEAD~1", "HEAD", "--allow", "unknown"});
  shard("1/2", "1.json", run);
  shard("2/2", "2.json", run);
  const Answer merged = equiv({"merge", "1.json", "2.json", "--format", "json"});
  EXPECT_EQ(merged.status, 0);
  EXPECT_EQ(settled(merged.report()), settled(diff(run).report()));
  write_file(repository() / "whole.json", merged.output);

  expect_refusal({"1.json"}, "missing: shard 2 of 2");
  expect_refusal({"1.json", "2.json", "./2.json"}, "shard 2 of 2 is repeated");
  expect_refusal({"1.json", "whole.json"}, "whole.json is the report of a whole run");
  for (const auto& [part, options, complaint] : std::vector<std::tuple<std::string, Arguments, std::string>>{
           {"2/3", run, "it is one of 3 shards"},
           {"2/2", idle({"HEAD~2", "HEAD", "--allow", "unknown"}), "it compares"},
           {"2/2", idle({"HEAD~1", "HEAD", "--allow", "unknown", "--function", "low"}), "selection"},
           {"2/2", idle({"HEAD~1", "HEAD"}), "--allow"}}) {
    shard(part, "foreign.json", options);
    expect_refusal({"1.json", "foreign.json"}, complaint);
  }
  edit("1.json", [](json& report) { report["results"] = json::array(); });
  expect_refusal({"1.json", "2.json"}, "do not hold each of the run's 4 results");
}

TEST_F(Shards, BadInputIsNamed) {
  for (const char* part : {"0/2", "3/2", "1", "1/", "-1/2", "1/2x", "1/99999999999"})
    EXPECT_THAT(diff({"--shard", part}).errors, HasSubstr("--shard takes I/N")) << part;
  expect_refusal({"absent.json"}, "cannot read absent.json");
  const std::string head = R"({"schema": 1, "old": "a", "new": "b", "policy": {"allow": []}, )";
  for (const auto& [text, complaint] : std::map<std::string, std::string>{
           {"", "is empty"},
           {head, "is not JSON"},
           {R"({"schema": 2})", "has schema 2"},
           {R"({"schema": 1, "functions": []})", "'results' is missing"},
           {head + R"("results": [7]})", "'id' is missing"},
           {R"({"schema": 1, "old": "a", "new": "b", "results": []})", "'allow' is missing"},
           {head + R"("results": [{"id": 0, "file": "a", "line": 1, "public": true, "edit": 0,)"
                   R"( "verdict": "UNKNOWN", "reason": "timeout", "detail": ""}]})",
            "not among the 'edits'"},
           {head + R"("results": [], "shard": {"index": 3, "count": 2}})", "there is no shard 3/2"}}) {
    write_file(repository() / "bad.json", text);
    expect_refusal({"bad.json"}, complaint);
  }
}

TEST_F(Shards, WaiversAndAnAdvisoryRunPass) {
  const json failing =
      between({{"a.c", "int helper(void) { return 1; }"}}, {{"a.c", "int helper(void) { return 2; }"}}).report();
  for (const json& waiver : {json{{"ignored", "*"}}, json{{"accepted", {{"reason", "meant"}}}}}) {
    json report = failing;
    for (json& result : report["results"]) result.update(waiver);
    write_file(repository() / "report.json", report.dump());
    const Answer answer = equiv({"merge", "report.json", "--format", "json", "--allow", "removed"});
    EXPECT_EQ(answer.status, 0);
    EXPECT_EQ(answer.of("helper")["verdict"], "DIVERGES");
  }
  write_file(repository() / "report.json", failing.dump());
  edit("report.json", [](json& report) { report["advisory"] = "no commit calls itself a refactor"; });
  const Answer answer = equiv({"merge", "report.json"});
  EXPECT_EQ(answer.status, 0);
  EXPECT_THAT(answer.output, HasSubstr("advisory    no commit calls itself a refactor\n"));
}

// With a shard for each function, a shard's number is that function's turn.
TEST_F(Shards, EditedFunctionsHaveTheFirstTurnsInEveryConfiguration) {
  const auto files = [](int n) {
    return Files{{"equiv.toml", "[[configuration]]\nname = 'a'\n[[configuration]]\nname = 'b'\nflags = ['-DB']\n"},
                 {"lib.c", fmt::format("int edited(void) {{ return {0}; }}\nint caller(void) {{ return edited(); }}\n"
                                       "#ifdef B\nint late(void) {{ return {0}; }}\n#endif\n",
                                       n)}};
  };
  const Answer second = between(files(1), files(2), {"--shard", "2/3", "--no-hunt", "--no-prove"});
  EXPECT_THAT(second.verdicts(), ElementsAre("late UNKNOWN"));
}

TEST_F(Shards, ATimeoutLeavesTheCallersOver) {
  const auto files = [](const std::string& step) {
    return Files{{"lib.c",
                  "int edited(const char* s);\nint caller(const char* s) { return edited(s); }\n"
                  "int edited(const char* s) { int n = 0; while (*s++) " +
                      step + "; return n; }\n"}};
  };
  const Answer answer =
      between(files("n ^= 1"), files("n = !n"), {"--jobs", "1", "--no-prove", "--budget", "60", "--timeout", "4"});
  EXPECT_EQ(answer.status, 3);
  EXPECT_EQ(answer.of("caller")["reason"], "timeout");
  EXPECT_THAT(answer.of("caller")["detail"].get<std::string>(), HasSubstr("before its turn came"));
}

}  // namespace
}  // namespace equiv::testing
