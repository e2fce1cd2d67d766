// `equiv verify`: honest certificates are confirmed wherever they are, and no other is.
#include <gmock/gmock.h>

#include "core/system/digest.h"
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using nlohmann::json;
using ::testing::Not;
using ::testing::StartsWith;

// No normalising makes these the same code, so it takes a solver.
const Sources kSolved{.before = "unsigned f(unsigned x, unsigned y) { return (x ^ y) + 2 * (x & y); }",
                      .after = "unsigned f(unsigned x, unsigned y) { return x + y; }"};
const Sources kSameCode{.before = "int f(int x) { int twice = x + x; return twice; }",
                        .after = "int f(int x) { return x + x; }"};

Answer verify(const Workspace& workspace, const fs::path& folder, const Arguments& options = {}) {
  Arguments arguments{"verify", folder, "--format", "json"};
  append(arguments, options);
  return workspace.equiv(arguments);
}

// A copy of a certificate, to be edited as a careless user or a careful forger would.
class Copy {
 public:
  explicit Copy(const fs::path& original) {
    fs::copy(original, folder, fs::copy_options::recursive);
    manifest = json::parse(read_file(folder / "manifest.json").value());
  }

  void save() const { write_file(folder / "manifest.json", manifest.dump()); }

  void reseal() {
    manifest.erase("seal");
    manifest["seal"] = digest_of(manifest.dump());
    save();
  }

  json& solved_query() {
    for (json& query : manifest["ledger"]["refutations"]) {
      const std::string solver = query["solver"];
      if (solver.starts_with("z3") || solver.starts_with("cvc5")) return query;
    }
    throw std::out_of_range("no solver took part");
  }

  void replace_query(const std::string& script) {
    write_file(folder / solved_query()["file"].get<std::string>(), script);
    solved_query()["sha256"] = digest_of(script);
  }

  void replace_source(const std::string& text) {
    write_file(folder / "sources/new/lib.c", text);
    manifest["new"]["units"][0]["sources"]["lib.c"] = manifest["derivation"]["new"]["files"]["lib.c"] = digest_of(text);
  }

  void add_flags(const Flags& flags) {
    for (const std::string& flag : flags) {
      manifest["new"]["units"][0]["flags"].push_back(flag);
      manifest["derivation"]["new"]["units"][0]["flags"].push_back(flag);
    }
  }

  Workspace workspace;
  fs::path folder = workspace.path() / "copy";
  fs::path outside = workspace.path() / "outside";  // a file of the user's
  json manifest;
};

Copy certificate_of(const Sources& sources) {
  const Workspace workspace;
  return Copy(workspace.check(sources, {"--function", "f", "--no-hunt"}).of("f")["certificate"].get<std::string>());
}

TEST(Verify, ConfirmsEachQueryInAnotherSolverWhenTheSourcesAreGone) {
  Copy copy = certificate_of(kSolved);
  const Answer answer = verify(copy.workspace, copy.folder);
  ASSERT_EQ(answer.status, 0) << answer.output;
  const json report = answer.report();
  EXPECT_EQ(report["status"], "CONFIRMED");
  EXPECT_EQ(report["scope"], "all-inputs");
  ASSERT_FALSE(report["queries"].empty());
  for (const json& query : report["queries"]) {
    EXPECT_EQ(query["confirmed"], true);
    EXPECT_NE(query["second_solver"], query["solver"]);
  }
  const std::string text = copy.workspace.equiv({"verify", copy.folder}).output;
  EXPECT_THAT(text, StartsWith("CONFIRMED   f\n"));
  EXPECT_THAT(text, HasSubstr(", confirmed by "));
}

TEST(Verify, ConfirmsEqualCodeAndRefusesOtherNormalForms) {
  Copy copy = certificate_of(kSameCode);
  ASSERT_FALSE(copy.manifest["ledger"]["normal_forms"].is_null());
  EXPECT_EQ(verify(copy.workspace, copy.folder).status, 0);
  for (json& form : copy.manifest["ledger"]["normal_forms"]) {
    write_file(copy.folder / form["file"].get<std::string>(), "alike");
    form["sha256"] = digest_of("alike");
  }
  copy.reseal();
  EXPECT_EQ(verify(copy.workspace, copy.folder).status, 1);
}

struct Alteration {
  std::string name;
  std::function<void(Copy&)> apply;
  std::string reason;  // part of what is said once the seal has been renewed
  int status = 1;

  friend std::ostream& operator<<(std::ostream& out, const Alteration& one) { return out << one.name; }
};

class Altered : public ::testing::TestWithParam<Alteration> {};

TEST_P(Altered, IsNeverConfirmedWithOrWithoutANewSeal) {
  Copy copy = certificate_of(kSolved);
  write_file(copy.outside, "a secret");
  GetParam().apply(copy);
  copy.save();
  EXPECT_EQ(verify(copy.workspace, copy.folder).status, 1);
  copy.reseal();
  const Answer answer = verify(copy.workspace, copy.folder);
  EXPECT_EQ(answer.status, GetParam().status) << answer.output;
  EXPECT_THAT(answer.report()["reasons"].dump(), HasSubstr(GetParam().reason));
  EXPECT_THAT(answer.output, Not(HasSubstr("secret")));
  EXPECT_EQ(read_file(copy.outside), "a secret");
}

const std::string kTrivial = "(set-logic QF_BV)\n(assert false)\n(check-sat)\n";

void edit_query(Copy& copy) { write_file(copy.folder / copy.solved_query()["file"].get<std::string>(), kTrivial); }

void drop_query(Copy& copy) {
  json& refutations = copy.manifest["ledger"]["refutations"];
  refutations.erase(std::ranges::find(refutations, copy.solved_query()));
}

void link_source(Copy& copy) {
  fs::rename(copy.folder / "sources", copy.workspace.path() / "elsewhere");
  fs::create_directory_symlink(copy.workspace.path() / "elsewhere", copy.folder / "sources");
}

// Against a proof by other tools, nothing can be held but that it is not the fresh one.
void claim_other_tools(Copy& copy, const std::string& script) {
  copy.manifest["derivation"]["new"]["toolchain"] = "other";
  copy.replace_query(script);
}

INSTANTIATE_TEST_SUITE_P(
    Verify, Altered,
    ::testing::ValuesIn<std::vector<Alteration>>({
        {"QueryFile", edit_query, "has been altered"},
        {"QueryAndDigest", [](Copy& c) { c.replace_query(kTrivial); }, "is not the one that the recorded sources give"},
        {"DroppedQuery", drop_query, "lacks a query"},
        {"Scope", [](Copy& c) { c.manifest["scope"] = "bounded"; }, "does not agree with its bound"},
        {"Bound", [](Copy& c) { c.manifest.update({{"scope", "bounded"}, {"bound", "x < 9"}}); }, "scope and bound"},
        {"Assumptions", [](Copy& c) { c.manifest["assumptions"].push_back("x is odd"); }, "assumptions"},
        {"Function", [](Copy& c) { c.manifest["function"] = "g"; }, "does not describe the function"},
        {"SourceFile", [](Copy& c) { write_file(c.folder / "sources/new/lib.c", kSolved.before); }, "has been altered"},
        {"SourceAndDigest", [](Copy& c) { c.replace_source("unsigned f(unsigned x, unsigned y) { return x | y; }"); },
         "seem to differ"},
        {"MissingKey", [](Copy& c) { c.manifest.erase("ledger"); }, "malformed"},
        {"MissingDerivation", [](Copy& c) { c.manifest.erase("derivation"); }, "malformed"},
        {"PathOutside", [](Copy& c) { c.solved_query()["file"] = "../outside"; }, "not inside the folder"},
        {"LinkedSource", link_source, "through a link"},
        {"IncludesUsersFile", [](Copy& c) { c.replace_source("#include \"" + c.outside.string() + '"'); },
         "file not found", 3},
        {"PluginFlag", [](Copy& c) { c.add_flags({"-fplugin=" + c.outside.string()}); }, "does not take", 3},
        {"WritingFlag", [](Copy& c) { c.add_flags({"-Xclang", "-dependency-file", "-Xclang", c.outside}); },
         "does not take", 3},
        {"OtherTools", [](Copy& c) { claim_other_tools(c, kTrivial); }, "another proof, of the same claim", 3},
        {"EchoedAnswer", [](Copy& c) { claim_other_tools(c, "(echo \"unsat\")\n(exit)\n(check-sat)\n"); },
         "no solver is given it"},
        {"WritingScript",
         [](Copy& c) {
           claim_other_tools(c, "(set-option :regular-output-channel \"" + c.outside.string() + "\")\n" + kTrivial);
         },
         "no solver is given it"},
        {"SatisfiableQuery", [](Copy& c) { claim_other_tools(c, "(set-logic QF_BV)\n(assert true)\n(check-sat)\n"); },
         "does not answer unsat"},
    }),
    [](const auto& test) { return test.param.name; });

TEST(Verify, WantOfTimeIsNoRefusal) {
  const Copy copy = certificate_of(kSolved);
  const Answer answer = verify(copy.workspace, copy.folder, {"--budget", "1e-9"});
  EXPECT_EQ(answer.status, 3);
  EXPECT_THAT(answer.report()["reasons"][0].get<std::string>(), HasSubstr("ran out of time"));
}

TEST(Verify, AnotherBuildMayDescribeTheFunctionOtherwise) {
  Copy copy = certificate_of(kSolved);
  copy.manifest["new"].erase("line");
  copy.reseal();
  EXPECT_EQ(verify(copy.workspace, copy.folder).status, 1);
  copy.manifest["derivation"]["new"]["toolchain"] = "other";
  copy.reseal();
  EXPECT_EQ(verify(copy.workspace, copy.folder).status, 3);
}

TEST(Verify, WhatIsNoCertificateIsWrongUsage) {
  const Workspace workspace;
  EXPECT_EQ(verify(workspace, "nowhere").status, 2);
  EXPECT_THAT(verify(workspace, ".").errors, HasSubstr("is not a certificate"));
  write_file(workspace.repository() / "manifest.json", R"({"format": "equiv certificate", "schema": 2})");
  const Answer later = verify(workspace, ".");
  EXPECT_EQ(later.status, 2);
  EXPECT_THAT(later.errors, HasSubstr("schema 2"));
}

TEST(Verify, RecordsHeadersFromOutsideTheTreeAndBothNames) {
  const Workspace workspace;
  write_files(workspace.repository(),
              {{"common.h", "#define ONE 1u"},
               {"include/two.h", "#define TWO 2u"},
               {"src/old.c", "#include \"../common.h\"\nunsigned f(unsigned x) { return x << ONE; }"},
               {"src/new.c", "#include <two.h>\nunsigned g(unsigned x) { return x * TWO; }"}});
  const Copy copy(workspace
                      .equiv({"check", "src/old.c", "src/new.c", "--function", "f", "--new-function", "g", "--format",
                              "json", "--", "-Iinclude", "-Wall", "-g"})
                      .of("g")["certificate"]
                      .get<std::string>());
  fs::remove_all(workspace.repository());
  const Answer answer = verify(copy.workspace, copy.folder);
  EXPECT_EQ(answer.status, 0) << answer.output;
}

TEST_F(History, ACertificateCarriesItsCalleesRulesAndInstantiationsAndSharesLargeFiles) {
  const std::string header = "#pragma once\nint limit();\n" + std::string(5000, '\n');
  const std::string head = "#include \"lib.h\"\n";
  const Answer answer =
      between({{"equiv.toml", "[[function]]\nname = \"f\"\nranges = { x = [0, 99] }\n"},
               {"lib.h", header},
               {"limit.cpp", head + "int limit() { return 100; }"},
               {"lib.cpp", head + "int f(int x) { return x % limit(); }"},
               {"twice.hpp", head + "template <class T> T twice(T x, int n) { return n > 0 ? x + x : x; }"}},
              {{"lib.cpp", head + "int f(int x) { return x; }"},
               {"twice.hpp", head + "template <class T> T twice(T x, int n) { return n >= 1 ? x + x : x; }"}},
              {"--no-hunt"});
  const json results = answer.report()["results"];
  ASSERT_GT(results.size(), 1);
  for (const json& result : results) {
    ASSERT_EQ(result["verdict"], "EQUIVALENT") << result;
    const fs::path folder = result["certificate"].get<std::string>();
    EXPECT_GT(fs::hard_link_count(folder / "sources/old/lib.h"), 1);
    const Answer verified = verify(*this, folder);
    EXPECT_EQ(verified.status, 0) << verified.output;
  }
}

}  // namespace
}  // namespace equiv::testing
