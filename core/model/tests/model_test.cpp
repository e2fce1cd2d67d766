#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/model/flags.h"
#include "core/model/json.h"
#include "core/model/lexer.h"
#include "core/model/outcome.h"
#include "core/model/text.h"

namespace equiv {
namespace {

using ::testing::ElementsAre;
using enum Value::State;

Outcome returning(std::uint64_t bits) { return {.ending = Ending::Returned, .result = {.bits = bits}}; }
Outcome ended(Ending ending, std::string detail = "") { return {.ending = ending, .detail = std::move(detail)}; }

std::string all_bytes() {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += {static_cast<char>(byte), 'a', static_cast<char>(byte)};
  return bytes;
}

Value nested() {
  return {.items = {{.bits = ~0ULL}, {.state = Absent}, {.bytes = all_bytes(), .items = {{.state = Alias}}}}};
}

TEST(Outcomes, DivergeAsTheirEndingsSay) {
  EXPECT_EQ(compare({returning(1), returning(1)}), std::nullopt);
  EXPECT_EQ(compare({returning(1), returning(2)}), Divergence::Result);
  EXPECT_EQ(compare({returning(1), ended(Ending::Aborted)}), Divergence::Result);
  EXPECT_EQ(compare({ended(Ending::Exited, "1"), ended(Ending::Exited, "2")}), Divergence::Result);
  EXPECT_EQ(compare({returning(1), ended(Ending::Faulted)}), Divergence::NewFault);
  EXPECT_EQ(compare({ended(Ending::Faulted), ended(Ending::Aborted)}), Divergence::FixedFault);
}

TEST(Outcomes, AgreeWhereNothingCanBeSaid) {
  EXPECT_EQ(compare({ended(Ending::Faulted, "overflow"), ended(Ending::Faulted, "null")}), std::nullopt);
  EXPECT_EQ(compare({ended(Ending::Aborted, "x > 0"), ended(Ending::Aborted, "0 < x")}), std::nullopt);
  EXPECT_EQ(compare({returning(1), ended(Ending::Exhausted)}), std::nullopt);
  EXPECT_EQ(compare({ended(Ending::Invalid), ended(Ending::Faulted)}), std::nullopt);
}

TEST(Values, WhatWasNotSeenDiffersOnlyFromNull) {
  EXPECT_FALSE(differ(Value{.state = Unseen}, Value{.bytes = "text"}));
  EXPECT_TRUE(differ(Value{.state = Unseen}, Value{.state = Absent}));
}

TEST(Values, SurviveEncodingAndJson) {
  std::string encoded;
  encode(nested(), encoded);
  Value decoded{.bits = 7, .bytes = "left over", .items = std::vector<Value>(9)};
  ASSERT_TRUE(decode(encoded, decoded));
  EXPECT_EQ(decoded, nested());
  EXPECT_EQ(nlohmann::json::parse(nlohmann::json(nested()).dump()).get<Value>(), nested());
}

TEST(Values, DoNotDecodeFromPartOfAnEncoding) {
  std::string encoded;
  encode(nested(), encoded);
  Value decoded;
  for (std::size_t size = 0; size < encoded.size(); ++size)
    EXPECT_FALSE(decode(encoded.substr(0, size), decoded)) << size;
}

TEST(Text, ALiteralStandsForExactlyItsBytes) {
  EXPECT_EQ(c_literal("a\"\n\xff"), R"("a\"\n\xff")");
  EXPECT_EQ(c_literal(std::string("\x01") + "a"), R"("\001a")");
  EXPECT_EQ(literal_value(c_literal(all_bytes())), all_bytes());
}

TEST(Text, ControlCharactersAreEscapedAndAccentsAreNot) {
  EXPECT_EQ(printable("gr\xc3\xb6\xc3\x9f\x1b[2J\xe4\xc2\x9b"), "gr\xc3\xb6\xc3\x9f\\x1b[2J\\xe4\\xc2\\x9b");
}

TEST(Text, IdentifiersSplitIntoWords) { EXPECT_THAT(words_of("maxBuf_len2"), ElementsAre("max", "buf", "len")); }

TEST(Lexer, KeepsCommentsAndStringsApart) {
  std::vector<std::string_view> texts;
  for (const Token& token : tokens_of("a /* \" */ \"//\\\"\" 0x1f\n'\"' // end")) texts.push_back(token.text);
  EXPECT_THAT(texts, ElementsAre("a", "/* \" */", "\"//\\\"\"", "0x1f", "'\"'", "// end"));
}

TEST(Flags, OverflowWrapsAsClangDecides) {
  EXPECT_FALSE(wraps_on_overflow({"-O2"}));
  EXPECT_TRUE(wraps_on_overflow({"-fno-strict-overflow"}));
  EXPECT_TRUE(wraps_on_overflow({"-fwrapv", "-fstrict-overflow"}));
  EXPECT_FALSE(wraps_on_overflow({"-fwrapv", "-fno-wrapv"}));
}

}  // namespace
}  // namespace equiv
