#include "gate/tests/batch.h"

#include <sstream>

#include <gmock/gmock.h>

#include "gate/tests/effort.h"
#include "gate/tests/fixture.h"
#include "gate/tests/input_table.h"
#include "gate/tests/word_diff.h"

namespace equiv::testing {
namespace {

using ::testing::AnyOf;
using ::testing::HasSubstr;

template <class Change>
Answer fuzz(const Batch<Change>& batch, const std::vector<std::string>& functions, std::uint64_t calls) {
  std::string header;
  std::istringstream includes(batch.includes);
  for (std::string name; includes >> name;) header += "#include <" + name + ">\n";
  std::string text = "#include \"lib.h\"\n";
  for (const Change& change : batch.changes) text += change.code + '\n';

  Arguments options = with_fixed_search({"--no-prove"}, calls);
  for (const std::string& function : functions) append(options, Arguments{"--function", function});
  return Workspace().check({.before = version_of(text, Side::Old),
                            .after = version_of(text, Side::New),
                            .file = batch.file,
                            .flags = batch.flags,
                            .unchanged = {{"lib.h", header + batch.header + '\n'}}},
                           options);
}

void expect_witness(const nlohmann::json& result, const Regression& expected) {
  SCOPED_TRACE(expected.function);
  ASSERT_EQ(result["verdict"], "DIVERGES") << result;
  EXPECT_EQ(result["kind"], expected.kind);
  EXPECT_THAT(result["witnesses"][0]["input"], HasSubstr(expected.input));
  EXPECT_THAT(result["witnesses"][0]["old"], HasSubstr(expected.before));
  EXPECT_THAT(result["witnesses"][0]["new"], HasSubstr(expected.after));
}

}  // namespace

TEST_P(Regressions, AreFoundShrunkAndReplayed) {
  std::vector<std::string> functions;
  for (const Regression& regression : GetParam().changes) functions.push_back(regression.function);
  const Answer answer = fuzz(GetParam(), functions, kManyCalls);
  ASSERT_NE(answer.status, 2) << answer.errors;
  for (const Regression& regression : GetParam().changes) expect_witness(answer.of(regression.function), regression);
}

TEST_P(Refactors, RaiseNoAlarm) {
  std::vector<std::string> functions;
  for (const Refactor& refactor : GetParam().changes) append(functions, refactor.functions);
  const Answer answer = fuzz(GetParam(), functions, kFewCalls);
  ASSERT_NE(answer.status, 2) << answer.errors;
  for (const std::string& function : functions) EXPECT_NO_THROW(answer.of(function));
  const nlohmann::json report = answer.report();
  for (const nlohmann::json& result : report["results"]) {
    EXPECT_THAT(result.value("reason", ""), AnyOf("no-proof", "replay-disagrees")) << result;
    const auto leaves_it_out = [&](const Refactor& refactor) {
      return refactor.is_left_out && result["function"] == refactor.functions.front();
    };
    if (std::ranges::any_of(GetParam().changes, leaves_it_out)) {
      EXPECT_THAT(result["detail"], HasSubstr("never both came to a defined end"));
    } else if (result["reason"] == kUnproved) {
      expect_full_search(result, kFewCalls);
    }
  }
}

}  // namespace equiv::testing
