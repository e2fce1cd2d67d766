#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/model/flags.h"
#include "core/model/json.h"
#include "core/model/outcome.h"
#include "core/model/text.h"

namespace equiv {
namespace {

using ::testing::ElementsAre;
using ::testing::Optional;
using ::testing::Pair;
using enum Value::State;

Outcome returning(std::uint64_t bits) { return {.ending = Ending::Returned, .result = {.bits = bits}}; }
Outcome ended(Ending ending, std::string detail = "") { return {.ending = ending, .detail = std::move(detail)}; }
Outcome exiting(int status) { return {.ending = Ending::Exited, .exit_status = status}; }
Outcome throwing(Exception exception) { return {.ending = Ending::Threw, .exception = std::move(exception)}; }
Outcome faulting(Fault fault) { return {.ending = Ending::Faulted, .fault = fault}; }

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
  EXPECT_EQ(compare({exiting(1), exiting(2)}), Divergence::Result);
  EXPECT_EQ(compare({throwing({"E", "a"}), throwing({"E", "b"})}), Divergence::Result);
  EXPECT_EQ(compare({throwing({.type = "int", .number = "1"}), throwing({.type = "int", .number = "2"})}),
            Divergence::Result);
  EXPECT_EQ(compare({returning(1), ended(Ending::Faulted)}), Divergence::NewFault);
  EXPECT_EQ(compare({ended(Ending::Faulted), ended(Ending::Aborted)}), Divergence::FixedFault);
}

TEST(Outcomes, AgreeWhereNothingCanBeSaid) {
  EXPECT_EQ(compare({faulting(Fault::SignedOverflow), faulting(Fault::NullDereference)}), std::nullopt);
  EXPECT_EQ(compare({ended(Ending::Aborted, "x > 0"), ended(Ending::Aborted, "0 < x")}), std::nullopt);
  EXPECT_EQ(compare({returning(1), ended(Ending::Exhausted)}), std::nullopt);
  EXPECT_EQ(compare({ended(Ending::Invalid), ended(Ending::Faulted)}), std::nullopt);
}

std::optional<std::pair<std::size_t, Divergence>> difference_of(const Trace& before, const Trace& after) {
  const std::optional<Difference> difference = first_difference({before, after});
  return difference ? std::optional(std::pair(difference->step, difference->kind)) : std::nullopt;
}

TEST(Traces, DifferAtTheirFirstStepThatDoes) {
  const Outcome same = returning(0);
  const Outcome fault = ended(Ending::Faulted);
  EXPECT_THAT(difference_of({same, returning(1), same}, {same, returning(2), fault}),
              Optional(Pair(1, Divergence::Result)));
  EXPECT_THAT(difference_of({same, same, same}, {same, fault}), Optional(Pair(1, Divergence::NewFault)));
  EXPECT_THAT(difference_of({fault}, {same, same}), Optional(Pair(0, Divergence::FixedFault)));
}

TEST(Traces, GoOnPastAStepThatBothSkipOrThrowFrom) {
  for (const Outcome& step : {ended(Ending::Skipped), throwing({"int"})})
    EXPECT_THAT(difference_of({step, returning(1)}, {step, returning(2)}), Optional(Pair(1, Divergence::Result)));
}

TEST(Traces, SayNothingAfterAStepThatOnlyOneVersionCompletes) {
  for (const Ending ending : {Ending::Skipped, Ending::Invalid, Ending::Exhausted}) {
    EXPECT_EQ(difference_of({ended(ending), returning(1)}, {returning(0), returning(2)}), std::nullopt);
    EXPECT_EQ(difference_of({returning(0), returning(1)}, {ended(ending), returning(2)}), std::nullopt);
  }
}

TEST(Traces, AgreeAsFarAsBothGo) {
  EXPECT_EQ(difference_of({}, {}), std::nullopt);
  EXPECT_EQ(difference_of({returning(1)}, {returning(1), returning(2)}), std::nullopt);
}

TEST(Traces, DifferInTheCallsThatAStepMakes) {
  Outcome calling = ended(Ending::Aborted);
  calling.calls.items.emplace_back();
  EXPECT_THAT(difference_of({ended(Ending::Aborted)}, {calling}), Optional(Pair(0, Divergence::Result)));
}

TEST(Contracts, KeepTheirObjectsAndStubsThroughJson) {
  const Contract written{.forms = {{.kind = domain::Object{.class_id = 1, .passing = domain::ObjectPassing::Spent}},
                                   {.kind = domain::Callback{.is_closure = true, .never_returns = true}}},
                         .stubs = {{.name = "panic", .symbol = "panic", .form = 1}},
                         .classes = {{.name = "Base"}, {.name = "Derived", .bases = {{.id = 0, .offset = {0, 8}}}}},
                         .operations = {{.kind = Operation::Kind::Destruct, .symbol = {"was", "is"}, .destroys = {1}}}};
  const auto read = nlohmann::json::parse(nlohmann::json(written).dump()).get<Contract>();
  EXPECT_TRUE(read[0].is_passed(domain::ObjectPassing::Spent));
  EXPECT_TRUE(read[1].is_closure());
  EXPECT_TRUE(read[read.stubs.at(0).form].as<domain::Callback>().never_returns);
  EXPECT_EQ(read.base_offset(read[0].as<domain::Object>().class_id, 0).value_or(Both<std::uint64_t>{}).after, 8);
  EXPECT_EQ(read.operations.at(0).kind, Operation::Kind::Destruct);
  EXPECT_EQ(read.operations.at(0).symbol.after, "is");
  EXPECT_THAT(read.operations.at(0).destroys, ElementsAre(1));
}

Contract stored_with(const nlohmann::json& form) {
  nlohmann::json stored = Contract();
  stored["forms"].push_back(form);
  return stored.get<Contract>();
}

TEST(Contracts, KeepTheKindOfEachFormThroughJson) {
  [&]<class... Kinds>(const std::variant<Kinds...>&) {
    const auto read = nlohmann::json(Contract{.forms = {Form{.kind = Kinds()}...}}).get<Contract>();
    ASSERT_EQ(read.forms.size(), sizeof...(Kinds));
    for (FormId id = 0; id < read.forms.size(); ++id) EXPECT_EQ(read[id].kind.index(), id);
  }(domain::Kind());
}

TEST(Contracts, OpenWithTheKeysOfOtherKindsThatEarlierReleasesStored) {
  const auto standard = [](const char* family) {
    return stored_with({{"kind", "standard"}, {"family", family}, {"extent", "one"}, {"passing", "lent"}})[0];
  };
  EXPECT_EQ(standard("owner").family(), ContainerFamily::Owner);
  EXPECT_EQ(standard("owner").run().value().extent, domain::PointerExtent::One);
  EXPECT_TRUE(standard("variant").is<domain::Variant>());
  EXPECT_TRUE(standard("interface").is<domain::Interface>());
  EXPECT_TRUE(stored_with({{"kind", "callback"}, {"family", "callable"}, {"count", 16}})[0].is_closure());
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

TEST(Flags, OverflowWrapsAsClangDecides) {
  EXPECT_FALSE(wraps_on_overflow({"-O2"}));
  EXPECT_TRUE(wraps_on_overflow({"-fno-strict-overflow"}));
  EXPECT_TRUE(wraps_on_overflow({"-fwrapv", "-fstrict-overflow"}));
  EXPECT_FALSE(wraps_on_overflow({"-fwrapv", "-fno-wrapv"}));
}

}  // namespace
}  // namespace equiv
