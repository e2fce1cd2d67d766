// The `changed` list in reports and in the exit status. What goes into it is tested in probe/api.
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using nlohmann::json;

class ChangedDeclarations : public History {
 protected:
  static Files with_limit(const std::string& limit, const std::string& source = "") {
    return {{"a.h", "#pragma once\n#define LIMIT " + limit + '\n'}, {"a.c", "#include \"a.h\"\n" + source}};
  }
};

TEST_F(ChangedDeclarations, FailTheRunInEveryFormat) {
  const Answer answer = between(with_limit("8"), with_limit("4"), {"--write", "json=report.json"});
  EXPECT_EQ(answer.status, 3);
  EXPECT_EQ(answer.report()["changed"], json::parse(R"([{"name": "LIMIT", "kind": "macro", "file": "a.h", "line": 2,
                                                         "old": "8", "new": "4", "ignored": null}])"));
  for (const char* format : {"text", "markdown", "html", "junit", "sarif"}) {
    const Answer stored = equiv({"merge", "report.json", "--format", format});
    EXPECT_EQ(stored.status, 3);
    EXPECT_THAT(stored.output, ::testing::AllOf(HasSubstr("CHANGED"), HasSubstr("macro LIMIT"))) << format;
  }
  for (const char* allowed : {"changed", "unknown"})
    EXPECT_EQ(equiv({"merge", "report.json", "--allow", allowed}).status, 0);
  EXPECT_EQ(equiv({"merge", "report.json", "--allow", "bounded,removed,unchecked"}).status, 3);
  EXPECT_THAT(equiv({"log", "HEAD~1..HEAD"}).output, HasSubstr("LIMIT (changed)"));
}

TEST_F(ChangedDeclarations, AreFoundInEachOfManyHeadersThatAreReadAsOne) {
  const auto core = [](const std::string& type) {
    return "#pragma once\nnamespace detail { using Id = " + type + "; }\n";
  };
  Files files{{"detail/core.hpp", core("int")}};
  for (const std::string name : {"A", "B", "C", "D"})
    files[name + ".hpp"] = "#include \"detail/core.hpp\"\nstruct " + name + " { detail::Id id; };\n";
  const json changed = between(files, {{"detail/core.hpp", core("long")}}).report()["changed"];
  for (const std::string name : {"A", "B", "C", "D"})
    EXPECT_TRUE(std::ranges::any_of(changed, [&](const json& one) { return one["file"] == name + ".hpp"; })) << name;
  EXPECT_EQ(between(files, {{"detail/core.hpp", core("signed")}}).status, 0);
}

TEST_F(ChangedDeclarations, IncludeAHeaderThatNowCompilesOnlyAfterItsNeighbour) {
  const std::string id = "namespace detail { using Id = int; }\n";
  const auto user = [](const std::string& name) { return "struct " + name + " { detail::Id id; };\n"; };
  const std::string include = "#include \"detail/core.hpp\"\n";
  Files files{{"detail/core.hpp", "#pragma once\n" + id}};
  for (const std::string name : {"A", "B", "C", "D", "E"}) files[name + ".hpp"] = include + user(name);
  EXPECT_EQ(between(files, {{"detail/core.hpp", "#pragma once\n"}, {"A.hpp", include + id + user("A")}}).status, 3);
}

TEST_F(ChangedDeclarations, IncludeAResultThatNoHeaderDeclares) {
  const auto returning = [](const std::string& type) { return Files{{"a.c", type + " f(int x) { return x & 1; }\n"}}; };
  const Answer answer = between(returning("int"), returning("long"));
  EXPECT_EQ(answer.status, 3);
  EXPECT_EQ(answer.report()["changed"][0]["name"], "f");
  EXPECT_EQ(between(returning("int"), returning("signed")).status, 0);
}

TEST_F(ChangedDeclarations, LetAConstructorBeDefaultedIfItDoesTheSame) {
  const auto with = [](const std::string& members) { return Files{{"a.hpp", "struct S { " + members + " };\n"}}; };
  const Files written = with("S() : n(1) {} int n;");
  EXPECT_EQ(between(written, with("S() = default; int n = 1;")).status, 0);
  EXPECT_EQ(between(written, with("S() = default; int n = 2;")).status, 3);
  const Files defaulted = with("S() = default; private: int n = 1;");
  EXPECT_EQ(between(defaulted, with("constexpr S() noexcept {} private: int n = 1;")).status, 0);
}

TEST_F(ChangedDeclarations, AreListedOnceAfterAMerge) {
  between(with_limit("8"), with_limit("4"), {"--shard", "1/2", "--write", "json=1.json"});
  diff({"HEAD~1", "HEAD", "--shard", "2/2", "--write", "json=2.json"});
  const Answer merged = equiv({"merge", "1.json", "2.json", "--format", "json"});
  EXPECT_EQ(merged.status, 3);
  EXPECT_EQ(merged.report()["changed"].size(), 1);
}

TEST_F(ChangedDeclarations, CanBeIgnored) {
  Files after = with_limit("4");
  after["equiv.toml"] = "gate.ignore = ['LIM*']";
  const Answer answer = between(with_limit("8"), after);
  EXPECT_EQ(answer.status, 0);
  EXPECT_EQ(answer.report()["changed"][0]["ignored"], "LIM*");
}

TEST_F(ChangedDeclarations, AreLeftToAFunctionOnlyIfItShowsThem) {
  const std::string shows = "int limit(void) { return LIMIT; }\n";
  EXPECT_THAT(between(with_limit("8", shows), with_limit("4", shows)).report()["changed"], IsEmpty());
  EXPECT_EQ(equiv({"accept", "limit", "--reason", "halved"}).status, 0);
  EXPECT_EQ(diff().status, 0);

  const std::string hides = "unsigned is_small(unsigned x) { return (x & 1) < LIMIT; }\n";
  const Answer answer = between(with_limit("8", hides), with_limit("4", hides));
  EXPECT_THAT(answer.verdicts(), ElementsAre("is_small EQUIVALENT"));
  EXPECT_EQ(answer.status, 3);
}

}  // namespace
}  // namespace equiv::testing
