#include "gate/tests/input_table.h"

#include <gmock/gmock.h>

#include "gate/tests/word_diff.h"

namespace equiv::testing {

void expect_full_search(const nlohmann::json& result, std::uint64_t calls) {
  const std::uint64_t made = result["stats"]["executions"];
  const bool has_one_input = result["signature"].get<std::string>().ends_with("()") && made == 1;
  if (!has_one_input) EXPECT_GE(made, calls) << result;
  EXPECT_THAT(result["detail"], ::testing::StartsWith("no difference in")) << result;
  EXPECT_FALSE(result.contains("unreached")) << result;
}

void expect_verdict(const InputCase& row, std::uint64_t calls) {
  using ::testing::HasSubstr;
  const std::string code =
      "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
      "#include <time.h>\n" +
      row.code;
  Sources sources{.before = version_of(code, Side::Old), .after = version_of(code, Side::New), .file = row.file};
  if (!row.rules.empty()) sources.unchanged["equiv.toml"] = "version = 1\n[[function]]\nname = \"f\"\n" + row.rules;
  const Answer answer = Workspace().check(sources, with_fixed_search({"--function", row.function}, calls));
  const nlohmann::json result = answer.of(row.function);
  const bool is_bounded = result.value("scope", nlohmann::json()) == "bounded";
  const std::string verdict = result["verdict"] == "UNKNOWN" ? result["reason"] : result["verdict"];
  ASSERT_EQ(is_bounded ? kUnproved : verdict, row.expected) << result.dump();
  EXPECT_EQ(answer.status, row.expected == kProved ? 0 : (row.expected == kDiverges ? 1 : 3));
  if (row.expected == kDiverges) EXPECT_THAT(result["witnesses"][0]["input"], HasSubstr(row.words));
  if (verdict == kUnproved) {
    expect_full_search(result, calls);
    EXPECT_THAT(result["detail"], HasSubstr(row.words));
  }
  if (row.expected != kDoubtful) return;
  const nlohmann::json& doubt = result["doubt"];
  EXPECT_THAT(doubt["input"].get<std::string>() + ' ' + doubt["why"].get<std::string>(), HasSubstr(row.words));
  EXPECT_NE(doubt["old"], doubt["new"]);
  EXPECT_THAT(result["remedy"], HasSubstr("[[function]]"));
}

}  // namespace equiv::testing
