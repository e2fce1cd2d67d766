// What a second run takes from the first.
#include "gate/tests/effort.h"
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

// No proof gets through `hard`, and its search ends after its one input, so no budget is used up.
const Files kBefore{{"a.c",
                     "#include \"k.h\"\nint broken(int x) { return x > 70; }\n"
                     "int proved(int x) { return x ^ K; }\nint hard(void) { return 1; }\n"},
                    {"k.h", "#define K 0\n"}};
const Files kAfter{{"a.c",
                    "#include \"k.h\"\nint broken(int x) { return x > 79; }\n"
                    "int proved(int x) { return x; }\nint hard(void) { __asm__(\"nop\"); return 1; }\n"}};

class VerdictCache : public History {
 protected:
  std::vector<std::string> recalled_with(Arguments options) {
    options.insert(options.begin(), "HEAD~1");
    const nlohmann::json report = diff(options).report();
    std::vector<std::string> names;
    for (const nlohmann::json& result : report["results"]) {
      if (result["stats"].value("recalled", false)) names.push_back(result["function"]);
    }
    return names;
  }
};

TEST_F(VerdictCache, GiveTheSameResultsWithTheirEvidence) {
  const auto without_stats = [](const Answer& answer) {
    nlohmann::json results = answer.report()["results"];
    for (nlohmann::json& result : results) result.erase("stats");
    return results;
  };
  const Arguments options{"--budget", "60", "--out", path() / "out"};
  const Answer first = between(kBefore, kAfter, options);
  fs::remove_all(path() / "out");
  const Answer second = diff({"HEAD~1", "HEAD", "--budget", "60", "--out", path() / "out"});
  EXPECT_EQ(second.of("hard")["stats"]["recalled"], true);
  EXPECT_EQ(without_stats(first), without_stats(second));
  EXPECT_EQ(equiv({"replay", second.of("broken")["witnesses"][0]["file"]}).status, 1);
  EXPECT_EQ(equiv({"verify", second.of("proved")["certificate"]}).status, 0);
}

TEST_F(VerdictCache, BindOnlyWhereNothingMoreCouldBeFound) {
  between(kBefore, kAfter, {"--budget", "60"});
  EXPECT_THAT(recalled_with({"--budget", "50"}), ElementsAre("broken", "hard", "proved"));
  EXPECT_THAT(recalled_with({"--budget", "61"}), ElementsAre("broken", "proved"));
  EXPECT_THAT(recalled_with({"--budget", "50", "--seed", "1"}), ElementsAre("broken", "proved"));
  EXPECT_THAT(recalled_with({"--budget", "50", "--fresh"}), IsEmpty());
  EXPECT_THAT(recalled_with({"--budget", "50", "--", "-fwrapv"}), IsEmpty());
  write_file(repository() / "k.h", "#define K 1\n");
  EXPECT_THAT(recalled_with({"--budget", "50"}), ElementsAre("hard", "proved"))
      << "neither uses K now, and only a witness rests on whole files";
}

}  // namespace
}  // namespace equiv::testing
