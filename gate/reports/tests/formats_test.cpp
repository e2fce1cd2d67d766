// Each format, read back by a program that its users would read it with.
#include <unistd.h>

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/system/toolchain.h"
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::Not;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

// Markup of every format, and a control character.
const std::string kAwkward = "<img src=x>``` ]]> @team [a](b) {0} \x1b[2J \xef\xbf\xbf";

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

json diverging(const std::string& name, const json& edit = nullptr) {
  json result = json::parse(R"({
    "file": "lib.c", "line": 9, "public": true, "verdict": "DIVERGES", "kind": "result",
    "witnesses": [{"input": "n = 101", "old": "returns {1, 20, 3}", "new": "returns {1, 25, 4}", "file": "/a b/w.json"}],
    "impact": {"method": "exact", "domain": "int", "diverging": "3", "total": "4294967296"}})");
  result.update({{"function", name}, {"signature", "int " + name + "(int)"}, {"edit", edit}});
  return result;
}

// A helper with forty callers; and an accepted result, in which each text that a user can write is awkward.
json sample_report() {
  json report = json::parse(R"({
    "schema": 1, "old": "main", "new": "working tree", "policy": {"allow": []},
    "edits": [{"kind": "function", "name": "clamp", "file": "dir/a b.c", "line": 2,
               "hunks": [{"old_line": 1, "new_line": 1, "lines": [" {", "-  return n > 100;", "+  return n > 103;"]}]}],
    "removed": [{"function": "gone", "signature": "void gone() noexcept", "file": "lib.c", "line": 1, "public": true}]})");
  for (int i = 0; i < 40; ++i) {
    report["results"].push_back(diverging(fmt::format("caller{}", i), 0));
    report["results"].back()["cause_kind"] = "function";
    report["results"].back()["cause"] = {{"name", "clamp"}, {"chain", {"clamp"}}};
  }
  json& first = report["results"][0];
  first["region"] = "101 <= n <= 103";
  first["witnesses"].push_back({{"input", "n = 103"}, {"old", "returns 1"}, {"new", "returns 0"}, {"file", "/w2"}});
  json awkward = diverging("caller0", 1);
  awkward["file"] = awkward["witnesses"][0]["input"] = awkward["witnesses"][0]["new"] = kAwkward;
  awkward["accepted"] = {{"reason", kAwkward}, {"through", nullptr}};
  awkward["impact"] = {{"method", "interval"}, {"domain", "int"}, {"diverging", "5"},
                       {"samples", "100"},     {"low", 0.016432}, {"high", 0.112835}};
  report["results"].push_back(awkward);
  report["edits"].push_back(report["edits"][0]);
  report["edits"][1]["hunks"][0]["lines"] = {"+```", "+" + kAwkward};
  report["callouts"] = {"the change edits equiv.toml", kAwkward};
  report["notes"] = {kAwkward};
  return report;
}

class Formats : public History {
 protected:
  Answer converted(json report, const std::string& format) {
    for (std::size_t id = 0; json & result : report["results"]) result.emplace("id", id++);
    write_file(repository() / "in.json", report.dump());
    return equiv({"merge", "in.json", "--format", format});
  }

  std::string through(const std::string& program, Arguments arguments, const std::string& input = "") {
    const std::optional<fs::path> found = toolchain::find_program(program);
    if (!found) throw std::runtime_error(program + " is not installed");
    arguments.insert(arguments.begin(), *found);
    const ProcessResult done = run({.arguments = arguments,
                                    .environment = {"PATH=/usr/bin:/bin", "HOME=" + path().string()},
                                    .input = input,
                                    .deadline = Deadline().within(Seconds(120))});
    EXPECT_TRUE(done.succeeded()) << done.errors;
    return done.output;
  }

  // Such as "lib.c:3", for each alert.
  static std::vector<std::string> anchors_in(const json& sarif) {
    std::vector<std::string> anchors;
    for (const json& alert : sarif["runs"][0]["results"]) {
      if (alert["ruleId"] == "changed") continue;  // it lies on its declaration, and has no cause to trace
      const json& place = alert["locations"][0]["physicalLocation"];
      anchors.push_back(place["artifactLocation"]["uri"].get<std::string>() + ':' +
                        place["region"]["startLine"].dump());
    }
    return anchors;
  }
};

TEST_F(Formats, TextShowsFortyCallersAsOneFinding) {
  const Answer answer = converted(sample_report(), "text");
  EXPECT_EQ(answer.status, 1);
  EXPECT_THAT(answer.output, StartsWith("ATTENTION   the change edits equiv.toml\n"));
  EXPECT_EQ(occurrences(answer.output, "\nDIVERGES"), 2);
  for (const char* line :
       {"region  differs exactly when 101 <= n <= 103\n", "impact  3 of 4294967296 inputs, exact over int\n",
        "also    n = 103: returns 1, now returns 0\n",
        "DIVERGES    clamp  dir/a b.c:2\n    through int caller0(int)  lib.c:9\n",
        "replay  equiv replay '/a b/w.json'\n", "accept  equiv accept caller0 caller1 caller10 ",
        "and 39 other functions reach this edit\n", "(accepted)\n    accepted: <img",
        "impact  1.643% to 11.284% of inputs, a 95% interval"})
    EXPECT_THAT(answer.output, HasSubstr(line));
  EXPECT_THAT(answer.output, Not(HasSubstr("\x1b")));
}

TEST_F(Formats, TextFoldsFilesThatAreUncheckedForOneReason) {
  json report = sample_report();
  for (int i = 0; i < 30; ++i)
    report["unchecked"].push_back({{"file", fmt::format("{}.c", i)}, {"line", 1}, {"reason", "inactive-branch"}});
  report["unchecked"].push_back({{"file", "start.S"}, {"line", 0}, {"reason", "other-language"}});
  const std::string text = converted(report, "text").output;
  EXPECT_EQ(occurrences(text, "an #if branch"), 7);
  EXPECT_THAT(text, AllOf(HasSubstr("UNCHECKED   23 more files"), HasSubstr("UNCHECKED   start.S")));
}

TEST_F(Formats, NoCutRemovesTheCallThatDiffers) {
  json report = sample_report();
  std::vector<std::string> steps(39, "a.push(\"" + std::string(300, 'x') + "\");");
  steps.emplace_back("a.top();");
  report["results"][0]["witnesses"][0].update({{"steps", steps}, {"input", fmt::to_string(fmt::join(steps, " "))}});
  EXPECT_THAT(converted(report, "junit").output, HasSubstr("... a.top(); returns {1, 20, 3}"));
  EXPECT_THAT(converted(report, "markdown").output, HasSubstr("a.top();\nold "));
}

TEST_F(Formats, MarkdownKeepsUsersTextAsText) {
  const std::string page =
      through("cmark-gfm", {"--unsafe", "-e", "autolink"}, converted(sample_report(), "markdown").output);
  EXPECT_EQ(occurrences(page, "<h3>"), 2);
  EXPECT_EQ(occurrences(page, "<pre>"), 4);
  EXPECT_THAT(page, AllOf(Not(HasSubstr("<img")), Not(HasSubstr("<a ")), HasSubstr("&lt;img src=x&gt;``` ]]&gt;")));
  EXPECT_LT(page.find("the change edits equiv.toml"), page.find("<h3>"));
}

TEST_F(Formats, MarkdownLeavesOutWholeFindingsAndSaysSo) {
  json report = sample_report();
  report["results"][0]["witnesses"][0]["steps"] = std::vector(500, std::string(1000, '`'));
  for (int i = 0; i < 400; ++i) report["results"].push_back(diverging(fmt::format("f{}", i)));
  const std::string comment = converted(report, "markdown").output;
  EXPECT_LE(comment.size(), 65'536);
  EXPECT_GT(comment.size(), 64'000);
  const std::size_t kept = occurrences(comment, "\n### ");
  EXPECT_EQ(occurrences(comment, "\naccept  "), kept) << "even one whose steps are cut keeps its end";
  EXPECT_THAT(comment, HasSubstr(fmt::format("**Left out to fit a comment:** {0} findings ({0} diverge) and 2 remarks.",
                                             402 - kept)));
}

TEST_F(Formats, JUnitIsWellFormedAndItsNamesAreUnique) {
  json report = sample_report();
  report["results"].push_back(report["results"][1]);
  const std::string xml = converted(report, "junit").output;
  const auto query = [&](const std::string& path) { return through("xmllint", {"--xpath", path, "-"}, xml); };
  const std::string names = query("//testcase/@name");
  const std::vector<std::string_view> lines = split(names, '\n');
  EXPECT_EQ(std::set(lines.begin(), lines.end()).size(), 44);
  EXPECT_EQ(trimmed(query("concat(/*/@tests, ' ', count(//failure), ' ', count(//error), ' ', count(//skipped), ' ', "
                          "//testsuite[@name='a change in clamp']/@failures)")),
            "44 41 1 1 41");
}

TEST_F(Formats, SarifMeetsTheConstraintsOfItsStandard) {
  const json sarif = converted(sample_report(), "sarif").report();
  EXPECT_EQ(sarif["version"], "2.1.0");
  EXPECT_THAT(anchors_in(sarif), ElementsAre("dir/a%20b.c:2", "dir/a%20b.c:2", "lib.c:1"));
  const json& run = sarif["runs"][0];
  std::vector<json> rules;
  std::set<json> fingerprints;
  std::vector<std::string> levels;
  for (const json& rule : run["tool"]["driver"]["rules"]) rules.push_back(rule["id"]);
  for (const json& alert : run["results"]) {
    EXPECT_THAT(rules, Contains(alert["ruleId"]));
    EXPECT_TRUE(fingerprints.insert(alert["partialFingerprints"]).second);
    levels.push_back(alert["level"]);
  }
  EXPECT_THAT(levels, ElementsAre("error", "note", "warning"));
  const json& related = run["results"][0]["relatedLocations"];
  EXPECT_EQ(std::set<json>(related.begin(), related.end()).size(), 40);
  EXPECT_EQ(run["results"][1]["suppressions"][0]["kind"], "external");
  EXPECT_THAT(run["results"][1]["message"]["text"].get<std::string>(), HasSubstr("\\[a\\](b) {{0}}"));
}

TEST_F(Formats, HtmlIsReadableInChromiumLightAndDark) {
  write_file(path() / "report.html", converted(sample_report(), "html").output);
  fs::copy(fs::path(EQUIV_TEST_DATA) / "browser.html", path());
  Arguments arguments{"--headless",
                      "--disable-gpu",
                      "--disable-quic",
                      "--no-first-run",
                      "--disable-sync",
                      "--disable-background-networking",
                      "--disable-component-update",
                      "--host-resolver-rules=MAP * ~NOTFOUND",
                      "--allow-file-access-from-files",
                      "--user-data-dir=" + (path() / "profile").string(),
                      "--dump-dom",
                      path() / "browser.html"};
  if (geteuid() == 0) arguments.emplace_back("--no-sandbox");
  const std::string dom = through("chromium", arguments);
  const std::size_t title = dom.find("<title>") + 7;
  const json seen = json::parse(dom.substr(title, dom.find("</title>") - title));
  EXPECT_GT(seen["light"]["ground"], 0.9);
  EXPECT_LT(seen["dark"]["ground"], 0.1);
  for (const auto& [name, view] : seen.items()) {
    SCOPED_TRACE(name);
    EXPECT_GE(view["least_contrast"], 4.5);
    EXPECT_EQ(view["findings"], 2);
    EXPECT_EQ(view["marks"], json::array({"20", "25"}));
    EXPECT_EQ(view["added"], json::array({"  return n > 103;"}));
    EXPECT_EQ(view["is_diff_beside_outcomes"], name != "phone");
    EXPECT_EQ(view["is_old_beside_new"], true);
    EXPECT_EQ(view["overflows"], false);
    EXPECT_EQ(view["active_elements"], 0);
    EXPECT_THAT(view["text"].get<std::string>(), HasSubstr("accepted: <img src=x>"));
  }
}

TEST_F(Formats, AnAlertLiesOnTheEditedLineOfItsCause) {
  const std::string header = R"(#define LIMIT {}
#define WIDTH {}
typedef struct {{
  char name[WIDTH];
}} record;
typedef {} count;
enum colour {{
  kRed,{}
  kBlue
}};
)";
  const std::string source = R"(#include "lib.h"
static const int table[] = {{
  1,
  {}
}};
static int helper(int x) {{
  // {}
  return x > {};
}}
int by_helper(int x) {{ return helper(x); }}
int by_two_helpers(int x) {{ return by_helper(x); }}
int by_macro(void) {{ return LIMIT; }}
int by_nested_type(void) {{ return sizeof(record); }}
int by_alias(void) {{ return sizeof(count); }}
int by_enumerator(void) {{ return kBlue; }}
int by_table(int i) {{ return table[i & 1]; }}
int by_deletion(int x) {{
{}  return x;
}}
{})";
  const Answer answer =
      between({{"lib.h", fmt::format(fmt::runtime(header), 1, 4, "int", "")},
               {"lib.c", fmt::format(fmt::runtime(source), 2, "was", 9, "  x++;\n", "int gone(void) { return 0; }\n")}},
              {{"lib.h", fmt::format(fmt::runtime(header), 2, 8, "long", "\n  kGreen,")},
               {"lib.c", fmt::format(fmt::runtime(source), 3, "is", 10, "", "")}},
              {"--no-hunt", "--no-prove", "--write", "sarif=out/report.sarif", "--write", "text=out/report.txt"});
  EXPECT_EQ(answer.status, 3);
  EXPECT_THAT(
      anchors_in(json::parse(read_file(repository() / "out/report.sarif").value())),
      UnorderedElementsAre("lib.h:1", "lib.h:2", "lib.h:6", "lib.h:9", "lib.c:4", "lib.c:8", "lib.c:18", "lib.c:19"));
  EXPECT_EQ(answer.of("by_two_helpers")["edit"], answer.of("helper")["edit"]);
  EXPECT_THAT(read_file(repository() / "out/report.txt").value(), HasSubstr("and 2 functions reach this edit"));
}

TEST_F(Formats, AnAlertFollowsAConstantOrAFlagToWhereItIsSet) {
  const auto files = [](int n) {
    return Files{{"equiv.toml", fmt::format("[build]\nflags = ['-DDEPTH={}']\n", n)},
                 {"lib.h", fmt::format("namespace n {{\r\nconstexpr int kBase = {};\r\n}}", n)},
                 {"lib.cpp",
                  "#include \"lib.h\"\nconstexpr int kDerived = n::kBase + 1;\n"
                  "int derived() { return kDerived; }\nint depth() { return DEPTH; }\n"}};
  };
  between(files(1), files(2), {"--no-hunt", "--no-prove", "--write", "sarif=report.sarif"});
  EXPECT_THAT(anchors_in(json::parse(read_file(repository() / "report.sarif").value())),
              ElementsAre("lib.h:2", "equiv.toml:2"));
}

TEST_F(Formats, AFileThatCannotBeWrittenIsRefusedBeforeTheRun) {
  write_file(repository() / "file", "kept");
  for (const auto& [request, complaint] : std::map<std::string, std::string>{{"pdf=x", "the formats are text, json"},
                                                                             {"html", "takes FORMAT=FILE"},
                                                                             {"html=", "takes FORMAT=FILE"},
                                                                             {"html=.", "it is a folder"},
                                                                             {"html=file/x", "cannot write"},
                                                                             {"html=./file", "twice"}}) {
    // There is no repository, of which the run itself would complain.
    const Answer answer = equiv({"diff", "--write", "json=file", "--write", request});
    EXPECT_EQ(answer.status, 2);
    EXPECT_THAT(answer.errors, HasSubstr(complaint));
  }
  EXPECT_THAT(equiv({"merge", "file", "--write", "json=file"}).errors, HasSubstr("which is an input"));
  EXPECT_EQ(read_file(repository() / "file"), "kept");
}

}  // namespace
}  // namespace equiv::testing
